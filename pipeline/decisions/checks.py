"""Runs handlers' own checks of an action against its record."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

import structlog
from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from handlers.kit import Comparison, Event, Handler, Reason, Record
from handlers.kit.checking import BrokenContract, checked_reasons, has_check, steps_to_scope
from pipeline.core.logs import places
from pipeline.core.text import storable
from pipeline.decisions import history
from pipeline.decisions.delivery import outbox
from pipeline.decisions.history import View
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.item.dossier import Dossier
from pipeline.records.anchoring.family import Families

log = structlog.get_logger()

_LONGEST_REASON = 500


class Checks:
    """For one transaction. To publish, it needs the locks that `Chronicle` takes on the records' families."""

    def __init__(self, connection: Connection, handlers: Mapping[str, Handler]) -> None:
        self._connection = connection
        self._specs = {spec.name: spec for handler in handlers.values() for spec in handler.actions}
        self._handlers = {spec.name: handler for handler in handlers.values() for spec in handler.actions}
        self._checkers = checkers(handlers)
        self._stored: dict[int, dict[str, Event]] = {}
        #: What this transaction publishes and takes back, which is not stored yet.
        self._unseen: list[tuple[str, Decision, Dossier, Families]] = []
        self._added: dict[int, dict[str, Event]] = {}
        self._retired: set[str | None] = set()

    def holds(self, decision: Decision, dossier: Dossier, families: Families) -> Sequence[Hold]:
        """A copy is not checked, and a correction is checked without the event that it corrects."""
        is_copy = any(hold.cause is Cause.COPY for hold in decision.holds)
        if decision.name not in self._checkers or not decision.anchor or is_copy:
            return ()
        # A person's action has claimed its key by now, and would be found as an earlier one.
        without = (decision.earlier_event_id, decision.event_id)
        return self.holds_of(_views(decision, dossier, families), without=without)

    def holds_of(self, views: Sequence[View], *, without: Collection[str | None] = ()) -> Sequence[Hold]:
        name = views[0].event.name
        handler, reasons = self._checkers[name], []
        if not views[0].event.payload.keys() >= set(self._specs[name].required):
            return ()
        try:
            scopes = _scopes(handler, views)
        except Exception as error:  # noqa: BLE001 - a user's code may raise anything
            return [_failed(handler, error)]
        for record_id, (action, record) in scopes.items():
            earlier = self._earlier(record_id, without)
            try:
                reasons += checked_reasons(handler, action, record, earlier)
            except Exception as error:  # noqa: BLE001 - a user's code may raise anything
                return [_failed(handler, error)]
        return [
            Hold(Cause(each.cause) if isinstance(each, Reason) else Cause.CHECK, storable(each[:_LONGEST_REASON]))
            for each in dict.fromkeys(reasons)
        ]

    def comparisons(self, decision: Decision, dossier: Dossier, families: Families) -> dict[int, Comparison]:
        """By record. It asks nothing about records without lines."""
        handler, found = self._handlers.get(decision.name), {}
        has_lines = any(families[one].lines for each in decision.record_ids for one in families.line(each))
        if not (handler and has_lines) or type(handler).compare is Handler.compare:
            return {}
        without = (decision.earlier_event_id, decision.event_id)
        try:
            for record_id, (action, record) in _scopes(handler, _views(decision, dossier, families)).items():
                if comparison := handler.compare(action, record, self._earlier(record_id, without)):
                    found[record_id] = comparison
        except SQLAlchemyError:
            raise
        except Exception as error:  # noqa: BLE001 - a user's code may raise anything
            _failed(handler, error)
        return found

    def published(self, decision: Decision, dossier: Dossier, families: Families) -> None:
        self._unseen.append((outbox.event_id(dossier.key, decision), decision, dossier, families))
        self.retire(decision.earlier_event_id)

    def add(self, event_id: str, views: Sequence[View]) -> None:
        for event, line in reversed(views):
            for record_id in line:
                self._added.setdefault(record_id, {})[event_id] = event

    def retire(self, event_id: str | None) -> None:
        self._retired.add(event_id)

    def _earlier(self, record_id: int, without: Collection[str | None]) -> tuple[Event, ...]:
        for event_id, decision, dossier, families in self._unseen:
            self.add(event_id, _views(decision, dossier, families))
        self._unseen.clear()
        if record_id not in self._stored:
            self._stored[record_id] = history.standing(self._connection, record_id, self._specs)
        found = dict(chain(self._stored[record_id].items(), self._added.get(record_id, {}).items()))
        return tuple(event for key, event in found.items() if key not in without and key not in self._retired)


def checkers(handlers: Mapping[str, Handler]) -> dict[str, Handler]:
    """The handlers that have a check, by action."""
    return {spec.name: handler for handler in handlers.values() if has_check(handler) for spec in handler.actions}


def _scopes(handler: Handler, views: Sequence[View]) -> dict[int, tuple[Event, Record]]:
    """Two of its records may have one scope, against which it is checked once."""
    found: dict[int, tuple[Event, Record]] = {}
    for action, line in views:
        if (steps := steps_to_scope(handler, action)) is not None:
            found.setdefault(line[steps], (action, action.record.line[steps]))
    return found


def _views(decision: Decision, dossier: Dossier, families: Families) -> list[View]:
    return history.views_of(
        decision.name,
        decision.payload,
        decision.record_ids,
        families,
        author=dossier.author,
        written_at=dossier.written_at,
        documents=outbox.documents_of(dossier, decision.documents),
    )


def _failed(handler: Handler, error: Exception) -> Hold:
    """Its message may quote the mail."""
    log.error(
        "a handler's check failed", handler=handler.category, exception=type(error).__name__, places=places(error)
    )
    cause = str(error) if isinstance(error, BrokenContract) else type(error).__name__
    return Hold(Cause.CHECK, f"The check of the handler {handler.category} failed ({cause}), so nothing was checked")
