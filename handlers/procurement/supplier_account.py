from collections.abc import Mapping
from dataclasses import replace
from datetime import date, timedelta

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Money, Resolution, values
from handlers.procurement._statement import balance_of

WORDS, _BILLS = Lexicon(__file__), Lexicon(__file__, "supplier_invoice")
#: An invoice that is due on receipt may take this long to be sent for the first time.
_FRESH = timedelta(days=7)


class SupplierAccount(CuedHandler):
    category = "supplier_account"
    description = (
        "A supplier chases payment of an invoice that it sent before, with or without a copy attached, or sends a "
        "statement that lists the open items of our account. A list that comes with a demand to pay what is overdue "
        "is a reminder, and one for us to reconcile is a statement. Not a new invoice, thanks for a payment, or a "
        "request for a deposit, a proforma's sum or customs duty."
    )
    actions = (
        ActionSpec(
            "payment.reminded",
            "The supplier chases payment of an earlier invoice",
            fields=("number", "total", "currency"),
            adverse=True,
            asks=True,
            outranks=("invoice.received", "statement.received"),
            per_party=True,
            recurs=True,
            on_account="if_unnamed",
        ),
        ActionSpec(
            "statement.received",
            "The supplier sends a statement of account",
            fields=("total", "currency"),
            per_party=True,
            recurs=True,
            on_account="always",
        ),
    )

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "payment.reminded":
            return _numbered(action.worth(_owed(mail, action)), mail)
        action = _with_statement(action, mail)
        if mail.documents_of("invoice", "credit_note"):
            return action.doubted("A bill comes with it, which may be a new one")
        return action


def _with_statement(action: Action, mail: Mail) -> Action:
    """One file may be given twice, as PDF and as a spreadsheet."""
    papers = [each for each in mail.documents if each.broad_type in (None, "other")]
    printed = {balance: each for each in papers if (balance := balance_of(each))}
    action = action.worth(_owed(replace(mail, documents=()), action))
    if len(printed) != 1:
        return action
    [(balance, paper)] = printed.items()
    return action.backed_by(paper, total=balance.amount, currency=balance.currency)


def _numbered(action: Action, mail: Mail) -> Action:
    """A reminder of several invoices has no number."""
    action = _with_copy(action.carrying(number=values.number_in_news(mail, _BILLS.phrases("invoice_number"))), mail)
    unread = [each for each in values.references(mail) if each in values.news_text(mail)]
    if "number" not in action.payload and len(unread) == 1:
        return action.carrying(number=unread[0]).doubted("Nothing says that this number is the invoice's")
    return action


def _owed(mail: Mail, action: Action) -> Money | None:
    text, before = values.text_of_sums(mail), WORDS.phrases("not_owed")
    total = (
        values.pick_amount(text, WORDS.phrases("owed"), before, values.PART)
        or values.amount_in(mail, WORDS.phrases("balance"), before, values.PART)
        or (None if WORDS.undenied("part_paid", text) else values.sum_of_parts(text))
    )
    # One item of a statement is not its balance.
    return total or (values.sum_in_news(mail) if action.name == "payment.reminded" else None)


def _with_copy(action: Action, mail: Mail) -> Action:
    """A copy only goes with the reminder. As the action's own document, it would be taken for the bill itself."""
    bills = mail.documents_of("invoice", "credit_note")
    if len(bills) > 1 or mail.documents_of("credit_note"):
        return replace(action, attachments=bills).doubted("A bill comes with it, which may be a new one")
    if not bills:
        return action
    # After a part payment, less is chased than the copy asks.
    printed = bills[0].fields
    total = None if "total" in action.payload else printed.get("amount_due", printed.get("total"))
    action = action.backed_by(bills[0], "number", "currency", total=total)
    if _can_be_chased(printed, mail.sent_on):
        return action
    return action.doubted("Its invoice is not plainly overdue, so it may be a new one")


def _can_be_chased(printed: Mapping[str, str], today: date) -> bool:
    limits = {"issue_date": today - _FRESH, "due_date": today}
    past = [printed[name] < limit.isoformat() for name, limit in limits.items() if name in printed]
    return bool(past) and all(past)
