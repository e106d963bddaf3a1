"""Marks the business keys that a person handled or withdrew. A mark holds a resend from anyone, and closes none."""

from collections.abc import Iterator

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.bills import key_marks
from pipeline.decisions.keyed import KeyedAction
from pipeline.item.decision import Cause, Hold
from pipeline.records.anchoring.family import Families

_ADD = insert(key_marks).on_conflict_do_nothing()


def handled(connection: Connection, item_id: str, keyed: KeyedAction) -> None:
    mark = {"number": keyed.number, "action": keyed.action, "record_id": keyed.record_id}
    connection.execute(_ADD, {**mark, "origin": item_id, "is_withdrawn": False})


def lift(connection: Connection, item_id: str) -> None:
    connection.execute(delete(key_marks).filter_by(origin=item_id))


def withdrawn(connection: Connection, key: AnyRow) -> None:
    mark = {name: getattr(key, name) for name in ("number", "action", "record_id", "total")}
    connection.execute(_ADD, {**mark, "origin": key.event_id, "is_withdrawn": True})


def holds(connection: Connection, keyed: KeyedAction) -> Iterator[Hold]:
    found = connection.execute(select(key_marks).filter_by(number=keyed.number, action=keyed.action))
    if marks := [mark for mark in found if mark.total in (None, keyed.total)]:
        own = [keyed.record_id, *keyed.shared_with]
        families = Families.load(connection, [*own, *(mark.record_id for mark in marks)])
        if mark := next((each for each in marks for one in own if families.in_line(each.record_id, one)), None):
            done = "withdrew it" if mark.is_withdrawn else "marked it as handled"
            yield Hold(Cause.HANDLED, f"{keyed.written} came before, and a person {done}")
