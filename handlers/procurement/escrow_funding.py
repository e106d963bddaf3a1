from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles
from handlers.procurement._escrow import with_sum_moved

WORDS = Lexicon(__file__)


class EscrowFunding(CuedHandler):
    category = "escrow_funding"
    description = (
        "An escrow provider says that the account for a deal is set up, or that the buyer's money has arrived in it. "
        "Where it says both, the money is the news. Not a reminder to pay in, money that is on its way or has come "
        "short, or a supplier's thanks for a payment."
    )
    actions = (
        ActionSpec(
            "escrow.opened",
            "The escrow account has been set up",
            roles=roles.ESCROW,
            fields=("total", "currency"),
        ),
        ActionSpec(
            "escrow.funded",
            "The money has arrived in escrow",
            roles=roles.ESCROW,
            fields=("total", "currency"),
            sensitive=True,
            past=True,
            outranks=("escrow.opened",),
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        return with_sum_moved(action, mail, WORDS)
