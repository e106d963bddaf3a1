"""The gaps between handlers, and health."""

from starlette.responses import Response

from ops.console.charts import health_of
from ops.console.routing import Pages
from ops.console.visit import Visit
from pipeline.ledger.depths import depths
from pipeline.meaning.hosted.tally import standings
from pipeline.review import inbox
from pipeline.review.accounts import Role
from pipeline.review.reports.health import history

pages = Pages()

SPANS = (14, 30, 90)


def span_of(visit: Visit) -> int:
    return days if (days := visit.number("days")) in SPANS else SPANS[1]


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
