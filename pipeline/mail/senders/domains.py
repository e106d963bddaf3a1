"""Compares mail domains."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from pipeline.item.parties import ascii_domain


def domain_of(address: str) -> str:
    """Of an address, or of what is a domain already. In ASCII, as DNS has it."""
    return ascii_domain(address.rpartition("@")[2].strip().rstrip(".").lower())


def organisation(domain: str) -> str:
    """The part that its owner registered: `mill.co.uk` of `mail.mill.co.uk`."""
    return str(_public_suffixes().privatesuffix(domain) or domain)


def aligned(one: str, other: str) -> bool:
    """Whether they have one owner, which DMARC calls relaxed alignment."""
    return bool(one and other) and (one == other or organisation(one) == organisation(other))


def is_listed(address: str | None, entries: Iterable[str]) -> bool:
    """An entry is one address, or a domain with its subdomains."""
    if not address or "@" not in address:
        return False
    user, domain = address.lower().rpartition("@")[0], domain_of(address)
    return any(
        (user, domain) == (entry.rpartition("@")[0], domain_of(entry))
        if "@" in entry
        else f".{domain}".endswith(f".{domain_of(entry)}")
        for entry in entries
    )


@cache
def _public_suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList()
