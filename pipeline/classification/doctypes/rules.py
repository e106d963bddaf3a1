"""Weighs what a document, its file's name and its mail say of its type."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from pipeline.classification.doctypes.titles import CLEAR, find_titles
from pipeline.content import Content
from pipeline.layout import Form, key_of, lay_out, lexicon
from pipeline.reading import Typing
from pipeline.settings.documents import DocumentType

TYPES: tuple[str, ...] = get_args(DocumentType)
VERSION = "rules-1"
_ROWS = 150
#: Documents that quote the first type's number and use its words, without being one.
_QUOTED_BY = {
    "invoice": set(TYPES),
    "purchase_order": set(TYPES),
    "quotation": {"invoice", "proforma_invoice", "purchase_order", "other"},
    "bill_of_lading": {"invoice", "packing_list", "certificate_of_origin", "customs_declaration", "other"},
    "packing_list": {"invoice", "bill_of_lading", "certificate_of_origin", "customs_declaration"},
}


class Sign(NamedTuple):
    type: str
    weight: float
    source: str
    evidence: str


def type_by_rules(content: Content, filename: str | None, mail_text: str) -> Typing:
    form = Form(lay_out(content, most_rows=_ROWS))
    signs = [*_titles(form), *_own_labels(form), *_cues(form)]
    if not any(sign.source == "title" and sign.weight >= 3.5 for sign in signs):
        signs += _columns(form, {sign.type for sign in signs if sign.source == "label" and sign.weight >= 2})
    if sheet := next((sheet.name for sheet in content.sheets if sheet.rows), None):
        signs += _mentions(sheet, 1.5, "the sheet's name")
    if not signs:
        return Typing(None, 0.0, "Nothing in the document names its type", VERSION)
    signs += _mentions(re.sub(r"\.\w{1,5}$", "", filename or ""), 1.5, "the file's name", short=True)
    signs += _mentions(mail_text[:2000], 0.75, "the mail")
    return _heed_remarks(form, _weigh(signs))


def _weigh(signs: list[Sign]) -> Typing:
    titled = max((sign for sign in signs if sign.source == "title"), key=lambda sign: sign.weight, default=None)
    scores: dict[str, float] = defaultdict(float)
    for sign in signs:
        # Under a heading of its own, a document's talk of invoices and orders is no sign that it is one.
        quoted = titled and titled.weight >= 3.5 and titled.type in _QUOTED_BY.get(sign.type, ())
        if not (quoted and titled and sign.type != titled.type and (sign.source != "title" or sign.weight < 3.5)):
            scores[sign.type] += sign.weight
    best, *others = sorted(scores, key=lambda type: -scores[type])
    own = [sign for sign in signs if sign.type == best]
    score, margin = scores[best], scores[best] - (scores[others[0]] if others else 0)
    evidence = "; ".join(sign.evidence for sign in own)
    if score < 3 or all(sign.source == "outside" for sign in own):
        return Typing(None, 0.3, f"Too little points to one type: {evidence}", VERSION)
    if score >= CLEAR and margin >= 2.5:
        return Typing(best, 0.99 if score >= 7 and margin >= 4 else 0.96, evidence, VERSION)
    if others and margin < 2.5:
        evidence += f"; but it may be of the type {others[0]}"
    return Typing(best, 0.8 if margin >= 1.5 else 0.6, evidence, VERSION)


def _titles(form: Form) -> Iterator[Sign]:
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


def _own_labels(form: Form) -> Iterator[Sign]:
    for type in TYPES:
        # Every kind of document quotes an order's number.
        weight = 0.5 if type in ("purchase_order", "other") else 2.0
        numbers = (label for label in form.labels(f"number:{type}") if form.leads(label))
        if label := next((label for label in numbers if form.identifier_of(label)), None):
            shared = sum(kind.startswith("number:") for kind in label.kinds) > 1
            yield Sign(type, weight / (2 if shared else 1), "label", f"numbered as “{label.span.text}”")
        if label := next(filter(form.leads, form.labels(f"date:{type}")), None):
            yield Sign(type, weight * 0.75, "label", f"dated as “{label.span.text}”")


def _cues(form: Form) -> Iterator[Sign]:
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for cell in form.layout.cells():
        for cue in lexicon("cues").find(cell):
            for type in cue.kinds:
                found[type][key_of(cue.span.text)] = cue.span.text
    for type, cues in sorted(found.items()):
        weight = min(len(cues), 4) * (1.0 if type == "packing_list" else 0.75)
        yield Sign(type, weight, "words", "has " + ", ".join(f"“{cue}”" for cue in list(cues.values())[:3]))


def _columns(form: Form, numbered: set[str]) -> Iterator[Sign]:
    """With no heading to go by, a table says much: weights with no prices, or priced goods under a number."""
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


def _mentions(text: str, weight: float, where: str, *, short: bool = False) -> Iterator[Sign]:
    """With `short`, abbreviations such as INV and PL count too."""
    roles = ("title", "number", "name") if short else ("title", "number")
    cells = lay_out(Content(text), most_rows=30).cells()
    kinds = {kind for cell in cells for label in lexicon("labels").find(cell) for kind in label.kinds}
    types = {type for type in TYPES for role in roles if f"{role}:{type}" in kinds}
    if len(types) > 1:
        types.discard("purchase_order")
    yield from (Sign(type, weight, "outside", f"named in {where}") for type in sorted(types))


def _heed_remarks(form: Form, typing: Typing) -> Typing:
    """Small print can take back what the heading says."""
    if typing.type == "credit_note":
        # In German, a credit note and an invoice that the buyer writes have the same name.
        remarks = (found for cell in form.layout.cells() for found in lexicon("remarks").find(cell))
        if remark := next((found for found in remarks if "self_billed" in found.kinds), None):
            return Typing("invoice", 0.8, f"{typing.evidence}; but it says “{remark.span.text}”", VERSION)
    if typing.type != "invoice":
        return typing
    for cell in form.layout.cells():
        remark = next((found for found in lexicon("remarks").find(cell) if "not_an_invoice" in found.kinds), None)
        stamp = next((found for found in form.labels_in(cell) if "title:proforma_invoice" in found.kinds), None)
        if remark or (stamp and stamp.end - stamp.start == len(cell.text) and not form.identifier_of(stamp)):
            evidence = f"{typing.evidence}; but it says “{cell.text[:60]}”"
            return replace(typing, confidence=min(typing.confidence, 0.6), evidence=evidence)
    return typing
