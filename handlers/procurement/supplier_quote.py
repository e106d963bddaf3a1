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
from handlers.procurement import _documents


class SupplierQuote(CuedHandler):
    category = "supplier_quote"
    description = (
        "A supplier prices goods that we have not ordered yet, revises such a price, or says that it will not quote. "
        "The price is in the mail or in an attached quotation. Not a price for transport, a new price for an order "
        "already placed, a proforma, a general price list, a promise to quote, or a follow-up that only recalls an "
        "earlier offer."
    )
    templates = ("rfq",)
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
            return action.doubted("The mail also names a price") if find_amounts(mail.text) else action
        if not mail.documents and not find_amounts(mail.text):
            return Unsure("The mail speaks of a quotation, but gives no price and has no attachment")
        action = _priced(action, mail.text)
        action = action.carrying(valid_until=values.date_in(mail, values.VALID, values.SHIP, values.DELIVERY))
        if len(quotations := mail.documents_of("quotation")) == 1:
            price = values.pick_unit_price(quotations[0].text)
            unit_price = price.amount if price else quotations[0].fields.get("unit_price")
            action = action.backed_by(quotations[0], "total", "currency", "valid_until", unit_price=unit_price)
        if mail.template == "freight_rfq" or not mail.roles.isdisjoint(roles.FORWARDER):
            return action.doubted("It may be a price for transport")
        return action


def _priced(action: Action, text: str) -> Action:
    lines = untabled(text)
    action = action.worth(
        values.pick_amount(lines, values.TOTAL, values.PART) or values.pick_amount(lines, values.AMOUNT, values.PART)
    )
    if price := values.pick_unit_price(text):
        return action.carrying(unit_price=price.amount, currency=price.currency)
    currencies = {found.value.currency for found in find_amounts(text)}
    return action.carrying(currency=currencies.pop()) if len(currencies) == 1 else action
