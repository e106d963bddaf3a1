"""Weighs what a document, its file's name and its mail say of its type."""

import re
from collections import defaultdict
from dataclasses import replace

from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes.signs import (
    Sign,
    from_columns,
    from_cues,
    from_declared_columns,
    from_mentions,
    from_own_labels,
    from_titles,
)
from pipeline.documents.doctypes.titles import CLEAR, find_titles
from pipeline.documents.layout import FieldLabel, Form, lay_out, lexicon
from pipeline.documents.purposes import BILLS, Purpose, purpose_of
from pipeline.item.content import Content
from pipeline.item.fields import Typing

VERSION = "rules-2"
_ROWS, _CERTAIN = 150, 0.99
#: A title of this strength is a heading, and not just a label.
_HEADING = 3.5


def type_by_rules(content: Content, filename: str | None, mail_text: str, declared: DocumentTypes) -> Typing:
    form = Form(lay_out(content, most_rows=_ROWS), declared.labels)
    signs = [*from_titles(form, declared), *from_own_labels(form, declared), *from_cues(form, declared)]
    signs += from_declared_columns(form, declared)
    heading = next((sign for sign in signs if sign.source == "title" and sign.weight >= _HEADING), None)
    if heading is None:
        signs += from_columns(
            form, declared, {sign.type for sign in signs if sign.source == "label" and sign.weight >= 2}
        )
    if sheet := next((sheet.name for sheet in content.sheets if sheet.rows), None):
        signs += from_mentions(sheet, 1.5, "the sheet's name", declared)
    if not signs:
        return Typing(None, 0.0, "Nothing in the document names its type", VERSION)
    # No name and no mail outweighs a document that is this clear about itself.
    if (typing := _weigh(signs, heading, declared)).confidence == _CERTAIN:
        return _heed_remarks(form, typing)
    signs += from_mentions((filename or "").rsplit(".", 1)[0], 1.5, "the file's name", declared, short=True)
    signs += from_mentions(mail_text[:1000], 0.75, "the mail", declared)
    return _heed_remarks(form, _weigh(signs, heading, declared))


def notice_of(content: Content, declared: DocumentTypes) -> str | None:
    """Which of the declared notices a document of the type `other` calls itself."""
    form = Form(lay_out(content, most_rows=_ROWS), declared.labels)
    title = next((each for each in find_titles(form, declared) if each.type == "other"), None)
    # "Sales order" also heads a column in a list of many.
    if title is None or (title.strength <= CLEAR and len(form.layout.rows[title.cell.row]) > 3):
        return None
    labels = form.labels_in(title.cell)
    named = (
        name for label in labels for name in declared.notices if label.kinds & {f"notice:{name}", f"number:{name}"}
    )
    return next(named, None)


def _weigh(signs: list[Sign], heading: Sign | None, declared: DocumentTypes) -> Typing:
    scores: dict[str, float] = defaultdict(float)
    for sign in signs:
        # Under a heading of its own, a document's talk of invoices and orders is no sign that it is one.
        quoted = heading and sign.type != heading.type and declared.quotes(heading.type, sign.type)
        if not quoted or (sign.source == "title" and sign.weight >= _HEADING):
            scores[sign.type] += sign.weight
    best, *others = sorted(scores, key=lambda type: -scores[type])
    own = [sign for sign in signs if sign.type == best]
    score, margin = scores[best], scores[best] - (scores[others[0]] if others else 0)
    evidence = "; ".join(sign.evidence for sign in own)
    if score < 3 or all(sign.source == "outside" for sign in own):
        return Typing(None, 0.3, f"Too little points to one type: {evidence}", VERSION)
    if purpose_of(best) is Purpose.DEMAND and heading is None and not any(sign.source == "table" for sign in own):
        return Typing(best, 0.8, f"{evidence}; but so is a letter about an invoice", VERSION)
    if any(sign.is_about for sign in own):
        return Typing(best, 0.8, f"{evidence}; but it may only be about one", VERSION)
    if heading and heading.type != best and heading.weight >= CLEAR:
        return Typing(best, 0.6, f"{evidence}; but it is also {heading.evidence}", VERSION)
    if score >= CLEAR and margin >= 2.5:
        return Typing(best, _CERTAIN if score >= 7 and margin >= 4 else 0.96, evidence, VERSION)
    if others and margin < 2.5:
        evidence += f"; but it may be of the type {others[0]}"
    return Typing(best, 0.8 if margin >= 1.5 else 0.6, evidence, VERSION)


def _is_a_heading(form: Form, remark: FieldLabel) -> bool:
    """Small print may ask us to "return invoice with payment", and a sum may be captioned "Sales returns"."""
    cell = remark.cell
    runs_on = re.match(r" (?!n[or]\b|number)[a-z]{2}", cell.text[remark.end :]) is not None
    is_titled = any(label.kinds.intersection(Purpose.CREDIT.labels("title")) for label in form.labels_in(cell))
    is_high = cell.row < 8 and len(cell.text) == remark.end - remark.start
    return remark.start < 20 and len(cell.text) - remark.end < 25 and not runs_on and (is_titled or is_high)


def _retyped(typing: Typing, purpose: Purpose, remark: FieldLabel) -> Typing:
    return Typing(purpose.usual_type, 0.8, f"{typing.evidence}; but it says “{remark.span.text}”", VERSION)


def _heed_remarks(form: Form, typing: Typing) -> Typing:
    """Small print can take back what the heading says."""
    if (purpose := purpose_of(typing.type)) not in BILLS:
        return typing
    said = {
        kind: remark
        for cell in form.layout.cells()
        for remark in lexicon("remarks").find(cell)
        for kind in remark.kinds
        if kind != "goods_returned" or _is_a_heading(form, remark)
    }
    stated = (remark for remark in form.kinds_stated() if "reversing" in remark.kinds and purpose is Purpose.DEMAND)
    if remark := said.get("goods_returned") or next(stated, None):
        # Whoever sends goods back writes it, so the credit may be one that we owe.
        return _retyped(typing, Purpose.CREDIT, remark)
    if purpose is Purpose.CREDIT:
        # A correction may credit a part of the earlier invoice, or take its place.
        if "corrective" in said and (replaced := form.labels("replaces", "name:replaced", "number:replaced")):
            return _retyped(typing, Purpose.DEMAND, replaced[0])
        # In German, a credit note and an invoice that the buyer writes have the same name.
        if remark := said.get("self_billed"):
            return _retyped(typing, Purpose.DEMAND, remark)
        return typing
    stamps = (
        label
        for label in form.labels(*Purpose.ADVANCE.labels("title"))
        if label.span == label.cell.whole() and not form.identifier_of(label)
    )
    if remark := said.get("not_an_invoice") or said.get("reminder") or next(stamps, None):
        return replace(typing, confidence=0.6, evidence=f"{typing.evidence}; but it says “{remark.span.text}”")
    return typing
