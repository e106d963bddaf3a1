from handlers.kit import (
    Action,
    ActionSpec,
    CuedHandler,
    Lexicon,
    Mail,
    Resolution,
    Unsure,
    find_amounts,
    roles,
    values,
)

WORDS = Lexicon(__file__)


class FreightQuote(CuedHandler):
    category = "freight_quote"
    description = (
        "A forwarder or a carrier prices transport that is not yet booked, by sea, air, rail or road, or revises such "
        "a price. Not an invoice for freight, a price for goods, a promise to quote, or a general notice of rates or "
        "surcharges."
    )
    templates = ("freight_rfq",)
    answered_by = ("shipment.booked",)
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
        action = _priced(action, mail)
        action = action.carrying(valid_until=values.last_valid_day(mail, values.ETD, values.ETA))
        if mail.documents:
            action = action.unless(WORDS.undenied("disowned", mail.text), "The mail may take its attachment back")
        if len(quotations := mail.documents_of("quotation")) == 1:
            action = action.backed_by(quotations[0], "total", "currency", "valid_until")
        return action


def _priced(action: Action, mail: Mail) -> Action:
    text = values.text_of_sums(mail)
    # Beside a rate sheet, a stray sum in the mail is as likely to be a limit of liability as the price.
    total = values.pick_amount(text, values.TOTAL, values.PART, alone=not mail.documents)
    is_sole = len({one.value for one in find_amounts(text)}) == 1 and not values.bare_sums(text)
    if total is None and is_sole:
        total = values.pick_amount(text, WORDS.phrases("charge"))
    if total is None and is_sole and WORDS.found("per_load", text) and (rate := values.pick_unit_price(text)):
        texts = (mail.text, mail.subject, mail.quoted)
        is_one = WORDS.found("one_load", *texts) and not WORDS.found("several_loads", *texts)
        return action.worth(rate) if is_one else action.worth(rate).doubted("The price is for each container or load")
    return action.worth(values.unless_recalled(mail, total))
