"""The user's own labels and controls for the fields of a type of document."""

from dataclasses import replace
from functools import partial

from handlers.kit import DocumentSpec, Field
from handlers.kit.documents import KNOWN_FIELDS
from pipeline.core.settings.documents import Controls
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.date_order import puts_day_first
from pipeline.documents.fields.dates import date_at
from pipeline.documents.fields.dating import DATE_FIELDS
from pipeline.documents.fields.draft import AMOUNT_FIELDS, Draft
from pipeline.documents.fields.numbers import plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.value_types import allowed_formats, fits_a_format, is_of_type
from pipeline.documents.layout import LabelFinder, Span, identifier_at, phrase_key
from pipeline.item.fields import Value


def own_fields(spec: DocumentSpec) -> list[Field]:
    """Those that the engine knows only from their declaration."""
    return [field for field in spec.fields if field.name not in KNOWN_FIELDS]


def with_own_labels(spec: DocumentSpec, controls: Controls) -> DocumentSpec:
    """With the user's labels for its own fields, and the crafts that find the fields which the controls name."""
    named = {*controls.required_fields, *controls.known_values, *controls.known_records} - controls.labels.keys()
    named -= {field.name for field in spec.fields}
    crafts = [craft for name, (_, craft) in KNOWN_FIELDS.items() if craft and name in named and spec.name != "other"]
    own = own_fields(spec)
    fields = (
        replace(field, labels=(*field.labels, *controls.labels.get(field.name, ()))) if field in own else field
        for field in spec.fields
    )
    return replace(spec, fields=tuple(fields), uses=(*spec.uses, *crafts))


def read_own_labels(paper: Paper, draft: Draft, controls: Controls) -> None:
    """The user's label wins over what the built-in ones found."""
    declared = {field.name for field in own_fields(draft.spec)}
    labels = {name: phrases for name, phrases in controls.labels.items() if name not in declared}
    if not labels:
        return
    own = LabelFinder((phrase, name, "") for name, phrases in labels.items() for phrase in phrases)
    done: set[str] = set()
    for label in (label for cell in paper.layout.cells() for label in own.find(cell)):
        for name in label.kinds - done:
            kind = controls.field_types.get(name) or usual_kind(name)
            if value := paper.form.value_of(label, partial(read_value, paper, draft, name, kind)):
                done.add(name)
                _overrule(draft, name, value)


def _overrule(draft: Draft, name: str, value: Value) -> None:
    if name in AMOUNT_FIELDS and draft.text_of(name) not in (None, value.text):
        draft.doubt(name, f"Your label gives the {name} as {value.text}, not {draft.text_of(name)}.")
    else:
        draft.findings = [finding for finding in draft.findings if finding.control != name]
    draft.fields[name] = value


def usual_kind(name: str) -> str | None:
    if name in DATE_FIELDS:
        return "date"
    return "number" if name in AMOUNT_FIELDS else None


def read_value(paper: Paper, draft: Draft, name: str, kind: str | None, place: Span) -> Value | None:
    if kind == "date" and (written := date_at(place)):
        order: bool | None = True
        if written.ambiguous:
            order = puts_day_first(paper, written if name == "issue_date" else None, None, draft.text_of("currency"))
        if order is None:
            draft.doubt_date_order(written.span.text)
        draft.written_dates[name] = written.span.text
        return written.span.value(written.read(order is not False).isoformat())
    if kind in ("number", "integer") and (number := paper.numbers.at(place)):
        if not number.sure:
            draft.doubt("number_format", f"{number.span.text} may have a decimal or a thousands mark.")
        return number.span.value(plain(number.value))
    if name in DATE_FIELDS or name in AMOUNT_FIELDS or place.text.endswith(":") or not place.text:
        return None
    return ((identifier_at(place) if kind is None else None) or place).value()


def apply_controls(draft: Draft, controls: Controls, context: Context, *, workbook: bool) -> None:
    def told(name: str) -> str:
        text, words = draft.text_of(name), name.replace("_", " ")
        return f"The {words} “{text[:60]}”" if text else f"The {words} is missing, and so"

    if controls.field_types:
        wrong = [
            (name, kind)
            for name, kind in controls.field_types.items()
            if name in draft.fields and not is_of_type(draft.fields[name].text, kind, ())
        ]
        draft.judge("field_types", [f"{told(name)} is not of the type {kind}." for name, kind in wrong])
    if controls.known_values:
        unknown = [
            name
            for name, known in controls.known_values.items()
            if phrase_key(draft.text_of(name) or "") not in set(map(phrase_key, known))
        ]
        draft.judge("known_values", [f"{told(name)} is not one of the known values." for name in unknown])
    if controls.known_records:
        unknown = [
            name for name in controls.known_records if not ((text := draft.text_of(name)) and context.is_record(text))
        ]
        draft.judge("known_records", [f"{told(name)} names no record." for name in unknown])
    if controls.date_formats and draft.written_dates:
        formats = " or ".join(controls.date_formats)
        allowed = allowed_formats(controls.date_formats, workbook=workbook)
        odd = [written for written in draft.written_dates.values() if not fits_a_format(written, allowed)]
        draft.judge("date_formats", [f"The date “{written}” is not written as {formats}." for written in odd])
