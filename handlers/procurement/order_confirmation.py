from handlers.kit import Action, ActionSpec, CuedHandler, Mail, Resolution, roles, values
from handlers.procurement import _documents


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
    document_types = ("purchase_order",)
    document_specs = (_documents.PURCHASE_ORDER, _documents.ORDER_ACKNOWLEDGEMENT)
    actions = (
        ActionSpec(
            "order.confirmed",
            "The supplier accepts the order as it was sent",
            roles=roles.SUPPLIER,
            fields=("ship_date",),
            outranks=("goods.ready", "quote.received"),
        ),
        ActionSpec(
            "order.change_requested",
            "The supplier wants the order on other terms",
            roles=roles.SUPPLIER,
            adverse=True,
            asks=True,
            foreseen=True,
            outranks=("order.confirmed", "quote.received"),
        ),
        ActionSpec(
            "order.rejected",
            "The supplier refuses or cancels the order",
            roles=roles.SUPPLIER,
            adverse=True,
            foreseen=True,
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name != "order.confirmed":
            return action
        return action.carrying(ship_date=values.date_in(mail, values.SHIP, values.ETA, values.DELIVERY, values.DUE))
