"""The labels in a document, and the places where each one's value may stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TypeVar

from pipeline.documents.layout.cells import Cell, Layout, Span
from pipeline.documents.layout.identifiers import identifier_at
from pipeline.documents.layout.lexicon import FieldLabel, LabelFinder, lexicon
from pipeline.documents.purposes import Purpose

Found = TypeVar("Found")

_FILLER = re.compile(r"(?:[\s:.,#=*/|_\"'>-]|[(\[][^()\[\]\d]{0,40}[)\]])*")
_CLOSING = re.compile(r"[\s.]*[)\]]?")
#: A label said again in a language that we do not know, as in "Invoice no / Fatura sayısı:".
_TRANSLATION = re.compile(r"[\s.]*/[^\d:]{3,30}(?::|$)")
_ENDS_IN_A_WORD = re.compile(r"(?:^|\s)[a-z']+[.-]?\s*$")
#: More make it prose, or a file that was built to be slow.
_MOST_LABELS_IN_A_CELL = 16
_VAGUE = frozenset(("any_number", "date"))


class Form:
    def __init__(self, layout: Layout, vocabulary: LabelFinder) -> None:
        self.layout, self.vocabulary = layout, vocabulary
        self._in_cell: dict[Cell, list[FieldLabel]] = {}
        self._of_kind: dict[str, list[FieldLabel]] = defaultdict(list)
        find = vocabulary.find
        for cell in layout.cells():
            labels = self._in_cell[cell] = find(cell)[:_MOST_LABELS_IN_A_CELL]
            if labels and ((labels[0].start == 0 and labels[0].kinds & _VAGUE) or cell.text[0] == "/"):
                labels[0] = self._with_line_above(labels[0])
            for label in labels:
                for kind in label.kinds:
                    self._of_kind[kind].append(label)

    def labels(self, *kinds: str) -> list[FieldLabel]:
        found = dict.fromkeys(label for kind in kinds for label in self._of_kind.get(kind, ()))
        return sorted(found, key=lambda label: (label.cell.row, label.cell.x0, label.start))

    def labels_in(self, cell: Cell) -> list[FieldLabel]:
        return self._in_cell.get(cell, [])

    @cached_property
    def languages(self) -> frozenset[str]:
        """Those in which it has labels that no other language shares."""
        own = {
            (*label.languages, label.span.text.lower())
            for labels in self._in_cell.values()
            for label in labels
            if len(label.languages) == 1 and (label.end - label.start > 4 or label.span.text >= "\u2e80")
        }
        counts = Counter(language for language, _ in own)
        return frozenset(name for name, count in counts.items() if count >= max(counts.values()) / 3)

    def leads(self, label: FieldLabel) -> bool:
        """Whether it starts a phrase. "Date" does not in "Delivery date", and does in "No. 12 Date"."""
        if not _ENDS_IN_A_WORD.search(label.cell.folded[max(label.start - 30, 0) : label.start]):
            return True
        before = [other for other in self._in_cell[label.cell] if other.end <= label.start]
        if not before or label.cell.folded[before[-1].end : label.start].strip(" .-"):
            return False
        introduces = any(kind.startswith("title:") or kind == "qualifier" for kind in before[-1].kinds)
        return bool(introduces or before[-1].kinds & label.kinds) and self.leads(before[-1])

    def value_of(self, label: FieldLabel, read: Callable[[Span], Found | None], *, below: bool = True) -> Found | None:
        """What `read` makes of the first place beside or below the label that it accepts."""
        return next((found for place in self._places(label, below) if (found := read(place)) is not None), None)

    def identifier_of(self, label: FieldLabel, *, below: bool = True) -> Span | None:
        """In another cell, one that fills it comes before one that words follow, as they do a postcode."""
        found = [span for place in self._places(label, below) if (span := identifier_at(place))]
        whole = (span for span in found if span.cell is label.cell or span.end >= len(span.cell.text) - 1)
        return next(whole, found[0] if found else None)

    def kinds_stated(self) -> list[FieldLabel]:
        """The remarks that say which kind of invoice it is, as in "Invoice type: return" or "Invoice - return"."""
        labels = self.labels("document_kind", *Purpose.DEMAND.labels("title"))[:20]
        places = (
            self.value_of(label, lambda place: place) if "document_kind" in label.kinds else self.rest_of(label)
            for label in labels
            if label.start == 0
        )
        return [
            remark
            for place in filter(None, places)
            for remark in lexicon("remarks").find(place.cell)
            if remark.start == place.start and not place.cell.text[remark.end :].strip(" .)")
        ]

    def rest_of(self, label: FieldLabel) -> Span:
        """What follows the label in its cell, past punctuation, notes in brackets and translations."""
        cell, place = label.cell, _skip(_CLOSING, label.cell, label.end)
        for other in self._in_cell[cell]:
            repeats = other.kinds & label.kinds or (other.kinds & _VAGUE and cell.text[label.start] >= "\u2e80")
            if repeats and place <= other.start <= _skip(_FILLER, cell, place) and not _joins_a_number(other):
                place = _skip(_CLOSING, cell, other.end)
        return Span(cell, _skip(_FILLER, cell, _skip(_TRANSLATION, cell, place)), len(cell.text))

    def _places(self, label: FieldLabel, below: bool) -> Iterator[Span]:
        cell, rest = label.cell, self.rest_of(label)
        if rest.text:
            yield rest
        if wrapped := self._wrapped(rest):
            yield wrapped
        # Headings that stand close together come as one cell.
        under = self._under(label) if below and (not rest.text or self._is_all_labels(rest)) else None
        neighbours = [] if rest.text else self.layout.right_of(cell)[:3]
        beside = next(filter(None, (self._past_echo(label, other) for other in neighbours)), None)
        far = beside and (beside.cell.row != cell.row or beside.cell.x0 - cell.x1 > 12 * cell.height)
        yield from filter(None, (under, beside) if far and cell.medium != "sheet" else (beside, under))

    def _wrapped(self, rest: Span) -> Span | None:
        """In a paragraph, a value may run on into the next line."""
        cell = rest.cell
        following = self.layout.below(cell, reach=0.9) if len(cell.text) > 55 and len(rest.text) < 14 else None
        if following is None or abs(following.x0 - cell.x0) > 3 or cell.text.endswith("."):
            return None
        joined = Cell([*cell.words, *following.words], cell.page, cell.row, cell.medium)
        return Span(joined, rest.start + (not rest.text), len(joined.text))

    def _under(self, label: FieldLabel) -> Span | None:
        cell = self.layout.below(label.cell)
        if cell and not self._past_echo(label, cell):
            cell = self.layout.below(cell)
        if cell is None:
            return None
        start, left = 0, label.span.box[0]
        if label.start and not self._in_cell[cell]:
            start = sum(len(word.text) + 1 for word in cell.words if word.x1 < left)
        return Span(cell, _skip(_FILLER, cell, min(start, len(cell.text))), len(cell.text))

    def _past_echo(self, label: FieldLabel, cell: Cell) -> Span | None:
        """A neighbouring cell, or None if it holds only a colon or the same label in another language."""
        first = next(iter(self._in_cell[cell]), None)
        if first and first.start <= 1 and first.kinds & label.kinds and not _joins_a_number(first):
            rest = self.rest_of(first)
        else:
            rest = Span(cell, _skip(_FILLER, cell, 0), len(cell.text))
        return rest if rest.text else None

    def _is_all_labels(self, span: Span) -> bool:
        starts = any(label.start == span.start for label in self._in_cell[span.cell])
        return starts and not any(map(str.isdigit, span.text))

    def _with_line_above(self, label: FieldLabel) -> FieldLabel:
        """A narrow column breaks "Invoice number", or "Invoice date / Delivery date", over two lines."""
        above = self.layout.above(label.cell, reach=0.6)
        if above is None or above.text.endswith(":") or len(above.text) > 30:
            return label
        kinds = self.vocabulary.meaning_of(above.text if label.start else f"{above.text} {label.span.text}")
        has_own_value = any(char.isdigit() for other in self.layout.right_of(above)[:1] for char in other.text)
        return label._replace(kinds=kinds) if kinds and not has_own_value else label


def _skip(pattern: re.Pattern[str], cell: Cell, place: int) -> int:
    match = pattern.match(cell.folded, place)
    return match.end() if match else place


def _joins_a_number(label: FieldLabel) -> bool:
    """In "PO: PO-17" the second is part of the value."""
    return bool(re.match(r"[-/_ ]?\d|[-/_][a-z]", label.cell.folded[label.end :])) and label.span.text.isupper()
