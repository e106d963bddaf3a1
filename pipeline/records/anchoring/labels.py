"""Finds what a text calls a number: by the words before it, its unit, or the heading above it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from pipeline.documents.layout import Cell, LabelFinder, fold, lexicon
from pipeline.documents.layout.lexicon import expand
from pipeline.documents.purposes import Purpose
from pipeline.records.anchoring import vocabulary as words
from pipeline.records.anchoring.vocabulary import Sort

#: The sort of a document's own number, by its type.
OWN_SORTS = {
    type: sort
    for purpose, sort in (
        (Purpose.DEMAND, Sort.BILL),
        (Purpose.CREDIT, Sort.BILL),
        (Purpose.ADVANCE, Sort.BILL),
        (Purpose.OFFER, Sort.QUOTE),
        (Purpose.CARRIAGE, Sort.CARRIAGE),
        (Purpose.ATTESTATION, Sort.THEIRS),
    )
    for type in purpose.types
}
#: What the documents' vocabulary means, by its kind or by the subject of a `number:`, `title:` or `name:`.
_SORTS = {
    **{type: sort for type, sort in OWN_SORTS.items() if sort is not Sort.THEIRS},
    **dict.fromkeys(Purpose.ORDER.types, Sort.ORDER),
    **dict.fromkeys(("your_reference", "reference", "any_number"), Sort.ANY),
    **dict.fromkeys(("earlier", "replaced"), Sort.BILL),
    "booking": Sort.CARRIAGE,
    **dict.fromkeys(("customer_code", "supplier_code", "account"), Sort.ACCOUNT),
    "device_id": Sort.PART,
    **dict.fromkeys(("tax_id", "buyer_tax_id", "iban", "unit_price"), Sort.FIGURE),
}
#: "Packing list 4500012345" is as often the list for that order, so these count only with a word for "number".
_PAPERS = ("number", "other", "foreign", *Purpose.CONTENTS.types, *Purpose.ATTESTATION.types)
#: In characters.
_REACH, _LONGEST_HEADING, _LONGEST_ROW = 120, 40, 2000
_GAP = re.compile(r" *[\t|][ \t]*| {2,}")
_FILLING = re.compile(rf"(?:[\W_]|(?<![a-z])(?:{words.FILLERS})(?![a-z])){{0,12}}")
_SENTENCE_END = re.compile(r"[!?;,。，]|[a-z]{6}\.\s")
# A telephone or a tax number is written in groups, after a country's code.
_EARLIER_GROUPS = re.compile(r"(?:(?<![a-z])[a-z]{2} ?)?(?:[(+]{0,2}\d{1,5}[) ./-]{1,3}){0,4}$")
_UNIT = re.compile(rf"(?:,? ?(?:{words.UNITS})(?![a-z])(?![ .]{{0,2}}[$€£\d])| ?[{words.SIGNS}](?! ?\d))")
# A unit that has a number of its own is the next label.
_MEASURE = re.compile(rf" ?(?:(?:{words.MEASURES})(?![a-z])(?![ .]{{0,2}}[:=\d])|[件个個套台])")
_SIBLINGS = r"(?:(?<![\w/-])\d[\d/-]{%s}(?:,|,? (?:and|und|et|y|e|en|&|\+)|、) ?)+$"
_SHORTENED = re.compile(r"ord|ref|best|cde|\bped", re.IGNORECASE)
_OUR = re.compile(rf"\b(?:{words.OUR}) (?:{words.ORDER}|ref)")
# The start of a postcode or a telephone number.
_PLACE = re.compile(rf"\b(?:{words.PLACES})[ ,-]{{1,3}}$|〒 ?$|(?:\+\d{{1,3}}|\b[tmf]:) (?:[\d()]{{1,5}}[ -]){{0,3}}$")


@dataclass(frozen=True)
class NumberLabel:
    sort: Sort
    #: "Invoice no." is firm. A bare "Invoice" may also stand before the reference of the order that is billed.
    firm: bool = True
    #: As it is written, in lower case, with the few words before it.
    words: str = ""


class Labels:
    """The labels of one text."""

    def __init__(self, text: str, *, is_bill: bool = False) -> None:
        self._text, self._is_bill = text, is_bill

    def of(self, start: int, end: int) -> NumberLabel | None:
        label = self._nearest(start, end)
        if label and label.sort in (Sort.ORDER, Sort.ANY, Sort.THEIRS) and _OUR.search(label.words):
            # In a mail, "our order" may be a colleague's words, or our own.
            return replace(label, sort=Sort.THEIRS if self._is_bill else Sort.ANY)
        return label

    def _nearest(self, start: int, end: int) -> NumberLabel | None:
        row = bisect_right(self._starts, start) - 1
        before = fold(self._text[max(self._starts[row], start - _REACH) : start])
        beside = _label_of_list(before, end - start)
        if beside and not beside.firm and _MEASURE.match(fold(re.split(r"[\t\n|]|  ", self._text[end : end + 20])[0])):
            return NumberLabel(Sort.FIGURE, firm=False)
        if beside and beside.sort is not Sort.ANY and (beside.firm or beside.sort in (Sort.ORDER, Sort.LOT)):
            return beside
        if _UNIT.match(fold(self._text[end : end + 20])) or _PLACE.search(before):
            return NumberLabel(Sort.FIGURE, firm=False)
        *cells, own = _GAP.split(self._text[max(self._starts[row], start - _LONGEST_ROW) : start].lstrip(" |"))
        if _FILLING.fullmatch(fold(own)):
            # The last word of a description is no label for the next cell.
            if beside and not beside.firm and cells and len(cells[-1].split()) > 2:
                beside = None
            above = self._above(row, len(cells))
            # A wrapped sentence may end in "invoice" and go on with an order's number.
            if above and not above.firm and re.match(r" [a-z]+ ?[a-z]", self._text[end : end + 20]):
                return beside
            if (
                above
                and above.sort is not Sort.ANY
                and (not beside or beside.sort is Sort.ANY or (cells and above.firm))
            ):
                return above
        return beside

    def _above(self, row: int, column: int) -> NumberLabel | None:
        heading, is_next = self._headings[row]
        cells, width = _cells(heading), len(_cells(self._lines[row]))
        labels = [_label_ending(fold(cell)) if len(cell) < _LONGEST_HEADING else None for cell in cells]
        known = [label for label in labels if label]
        if not is_next and len(known) < 2:
            return None
        if len(cells) == 1 and column == 0 and (first := _first_of_several(fold(cells[0][:_REACH]))):
            return first
        if len(cells) == width or (column == 0 and is_next):
            label = labels[column] if column < len(labels) else None
            # In a row of headings, a bare "Invoice" is as firm as "Invoice no.".
            return label and replace(label, firm=label.firm or len(known) > 1)
        # With cells missing, the column is unknown. It is enough that none could hold a reference.
        may_hold = _SHORTENED.search(heading) or any(label.sort in (Sort.ORDER, Sort.LOT, Sort.ANY) for label in known)
        if width > 1 and len(known) > 1 and not may_hold:
            return NumberLabel(known[0].sort, firm=False)
        return None

    @cached_property
    def _lines(self) -> list[str]:
        return re.split(r"[\n\f]", self._text)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer(r"[\n\f]", self._text))]

    @cached_property
    def _headings(self) -> list[tuple[str, bool]]:
        """For each line, the one above that may say what it holds, and whether no other stands between the two."""
        found = []
        table = last = ""
        for line in self._lines:
            found.append((last or table, bool(last)))
            if any(map(str.isalnum, line)):
                is_words = not re.search(r"\d", line) and (len(line) < _LONGEST_HEADING or _GAP.search(line))
                last = line if is_words else ""
                table = last if len(_cells(last)) > 1 else table
        return found


def _cells(line: str) -> list[str]:
    return _GAP.split(line[:_LONGEST_ROW].strip(" |\r"))


def _first_of_several(heading: str) -> NumberLabel | None:
    """Where only single spaces part the headings, a row's first value belongs to the first of them."""
    firm = [(start, end, label) for start, end, label in _labels_in(heading) if label.firm]
    first = max((each for each in firm if each[0] == 0), key=lambda each: each[1], default=None)
    return first[2] if first and any(start > first[1] for start, _, _ in firm) else None


