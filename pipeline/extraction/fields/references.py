"""Reads the numbers by which a document refers to other things: an order, an invoice, a booking, a device."""

import re
from collections.abc import Iterator

from pipeline.extraction.fields.draft import PRICED, Draft
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Label, Span, identifier_at

#: The fields that are read from one kind of label each.
_REFERENCES = {
    "booking_number": ("number:booking", "name:booking"),
    "supplier_code": ("supplier_code",),
    "customer_code": ("customer_code",),
    "device_id": ("device_id",),
}
EARLIER, REPLACED = ("number:earlier", "name:earlier"), ("number:replaced", "name:replaced")


def read_references(paper: Paper, draft: Draft) -> None:
    for name, kinds in _REFERENCES.items():
        if found := next(identifiers_of(paper, paper.form.labels(*kinds)), None):
            draft.fields[name] = found.value()
    if draft.type != "invoice":
        quoted = identifiers_of(paper, paper.form.labels(*EARLIER, *REPLACED, "number:invoice", "title:invoice"))
        if found := next((span for span in quoted if span.text != draft.text_of("number")), None):
            draft.fields["invoice_number"] = found.value()
    if order := _order_reference(paper, draft):
        draft.fields["order_reference"] = order.value()


def _order_reference(paper: Paper, draft: Draft) -> Span | None:
    labels = paper.form.labels("number:purchase_order", "title:purchase_order", "name:purchase_order")
    firm = [label for label in labels if paper.form.leads(label) or "name:purchase_order" not in label.kinds]
    named = list(identifiers_of(paper, firm))[:8]
    # "Your reference", and a number after the word "order" in a sentence, are an order only if the records say so.
    others = [label for label in labels if "name:purchase_order" in label.kinds and not paper.form.leads(label)]
    if draft.type in PRICED and draft.type != "customs_declaration":
        others += paper.form.labels("your_reference", "reference")
    every = {span.text: span for span in (*named, *list(identifiers_of(paper, others))[:4])}
    if len(every) == 1 and named and named[0].cell.medium != "scan":
        return named[0]
    if known := next((span for text, span in every.items() if paper.context.is_record(text)), None):
        return known
    if named and named[0].cell.medium == "scan" and not paper.cover_confirms(named[0].text):
        draft.flag("order_reference", f"The scan seems to name the order {named[0].text}, which is no record.")
        return None
    return next(iter(named), None)


def identifiers_of(paper: Paper, labels: list[Label]) -> Iterator[Span]:
    for label in labels:
        named = not any(kind.startswith(("name:", "title:")) for kind in label.kinds)
        if is_a_prefix(label):
            found = identifier_at(Span(label.cell, label.start, len(label.cell.text)))
        else:
            found = paper.form.identifier_of(label, below=named or label.start == 0)
        if found and len(found.text) > 2:
            yield found


def is_a_prefix(label: Label) -> bool:
    """The PO of PO-17 is part of the reference, and no label."""
    return (
        re.match(r"[-/_]?[\da-z]", label.cell.folded[label.end :]) is not None
        and label.span.text.isalpha()
        and label.span.text.isascii()
    )
