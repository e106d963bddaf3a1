"""Spots a domain that was made to be mistaken for a party's."""

import re
from collections.abc import Iterable

from pipeline.mail.senders.domains import aligned, domain_of, organisation

# Cyrillic and Greek letters go by their shape here, not by their sound. confusable-homoglyphs lacks к, м and т.
_SHAPES = str.maketrans("аеорсухіјѕԁһӏԛԝкмтвнαορνυικτχ", "aeopcyxijsdhlqwkmtbhaopvuiktx")
_DOUBLES = (("rn", "m"), ("vv", "w"), ("cl", "d"), ("0", "o"), ("1", "l"), ("i", "l"), ("5", "s"), ("3", "e"))
_MIN_NAME = 5
_LONG_NAME = 10


def look_alike(domain: str, party_domains: Iterable[str]) -> str | None:
    """The party's domain that this one imitates. None if it imitates none, or is itself a party's."""
    domain = domain_of(domain)
    parties = {domain_of(party): party for party in sorted(party_domains)}
    if not domain or any(aligned(domain, party) for party in parties):
        return None
    distances = [(distance, party) for party in parties if (distance := _distance(domain, party)) is not None]
    return parties[min(distances)[1]] if distances else None


def _distance(domain: str, party: str) -> int | None:
    from rapidfuzz.distance import OSA

    words, party_name = _skeleton(_name(domain)).split("-"), _skeleton(_name(party)).replace("-", "")
    if "".join(words) == party_name or f".{organisation(party)}." in f".{domain}":
        return 0
    if len(party_name) < _MIN_NAME:
        return None
    slips = int(OSA.distance("".join(words), party_name))
    if slips <= (2 if len(party_name) >= _LONG_NAME else 1):
        return slips
    # The party's name with words added, or split by a dot: `mill-invoices.example`, `mi.ll.example`.
    pieces = re.split(r"[.-]", _skeleton(domain))[:20]
    runs = {"".join(pieces[start:end]) for end in range(len(pieces)) for start in range(end)}
    return 3 if party_name in runs else None


def _name(domain: str) -> str:
    return organisation(domain).partition(".")[0]


def _skeleton(domain: str) -> str:
    """One spelling for all that look the same."""
    from anyascii import anyascii

    text = anyascii(".".join(map(_as_shown, domain.split("."))).translate(_SHAPES)).lower()
    for shape, letter in _DOUBLES:
        text = text.replace(shape, letter)
    return text


def _as_shown(label: str) -> str:
    try:
        return label[4:].encode().decode("punycode") if label.startswith("xn--") else label
    except UnicodeError:
        return label
