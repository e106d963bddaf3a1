"""Reads an invoice or a credit note that is written into the mail, where no document vouches for its values."""

from collections.abc import Iterator

from handlers.kit import Action, Lexicon, Mail, Money, Unsure, find_amounts, find_dates, values

WORDS = Lexicon(__file__, "supplier_invoice")


def typed_bill(action: Action, mail: Mail) -> Action | Unsure:
    if WORDS.found("not_for_payment", mail.text, mail.subject):
        return Unsure("The mail speaks of an invoice, but does not present one for payment")
    if values.ATTACHED.first(mail.text) and not any(each.broad_type in (None, "other") for each in mail.documents):
        return Unsure("The mail speaks of an attached invoice or credit note, but none is attached")
    label = WORDS.phrases("invoice_number" if action.name == "invoice.received" else "credit_number")
    number, total = values.number_in_news(mail, label), _total(mail)
    if total is None or number is None:
        return Unsure("The mail speaks of an invoice or a credit note, but does not give its number and total")
    action = action.carrying(number=number).worth(total)
    if action.name == "invoice.received":
        action = action.carrying(due_date=values.date_in(mail, values.DUE))
    if values.numbers_after(mail, label) != {number}:
        return action.doubted("There is no document, and the mail does not give one number as that of the bill")
    reason = next(_reservations(action, mail, total), None)
    return action.doubted(f"There is no document, and {reason}") if reason else action


def _total(mail: Mail) -> Money | None:
    text = values.text_of_sums(mail)
    return (
        values.amount_in(mail, values.TOTAL, values.PART)
        or values.pick_amount(text, WORDS.phrases("worth"))
        or values.sum_of_parts(text)
        or values.sum_in_news(mail, values.PART)
    )


def _reservations(action: Action, mail: Mail, total: Money) -> Iterator[str]:
    """It takes the bill's key, so it is published only if the mail is plainly the whole bill, and a new one."""
    texts, sums = (mail.text, mail.own_subject), {one.value for one in find_amounts(mail.text)}
    if mail.documents:
        yield "the bill may be in a file that was not recognised"
    if not (mail.suggestion and total.currency and total in sums):
        yield "only the mail's own words state it"
    # A deposit and a balance add up to the total too, and then less is to pay.
    tax = values.pick_amount(mail.text, WORDS.phrases("tax"), values.TOTAL, values.NET)
    is_sum = len(sums) == 3 and total == values.sum_of_parts(mail.text) and tax not in (None, total)
    if (len(sums) > 1 and not is_sum) or values.bare_sums(mail.text):
        yield "it has other sums than its total, net and tax"
    if not is_sum and (net := WORDS.found("before_tax", *texts)):
        yield f"its total may be without tax: “{net.quote}”"
    for key in ("elsewhere", "replacing", "self_billed", "deduction"):
        if found := WORDS.undenied(key, *texts):
            yield f"it may not be a new bill for that sum: “{found.quote}”"
    if action.name == "invoice.received":
        yield from _signs_of_age(action, mail)


def _signs_of_age(action: Action, mail: Mail) -> Iterator[str]:
    # Terms of business speak of overdue accounts too.
    for match in WORDS.phrases("reminder").find(f"{mail.subject}\n\n{mail.text}"):
        if not WORDS.found("terms", match.quote):
            yield f"it may be a reminder: “{match.quote}”"
    if action.payload.get("due_date") == mail.sent_on:
        yield "it is due on the day of the mail"
    if "due_date" not in action.payload and any(
        one.value != mail.sent_on for one in find_dates(mail.text, mail.sent_on)
    ):
        yield "it names a day that was not read as its due date"
