"""When money falls due."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from handlers.kit import Deadline, Event, History, Lexicon

WORDS = Lexicon(__file__, "payments")
_CLAUSE_END = re.compile(r"[;|\n]|[.,] ")
_DAYS = re.compile(r"(?<![\d.,/-])(\d{1,3})[ -]?(?:calendar )?(?:days?|tagen?|jours|d[ií]as|giorni|gg|dag[ea][nr])\b")
#: "Net 30" and "2/10 n/30". An amount or a weight has decimals or a unit, or stands in a cell of its own.
_NET = re.compile(r"\b(?:net ?|n/)(7|10|14|15|20|21|28|30|45|60|75|90|120)(?= ?$| eom\b| days?\b)")
_COLUMNS = ("payment_terms", "payment terms", "terms")
_LONGEST_TEXT = 50_000


def invoices_due(history: History) -> Iterator[Deadline]:
    """postroom does not hear of payments, so only a credit note for the same total clears one before its day."""
    credits = defaultdict(list)
    for note in history.own("credit_note.received"):
        credits[_sum_of(note, "total")].append(note.sent_on)
    for invoice in history.own("invoice.received"):
        # One that several orders share is a point of the first.
        if (owed := _sum_of(invoice, "amount_due", "total"))[0] == 0 or invoice.record in invoice.records[1:]:
            continue
        stated = invoice.date_in("due_date")
        due = stated or _by_terms(invoice, history)
        alike = credits[_sum_of(invoice, "total")]
        credited = next((day for day in alike if day >= invoice.sent_on), None)
        if credited:
            alike.remove(credited)
        number = invoice.payload.get("number", "")
        summary = f"Invoice {number}{_worded(owed)} falls due{'' if stated else ', by its terms'}"
        yield Deadline("due", due, summary, invoice, until=credited, key=f"{number} {due}")


def demands_due(history: History, name: str, noun: str, *cleared_by: str) -> Iterator[Deadline]:
    for demand in history.own(name):
        due, owed = demand.date_in("due_date"), _sum_of(demand, "total")
        ends = (each.sent_on for each in history.around if each.name in cleared_by and each.sent_on >= demand.sent_on)
        until = history.day_after(demand, *cleared_by) or next(ends, None)
        yield Deadline("due", due, f"{noun}{_worded(owed)} falls due", demand, until=until, key=f"{due}{_worded(owed)}")


def due_by_terms(text: str, issued: date) -> date | None:
    """None unless the terms that it states give one day. The last day of a discount is not that."""
    clauses = [each.strip() for each in _CLAUSE_END.split(text[:_LONGEST_TEXT].lower()) if each.strip()]
    found = {_due_in(clause, before, issued) for before, clause in zip(["", *clauses], clauses, strict=False)} - {None}
    return found.pop() if len(found) == 1 else None


def _due_in(clause: str, before: str, issued: date) -> date | None:
    net, days = _NET.search(clause), _DAYS.findall(clause)
    if not (net or days or "month" in clause):
        return None
    # A caption may stand on the line above its value.
    is_captioned = len(before) < 30 and WORDS.found("payment", before) and not _DAYS.search(before)
    is_term = is_captioned or WORDS.found("payment", clause) or WORDS.found("net_days", clause)
    if not (is_term or (net and net.start() == 0) or (net and "/" in clause)) or WORDS.found("other_matter", clause):
        return None
    if not net and (len(days) > 1 or "%" in clause or WORDS.undenied("discount", clause)):
        return None
    if not (net or days):
        return _end_of_month(_end_of_month(issued) + timedelta(days=1)) if WORDS.found("next_month", clause) else None
    period = timedelta(days=int(net[1] if net else days[0]))
    return (_end_of_month(issued) if WORDS.found("end_of_month", clause) else issued) + period


def _by_terms(invoice: Event, history: History) -> date | None:
    """Its own terms, or else those that the record or one above it gives."""
    issued = invoice.sent_on
    with suppress(LookupError, ValueError):
        issued = date.fromisoformat(invoice.documents[0].fields["issue_date"])
    agreed = next(filter(None, (each.attribute(name) for each in invoice.party_to for name in _COLUMNS)), "")
    with suppress(OverflowError):
        return due_by_terms(history.text_of(invoice), issued) or due_by_terms(f"terms\n{agreed}", issued)
    return None


def _end_of_month(day: date) -> date:
    return (day.replace(day=28) + timedelta(days=4)).replace(day=1) - timedelta(days=1)


def _sum_of(event: Event, *fields: str) -> tuple[Decimal | None, str]:
    """The first of these that it has, and its currency."""
    for field in fields:
        with suppress(KeyError, ArithmeticError):
            return Decimal(event.payload[field]), event.payload.get("currency", "")
    return None, ""


def _worded(owed: tuple[Decimal | None, str]) -> str:
    return "" if owed[0] is None else f" for {owed[1]} {owed[0]:,.2f}".replace("  ", " ")
