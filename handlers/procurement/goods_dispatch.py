from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles, values
from handlers.procurement._parts import with_partial

WORDS = Lexicon(__file__)


class GoodsDispatch(CuedHandler):
    category = "goods_dispatch"
    description = (
        "The supplier says that it has sent the goods of an order, or a part of them: they have left its premises or "
        "are with a carrier. Not goods that are only packed, labelled or about to go, not samples or documents, and "
        "not a forwarder's or a carrier's word that a shipment has departed."
    )
    actions = (
        ActionSpec(
            "goods.dispatched",
            "The supplier has sent the goods",
            roles=roles.SUPPLIER,
            fields=("ship_date", "eta", "tracking_number", "partial"),
            past=True,
            outranks=("order.confirmed", "goods.ready"),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        sent = values.date_in(mail, values.SHIP, values.ETA, values.DELIVERY)
        eta = values.date_in(mail, values.ETA, values.SHIP) or values.date_in(mail, values.DELIVERY, values.SHIP)
        return with_partial(action, mail).carrying(
            ship_date=sent if sent and sent <= mail.sent_on else None,
            eta=eta if eta and eta >= mail.sent_on else None,
            tracking_number=values.number_in(mail, WORDS.phrases("number")),
        )
