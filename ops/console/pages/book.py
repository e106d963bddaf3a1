"""The order book: what needs attention, and records with their states and timelines."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from sqlalchemy import select
from starlette.responses import JSONResponse, Response

from handlers.kit import Extent
from models.book import record_states
from models.records import records
from ops import spreadsheets
from ops.console.pages.files import as_download
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.core import audit
from pipeline.records import known_names
from pipeline.records.anchoring.family import Families
from pipeline.records.rows import fold
from pipeline.review.accounts import Role
from pipeline.review.book import attention, listing
from pipeline.review.book.attention import KINDS, Wanted
from pipeline.review.book.listing import Choice, Sort
from pipeline.review.chasing import reminders
from pipeline.review.masking import masked
from pipeline.review.reports import record_search, timeline
from pipeline.review.states import Refused
from pipeline.review.unmasking import known_on

pages = Pages()

#: The points of each kind when all are shown, and the rows of a list that is shown alone.
FEW, MANY = 15, 100
#: For how long a page works changes in, before it shows the book as it is and says so.
PATIENCE = 1.0
_FILTERS = ("q", "kind", "stage", "party", "dispatched", "received", "billed", "from", "to", "attribute", "value")
_STATE = ("stage", "promised", "currency", "ordered", "dispatched", "received", "billed", "billed_amount", "last_news")


@pages.get("/attention", Role.VIEWER)
def open_points(visit: Visit) -> Response:
    today, only = visit.runtime.settings.attention.today(), visit.text("kind")
    if only not in ("", *KINDS):
        raise Refused(f"The kind must be one of {', '.join(KINDS)}.")
    wanted = Wanted(_day(visit, "on") or today, party=visit.text("party")[:320], set_aside=bool(visit.text("aside")))
    after = (day, visit.text("after")) if (day := _day(visit, "after_date")) else None
    is_current, size = visit.runtime.keeper.catch_up(PATIENCE), MANY if only else FEW
    with visit.runtime.reading() as connection:
        counts, faults = attention.count_points(connection, wanted), attention.faults(connection)
        found = {
            kind: attention.open_points(connection, replace(wanted, kind=kind), limit=size + 1, after=after)
            for kind in KINDS
            if counts[kind] and only in ("", kind)
        }
        reminded = reminders.in_brief(connection, {point.record_id for listed in found.values() for point in listed})
    shown: dict[str, Any] = {"wanted": wanted, "today": today, "only": only, "size": size, "is_current": is_current}
    return visit.show("attention.html", counts=counts, found=found, faults=faults, reminded=reminded, **shown)


@pages.post("/attention/mark", Role.REVIEWER)
def mark_point(visit: Visit) -> Response:
    how, point_id, today = visit.text("how"), visit.text("point"), visit.runtime.settings.attention.today()
    days = {"close": 0, "reopen": 0, "day": 1, "week": 7, "month": 30}.get(how)
    if days is None:
        raise Refused("A point can be closed, snoozed or reopened.")
    back_on = today + timedelta(days=days) if days else None
    with visit.runtime.engine.begin() as connection:
        if how == "reopen":
            attention.reopen(connection, point_id, by=visit.name)
            return visit.back("It is open again.")
        attention.set_aside(connection, point_id, by=visit.name, today=today, back_on=back_on)
    done = f"Snoozed until {back_on.day} {back_on:%b}" if back_on else "Closed"
    return visit.back(f"{done}. It is under “Set aside”.")


@pages.get("/records", Role.VIEWER)
def record_list(visit: Visit) -> Response:
    choice, sort, page = _choice(visit), visit.choice("sort", Sort), visit.number("page")
    is_current, descending = visit.runtime.keeper.catch_up(PATIENCE), bool(visit.text("down"))
    with visit.runtime.reading() as connection:
        if not visit.has(Role.REVIEWER) and masked(choice.value, known_on(connection, choice.value)) != choice.value:
            raise Refused("A viewer cannot look for a number that is masked.")
        rows, total = listing.page_of(connection, choice, sort, descending=descending, size=MANY, page=page)
        today = visit.runtime.settings.attention.today()
        shown: dict[str, Any] = {
            "points": listing.kinds_of_points(connection, [row["id"] for row in rows], today),
            "kinds": listing.values_of(connection, records.c.kind),
            "stages": listing.values_of(connection, record_states.c.stage),
            "attributes": listing.attribute_names(connection),
            "filters": {name: visit.text(name) for name in _FILTERS},
            "sorts": list(Sort),
            "order": {"sort": sort, "down": "yes" if descending else ""},
        }
    return visit.show("records.html", rows=rows, total=total, page=page, size=MANY, is_current=is_current, **shown)


@pages.get("/records/export", Role.REVIEWER)
def export(visit: Visit) -> Response:
    """Not for a viewer, since an attribute may be an account's number."""
    choice, sort, form = _choice(visit), visit.choice("sort", Sort), visit.text("format") or "csv"
    if form not in ("csv", "xlsx"):
        raise Refused("The format must be csv or xlsx.")
    if not visit.runtime.keeper.catch_up(20 * PATIENCE):
        raise Refused("The order book is being brought up to date. Try again in a minute.")
    file = io.BytesIO()
    with visit.runtime.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        further = [each for each in listing.attribute_names(connection, choice) if each.lower() != "currency"]
        titles = ["kind", "reference", "parent", "aliases", "parties", *_STATE]
        titles += [f"{each} (attribute)" if each.lower() in titles else each for each in further]
        rows = _cells(listing.all_of(connection, choice, sort, descending=bool(visit.text("down"))), further)
        spreadsheets.write_table(form, "Records", titles, rows, file)
    with visit.runtime.reading() as connection:
        audit.record(connection, visit.name, "records.exported", format=form)
    return Response(file.getvalue(), media_type="application/octet-stream", headers=as_download(f"records.{form}"))


