"""Reads when goods are to leave or to arrive, for a line or for a whole document."""

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cached_property, lru_cache

from handlers.kit import find_dates
from handlers.kit.dates import readings_of
from handlers.kit.vocabulary import calendar
from pipeline.documents.fields.date_order import puts_day_first
from pipeline.documents.fields.dates import date_at, dates_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, FieldLabel, Form, Span, fold, lexicon, phrase_key
from pipeline.item.fields import Value
from pipeline.item.findings import Grade

#: The last two are what we asked for and a day under an unknown heading. They count where there is no other.
DAYS = ("delivery_date", "ship_date", "requested_date", "some_date")
_WEEK_WORD = rf"(?<![a-z])(?:{calendar.WEEK_NUMBER}|sem|sett|w|s)"
_WEEK = re.compile(
    rf"(?:(?P<before>20\d\d)[ /-]?)?{_WEEK_WORD}[.: ]{{0,2}}(?:no\.? )?(?P<week>[0-5]?\d)"
    r"(?:(?: ?[/.-] ?|,? (?=20))(?P<year>(?:20)?\d\d))?(?!\d|[./-]\d)"
)
_WEEKS = re.compile(rf"(?<![a-z])(?:{calendar.WEEK_NUMBER})\b|(?:liefer|lever)(?:woche|week)")
_SERIAL = re.compile(r"[45]\d{4}")
_WHOLE_WEEK = re.compile(r"\b(?:w/?[ce]|week (?:of|commencing|beginning|starting|ending))\b")
_MONTH = "|".join(calendar.MONTH_NUMBERS)
_NO_YEAR = re.compile(
    rf"(?<![\w.,/-])(?:\d\d?(?:st|nd|rd|th|\.)?[ -]?(?:{_MONTH})\b|(?:{_MONTH})\.? ?\d\d?(?:st|nd|rd|th)?\b"
    r"|\d\d?/\d\d?(?![\w/\"])|\d\d?\.\d\d?\.(?!\d))"
)
#: A time that names no day.
_VAGUE = re.compile(
    rf"\b(?:tb[acd]|to be (?:advised|confirmed)|{_MONTH}|\d+ ?(?:\w+ )?(?:{calendar.DAYS}|{calendar.WEEKS}))\b"
)
#: Goods are promised for no day that is further before or after the document.
_DAYS_BACK, _DAYS_AHEAD = 20, 130


@lru_cache(maxsize=512)
def kind_of_day(heading: str) -> str | None:
    """One of `DAYS`, or `other` for a day that is not about the goods' way to us."""
    kinds = {kind for label in lexicon("days").find(Cell.of(heading)) for kind in label.kinds}
    order = ("other", "requested_date", "ship_date", "delivery_date")
    return next((kind for kind in order if kind in kinds), "delivery_date" if "confirmed" in kinds else None)


def as_headed(text: str, heading: str) -> str:
    """Under "Week", 42 is a week. Under "Date", 46101 is a spreadsheet's day that has lost its format."""
    if _SERIAL.fullmatch(text) and any("date" in lexicon("labels").meaning_of(word) for word in heading.split()):
        return (date(1899, 12, 30) + timedelta(days=int(text))).isoformat()
    return f"week {text}" if re.fullmatch(r"\d\d?(?:[./-]\d{2,4})?", text) and _WEEKS.search(fold(heading)) else text


def without_the_week(label: FieldLabel) -> FieldLabel:
    """In "Delivery: week 12" the week is a part of the value."""
    week = re.search(r"\W+(?:week|wk)$", label.span.text, re.I)
    is_numbered = week and re.match(r"[ .:]*\d", label.cell.text[label.end :])
    return label._replace(end=label.start + week.start()) if week and is_numbered else label


def is_a_day(text: str, heading: str = "") -> bool:
    cell = Cell.of(as_headed(text, heading))
    return bool(dates_in(cell) or _NO_YEAR.search(cell.folded) or _WEEK.fullmatch(cell.folded))


def tells_a_time(place: Span) -> bool:
    """Whether it starts with a day, a week or words that stand for one."""
    head = place.cell.folded[place.start : place.end]
    found = (pattern.search(head) for pattern in (_WEEK, _NO_YEAR, _VAGUE, _WHOLE_WEEK))
    written = (each.span.start - place.start for each in dates_in(place.cell) if each.span.start >= place.start)
    starts = [*(match.start() for match in found if match), *written]
    return date_at(place) is not None or any(len(head[:start].split()) <= 2 for start in starts)