def _label_of_list(before: str, length: int) -> NumberLabel | None:
    """In "invoices 9983, 10484 and 10485", each has the first one's label. Figures are listed only in one length."""
    if label := _label_ending(re.sub(_SIBLINGS % (length - 1), "", before)):
        return label
    label = _label_ending(re.sub(_SIBLINGS % "1,20", "", before))
    return label if label and label.sort not in (Sort.FIGURE, Sort.ORDER, Sort.LOT, Sort.ANY) else None


@lru_cache(maxsize=1024)
def _label_ending(before: str) -> NumberLabel | None:
    """The label with which a folded text ends. Of two, the longer counts, and then our own."""
    if not before.strip():
        return None
    groups, every = _EARLIER_GROUPS.search(before), list(_labels_in(before))
    # In "please quote ref", no quotation is meant.
    idle = {place for start, end, label in every if label.sort is Sort.ANY for place in range(start + 1, end)}
    found = [
        (label.sort is not Sort.ANY, end, -start, -rank, label)
        for rank, (start, end, label) in enumerate(each for each in every if each[0] not in idle)
        if (_FILLING.fullmatch(before, end) and not _SENTENCE_END.search(before, max(start, end - 6)))
        or (label.sort is Sort.FIGURE and groups and _FILLING.fullmatch(before, end, max(end, groups.start())))
    ]
    return max(found, key=lambda each: each[:4])[4] if found else None


