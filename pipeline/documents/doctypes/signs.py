"""Gathers the signs of a document's type, each with its weight."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

from pipeline.core.settings.documents import DocumentType
from pipeline.documents.doctypes.titles import find_titles
from pipeline.documents.layout import Form, lay_out, lexicon, phrase_key
from pipeline.item.content import Content

TYPES: tuple[str, ...] = get_args(DocumentType)


class Sign(NamedTuple):
    type: str
    weight: float
    source: Literal["title", "label", "words", "table", "outside"]
    evidence: str


def from_titles(form: Form) -> Iterator[Sign]:
    titles = [title for title in find_titles(form) if title.strength > 0]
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
            yield Sign(type, title.strength, "title", f"headed “{title.cell.text[:60]}”")


def from_own_labels(form: Form) -> Iterator[Sign]:
    for type in TYPES:
        # Every kind of document quotes an order's number.
        weight = 0.5 if type in ("purchase_order", "other") else 2.0
        numbers = (label for label in form.labels(f"number:{type}") if form.leads(label))
        if label := next((label for label in numbers if form.identifier_of(label)), None):
            shared = sum(kind.startswith("number:") for kind in label.kinds) > 1
            yield Sign(type, weight / (2 if shared else 1), "label", f"numbered as “{label.span.text}”")
        if label := next(filter(form.leads, form.labels(f"date:{type}")), None):
            yield Sign(type, weight * 0.75, "label", f"dated as “{label.span.text}”")


def from_cues(form: Form) -> Iterator[Sign]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for cell in form.layout.cells():
        for cue in lexicon("cues").find(cell):
            for type in cue.kinds:
                found[type][phrase_key(cue.span.text)] = cue.span.text
    for type, cues in sorted(found.items()):
        weight = min(len(cues), 4) * (1.0 if type == "packing_list" else 0.75)
        yield Sign(type, weight, "words", "has " + ", ".join(f"“{cue}”" for cue in list(cues.values())[:3]))


def from_columns(form: Form, numbered: set[str]) -> Iterator[Sign]:
    """With no heading to go by, a table says much: weights with no prices, or prices under a number."""
    for row in form.layout.rows:
        names = {kind for cell in row for heading in lexicon("columns").find(cell) for kind in heading.kinds}
        if len(row) < 2 or not names & {"description", "code"}:
            continue
        if "packages" in names and names & {"net_weight", "gross_weight", "volume"} and "unit_price" not in names:
            yield Sign("packing_list", 3.0, "table", "lists packages and weights with no prices")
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


def from_mentions(text: str, weight: float, where: str, *, short: bool = False) -> Iterator[Sign]:
    """With `short`, abbreviations such as INV and PL count too."""
    roles = ("title", "number", "name") if short else ("title", "number")
    cells = lay_out(Content(text), most_rows=30).cells()
    kinds = {kind for cell in cells for label in lexicon("labels").find(cell) for kind in label.kinds}
    types = {type for type in TYPES for role in roles if f"{role}:{type}" in kinds}
    if len(types) > 1:
        types.discard("purchase_order")
    yield from (Sign(type, weight, "outside", f"named in {where}") for type in sorted(types))
