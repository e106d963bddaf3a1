"""Reads a document's own date, and the other days that it names."""

import re
from collections.abc import Container, Iterator
from itertools import islice

from pipeline.documents.fields.date_order import may_put_year_first, puts_day_first
from pipeline.documents.fields.dates import WrittenDate, date_at, dates_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.terms import due_date_among
from pipeline.documents.layout import FieldLabel, Span
from pipeline.documents.purposes import Purpose

DATE_FIELDS = ("issue_date", "due_date", "valid_until", "etd", "eta", "ship_date")
#: A letter's date stands with no label, near its head.
_HEAD_ROWS = 25
_PORT = re.compile(r"(?!et[ad]\b)[a-z]+(?: [a-z]+)? ?:? ")
_LIKE_A_DATE = re.compile(r"\D{0,4}(?!0+\D0+\D0+\b)\d{1,4}(?:([./-])\d\d?\1\d{1,4}(?![\d./-])| ?年 ?\d\d? ?月 ?\d\d?)")
_TIME = re.compile(r"[ ,.]*(?:\d\d?:\d\d.{0,8})?")


def read_dates(paper: Paper, draft: Draft, number: Span | None) -> None:
    found = {name: written for name in DATE_FIELDS[2:] if (written := next(_labelled(paper, name), None))}
    if draft.uses("supply"):
        # A label of the day of shipping may be a single line's, which that craft tells apart.
        found.pop("ship_date", None)
    if due := due_date_among(paper, list(islice(_labelled(paper, "due_date"), 8))):
        found["due_date"] = due
    candidates = [pair for pair in _issue_dates(paper, draft, number) if pair[1] not in found.values() or pair[0] > 2]
    if candidates:
        # Of several that are just called "Date", the document's own is the one nearest to its number.
        row = number.cell.row if number else 0
        rank, issued = max(candidates, key=lambda pair: (pair[0], -abs(pair[1].span.cell.row - row)))
        found["issue_date"] = issued
        rivals = {
            written.read(True)
            for other, written in candidates
            if other == rank and written.span.cell.page == issued.span.cell.page
        }
        if len(rivals) > 1 and rank != 2:
            draft.doubt("issue_date", "The document gives more than one date as its own.")
    if draft.uses("bill"):
        _doubt_the_unread(paper, draft, found)
    order: bool | None = True
    if unclear := [written for written in found.values() if written.ambiguous]:
        order = puts_day_first(paper, found.get("issue_date"), found.get("due_date"), draft.text_of("currency"))
    if order is None:
        draft.doubt_date_order(unclear[0].span.text)
    elif "issue_date" in found and may_put_year_first(found["issue_date"], paper.context.sent_on):
        draft.doubt("date_format", f"{found['issue_date'].span.text} may have the day or the year first.")
    for name, written in found.items():
        draft.fields[name] = written.span.value(written.read(order is not False).isoformat())
        draft.written_dates[name] = written.span.text


def _labelled(paper: Paper, kind: str) -> Iterator[WrittenDate]:
    form, read = paper.form, _date_after_a_port if kind in ("etd", "eta") else date_at
    labels = sorted(form.labels(kind), key=lambda label: not form.leads(label))
    return filter(None, (form.value_of(label, read) for label in labels))


def _doubt_the_unread(paper: Paper, draft: Draft, found: Container[str]) -> None:
    """A day in a calendar that we do not know, or one that no calendar has, is not the same as none."""

    def unread(place: Span) -> re.Match[str] | None:
        return None if date_at(place) else _LIKE_A_DATE.match(place.text)

    for name, kinds in (("issue_date", (f"date:{draft.type}", "issue_date", "date")), ("due_date", ("due_date",))):
        labels = [] if name in found else filter(paper.form.leads, paper.form.labels(*kinds)[:8])
        if written := next(filter(None, (paper.form.value_of(label, unread) for label in labels)), None):
            draft.doubt("date_format", f"The {name.replace('_', ' ')} {written[0]} could not be read.")


def _date_after_a_port(place: Span) -> WrittenDate | None:
    """As in "ETA Felixstowe: 25 April 2026"."""
    port = _PORT.match(place.cell.folded, place.start)
    return date_at(place) or (date_at(place._replace(start=port.end())) if port else None)


