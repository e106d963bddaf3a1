from collections.abc import Iterator

from handlers.kit import Action, ActionSpec, CuedHandler, Deadline, History, Lexicon, Mail, Resolution, roles, values
from handlers.procurement import _payments
from handlers.procurement._escrow import with_sum_moved

WORDS = Lexicon(__file__)


class EscrowConsent(CuedHandler):
    category = "escrow_consent"
    description = (
        "An escrow provider asks for our consent to release money to the seller, often by a deadline. Nothing has "
        "been paid out yet. Not the seller's own plea to be paid, or thanks for a consent already given."
    )
    actions = (
        ActionSpec(
            "escrow.consent_requested",
            "Consent is needed to release the money",
            roles=roles.ESCROW,
            fields=("total", "currency", "due_date"),
            sensitive=True,
            adverse=True,
            asks=True,
            outranks=("escrow.funded",),
        ),
    )

    def deadlines(self, history: History) -> Iterator[Deadline]:
        ends = ("escrow.consent_requested", "escrow.released", "escrow.refunded", "escrow.disputed")
        return _payments.demands_due(history, "escrow.consent_requested", "Consent", *ends)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        return with_sum_moved(action, mail, WORDS).carrying(due_date=values.date_in(mail, values.DUE, values.DELIVERY))
