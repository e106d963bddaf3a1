"""A sender as an operator names one: an address, or a domain with its subdomains."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement

from pipeline.core.errors import SetupError
from pipeline.item.parties import Party, ascii_domain, mark_of


@dataclass(frozen=True)
class Correspondent:
    party: Party

    @classmethod
    def parse(cls, typed: str) -> "Correspondent":
        named = re.fullmatch(r"[^<>@]*<([^<>]+)>", typed.strip())
        try:
            party = Party.parse(named[1] if named else typed)
        except ValueError:
            party = None
        if party is None or party.role or not typed.strip().isprintable():
            raise SetupError("a sender is one address, such as ann@example.com, or one domain, such as example.com")
        return cls(party)

    @property
    def mark(self) -> str:
        return mark_of(str(self.party))

    def covers(self, entry: str | None) -> bool:
        """`entry` is an address or a domain."""
        tidy = (entry or "").strip().strip("<>").lower().removeprefix("@")
        return self.party.covers(tidy if "@" in tidy else f"*@{tidy}")

    def is_in(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """The column is one address."""
        return column.regexp_match(f"^{self._address}$", flags="i")

    def is_named_in(self, column: ColumnElement[Any]) -> ColumnElement[bool]:
        """The column is JSON as text, where a line break before the address is written with a letter."""
        return column.regexp_match(rf"(^|[^\w.+-]|\\[nrt]){self._address}(?!\.?[\w-])", flags="i")

    @property
    def _address(self) -> str:
        domains = "|".join(map(re.escape, {self.party.domain, _unicode_domain(self.party.domain)}))
        return (f"{re.escape(self.party.user)}@" if self.party.user else r"[^\s@]+@([\w-]+\.)*") + f"({domains})"


def marks_of(addresses: Iterable[str | None]) -> list[str]:
    """The mark of every sender that covers one of the addresses."""
    names = set()
    for address in filter(None, addresses):
        user, _, domain = address.lower().rpartition("@")
        labels = ascii_domain(domain).split(".")
        names |= {f"{user}@{'.'.join(labels)}", *(".".join(labels[start:]) for start in range(len(labels) - 1))}
    return sorted(map(mark_of, names))


def _unicode_domain(domain: str) -> str:
    try:
        labels = domain.split(".")
        return ".".join(each[4:].encode().decode("punycode") if each.startswith("xn--") else each for each in labels)
    except UnicodeError:
        return domain
