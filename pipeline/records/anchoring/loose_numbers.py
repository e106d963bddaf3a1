"""Finds numbers of any shape in a text, and judges by the words beside one whether it may stand for a record."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from pipeline.core.references import LONGEST_KEY, key_of, tidy
from pipeline.documents.layout import fold
from pipeline.item.dossier import Document
from pipeline.records.anchoring import vocabulary as words
from pipeline.records.anchoring.labels import Labels, NumberLabel
from pipeline.records.anchoring.mentions import MONEY
from pipeline.records.anchoring.own_numbers import own_numbers
from pipeline.records.anchoring.vocabulary import Sort

#: With so many digits, a number is unlikely to be anything else by chance.
LONG = 8
FEWEST_DIGITS = 4
#: The most places that are looked at in one item, the text's before the documents'.
MOST_PLACES = 400
_MOST_GROUPS, _LONGEST_LEAD = 8, 4

_WORD = re.compile(r"[A-Za-z0-9]+(?:(?:[-‐-―_/]|[.,:](?=\d))[A-Za-z0-9]+)*")
_NO_REFERENCE = re.compile(r"\d[,:]\d|^\d+\.\d+$|(?<!\d)\d{1,4}([-/.])(?:\d\d?|[A-Za-z]{3})\1\d\d(?:\d\d)?(?!\d)")
_OPENS = re.compile(rf"(?:^|[.!?]\s|[(\[]|\s[-–]\s|\b(?:{words.BEFORE_REFERENCE})\b:?)\s*#?$")
_CLOSES = re.compile(rf"\s*(?:$|[.,;:!?)\]](?!\d)|[-–]\s|(?:{words.AFTER_REFERENCE})\b)")
_OTHER_SORTS = (Sort.BILL, Sort.QUOTE, Sort.ACCOUNT, Sort.PART, Sort.FIGURE, Sort.LOT)


@dataclass(frozen=True)
class Loose:
    #: The name of its text.
    place: str
    written: str
    label: NumberLabel | None
    #: It stands where a sentence has a name, as in "10482 has left", and not as in "10482 bolts" or "IL 10482".
    is_noun: bool

    @property
    def sort(self) -> Sort | None:
        return self.label.sort if self.label else None


def digits_in(written: str) -> int:
    return sum(map(str.isdigit, written.lstrip("0")))


def runs_in(text: str) -> Iterator[tuple[int, int]]:
    """Each code with some digits in it, and each run of codes that spaces part, as in `1550 2874 4190 36`."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        is_code = not word[0].isalpha() or (word[0].isupper() and len(word[0]) <= _LONGEST_LEAD)
        if not is_code or _NO_REFERENCE.search(word[0]):
            run = []
            continue
        run = [*run[1 - _MOST_GROUPS :], word] if run and text[run[-1].end() : word.start()] == " " else [word]
        for first in reversed(run):
            written = text[first.start() : word.end()]
            if digits_in(written) >= FEWEST_DIGITS and len(written) <= LONGEST_KEY:
                yield first.start(), word.end()


class Texts:
    """An item's texts, by name. `subject` and `body` are the mail's own."""

    def __init__(self, texts: Mapping[str, str], bills: Collection[str] = (), files: Sequence[Document] = ()) -> None:
        self.tidied = {name: tidy(text) for name, text in texts.items()}
        self._labels = {name: Labels(text, is_bill=name in bills) for name, text in self.tidied.items()}
        self._files = files

    def at(self, place: str, start: int, end: int) -> Loose:
        text = self.tidied[place]
        before = text[max(0, start - 60) : start].rpartition("\n")[2]
        after = text[end : end + 30].partition("\n")[0]
        label = NumberLabel(Sort.FIGURE) if MONEY.search(before) else self._labels[place].of(start, end)
        # On a line of its own it may be a part of an address.
        is_prose = place == "subject" or (place == "body" and bool((before + after).strip()))
        is_noun = is_prose and bool(_OPENS.search(fold(before)) and _CLOSES.match(fold(after)))
        return Loose(place, text[start:end], label, is_noun)

    def without_own(self, found: Sequence[Loose]) -> list[Loose]:
        """Without what a document shows to be its own number, unless it is called an order there."""
        unsure = {key_of(each.written) for each in found if each.sort not in (Sort.ORDER, Sort.LOT)}
        shown = own_numbers(self._files, unsure) if unsure else ()
        own = {key for key, label in shown if label.sort in _OTHER_SORTS}
        return [each for each in found if each.sort is Sort.ORDER or key_of(each.written) not in own]


def unexplained(found: Sequence[Loose]) -> list[Loose]:
    """Without the numbers that are called something else, there or anywhere in the item."""
    others = {key_of(each.written) for each in found if each.sort in _OTHER_SORTS}
    return [each for each in found if each.sort is Sort.ORDER or key_of(each.written) not in others]