class Days:
    def __init__(self, paper: Paper, draft: Draft) -> None:
        """`draft` has the document's date and currency, if they are known."""
        self._paper, self._draft, issued = paper, draft, draft.text_of("issue_date")
        self._today = paper.context.sent_on or (date.fromisoformat(issued) if issued else None)

    def settled(self, stated: dict[str, list[Value]]) -> dict[str, Value]:
        """From the texts of each kind of day. Of a line that comes in parts, the last counts."""
        if not stated.keys() & {"delivery_date", "ship_date"}:
            stated = {"delivery_date": stated.get("requested_date") or self._to_come(stated.get("some_date", ()))}
        found: dict[str, Value] = {}
        for name in ("delivery_date", "ship_date"):
            for value in stated.get(name, ()):
                if day := self.day_of(value.text):
                    if name not in found or found[name].text < day.isoformat():
                        found[name] = Value(day.isoformat(), value.page, value.box)
                elif any(map(str.isalnum, value.text)) and not _is_from_stock(value.text):
                    found["unclear_date"] = value
        return found

    def _to_come(self, values: Iterable[Value]) -> list[Value]:
        days = ((value, self.day_of(value.text)) for value in values)
        return [value for value, day in days if day and self._today and 0 < (day - self._today).days < 366]

    def day_of(self, text: str) -> date | None:
        """None unless it gives just one day."""
        cell = Cell.of(text)
        if written := dates_in(cell):
            readings = [] if len(written) > 1 else [written[0].read(True), written[0].read(False)]
        elif len(short := _NO_YEAR.findall(cell.folded)) == 1 and self._today and not _WEEK.search(cell.folded):
            readings = self._without_a_year(short[0], self._today)
        else:
            weeks = list(_WEEK.finditer(cell.folded))
            return self._friday(weeks[0]) if len(weeks) == 1 else None
        day = self._one_of(readings)
        if day and _WHOLE_WEEK.search(cell.folded):
            starts_on_sunday = day.weekday() == 6 and not re.search(r"w/?e|ending", cell.folded)
            return day + timedelta(days=5 if starts_on_sunday else 4 - day.weekday())
        return day

    def _without_a_year(self, text: str, today: date) -> list[date]:
        phrase = f"on {text}"
        days = [day for mention in find_dates(phrase, today)[:1] for day in readings_of(phrase, mention)]
        if not days or not (pair := re.fullmatch(r"(\d+)/(\d+)", text)) or max(map(int, pair.groups())) > 12:
            return days[:1]
        first, second = map(int, pair.groups())
        spelt = (
            f"on {day} {calendar.MONTHS[month - 1].split()[0]}" for day, month in ((first, second), (second, first))
        )
        return [mention.value for each in spelt for mention in find_dates(each, today)]

    def _one_of(self, readings: list[date]) -> date | None:
        """The first has the day before the month."""
        if len(set(readings)) < 2:
            return next(iter(readings), None)
        if self._day_first is not None:
            return readings[0 if self._day_first else 1]
        near = [day for day in readings if self._today and -_DAYS_BACK <= (day - self._today).days <= _DAYS_AHEAD]
        is_past = self._today is not None and min(readings) < self._today - timedelta(days=_DAYS_BACK)
        return near[0] if len(near) == 1 and is_past else None

    @cached_property
    def _day_first(self) -> bool | None:
        labels = self._paper.form.labels("issue_date", "date", "date:other", f"date:{self._draft.spec.name}")[:4]
        issued = next(filter(None, (self._paper.form.value_of(label, date_at) for label in labels)), None)
        return puts_day_first(self._paper, issued, None, self._draft.text_of("currency"))

    def _friday(self, match: re.Match[str]) -> date | None:
        week, today = int(match["week"]), self._today
        if year := match["before"] or match["year"]:
            # "Week 26/27" is two weeks as often as it is one in 2027.
            years = [2000 + int(year) % 100] if len(year) == 4 or int(year) != week + 1 else []
        else:
            years = [today.year + step for step in (-1, 0, 1)] if today else []
        for each in years:
            with suppress(ValueError):
                friday = date.fromisocalendar(each, week, 5)
                if today is None or -120 <= (friday - today).days <= (730 if year else 250):
                    return friday
        return None


def _is_from_stock(text: str) -> bool:
    return "stock" in lexicon("days").meaning_of(text)


def read_days(paper: Paper, draft: Draft, table_rows: Container[int]) -> None:
    """Those that hold for the whole document. Two that differ are unclear."""
    form, stated = Form(paper.layout, lexicon("days")), dict[str, list[Value]]()
    for label in map(without_the_week, form.labels(*DAYS)[:40]):
        head = label.cell.text[max(label.start - 16, 0) : label.end]
        if label.cell.row in table_rows or (kind := kind_of_day(head)) not in DAYS or kind is None:
            continue
        is_a_heading = label.start < 16
        whole = label._replace(start=0) if is_a_heading else label
        place = form.value_of(whole, lambda place: place if tells_a_time(place) else None, below=is_a_heading)
        # Small print speaks of "delivery within 7 days".
        is_prose = place is not None and len(label.cell.text) > 60 and not is_a_day(place.text[:25])
        if place and not is_prose and place.cell.row not in table_rows:
            stated.setdefault(kind, []).append(first_clause(place).value())
    if (due := draft.fields.get("due_date")) and draft.uses("seller") and not _is_a_term(paper, draft, due):
        stated.setdefault("requested_date", []).append(due)
    days = Days(paper, draft)
    found = days.settled(stated)
    for name in found.keys() & stated.keys():
        if len({days.day_of(value.text) for value in stated[name]}) > 1:
            found["unclear_date"] = stated[name][0]
            del found[name]
    draft.fields |= found


def _is_a_term(paper: Paper, draft: Draft, due: Value) -> bool:
    """Before there is an invoice, a bare "Due date" is that of the goods, unless it ends a usual term of payment."""
    issued = draft.text_of("issue_date")
    days = (date.fromisoformat(due.text) - date.fromisoformat(issued)).days if issued else None
    is_bare = all(
        phrase_key(label.span.text) in ("due", "duedate", "datedue") for label in paper.form.labels("due_date")
    )
    return not is_bare or days in (0, 30, 45, 60, 90) or draft.has("date_format", Grade.DOUBTED)


def first_clause(place: Span) -> Span:
    """Up to the end of the first whole date, or else of the sentence."""
    written = next((each.span for each in dates_in(place.cell) if each.span.start >= place.start), None)
    if written and written.start - place.start < 20:
        runs_on = re.match(r" ?(?:-|to\b|bis\b|or\b)\W*\d", place.cell.folded[written.end :])
        return place if runs_on else place._replace(end=written.end)
    stop = re.search(r"(?<=\w{3})[.;] |, (?!20\d\d)(?<![a-z]day, )", place.cell.folded[place.start : place.end])
    return place._replace(end=place.start + stop.start()) if stop else place
