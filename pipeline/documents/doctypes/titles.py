"""Finds the words by which a document names itself, and tells them from the same words used as a label."""

import re
from dataclasses import dataclass
from statistics import median

from pipeline.documents.declared import DocumentTypes
from pipeline.documents.layout import TOKEN, Cell, FieldLabel, Form, identifier_at, titled_subjects
from pipeline.documents.purposes import Purpose, purpose_of

#: A title of this strength needs no other evidence.
CLEAR = 5.0
_BESIDE_A_TITLE = frozenset(("qualifier", "any_number", "dated", "date", "page"))
_SEPARATOR = re.compile(r"\s[-/|·•]\s|[(:,]")
_PREPOSITIONS = "of|to|for|on|re|about|des|der|zum|zur|fur|de|du|au|del|al|di|van|voor"
_A_PREPOSITION = re.compile(rf"\b(?:{_PREPOSITIONS})(?: (?:the|an?|your|our|la|le|el))?\W*$")
_A_NOUN = re.compile(rf" (?!(?:{_PREPOSITIONS}|form)\b)[a-z ]+")
#: Where one is written with a demand, as in "Invoice (pro forma)", it says what the demand really is.
_NARROWING = (Purpose.ADVANCE, Purpose.CREDIT)


@dataclass(frozen=True)
class Title:
    #: A document type, or `annex`.
    type: str
    strength: float
    cell: Cell
    #: The heading may name a document that is only about one of this type.
    is_about: bool = False


def find_titles(form: Form, declared: DocumentTypes) -> list[Title]:
    """The strongest first."""
    cells = list(form.layout.cells())
    if not cells:
        return []
    usual = median(cell.height for cell in cells)
    tops = {cell.page: cell.row for cell in reversed(cells)}
    titles = []
    for cell in cells:
        named = [(type, label) for label in form.labels_in(cell) for type in _types_of(form, label)]
        if named and (strength := _wording(form, named[0][1])) > 0:
            strength += _by_place(cell.row - tops[cell.page]) + _by_size(cell.height / usual)
            strength += 1.0 if named[0][1].span.text.isupper() else 0
            type = _type_among([type for type, _ in named], declared.beside_a_demand)
            titles.append(Title(type, strength, cell, _is_about(form, named[0][1])))
    return sorted(titles, key=lambda title: -title.strength)


def _is_about(form: Form, label: FieldLabel) -> bool:
    """As "Renewal of lease" and "Lease renewal" are. The vocabulary's own types have such titles listed."""
    cell = label.cell
    if any(type in titled_subjects() for type in _types_of(form, label)):
        return False
    is_followed = _A_NOUN.fullmatch(cell.folded, label.end) and _other_words(form, cell, label.end, len(cell.text))
    return bool(is_followed or _A_PREPOSITION.search(cell.folded, 0, label.start))


def _by_place(rows_down: int) -> float:
    if rows_down < 6:
        return 1.0
    return 0.5 if rows_down < 20 else -1.5


def _by_size(size: float) -> float:
    """`size` is the type's height against the document's usual one."""
    for least, strength in ((1.55, 3.0), (1.25, 2.0), (1.08, 1.0)):
        if size > least:
            return strength
    return -1.0 if size < 0.9 else 0.0


def _types_of(form: Form, label: FieldLabel) -> list[str]:
    return _titled_types(label.kinds) or _numbered_title(form, label)


def _numbered_title(form: Form, label: FieldLabel) -> list[str]:
    """A heading may run on into its number, as "Invoice no. 17" does."""
    if not any(kind.startswith("number:") for kind in label.kinds):
        return []
    name = label.span.text.rstrip(" #").rpartition(" ")[0] or label.span.text.rstrip(" #")
    return _titled_types(form.vocabulary.meaning_of(name))


def _titled_types(kinds: frozenset[str]) -> list[str]:
    return sorted(kind.removeprefix("title:") for kind in kinds if kind.startswith("title:"))


def _type_among(types: list[str], listing: frozenset[str]) -> str:
    """A paper that is an invoice and also lists what was sent, as "Delivery note and invoice" does, asks for money."""
    demands = [type for type in types if purpose_of(type) is Purpose.DEMAND]
    first = demands[0] if demands and listing.intersection(types) else types[0]
    return next((type for type in types if first in demands and purpose_of(type) in _NARROWING), first)


def _wording(form: Form, label: FieldLabel) -> float:
    """How much the cell reads as a heading: the name, perhaps a number and a date, and little else."""
    cell = label.cell
    before, after = _other_words(form, cell, 0, label.start), _other_words(form, cell, label.end, len(cell.text))
    if _SEPARATOR.search(cell.text, max(label.start - 3, 0), label.start):
        before = min(before, 1)
    if _SEPARATOR.match(cell.text[label.end :].replace(" (", "(")):
        after = min(after, 1)
    # "Rental invoice" is a heading, and "see the invoice" is not.
    in_a_sentence = cell.text[label.start].islower() and (
        before > 1 or (before and after) or (cell.text[0].islower() and label.start)
    )
    if before > 2 or before + after > 4 or in_a_sentence:
        return 0
    strength = 4.0 - 0.75 * (before + after)
    rest = form.rest_of(label)
    if ":" in cell.text[label.end : rest.start]:
        return strength - 2.5
    if not any(kind.startswith("title:") for kind in label.kinds):
        return strength - (1.5 if rest.text else 2.5)
    if rest.text:
        return strength - (0.5 if identifier_at(rest) else 0)
    # One of a row of column headings, or a label with its value.
    crowded = len(form.layout.rows[cell.row]) > 3 or form.identifier_of(label) is not None
    return strength - (1.0 if crowded else 0)


def _other_words(form: Form, cell: Cell, start: int, end: int) -> int:
    known = [label for label in form.labels_in(cell) if label.kinds & _BESIDE_A_TITLE or _types_of(form, label)]
    coded = [match.span() for match in re.finditer(r"\S*\d\S*", cell.folded)]
    spans = [*((label.start, label.end) for label in known), *coded]
    words = [
        token[0]
        for token in TOKEN.finditer(cell.folded, start, end)
        if not any(first <= token.start() < last for first, last in spans)
    ]
    # A Chinese word is about three characters long.
    return sum(word.isascii() for word in words) + (sum(not word.isascii() for word in words) + 2) // 3
