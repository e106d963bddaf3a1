"""The failed jobs, grouped by stage and error type. Nothing here holds mail content."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from models.base import AnyRow
from models.controls import replays
from models.jobs import jobs
from pipeline.ledger.replay import Selection

#: The most jobs that are listed for one group.
SHOWN = 20


@dataclass(frozen=True)
class FailureGroup:
    stage: str
    error_type: str
    count: int
    #: The latest ones.
    jobs: Sequence[AnyRow]


def failure_groups(connection: Connection, selection: Selection) -> list[FailureGroup]:
    """The largest first."""
    group = (jobs.c.stage, jobs.c.error_type)
    ranked = select(
        *jobs.c["id", "item_id", "stage", "lane", "error_type", "summary", "attempt"],
        jobs.c.due_at.label("failed_at"),
        func.count().over(partition_by=group).label("alike"),
        func.row_number().over(partition_by=group, order_by=jobs.c.due_at.desc()).label("place"),
    )
    latest = ranked.where(*selection.conditions()).subquery()
    found: dict[tuple[str, str], list[AnyRow]] = {}
    for row in connection.execute(select(latest).where(latest.c.place <= SHOWN).order_by(latest.c.place)):
        found.setdefault((row.stage, row.error_type), []).append(row)
    groups = (FailureGroup(stage, error_type, rows[0].alike, rows) for (stage, error_type), rows in found.items())
    return sorted(groups, key=lambda each: (-each.count, each.stage, each.error_type))


def latest_replays(connection: Connection) -> Sequence[AnyRow]:
    return connection.execute(select(replays).order_by(replays.c.id.desc()).limit(SHOWN)).all()
