"""Reads a value of a declared kind from a place in a document."""

import re
from functools import cached_property

from handlers.kit import Field
from handlers.kit.documents import KIND_NAMES, NUMERIC_KINDS
from pipeline.documents.fields.check_digits import is_iban
from pipeline.documents.fields.currencies import code_at
from pipeline.documents.fields.date_order import puts_day_first
from pipeline.documents.fields.dates import date_at, dates_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.numbering import may_be_misread
from pipeline.documents.fields.numbers import plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.vocabulary import MULTIPLIERS
from pipeline.documents.layout import Span, identifier_at, phrase_key
from pipeline.item.fields import Value
from pipeline.item.findings import Grade

#: What makes a number the start of a range, a product or a larger number.
_RUNS_ON = re.compile(rf" ?(?:[-+x×*]|to|or|bis)? ?[$€£¥]? ?\d|[.,] \d| ?(?:{MULTIPLIERS.replace(' ', '|')})(?![a-z])")
#: "950 per month" is a sum, and "5 weeks' rent" is not.
_AFTER_A_SUM = re.compile(r"[ .,;]*(?:$|[(/]|(?:per|pro|par|a|each)\b)")
_IBAN = re.compile(r"[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}\b")
_BLANK = re.compile(r"[\W_]*(?:n/?a|none|nil)?[\W_]*", re.I)


def is_blank(place: Span) -> bool:
    return _BLANK.fullmatch(place.text) is not None


def misfit(field: Field, text: str) -> str:
    return f"“{text[:60]}”, given as the {field.name.replace('_', ' ')}, is not {KIND_NAMES[field.kind]}."


class Kinds:
    def __init__(self, paper: Paper, draft: Draft) -> None:
        self._paper, self._draft = paper, draft

    def read(self, field: Field, place: Span) -> Value | None:
        """The value with which the place starts. It leaves the draft as it is."""
        if field.kind in NUMERIC_KINDS:
            return self._number(field, place)
        if field.kind == "date":
            written = date_at(place)
            if written is None or any(
                written.span.end <= other.span.start < place.end for other in dates_in(place.cell)
            ):
                return None
            return written.span.value(written.read(not written.ambiguous or self._day_first is not False).isoformat())
        if field.kind == "currency":
            return code_at(self._paper, place)
        if field.kind == "iban":
            iban = phrase_key(match[0]).upper() if (match := _IBAN.match(place.text)) else ""
            return place.value(iban) if iban and is_iban(iban) else None
        found = identifier_at(place) if field.kind == "reference" else place
        return found.value() if found else None

    def heed(self, field: Field, place: Span, *, key: str = "") -> None:
        """Notes what is in doubt about a value that is kept. `key` tells one line's value from the next one's."""
        draft, paper = self._draft, self._paper
        if field.kind == "date" and (written := date_at(place)):
            draft.written_dates[field.name + key] = written.span.text
            if written.ambiguous and self._day_first is None and not draft.has("date_format", Grade.DOUBTED):
                draft.doubt_date_order(written.span.text)
        number = paper.numbers.at(place) if field.kind in NUMERIC_KINDS else None
        if number and not number.sure and not draft.has("number_format", Grade.DOUBTED):
            draft.doubt("number_format", f"{number.span.text} may have a decimal or a thousands mark.")
        if place.cell.medium == "scan" and self._may_be_misread(field, number.span if number else place):
            draft.doubt("legible", f"The {field.name.replace('_', ' ')} was read from a scan, and may be wrong.")

    def _may_be_misread(self, field: Field, place: Span) -> bool:
        if field.kind == "reference":
            return may_be_misread(self._paper, identifier_at(place) or place)
        return (field.kind != "text" or field.required) and self._paper.layout.is_smudged(place)

    @cached_property
    def _day_first(self) -> bool | None:
        return puts_day_first(self._paper, None, None, self._draft.text_of("currency"))

    def _number(self, field: Field, place: Span) -> Value | None:
        number = self._paper.numbers.at(place)
        if number is None:
            return None
        after = place.cell.folded[number.span.end : place.end]
        if _RUNS_ON.match(after) or (not number.looks_like_money and re.match(r"[^(]*\d", after)):
            return None
        if field.kind == "amount":
            is_a_sum = number.looks_like_money or _AFTER_A_SUM.match(after)
            return number.span.value(plain(number.value)) if is_a_sum else None
        if field.kind == "integer":
            return number.span.value(str(int(number.value))) if number.value == int(number.value) else None
        return number.span.value(f"{number.value:f}")
