from handlers.kit import (
    Action,
    ActionSpec,
    CuedHandler,
    Mail,
    Resolution,
    Unsure,
    find_amounts,
    roles,
    untabled,
    values,
)


class FreightQuote(CuedHandler):
    category = "freight_quote"
    description = (
        "A forwarder or a carrier prices transport that is not yet booked, by sea, air, rail or road, or revises such "
        "a price. Not an invoice for freight, a price for goods, a promise to quote, or a general notice of rates or "
        "surcharges."
    )
    templates = ("freight_rfq",)
    actions = (
        ActionSpec(
            "freight.quoted",
            "The forwarder quotes a price for transport",
            roles=roles.FORWARDER,
            fields=("total", "currency", "valid_until"),
            foreseen=True,
            documents=("quotation",),
            per_party=True,
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if not mail.documents and not find_amounts(mail.text):
            return Unsure("The mail speaks of a freight rate, but gives no price and has no attachment")
        # Beside a rate sheet, a stray sum in the mail is as likely to be a limit of liability as the price.
        action = action.worth(
            values.pick_amount(untabled(mail.text), values.TOTAL, values.PART, alone=not mail.documents)
        )
        action = action.carrying(valid_until=values.date_in(mail, values.VALID, values.ETD, values.ETA))
        if len(quotations := mail.documents_of("quotation")) == 1:
            action = action.backed_by(quotations[0], "total", "currency", "valid_until")
        return action
