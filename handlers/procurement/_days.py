"""Holds the days that an acknowledgement gives against those on which the order is due. An earlier one is no change."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

from handlers.kit import Document, Line, Mail, Pair, Record, untabled, values
from handlers.procurement._differences import WORDS, Differences

_COLUMNS = ("delivery_date", "ship_date")
#: So much of the quoted history is taken for the mail that is answered.
_QUOTED = 1_200


def compare(
    found: Differences, mail: Mail, order: Record | None, paper: Document | None, pairs: Sequence[Pair]
) -> None:
    due = {line: line.due_date for line in (order.lines if order else ()) if line.due_date}
    read, dated = set[date](), set[Line]()
    for pair in (pair for pair in pairs if pair.line in due):
        if day := _day_in(pair.item.row):
            read.add(day)
            dated.add(pair.line)
            if day > due[pair.line]:
                found.add(pair.line, "due_date", due[pair.line], day)
    recorded = set(due.values()) or set(filter(None, [_day_in(order.attributes if order else {}, ["due_date"])]))
    if not (asked := recorded or set(filter(None, [_asked_for(mail)]))):
        return
    last = max(asked)
    if day := max(filter(None, [_day_in(paper.fields) if paper else None, _day_in_text(mail)]), default=None):
        read.add(day)
        late = [line for line in due if line not in dated and due[line] < day]
        for line in late:
            found.add(line, "due_date", due[line], day)
        if day > last and not late:
            found.add(None, "due_date", last, day)
        if day > last and not recorded:
            found.doubt(f"Only our quoted mail says that it was wanted on {last}")
        elif late and day <= last:
            found.doubt(f"Its one date may be only the last line's, and is later than that of line {late[0].number}")
    for text in (untabled(mail.text), mail.own_subject, paper.text if paper else ""):
        for written in values.times_after(text, mail.sent_on, asked, read):
            found.doubt(f"It gives “{' '.join(written.split())}”, which may be later than the order is due")


def _day_in(cells: Mapping[str, str], columns: Sequence[str] = _COLUMNS) -> date | None:
    with suppress(ValueError):
        return max(date.fromisoformat(value) for name, value in cells.items() if name.lower() in columns)
    return None


def _day_in_text(mail: Mail) -> date | None:
    """A table's dates are its lines' own."""
    return None if any(map(_day_in, mail.lines)) else values.promised_day(untabled(mail.text), mail.sent_on)


def _asked_for(mail: Mail) -> date | None:
    quoted = mail.quoted[:_QUOTED].replace("\n> ", " ")
    found = values.pick_date(quoted, mail.sent_on, WORDS.phrases("wanted"), WORDS.phrases("answer"))
    return found.value if found and found.sure and found.value > mail.sent_on else None
