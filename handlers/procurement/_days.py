"""Holds the days that an acknowledgement gives against those on which the order is due. An earlier one is no change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date

from handlers.kit import Document, Lexicon, Line, Mail, Pair, Record, find_dates, find_vague_dates, untabled, values
from handlers.kit.dates import readings_of
from handlers.kit.values import days
from handlers.kit.values.labels import MOST_VALUES, in_clause_with, is_superseded, label_of

WORDS = Lexicon(__file__, "order_confirmation")
_OF_GOODS = (values.DELIVERY, values.ETA, values.SHIP, values.READY, values.ETD)
_OF_ELSE = (values.VALID, days.PAYMENT, days.OTHER_DATES)
_COLUMNS = ("delivery_date", "ship_date")
#: So much of the quoted history is taken for the mail that is answered.
_QUOTED = 1_200
#: In days.
_FAR = 60


def compare(
    mail: Mail,
    order: Record | None,
    paper: Document | None,
    pairs: Sequence[Pair],
    differs: Callable[[Line | None, str, date, date], None],
    doubts: list[str],
) -> None:
    due = {line: line.due_date for line in (order.lines if order else ()) if line.due_date}
    read, dated = set[date](), set[Line]()
    for pair in (pair for pair in pairs if pair.line in due):
        if day := _day_in(pair.item.row):
            read, dated = {*read, day}, {*dated, pair.line}
            if day > due[pair.line]:
                differs(pair.line, "due_date", due[pair.line], day)
    asked = set(due.values()) or set(filter(None, [_asked_for(mail, order)]))
    if not asked:
        return
    stated = [_day_in(paper.fields) if paper else None, _day_in_text(mail)]
    if day := max(filter(None, stated), default=None):
        read.add(day)
        undated: list[Line | None] = [line for line in due if line not in dated and due[line] < day]
        if day > max(asked) and (due or (order and order.attribute("due_date"))):
            for late in undated or [None]:
                differs(late, "due_date", due[late] if late else max(asked), day)
        elif day > max(asked):
            differs(None, "due_date", max(asked), day)
            doubts.append(f"Only our quoted mail says that it was wanted on {max(asked)}")
        elif undated:
            doubts.append(f"Its one date is later than that of line {min(each.number for each in undated if each)}")
    texts = (untabled(mail.text), *([paper.text] if paper else ()))
    doubts += (doubt for text in texts for doubt in _later_days(text, mail.sent_on, asked, read))
    if vague := find_vague_dates(mail.text, mail.sent_on):
        written = mail.text[vague[0].start : vague[0].end]
        doubts += [] if read else [f"It gives “{written}”, which could not be compared with the order's date"]


def _day_in(cells: Mapping[str, str]) -> date | None:
    with suppress(ValueError):
        return max(date.fromisoformat(cells[name]) for name in _COLUMNS if name in cells)
    return None


def _day_in_text(mail: Mail) -> date | None:
    """A table's dates are its lines' own."""
    if mail.lines and any(_day_in(row) for row in mail.lines):
        return None
    text = untabled(mail.text)
    found = (values.pick_date(text, mail.sent_on, label, *_OF_GOODS, values.DUE) for label in _OF_GOODS)
    return max((one.value for one in found if one and one.sure), default=None)


def _asked_for(mail: Mail, order: Record | None) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(order.attribute("due_date") if order else "")
    quoted = mail.quoted[:_QUOTED].replace("\n> ", " ")
    found = values.pick_date(quoted, mail.sent_on, WORDS.phrases("wanted"), WORDS.phrases("answer"))
    return found.value if found and found.sure and found.value > mail.sent_on else None


def _later_days(text: str, today: date, asked: set[date], read: set[date]) -> Iterator[str]:
    """A day after the order's own may be a delivery, whatever it is called, unless it is plainly something else's."""
    for one in find_dates(text, today)[:MOST_VALUES]:
        meant = readings_of(text, one)
        if max(meant) <= max(asked) or not {*asked, *read}.isdisjoint(meant) or today in meant:
            continue
        # 03/10 is not next March, beside an order that is due in October.
        if len(meant) > 1 and today <= min(meant) <= max(asked) and (max(meant) - max(asked)).days > _FAR:
            continue
        is_aside = label_of(text, one, (*_OF_GOODS, *_OF_ELSE), near=True) in _OF_ELSE or is_superseded(text, one)
        is_terms = in_clause_with(text, one, days.PAYING) or in_clause_with(text, one, WORDS.phrases("terms"))
        if not (is_aside or is_terms):
            yield f"It gives “{' '.join(text[one.start : one.end].split())}”, which may be later than the order is due"
