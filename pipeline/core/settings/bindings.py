"""Keeps mailboxes apart: which packs read a source's mail, and which kinds of record it may be about."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator

from pipeline.core.errors import SetupError
from pipeline.core.settings.packs import PackNames
from pipeline.core.settings.section import Section


def _tidied(value: object) -> object:
    entries = value.split(",") if isinstance(value, str) else value
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
        return value
    if not entries or not all(map(str.strip, entries)):
        raise ValueError("must name kinds of record. Leave it out to allow them all")
    return tuple(entry.strip().lower() for entry in entries)


class Bound(Section):
    #: Left out, every loaded pack reads its mail.
    packs: PackNames | None = None
    #: Left out, its mail may be about any record.
    kinds: Annotated[tuple[str, ...], BeforeValidator(_tidied)] | None = None


class Binding(Section):
    """What a receipt keeps of its source's settings."""

    #: The source's table, such as `imap.buying`.
    source: str = ""
    packs: tuple[str, ...] | None = None
    kinds: tuple[str, ...] | None = None

    @property
    def name(self) -> str | None:
        return self.source.partition(".")[2] or None

    def admits(self, kind: str) -> bool:
        return self.kinds is None or kind.lower() in self.kinds


@dataclass(frozen=True)
class Bindings:
    #: By the name of each source's table, and by each mailbox's address.
    sources: Mapping[str, Bound]
    mailboxes: Mapping[str, Bound]

    def of(self, source: str, mailbox: str | None = None) -> Binding:
        return self.now(Binding(source=source), mailbox)

    def now(self, stored: Binding, mailbox: str | None) -> Binding:
        """Today's settings hold. Mail whose source has left them stays bound as it was when it arrived."""
        table = self.sources.get(stored.source, stored)
        own = self.mailboxes.get((mailbox or stored.source.removeprefix("mailboxes.")).lower(), Bound())
        packs = table.packs if own.packs is None else own.packs
        return Binding(source=stored.source, packs=packs, kinds=own.kinds or table.kinds)

    def named(self, typed: str) -> Binding:
        """A source's table, or a mailbox, as an operator names it."""
        name = typed.strip().lower()
        if source := next((each for each in self.sources if each.lower() == name), None):
            return self.of(source)
        if name in self.mailboxes:
            return self.of(f"mailboxes.{name}")
        known = ", ".join([*self.sources, *self.mailboxes])
        raise SetupError(f"The settings have no source or mailbox named {typed!r}. They have: {known}")
