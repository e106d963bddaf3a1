from collections.abc import Iterator, Sequence
from dataclasses import replace

from handlers.kit import (
    Action,
    ActionSpec,
    Comparison,
    CuedHandler,
    Deadline,
    Document,
    Event,
    History,
    Mail,
    Record,
    Resolution,
    Router,
    State,
    roles,
    values,
)
from handlers.procurement import _documents, _progress, _standing
from handlers.procurement._acknowledged import compared, has_figures
from handlers.procurement._beside import beside
from handlers.procurement._differences import WORDS

CONFIRMED, CHANGED = "order.confirmed", "order.change_requested"
#: The documents that may state what is acknowledged, the likeliest first.
_PAPERS = ("order_acknowledgement", "proforma_invoice", "purchase_order")


class OrderConfirmation(CuedHandler):
    category = "order_confirmation"
    description = (
        "A supplier answers our purchase order. It is confirmed only if it is accepted as sent. It is a change "
        "request if the supplier wants another price, quantity, item, date or term, and also if it says yes but "
        "acknowledges other ones than were ordered. It is rejected if the supplier refuses or cancels the whole "
        "order. A mere acknowledgement of receipt, a proforma, a question or our own cancellation is none of these. "
        "Where the goods are already ready or sent, that is the news."
    )
    templates = ("purchase_order",)
    answered_by = ("goods.ready", "goods.delayed", "invoice.received", *_progress.LEFT)
    document_types = ("purchase_order",)
    document_specs = (_documents.PURCHASE_ORDER, _documents.ORDER_ACKNOWLEDGEMENT)
    actions = (
        ActionSpec(
            "order.confirmed",
            "The supplier accepts the order as it was sent",
            roles=roles.SUPPLIER,
            fields=("ship_date",),
            outranks=("goods.ready", "quote.received"),
            documents=("order_acknowledgement",),
            own_number=_documents.SALES_ORDER,
        ),
        ActionSpec(
            "order.change_requested",
            "The supplier wants the order on other terms",
            roles=roles.SUPPLIER,
            fields=("changes",),
            columns={"changes": ("line", "field", "ordered", "stated")},
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("order.confirmed", "quote.received"),
            own_number=_documents.SALES_ORDER,
        ),
        ActionSpec(
            "order.rejected",
            "The supplier refuses or cancels the order",
            roles=roles.SUPPLIER,
            adverse=True,
            foreseen=True,
            outranks=("order.confirmed",),
        ),
    )

    def deadlines(self, history: History) -> Iterator[Deadline]:
        return _progress.lateness(history)

    def state(self, history: History) -> State | None:
        return _standing.state_of(history)

    def expects_answer(self, record: Record) -> bool:
        return not any(line.received for line in record.lines)

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        papers = mail.documents_of("order_acknowledgement")
        if len({paper.record for paper in papers}) < 2 or not mail.suggestion or mail.suggestion.action != CONFIRMED:
            return super().resolve(mail, router)
        return [self._compared(mail, Action(CONFIRMED, document=paper), paper.record, paper) for paper in papers]

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "order.rejected":
            return action
        papers = [paper for kind in _PAPERS for paper in mail.documents_of(kind)]
        found = self._compared(mail, action, mail.anchor, next(iter(papers), None))
        again = (self._compared(mail, action, mail.anchor, paper) for paper in papers[1:])
        if any((one.name, one.payload.get("changes")) != (found.name, found.payload.get("changes")) for one in again):
            return found.doubted("Its documents acknowledge different terms")
        unread = [each for each in mail.documents if each.type is None or (each.type == "other" and has_figures(each))]
        if unread and found.name == CONFIRMED and mail.anchor and mail.anchor.lines:
            return found.doubted(f"{unread[0].filename or 'A file'} was not compared, and may acknowledge other terms")
        return found

    def compare(self, action: Event, record: Record, earlier: Sequence[Event]) -> Comparison | None:
        return beside(action, record) if record.lines else None

    def _compared(self, mail: Mail, action: Action, order: Record | None, paper: Document | None) -> Action:
        found = compared(mail, order, paper, self.tolerances)
        if paper and paper.type == "order_acknowledgement" and not action.document:
            action = replace(action, attachments=(paper,))
        if action.name == CHANGED and (found.doubts or not found.changes):
            # Its words ask for a change, which stands whether or not its figures show which.
            return action
        if found.changes:
            action = replace(action, name=CHANGED, instead_of=CONFIRMED).carrying(changes=found.changes)
        else:
            printed = paper.fields.get("ship_date") if paper else None
            said = replace(mail, documents=tuple(each for each in mail.documents if each.type != _PAPERS[0]))
            day = values.date_in(said, values.SHIP, values.ETA, values.DELIVERY, values.DUE)
            action = action.carrying(ship_date=day or printed)
        if paper and paper.notice:
            reserved = None if found.changes else WORDS.undenied("reserved", mail.text)
            unsettled = WORDS.undenied("unsettled", paper.text, mail.text) or reserved
            action = action.unless(unsettled, "The order may not be accepted yet")
        return action.doubted(found.doubts[0]) if found.doubts else action
