"""Reads how much of a whole a text counts."""

import re
from collections.abc import Iterator

from handlers.kit.sentences import LIMIT, sentences
from handlers.kit.tables import untabled

_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_COUNTS = {word: count for count, word in enumerate(f"{_SPELT} eighteen nineteen twenty".split(), 1)}
_COUNTS |= {"first": 1, "second": 2, "third": 3, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_COUNT = rf"\d{{1,3}}(?:[,.]\d{{3}})+|\d{{1,6}}|{'|'.join(_COUNTS)}"
_PARCEL = "package|parcel|box|carton|piece|pallet|lorry|truck|load|container|shipment|delivery|"
_PARCEL += "paket|packstuck|colis|collo|bulto|pakket"
_OF = r"(?: [a-z]+)? (?:out of|of|von|der|sur|des|de|dos|das|su|di|dei|van|z)(?: (?:the|your|los|las|den|de))? "
_SOME_OF = re.compile(
    rf"(?:\b(?P<parcel>{_PARCEL})(?: :)? |(?<!\S))(?<!page )(?<!step )(?<!attempt )(?<!seite )"
    rf"(?P<some>{_COUNT})(?:{_OF}|(?(parcel)/|(?!)))(?P<whole>{_COUNT})(?!\S)"
)
_QUANTITY = re.compile(
    r"\b(?:(ordered)|shipped|sent|d[ei]spatched|delivered)(?:[^:\n\d]{0,60}:)? {0,9}"
    r"(\d{1,3}(?:,\d{3})+|\d{1,7})(?=[,;.]?(?: {0,9}\n|$)|[,;] )",
    re.IGNORECASE,
)


def counts_in(*texts: str) -> Iterator[tuple[int, int, bool]]:
    """Each "4 of the 6", and whether it numbers one parcel."""
    for sentence in (sentence for text in texts for sentence in sentences(text)):
        for found in _SOME_OF.finditer(" ".join(sentence.words)):
            some, whole = (
                _COUNTS.get(found[name]) or int(re.sub(r"\D", "", found[name])) for name in ("some", "whole")
            )
            if some and not 2020 <= whole <= 2049:
                yield some, whole, bool(found["parcel"])


def shortfalls(text: str) -> list[bool]:
    """For each row or line that gives both quantities, whether less was sent than ordered."""
    cells = _QUANTITY.findall(untabled(re.sub(r" {0,40}\| {0,40}", "\t", text[:LIMIT])))
    ordered, sent = ([int(n.replace(",", "")) for kind, n in cells if bool(kind) is wanted] for wanted in (True, False))
    return [one < other for one, other in zip(sent, ordered, strict=True)] if len(sent) == len(ordered) else []
