"""Gathers the signs of a document's type, each with its weight."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from handlers.kit.documents import KNOWN_COLUMNS
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes.headings import Headings
from pipeline.documents.doctypes.titles import find_titles
from pipeline.documents.layout import Form, lay_out, lexicon, phrase_key, titled_notices
from pipeline.item.content import Content


class Sign(NamedTuple):
    type: str
    weight: float
    source: Literal["title", "label", "words", "table", "outside"]
    evidence: str
    is_about: bool = False


def from_titles(form: Form, declared: DocumentTypes) -> Iterator[Sign]:
    titles = [title for title in find_titles(form, declared) if title.strength > 0]
    # What follows the first titled page is an annex, or another document.
    page = min((title.cell.page for title in titles if title.strength >= 4), default=1)
    titles = [title for title in titles if title.cell.page <= page]
    if any(title.type != "annex" and title.strength >= 3 for title in titles):
        titles = [title for title in titles if title.type != "annex"]
    seen = set()
    for title in titles:
        type = "other" if title.type == "annex" else title.type
        if type not in seen:
            seen.add(type)
            yield Sign(type, title.strength, "title", f"headed “{title.cell.text[:60]}”", title.is_about)


def from_own_labels(form: Form, declared: DocumentTypes) -> Iterator[Sign]:
    for type in declared.recognisable:
        # Every kind of document quotes an order's number.
        weight = 0.5 if type == "other" or declared.uses(type, "order") else 2.0
        numbers = (label for label in form.labels(f"number:{type}") if form.leads(label))
        if label := next((label for label in numbers if form.identifier_of(label)), None):
            subjects = {kind.removeprefix("number:") for kind in label.kinds if kind.startswith("number:")}
            shared = len(subjects - titled_notices()) > 1
            yield Sign(type, weight / (2 if shared else 1), "label", f"numbered as “{label.span.text}”")
        if label := next(filter(form.leads, form.labels(f"date:{type}")), None):
            yield Sign(type, weight * 0.75, "label", f"dated as “{label.span.text}”")


def from_cues(form: Form, declared: DocumentTypes) -> Iterator[Sign]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for cell in form.layout.cells():
        for cue in lexicon("cues").find(cell):
            for type in cue.kinds:
                found[type][phrase_key(cue.span.text)] = cue.span.text
        for label in declared.own_labels.find(cell)[:1]:
            if label.start == 0 and cell.text[label.end :].lstrip(" .")[:1] in ("", ":"):
                for type in label.kinds:
                    found[type][phrase_key(label.span.text)] = label.span.text
    for type, cues in sorted(found.items()):
        weight = min(len(cues), 4) * (1.0 if declared.uses(type, "packing") else 0.75)
        yield Sign(type, weight, "words", "has " + ", ".join(f"“{cue}”" for cue in list(cues.values())[:3]))


def from_declared_columns(form: Form, declared: DocumentTypes) -> Iterator[Sign]:
    """Any table has a description and a quantity, so a type's counts only if it has a column of its own."""
    for type, spec in declared.items():
        if len(spec.lines) > 1 and any(each.name not in KNOWN_COLUMNS for each in spec.lines):
            headings = Headings(spec.lines)
            if any(headings.heads_all(row) for row in form.layout.rows):
                yield Sign(type, 3.0, "table", "has the columns of its line items")


def from_columns(form: Form, declared: DocumentTypes, numbered: set[str]) -> Iterator[Sign]:
    """With no heading to go by, a table says much: weights with no prices, or prices under a number."""
    for row in form.layout.rows:
        names = {kind for cell in row for heading in lexicon("columns").find(cell) for kind in heading.kinds}
        if len(row) < 2 or not names & {"description", "code"}:
            continue
        if "packages" in names and names & {"net_weight", "gross_weight", "volume"} and "unit_price" not in names:
            packing = (type for type in declared if declared.uses(type, "packing"))
            yield from (Sign(type, 3.0, "table", "lists packages and weights with no prices") for type in packing)
            return
        if {"quantity", "amount"} <= names or {"unit_price", "amount"} <= names:
            yield from (Sign(type, 2.0, "table", "lists priced items") for type in sorted(numbered))
            return
    sums = {
        kind
        for cell in form.layout.cells()
        if len(cell.text) < 40
        for word in lexicon("sums").find(cell)
        for kind in word.kinds
    }
    if "tax" in sums and sums & {"net", "subtotal", "excluding"}:
        yield from (Sign(type, 1.5, "table", "adds tax to a net") for type in sorted(numbered))


def from_mentions(
    text: str, weight: float, where: str, declared: DocumentTypes, *, short: bool = False
) -> Iterator[Sign]:
    """With `short`, abbreviations such as INV and PL count too."""
    roles = ("title", "number", "name") if short else ("title", "number")
    cells = lay_out(Content(text), most_rows=30).cells()
    kinds = {kind for cell in cells for label in declared.labels.find(cell) for kind in label.kinds}
    types = {type for type in declared.recognisable for role in roles if f"{role}:{type}" in kinds}
    if len(types) > 1:
        types = {type for type in types if not declared.uses(type, "order")}
    yield from (Sign(type, weight, "outside", f"named in {where}") for type in sorted(types))
