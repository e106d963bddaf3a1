from collections.abc import Iterator

from handlers.kit import (
    Action,
    ActionSpec,
    CuedHandler,
    Deadline,
    History,
    Lexicon,
    Mail,
    Money,
    Resolution,
    find_amounts,
    roles,
    values,
)
from handlers.procurement import _documents, _payments

WORDS = Lexicon(__file__)


class CustomsDuty(CuedHandler):
    category = "customs_duty"
    description = (
        "Customs or a broker says that duty or import tax is now payable on a shipment. Not an estimate, a receipt "
        "for duty already paid, a refund, an entry with nothing to pay, or the broker's invoice for its own services."
    )
    document_types = ("customs_declaration",)
    document_specs = (_documents.CUSTOMS_DECLARATION,)
    actions = (
        ActionSpec(
            "customs.duty_raised",
            "Import duty or tax must now be paid",
            roles=roles.BROKER,
            fields=("total", "currency", "due_date"),
            sensitive=True,
            matter="duty",
            adverse=True,
            foreseen=True,
            outranks=("shipment.arrived",),
        ),
    )

    def deadlines(self, history: History) -> Iterator[Deadline]:
        return _payments.demands_due(history, "customs.duty_raised", "Duty", "customs.cleared")

    def complete(self, mail: Mail, action: Action) -> Resolution:
        action = action.worth(_payable(mail)).carrying(due_date=values.date_in(mail, values.DUE, values.ETA))
        if len(entries := mail.documents_of("customs_declaration")) == 1:
            action = action.backed_by(entries[0], "total", "currency", "due_date")
        if not mail.documents and not find_amounts(mail.text):
            action = action.doubted("It names no sum")
        return action


def _payable(mail: Mail) -> Money | None:
    """Duty and tax are often listed apart, so one of several sums is the total only if it is called that."""
    text, base = values.text_of_sums(mail), WORDS.phrases("base")
    whole = values.sum_of_parts(text)
    total = values.amount_in(mail, values.TOTAL, base)
    # "Total duty" leaves out the tax beside it.
    tax = values.pick_amount(text, WORDS.phrases("tax"), WORDS.phrases("duty"), base)
    duty = values.pick_amount(text, WORDS.phrases("total_duty"), WORDS.phrases("tax"), base)
    if total and total == duty and tax not in (None, total) and total != whole:
        return None
    return total or whole or values.sole_amount(text, base)
