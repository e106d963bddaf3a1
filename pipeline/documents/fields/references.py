"""Reads the numbers by which a document refers to other things: an order, an invoice, a booking, a device."""

import re
from collections.abc import Iterator

from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.headings import columns_at
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import FieldLabel, Span, identifier_at
from pipeline.documents.purposes import Purpose

#: The fields that are read from one kind of label each.
_REFERENCES = {
    "booking_number": ("number:booking", "name:booking"),
    "supplier_code": ("supplier_code",),
    "customer_code": ("customer_code",),
    "device_id": ("device_id",),
}
_OTHER_NUMBERS = frozenset(
    ("any_number", "number", "number:foreign", "customer_code", *Purpose.DEMAND.labels("number"))
)
_ORDER_NAMES, _ORDER_NUMBERS = (frozenset(Purpose.ORDER.labels(form)) for form in ("name", "number"))
_STREET = re.compile(r"\d+,? [A-Z][a-z]+ [A-Z][a-z]+")
EARLIER, REPLACED = ("number:earlier", "name:earlier"), ("number:replaced", "name:replaced")


def read_references(paper: Paper, draft: Draft) -> None:
    for name, kinds in _REFERENCES.items():
        if found := next(identifiers_of(paper, paper.form.labels(*kinds)), None):
            draft.fields[name] = found.value()
    if draft.purpose is not Purpose.DEMAND:
        quoted = identifiers_of(
            paper, paper.form.labels(*EARLIER, *REPLACED, *Purpose.DEMAND.labels("number", "title"))
        )
        if found := next((span for span in quoted if span.text != draft.text_of("number")), None):
            draft.fields["invoice_number"] = found.value()
    if order := _order_reference(paper, draft):
        draft.fields["order_reference"] = order.value()
    if order and draft.uses("supply") and "number" not in draft.fields and (own := _sellers_order(paper, draft, order)):
        draft.fields["number"] = own.value()


def _sellers_order(paper: Paper, draft: Draft, buyers: Span) -> Span | None:
    """Beside the buyer's order, a bare "Order no." is the seller's, which is an acknowledgement's own number."""
    bare = [label for label in paper.form.labels(*_ORDER_NUMBERS) if label.span.text.lower().startswith("order")]
    labels = [*paper.form.labels(f"name:{draft.spec.name}"), *bare] if draft.uses("seller") else []
    found = (span for span in identifiers_of(paper, [each for each in labels if not each.start][:4]))
    return next((span for span in found if span.text != buyers.text and not paper.context.is_record(span.text)), None)


def _order_reference(paper: Paper, draft: Draft) -> Span | None:
    labels = paper.form.labels(*Purpose.ORDER.labels("number", "title", "name"))
    labels = [label for label in labels if not _is_answered_in_words(paper, label)]
    firm = [label for label in labels if paper.form.leads(label) or not label.kinds & _ORDER_NAMES]
    named = [span for span in identifiers_of(paper, firm) if not _is_anothers(paper, span, draft)][:8]
    # "Your reference", and a number after the word "order" in a sentence, are an order only if the records say so.
    others = [label for label in labels if label.kinds & _ORDER_NAMES and not paper.form.leads(label)]
    if draft.uses("sums") and not draft.uses("duties"):
        vague = paper.form.labels("your_reference", "reference")
        others += [label for label in vague if not _is_answered_in_words(paper, label)]
    possible = [span for span in identifiers_of(paper, others) if not _is_anothers(paper, span, draft)][:4]
    every = {span.text: span for span in (*named, *possible)}
    if len(every) == 1 and named and named[0].cell.medium != "scan":
        return named[0]
    if known := next((span for text, span in every.items() if paper.context.is_record(text)), None):
        return known
    if named and named[0].cell.medium == "scan" and not paper.cover_confirms(named[0].text):
        draft.flag("order_reference", f"The scan seems to name the order {named[0].text}, which is no record.")
        return None
    return next(iter(named), None)


def _is_answered_in_words(paper: Paper, label: FieldLabel) -> bool:
    """After "Your order: verbal" or "Order no: J. Smith", the next number is something else."""
    form, cell = paper.form, label.cell
    if is_a_prefix(label):
        return False
    rest, right, below = form.rest_of(label), paper.layout.right_of(cell)[:1], paper.layout.below(cell)
    place = rest if rest.text else next((other.whole() for other in right), None)
    for answer in filter(None, (place, below.whole() if below and not rest.text and not _holds_one(place) else None)):
        said = [each for each in form.labels_in(answer.cell) if each.start == answer.start and "no_order" in each.kinds]
        if said and not is_a_prefix(said[0]) and not answer.cell.text[said[0].end :].startswith(":"):
            return True
    # A colon puts the value beside its label, so words there that are no label are the answer.
    is_beside = (
        place is not None and not rest.text and cell.text.endswith(":") and place.cell.x0 - cell.x1 < 12 * cell.height
    )
    return is_beside and place is not None and not _holds_one(place) and not form.labels_in(place.cell)


def _holds_one(place: Span | None) -> bool:
    return place is not None and identifier_at(place) is not None


def _is_anothers(paper: Paper, span: Span, draft: Draft) -> bool:
    """The document's own number, another label's, or a quantity in a column that is headed "Order"."""
    own, form, cell = draft.fields.get("number"), paper.form, span.cell
    captions = [label for other in paper.layout.left_of(cell)[:1] for label in form.labels_in(other)[-1:]]
    if span.start == 0 and not any(
        kind.endswith((*Purpose.ORDER.types, "reference")) for label in captions for kind in label.kinds
    ):
        # It stands under the label, where it may be the next label's value or the start of an address.
        is_captioned = any(label.kinds & _OTHER_NUMBERS and not form.rest_of(label).text for label in captions)
        if is_captioned or (_STREET.match(cell.text) and not form.labels_in(cell)):
            return True
    is_a_count = re.fullmatch(r"\d{1,4}", span.text) and len(paper.layout.rows[span.cell.row]) > 3
    heading = paper.layout.above(span.cell) if is_a_count else None
    in_a_table = False
    if heading and not any(label.kinds & _ORDER_NUMBERS for label in paper.form.labels_in(heading)):
        in_a_table = any(columns_at(paper, row)[0] for row in (heading.row, max(heading.row - 1, 0)))
    return in_a_table or (not draft.uses("order") and own is not None and own == span.value())


def identifiers_of(paper: Paper, labels: list[FieldLabel]) -> Iterator[Span]:
    for label in labels:
        named = not any(kind.startswith(("name:", "title:")) for kind in label.kinds)
        if is_a_prefix(label):
            found = identifier_at(Span(label.cell, label.start, len(label.cell.text)))
        else:
            found = paper.form.identifier_of(label, below=named or label.start == 0)
        if found and len(found.text) > 2:
            yield found


def is_a_prefix(label: FieldLabel) -> bool:
    """The PO of PO-17 is part of the reference, and no label."""
    return (
        re.match(r"[-/_]?[\da-z]", label.cell.folded[label.end :]) is not None
        and label.span.text.isalpha()
        and label.span.text.isascii()
    )