@pages.get("/references", Role.REVIEWER)
def references(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        rows = record_search.find_records(connection, visit.text("q"), 12)
    return JSONResponse([[row.reference, row.kind] for row in rows])


@pages.get("/record", Role.VIEWER)
def record(visit: Visit) -> Response:
    is_current, today = visit.runtime.keeper.catch_up(PATIENCE), visit.runtime.settings.attention.today()
    with visit.runtime.reading() as connection:
        record_id = connection.scalar(select(records.c.id).filter_by(folded=fold(visit.text("reference"))))
        if record_id is None:
            raise Missing
        found = timeline.timeline_of(connection, record_id, visit.runtime.handlers)
        families = Families.load(connection, [record_id])
        wanted = Wanted(today, record_ids=[record_id, *(each.id for each in found.descendants)])
        shown: dict[str, Any] = {
            "names": known_names.on_lines(connection, families.listed(record_id), families[record_id].lines),
            "book": listing.described(connection, [record_id])[0],
            "points": attention.open_points(connection, wanted, limit=MANY),
            "reminded": reminders.in_brief(connection, wanted.record_ids or ()),
            "today": today,
            "is_current": is_current,
        }
    return visit.show("record.html", timeline=found, page=visit.number("page"), size=timeline.PAGE, **shown)


@pages.post("/names/forget", Role.REVIEWER)
def forget_name(visit: Visit) -> Response:
    with visit.runtime.engine.begin() as connection:
        was_known = known_names.forget(connection, visit.number("name"), by=visit.name)
    return visit.back("Forgot that name." if was_known else "That name was forgotten already.")


def _day(visit: Visit, name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text) if (text := visit.text(name).strip()) else None
    raise Refused("A date must be written as 2026-03-14.")


def _extent(visit: Visit, name: str) -> Extent | None:
    if visit.text(name) not in ("", *listing.EXTENTS):
        raise Refused(f"What is {name} must be one of {', '.join(listing.EXTENTS)}.")
    return next((each for each in listing.EXTENTS if each == visit.text(name)), None)


def _choice(visit: Visit) -> Choice:
    return Choice(
        **{name: visit.text(name)[:4000] for name in ("kind", "stage", "party", "attribute", "value")},
        text=visit.text("q")[:200],
        dispatched=_extent(visit, "dispatched"),
        received=_extent(visit, "received"),
        billed=_extent(visit, "billed"),
        promised_from=_day(visit, "from"),
        promised_to=_day(visit, "to"),
    )


def _cells(rows: Iterator[dict[str, Any]], further: list[str]) -> Iterator[list[str | date | Decimal | None]]:
    for row in rows:
        own = [row["kind"], row["reference"], row["parent"], ";".join(row["aliases"]), ";".join(row["parties"])]
        yield [*own, *(row["state"][name] for name in _STATE), *map(row["attributes"].get, further)]
