from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles
from handlers.procurement._escrow import with_sum_moved

WORDS = Lexicon(__file__)
_SUM = ("total", "currency")
_EARLIER = ("escrow.opened", "escrow.funded", "escrow.consent_requested")


class EscrowSettlement(CuedHandler):
    category = "escrow_settlement"
    description = (
        "An escrow provider says that money has been paid out to the seller, has been returned to the buyer, or is "
        "contested. The total is the sum moved or contested in this event, net of fees. Not a payment that is only "
        "planned or asked for, the refund of a fee, or a dispute that is only threatened or is over."
    )
    actions = (
        ActionSpec(
            "escrow.released",
            "The money has been paid out to the seller",
            roles=roles.ESCROW,
            fields=_SUM,
            sensitive=True,
            past=True,
            outranks=_EARLIER,
        ),
        ActionSpec(
            "escrow.refunded",
            "The money has been returned to the buyer",
            roles=roles.ESCROW,
            fields=_SUM,
            sensitive=True,
            past=True,
            adverse=True,
            outranks=(*_EARLIER, "escrow.disputed"),
        ),
        ActionSpec(
            "escrow.disputed",
            "The money in escrow is in dispute",
            roles=roles.ESCROW,
            fields=_SUM,
            adverse=True,
            outranks=_EARLIER,
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        return with_sum_moved(action, mail, WORDS)
