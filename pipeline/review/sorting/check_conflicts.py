"""Runs handlers' checks on the actions that wait, each after those before it, as if those had been published."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, func, select

from handlers.kit import Handler
from models.base import AnyRow
from models.decisions import decisions, events
from models.items import items
from models.states import DecisionState
from pipeline.core.database import among
from pipeline.decisions.checks import Checks, checkers
from pipeline.decisions.delivery import outbox
from pipeline.decisions.history import records_of, views_of
from pipeline.decisions.keyed import key_in
from pipeline.item.decision import Cause, Hold
from pipeline.item.dossier import Dossier, read_rows
from pipeline.item.parties import Party
from pipeline.records.anchoring.family import Families
from pipeline.review.matter import OF_READING
from pipeline.review.states import WAITS

_WAITING = (
    select(*decisions.c["id", "item_id", "name", "payload", "record_id", "shared_with", "documents", "holds"])
    .join(items)
    .where(WAITS, decisions.c.state == DecisionState.PROPOSED.value, decisions.c.record_id.is_not(None))
    .where(~decisions.c.is_runner_up)
    .order_by(decisions.c.written_at, items.c.received_at, decisions.c.id)
)
_LATEST = select(func.max(events.c.sequence))

Found = Sequence[tuple[str, Hold]]


class CheckConflicts:
    """It looks again only when an event, a record or what waits has changed."""

    def __init__(self, handlers: Mapping[str, Handler], shared: Sequence[Party] = ()) -> None:
        self._handlers, self._shared = handlers, shared
        self._specs = {spec.name: spec for handler in checkers(handlers).values() for spec in handler.actions}
        #: By decision, what its event takes from its mail.
        self._read: dict[int, dict[str, Any]] = {}
        self._facts: object = None
        self._found: Found = ()

    def find(self, connection: Connection, held: Collection[str]) -> Found:
        """`held` are the items that are in another conflict. Like any that is suspect, they cast no doubt on others."""
        if not self._specs:
            return ()
        waiting = connection.execute(_WAITING.where(among(decisions.c.name, [*self._specs])))
        rows = [row for row in waiting if row.item_id not in held]
        families = Families.load(connection, [each for row in rows for each in records_of(row)], self._shared)
        facts = ([row.id for row in rows], {node.id: node for node in families}, rows and connection.scalar(_LATEST))
        if facts != self._facts:
            self._found, self._facts = list(self._rehearse(connection, rows, families)), facts
        return self._found

    def _rehearse(
        self, connection: Connection, rows: Sequence[AnyRow], families: Families
    ) -> Iterator[tuple[str, Hold]]:
        self._read = {row.id: read for row in rows if (read := self._read.get(row.id) or _read(connection, row))}
        published, in_turn = Checks(connection, self._handlers), Checks(connection, self._handlers)
        versions = set()
        for row in rows:
            spec = self._specs[row.name]
            # One mail may hold an action twice, as PDF and XML.
            version = (row.item_id, row.name, key_in(row.payload, spec) if spec.key else row.id)
            if row.id not in self._read or version in versions:
                continue
            versions.add(version)
            views = views_of(row.name, row.payload, records_of(row), families, **self._read[row.id])
            causes = {Cause(hold["cause"]) for hold in row.holds} - OF_READING
            sender = views[0].event.sender
            if all(families.standing(one, sender).may_send(spec) and families.parties(one) for one in records_of(row)):
                causes -= {Cause.SENDER, Cause.ROLE}
            if causes:
                continue
            if not (holds := in_turn.holds_of(views)):
                in_turn.add(f"waiting {row.id}", views)
                continue
            counted = [replace(each, detail=f"{each.detail}, counting the mail that waits before it") for each in holds]
            yield from ((row.item_id, hold) for hold in published.holds_of(views) or counted)


def _read(connection: Connection, row: AnyRow) -> dict[str, Any] | None:
    if not (stored := read_rows(connection, [row.item_id])):
        return None
    dossier = Dossier.of(stored[row.item_id])
    documents = outbox.documents_of(dossier, row.documents)
    return {"author": dossier.author, "written_at": dossier.written_at, "documents": documents}
