"""Everything that happened to one item, for `postroom show` and the console."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, select

from models.base import AnyRow
from models.controls import replays
from models.decisions import classifications, decisions
from models.items import documents, messages, receipts
from models.jobs import attempts, jobs
from models.records import records
from pipeline.admin.item_results import Json, results_of


def story_of(connection: Connection, item_id: str) -> Json:
    def rows(*columns: Any, order: Any, joined: Any = None) -> list[Json]:
        chosen = select(*columns).where(order.table.c.item_id == item_id).order_by(order)
        return _as_json(connection.execute(chosen if joined is None else chosen.select_from(joined)))

    work = rows(*jobs.c["id", "stage", "unit", "state", "due_at", "error_type", "summary"], order=jobs.c.id)
    tries = rows(attempts, order=jobs.c.id, joined=attempts.join(jobs))
    for job in work:
        job["attempts"] = sorted((each for each in tries if each["job_id"] == job["id"]), key=lambda it: it["attempt"])
    classified = rows(
        classifications, records.c.reference, order=classifications.c.item_id, joined=classifications.outerjoin(records)
    )
    asked = rows(replays, order=replays.c.id)
    for replay, following in zip(asked, [*asked[1:], None], strict=False):
        later = (each for each in tries if each["ended_at"] > replay["asked_at"])
        own = [each for each in later if not following or each["ended_at"] < following["asked_at"]]
        replay["versions_after"] = {name: version for each in own for name, version in each["versions"].items()}
    return {
        "result": next(results_of(connection, [item_id])),
        "receipts": rows(receipts, order=receipts.c.id),
        "message": next(iter(rows(messages, order=messages.c.item_id)), None),
        "documents": rows(*(each for each in documents.c if each.name != "content"), order=documents.c.position),
        "classification": next(iter(classified), None),
        "decisions": rows(decisions, records.c.reference, order=decisions.c.id, joined=decisions.outerjoin(records)),
        "jobs": work,
        "replays": asked,
    }


def _as_json(found: Iterable[AnyRow]) -> list[Json]:
    return [row._asdict() for row in found]