def _labels_in(before: str) -> Iterator[tuple[int, int, NumberLabel]]:
    cell = Cell.of(before)
    own = _own_lexicon().find(cell)
    for found in own:
        sort, _, strength = min(found.kinds, key=lambda kind: list(Sort).index(Sort(kind.partition(":")[0]))).partition(
            ":"
        )
        if strength != "colon" or before[found.end :].lstrip(". ").startswith(":"):
            yield found.start, found.end, _label(Sort(sort), strength == "firm", before, found.start, found.end)
    taken = {(found.start, found.end) for found in own}
    for found in (each for each in lexicon("labels").find(cell) if (each.start, each.end) not in taken):
        meanings = []
        for role, _, subject in (kind.rpartition(":") for kind in found.kinds if not kind.startswith("date:")):
            firm = role not in ("title", "name")
            # "Re" is short for a German invoice, and also how a reply's subject starts.
            if (subject in _SORTS and (firm or found.end - found.start > 2 or not found.span.text.isascii())) or (
                firm and subject in _PAPERS
            ):
                meanings.append((list(Sort).index(_SORTS.get(subject, Sort.THEIRS)), not firm))
        if meanings:
            place, bare = min(meanings)
            yield found.start, found.end, _label(list(Sort)[place], not bare, before, found.start, found.end)


def _label(sort: Sort, firm: bool, before: str, start: int, end: int) -> NumberLabel:
    lead = re.search(r"[a-z]{0,20} ?$", before[:start])
    return NumberLabel(sort, firm, before[lead.start() if lead else start : end])


@lru_cache(maxsize=256)
def sort_named(kind: str) -> set[Sort]:
    """The sorts of number that a record of this kind is known by."""
    plain = fold(kind)
    named = {label.sort for word in (plain, *re.findall(r"[^\W\d_]+", plain)) if (label := _label_ending(word))}
    return named | {sort for sort, stems in words.KINDS.items() if re.search(stems, plain)}


@cache
def _own_lexicon() -> LabelFinder:
    entries = [(phrase, f"{sort}:firm", "") for sort, phrases in words.PHRASES.items() for phrase in expand(phrases)]
    forms = [form for source in words.NUMBER_OF for form in expand(source)]
    for sort, nouns in words.NOUNS.items():
        for noun in map(str.strip, expand(nouns)):
            entries += [(noun, f"{sort}:colon" if noun in words.NEVER_BARE.split() else sort.value, "")]
            entries += [(form.replace("@", noun), f"{sort}:firm", "") for form in forms]
    return LabelFinder(entries)
