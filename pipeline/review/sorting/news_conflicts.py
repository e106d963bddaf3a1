"""Holds the news that waits against its record's other news: it may be a repeat, or have been overtaken since."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import Connection, Engine, func, select

from handlers.kit import ActionSpec
from models.base import AnyRow
from models.decisions import decisions
from models.items import items
from models.states import AnchorMethod, DecisionState
from pipeline.core.database import among
from pipeline.decisions.chronicle import NEAREST, Chronicle
from pipeline.decisions.stored import row_of
from pipeline.item import codec
from pipeline.item.anchors import Anchor
from pipeline.item.decision import ROUTINE, Cause, Decision, Hold
from pipeline.item.dossier import Dossier, read_rows
from pipeline.records.anchoring.family import Families
from pipeline.review.states import WAITS

_WAITING = (
    select(*decisions.c["id", "item_id", "name", "payload", "record_id", "holds", "earlier_event_id"])
    .join(items)
    .where(WAITS, decisions.c.state == DecisionState.PROPOSED.value)
    .where(decisions.c.record_id.is_not(None), ~decisions.c.is_runner_up)
    .order_by(decisions.c.written_at, items.c.received_at, decisions.c.id)
)
_AMONG_WAITING = {
    Cause.COPY: "It repeats the news of an earlier mail, which waits too",
    Cause.STALE: "It may be older than other news that waits",
}
_MAY_REPEAT = "It may repeat the news of an earlier mail, which waits too"

Found = Sequence[tuple[str, Hold]]


class NewsConflicts:
    """It looks at a record again only when that has other news, waiting or published."""

    def __init__(self, engine: Engine, actions: Mapping[str, ActionSpec]) -> None:
        self._engine, self._actions = engine, actions
        self._found: dict[tuple[int, ...], Found] = {}

    def find(self, connection: Connection) -> Found:
        waiting: dict[int, list[AnyRow]] = defaultdict(list)
        names = [spec.name for spec in self._actions.values() if not spec.key]
        for row in connection.execute(_WAITING.where(among(decisions.c.name, names))):
            waiting[row.record_id].append(row)
        standing = func.count().filter(decisions.c.state == DecisionState.PUBLISHED.value)
        sent = select(decisions.c.record_id, func.count(), standing).where(decisions.c.event_id.is_not(None))
        sent = sent.where(among(decisions.c.record_id, [*waiting])).group_by(decisions.c.record_id)
        published = {record_id: counts for record_id, *counts in connection.execute(sent)}
        known, self._found = self._found, {}
        for record_id, rows in waiting.items():
            if rows[1:] or record_id in published:
                facts = (*published.get(record_id, (0, 0)), *(row.id for row in rows[-NEAREST:]))
                self._found[facts] = known[facts] if facts in known else list(self._rehearse(rows[-NEAREST:]))
        return [each for found in self._found.values() for each in found]

    def _rehearse(self, rows: Sequence[AnyRow]) -> Iterator[tuple[str, Hold]]:
        """Publishes one record's routine news in turn, as a bulk action would, in a transaction that is rolled back."""
        with self._engine.connect() as connection:
            families = Families.load(connection, [rows[0].record_id])
            stored = read_rows(connection, [row.item_id for row in rows])
            news = [(row, _as_sure(row), Dossier.of(stored[row.item_id])) for row in rows if row.item_id in stored]
            chronicle = Chronicle(connection, self._actions, [(each, families) for _, each, _ in news])
            as_it_stands = [chronicle.checked(decision, dossier, families).holds for _, decision, dossier in news]
            for (row, decision, dossier), holds in zip(news, as_it_stands, strict=True):
                if not holds:
                    raised = chronicle.checked(decision, dossier, families).holds
                    holds = tuple(replace(each, detail=_AMONG_WAITING.get(each.cause, _MAY_REPEAT)) for each in raised)
                yield from ((row.item_id, hold) for hold in holds)
                if not holds and all(codec.load(Hold, each).cause in ROUTINE for each in row.holds):
                    chronicle.add([row_of(decision, dossier)])


def _as_sure(row: AnyRow) -> Decision:
    anchor = Anchor(record_id=row.record_id, method=AnchorMethod.PERSON, evidence="")
    sure = Decision.by_hand(f"rehearsal {row.id}", row.name, row.payload, anchor)
    return replace(sure, earlier_event_id=row.earlier_event_id)
