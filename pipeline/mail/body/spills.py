"""Tells the end of a quoted line, which a program wrapped without marking the rest, from an answer to that line."""

import re
from collections.abc import Sequence
from enum import Enum, auto

from pipeline.mail.body.intros import is_quoted
from pipeline.mail.vocabulary.answers import REPLY
from pipeline.mail.vocabulary.small_print import UNFINISHED

#: Programs wrap at 64 to 80 columns, phones at fewer, and mail servers at 998.
_NARROW, _FULL, _WIDEST, _SERVER = 36, 64, 135, 900
_ENDS = (".", "?", "!", "。", "？", "！")
_WIDE = re.compile("[\u2e80-\ud7af\uff00-\uffef]")
_YES_OR_NO = re.compile(r"(?:yes|no|ok(?:ay)?|ja|nein|oui|non)(?:[,.!]|$| (?:we|it|they|but|sorry)\b)", re.I)
_VALUE = re.compile(r"[\d$€£(]|[A-Z]{2,5}[-/ ]?\d|(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w* \d{4}")


class Spill(Enum):
    NO = auto()
    YES = auto()
    UNCLEAR = auto()


def spills(lines: Sequence[str], index: int) -> Spill:
    """For an unmarked line straight under one that belongs to a quote."""
    before, line = lines[index - 1].rstrip(), lines[index].strip()
    if not line or not before.strip("> ") or _YES_OR_NO.match(line):
        return Spill.NO
    is_full = _is_full(before, line)
    following = lines[index + 1] if index + 1 < len(lines) else ""
    leads_on = _leads_on(line, following)
    if before.rstrip("\"')*”").endswith(_ENDS):
        if is_full and leads_on and len(line.split()) <= 4 and not REPLY.match(line):
            return Spill.YES
        # One long line may have been wrapped many times, and once by chance where a sentence ends.
        return Spill.UNCLEAR if is_full and not is_quoted(before) and not before.endswith(("?", "？")) else Spill.NO
    is_cut, is_lower = bool(UNFINISHED.search(before[-12:])), line[0].islower()
    if not is_full:
        goes_on = leads_on or (is_cut and bool(is_lower or _VALUE.match(line)))
        return Spill.YES if len(before) >= _NARROW and goes_on else Spill.NO
    if before.endswith((":", "：")):
        return Spill.UNCLEAR if is_lower else Spill.NO
    if is_cut or leads_on or line.endswith(("?", "？")) or _WIDE.match(line):
        return Spill.YES
    if is_lower:
        # The quoted sentence still lacks its end, and a word such as `confirmed` could as well be an answer.
        ends_it = line.endswith((*_ENDS, ",", ":")) or _is_full(line, following)
        return Spill.YES if ends_it and not REPLY.match(line) else Spill.UNCLEAR
    is_scrap = is_quoted(following) and len(line.split()) <= 2
    return Spill.YES if _VALUE.match(line) and (is_scrap or before[-1].isdigit()) else Spill.UNCLEAR


def _is_full(line: str, following: str) -> bool:
    """Whether the next word would not have fitted."""
    width, word = len(line) + len(_WIDE.findall(line)), following.strip()[:40].partition(" ")[0]
    return bool(word) and width + 1 + len(word) >= _FULL and not _WIDEST < width < _SERVER


def _leads_on(line: str, following: str) -> bool:
    """Whether the sentence goes on in the next line, which is quoted again."""
    rest = following.lstrip("> ") if is_quoted(following) else ""
    return bool(rest) and not line.endswith(_ENDS) and (rest[0].islower() or bool(UNFINISHED.search(line[-12:])))
