"""Reads a document's number or a reference, which may have spaces in it and words after it."""

import re

from pipeline.documents.layout.cells import Span
from pipeline.documents.layout.lexicon import lexicon

_PART = re.compile(r" ?([A-Za-z\d][A-Za-z\d_./\\+-]*|[/-](?= ))")
_DATE = re.compile(
    r"\d\d?([./-])\d\d?\1(?:(?:19|20)\d\d|[1-3]\d)|(?:19|20)\d\d([./-])[01]\d\2[0-3]\d"
    r"|\d\d?(?:st|nd|rd|th|\.)?[ -]?[A-Za-z]{3,9}[ ,.-]{0,2}(?:19|20)\d\d|[A-Za-z]{3,9}\.? ?\d\d?, ?(?:19|20)\d\d"
    r"|\d\d-[A-Za-z]{3}-\d\d"
)
_AMOUNT = re.compile(r"[\d.,]*\d[.,]\d\d(?:$|\s)|\d+ ?%|\d{4} ?年")
_LONGEST = 48


def identifier_at(place: Span) -> Span | None:
    """The identifier with which a place starts. It has a digit in it, and is not a date or an amount."""
    text = place.text
    if _is_a_date(text, 0) or _AMOUNT.match(text):
        return None
    end = position = 0
    for count in range(6):
        match = _PART.match(text, position)
        if match is None or (count and not _continues(match, text, numbered=end > 0)):
            break
        word, position = match[1], match.end()
        if any(map(str.isdigit, word)):
            end = position
        elif not (word in "/-" or (word.isupper() and len(word) <= 6)):
            break
        elif end and position == len(text) and len(word) == 1:
            end = position
    end = len(text[:end].rstrip("./-_"))
    if not 0 < end <= _LONGEST or (text[end : end + 1].isalpha() and text[end] < "\u2e80"):
        return None
    return Span(place.cell, place.start, place.start + end)


def _continues(match: re.Match[str], text: str, *, numbered: bool) -> bool:
    word = match[1]
    if not numbered:
        # Many a number is a prefix, a count, the month and the year: FV 12/03/2026.
        return not _AMOUNT.match(text, match.start(1)) and not (
            lexicon("labels").meaning_of(text[: match.start()]) & {"date", "dated"}
        )
    if _is_a_date(text, match.start(1)) or _AMOUNT.match(text, match.start(1)):
        return False
    # A second prefix starts another reference, and a label starts another field.
    return not re.match(r"[A-Za-z]{2,}[-/]?\d|[A-Za-z]{2,}-", word) and not lexicon("labels").meaning_of(word)


def _is_a_date(text: str, start: int) -> bool:
    match = _DATE.match(text, start)
    return match is not None and not re.match(r"[\w/-]", text[match.end() : match.end() + 1])
