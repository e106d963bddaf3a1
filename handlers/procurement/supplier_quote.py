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
from handlers.procurement import _documents

WORDS = Lexicon(__file__)


class SupplierQuote(CuedHandler):
    category = "supplier_quote"
    description = (
        "A supplier prices goods that we have not ordered yet, revises such a price, or says that it will not quote. "
        "The price is in the mail or in an attached quotation. Not a price for transport, a new price for an order "
        "already placed, a proforma, a general price list, a promise to quote, or a follow-up that only recalls an "
        "earlier offer."
    )
    templates = ("rfq",)
    answered_by = ("order.confirmed",)
    document_specs = (_documents.QUOTATION,)
    actions = (
        ActionSpec(
            "quote.received",
            "The supplier quotes a price for the goods",
            roles=roles.SUPPLIER,
            fields=("unit_price", "total", "currency", "valid_until"),
            foreseen=True,
            documents=("quotation",),
            per_party=True,
        ),
        ActionSpec(
            "quote.declined",
            "The supplier declines to quote",
            roles=roles.SUPPLIER,
            adverse=True,
            per_party=True,
            foreseen=True,
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "quote.declined":
            return action
        if not mail.documents and not find_amounts(mail.text):
            return Unsure("The mail speaks of a quotation, but gives no price and has no attachment")
        action = _priced(action, mail)
        action = action.carrying(valid_until=values.last_valid_day(mail, values.SHIP, values.DELIVERY))
        if mail.documents:
            action = action.unless(WORDS.undenied("disowned", mail.text), "The mail may take its attachment back")
        if len(quotations := mail.documents_of("quotation")) == 1:
            price = values.pick_unit_price(quotations[0].text)
            unit_price = price.amount if price else quotations[0].fields.get("unit_price")
            action = action.backed_by(quotations[0], "total", "currency", "valid_until", unit_price=unit_price)
        if mail.template == "freight_rfq" or not mail.roles.isdisjoint(roles.FORWARDER):
            return action.doubted("It may be a price for transport")
        return action


def _priced(action: Action, mail: Mail) -> Action:
    text = values.text_of_sums(mail)
    total = values.pick_amount(text, values.TOTAL, values.PART) or values.pick_amount(text, values.AMOUNT, values.PART)
    total, price = values.unless_recalled(mail, total), values.unless_recalled(mail, values.pick_unit_price(text))
    if (both := values.price_and_total(text, price)) and total in (None, both[1]):
        price, total = both
    action = action.worth(total)
    if price:
        return action.carrying(unit_price=price.amount, currency=price.currency)
    currencies = {found.value.currency for found in find_amounts(text)}
    return action.carrying(currency=currencies.pop()) if len(currencies) == 1 else action
