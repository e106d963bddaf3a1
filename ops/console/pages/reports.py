"""Records and their timelines, the gaps between handlers, and health."""

from sqlalchemy import select
from starlette.responses import JSONResponse, Response

from models.records import records
from ops.console.charts import health_of
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.ledger.depths import depths
from pipeline.meaning.hosted.tally import standings
from pipeline.records import known_names
from pipeline.records.anchoring.family import Families
from pipeline.records.rows import fold
from pipeline.review import inbox
from pipeline.review.accounts import Role
from pipeline.review.reports import record_search, timeline
from pipeline.review.reports.health import history

pages = Pages()

SPANS = (14, 30, 90)


def span_of(visit: Visit) -> int:
    return days if (days := visit.number("days")) in SPANS else SPANS[1]


@pages.get("/records", Role.VIEWER)
def record_list(visit: Visit) -> Response:
    typed, page = visit.text("q"), visit.number("page")
    with visit.runtime.reading() as connection:
        rows, total = (
            record_search.find_records(connection, typed, page=page),
            record_search.count_records(connection, typed),
        )
    return visit.show("records.html", rows=rows, typed=typed, total=total, page=page, size=record_search.PAGE)


@pages.get("/references", Role.REVIEWER)
def references(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        rows = record_search.find_records(connection, visit.text("q"), 12)
    return JSONResponse([[row.reference, row.kind] for row in rows])


@pages.get("/record", Role.VIEWER)
def record(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        record_id = connection.scalar(select(records.c.id).filter_by(folded=fold(visit.text("reference"))))
        if record_id is None:
            raise Missing
        found = timeline.timeline_of(connection, record_id, visit.runtime.handlers)
        names = []
        if found.record.lines:
            families = Families.load(connection, [record_id])
            names = known_names.on_lines(connection, families.listed(record_id), families[record_id].lines)
    return visit.show("record.html", names=names, timeline=found, page=visit.number("page"), size=timeline.PAGE)


@pages.post("/names/forget", Role.REVIEWER)
def forget_name(visit: Visit) -> Response:
    with visit.runtime.engine.begin() as connection:
        was_known = known_names.forget(connection, visit.number("name"), by=visit.name)
    return visit.back("Forgot that name." if was_known else "That name was forgotten already.")


@pages.get("/gaps", Role.VIEWER)
def handler_gaps(visit: Visit) -> Response:
    from pipeline.review.reports.gaps import gaps

    with visit.runtime.reading() as connection:
        found = gaps(connection)
    singles = [gap.mails[0] for gap in found if len(gap.mails) == 1]
    return visit.show("gaps.html", gaps=[gap for gap in found if len(gap.mails) > 1], singles=singles)


@pages.get("/health", Role.VIEWER)
def health(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        days, queues = history(connection, span_of(visit)), depths(connection)
        snoozed = sum(inbox.counts(connection, inbox.View.SNOOZED).values())
        models = standings(connection, visit.runtime.settings.models)
    shown = {"queues": queues, "snoozed": snoozed, "models": models, **health_of(days)}
    return visit.show("health.html", span=len(days), spans=SPANS, corpus=None, **shown)
