"""Who has an item, when it is to be seen again, and what people have noted on it."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.accounts import users
from models.items import items
from models.review import handling, notes, tasks
from pipeline.core import audit
from pipeline.ledger import progress
from pipeline.review.accounts import Role
from pipeline.review.deciding.values import note_of
from pipeline.review.states import Ease, Refused
from pipeline.review.triage.tasks import FLAG_LASTS, Group

LONGEST_SNOOZE_DAYS = 90


def claim(connection: Connection, by: str, item_id: str) -> None:
    """Of two who claim at once, one is told. Taking an item from someone is `assign`."""
    _lock(connection, item_id)
    holder = connection.scalar(select(handling.c.assignee).filter_by(item_id=item_id))
    if holder not in (None, by):
        raise Refused(f"{holder} has claimed it. Take it over from its page.")
    _set(connection, item_id, assignee=by)
    audit.record(connection, by, "item.claimed", item_id)


def assign(connection: Connection, by: str, item_id: str, to: str | None) -> None:
    _lock(connection, item_id)
    if to and connection.scalar(select(users.c.role).filter_by(name=to)) in (None, Role.VIEWER):
        raise Refused(f"{to} is not a reviewer.")
    _set(connection, item_id, assignee=to)
    audit.record(connection, by, "item.assigned" if to else "item.unassigned", item_id, to=to)


def snooze(connection: Connection, by: str, item_id: str, days: int) -> None:
    """No days wakes it."""
    if not 0 <= days <= LONGEST_SNOOZE_DAYS:
        raise Refused(f"An item can be snoozed for up to {LONGEST_SNOOZE_DAYS} days.")
    _lock(connection, item_id)
    _set(connection, item_id, snoozed_until=func.now() + timedelta(days=days) if days else None)
    audit.record(connection, by, "item.snoozed" if days else "item.woken", item_id, days=days or None)


def flag(connection: Connection, by: str, item_id: str, *, on: bool) -> None:
    """Flagging again renews it. An item that is done can be flagged too."""
    _lock(connection, item_id)
    _set(connection, item_id, flagged_until=func.now() + FLAG_LASTS if on else None)
    row = {"item_id": item_id, "basis": "", "group": Group.UNCERTAIN.value, "confidence": 0, "ease": Ease.OPEN.value}
    connection.execute(insert(tasks).on_conflict_do_nothing(), row)
    connection.execute(update(tasks).filter_by(item_id=item_id).values(changed_at=None))
    audit.record(connection, by, "item.flagged" if on else "item.unflagged", item_id)


def add_note(connection: Connection, by: str, item_id: str, typed: str) -> None:
    if not (text := note_of(typed)):
        raise Refused("The note is empty.")
    _lock(connection, item_id)
    connection.execute(insert(notes), {"item_id": item_id, "author": by, "text": text})
    audit.record(connection, by, "item.noted", item_id)


def _lock(connection: Connection, item_id: str) -> None:
    if not progress.lock_items(connection, items.c.id == item_id, items.c.purged_at.is_(None)):
        raise Refused("There is no such item. It may have been purged.")


def _set(connection: Connection, item_id: str, **values: Any) -> None:
    row = insert(handling).values(item_id=item_id, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["item_id"], set_=values))