def _issue_dates(paper: Paper, draft: Draft, number: Span | None) -> list[tuple[float, WrittenDate]]:
    form, type = paper.form, draft.type
    ranks = {f"date:{type}": 5.0, "issue_date": 4.0, "date": 2.0}
    if draft.spec.notice:
        ranks |= {f"date:{draft.spec.name}": 5.0, "date:other": 1.5}
        ranks |= dict.fromkeys(Purpose.ORDER.labels("date"), 1.0) if draft.uses("seller") else {}
    if draft.purpose in (Purpose.ADVANCE, Purpose.CREDIT) or draft.uses("packing"):
        ranks |= dict.fromkeys(Purpose.DEMAND.labels("date"), 3.0 if draft.purpose is Purpose.ADVANCE else 1.5)
    if draft.uses("carriage"):
        ranks["ship_date"] = 1.0
    found = [
        (rank - (0 if form.leads(label) else 1.2), written)
        for kind, rank in ranks.items()
        for label in form.labels(kind)
        if (rank > 2 or (form.leads(label) and not _dates_something_else(paper, label, number)))
        and (written := form.value_of(label, date_at))
    ]
    if number and (written := _after_the_number(paper, number)):
        found.append((3.5, written))
    return found or [(0.5, written) for written in _unlabelled(paper)]


def _dates_something_else(paper: Paper, label: FieldLabel, number: Span | None) -> bool:
    """In "Order no. 17, date 3 May" the date is the order's, and over a list of dates it is a column's heading."""
    cell = label.cell
    before = [other for other in paper.form.labels_in(cell) if other.end <= label.start]
    if any(kind.startswith("number:") for other in before for kind in other.kinds):
        return number is None or number.cell is not cell
    first = paper.layout.below(cell) if not paper.form.value_of(label, date_at, below=False) else None
    second = paper.layout.below(first) if first else None
    return first is not None and second is not None and second.text != first.text and bool(date_at(second.whole()))


def _after_the_number(paper: Paper, number: Span) -> WrittenDate | None:
    """As in "Invoice 17 of 3 May 2026"."""
    cell, layout = number.cell, paper.layout
    places = [(cell, number.end)]
    if not cell.text[number.end :].strip(" .,"):
        places = [(near, 0) for near in (*layout.right_of(cell)[:1], layout.below(cell, reach=1)) if near]
    for near, edge in places:
        for label in paper.form.labels_in(near):
            joins = label.kinds & ({"dated", "date"} if near.row == cell.row else {"dated"})
            follows = joins and label.start >= edge and not near.text[edge : label.start].strip(" ,-(/")
            if follows and (written := paper.form.value_of(label, date_at, below=False)):
                return written
    parted = cell.text[number.end : number.end + 3] in (" - ", " / ", " · ", " & ")
    return date_at(Span(cell, number.end + 3, len(cell.text))) if parted else None


def _unlabelled(paper: Paper) -> list[WrittenDate]:
    """The one date in the head of a letter that has no caption, or only the name of a town."""
    found = [
        written
        for row in paper.layout.rows[:_HEAD_ROWS]
        for cell in row
        if len(row) < 4 and dates_in(cell) and (written := date_at(cell.whole()))
        if _TIME.fullmatch(cell.folded, written.span.end) and not _is_captioned(paper, written)
    ]
    return found[:1] if len({written.read(True) for written in found}) == 1 else []


def _is_captioned(paper: Paper, written: WrittenDate) -> bool:
    cell, layout = written.span.cell, paper.layout
    beside = [
        other for other in layout.left_of(cell)[:1] if other.x0 > cell.x0 / 2 or cell.x0 - other.x1 < 14 * cell.height
    ]
    for other in (cell, *beside, *filter(None, [layout.above(cell, reach=1)])):
        kinds = {kind.partition(":")[0] for label in paper.form.labels_in(other) for kind in label.kinds}
        if other.text.endswith(":") or kinds & {"date", *DATE_FIELDS}:
            return True
        # A town's name is in an address too.
        town = not kinds and paper.text.count(other.text.strip(" ,")) > 1
        if other in beside and other.text[-1].isalpha() and not town and "title" not in kinds:
            return True
    return False
