"""Keeps every key under which a bill could come again, after a person has corrected it."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects.postgresql import insert

from models.bills import bills

Key = Mapping[str, Any]


def withdraw(connection: Connection, event_id: str) -> list[Key]:
    """Takes out the keys of an event that is being corrected, so that it is no rival to its own correction."""
    return [row._asdict() for row in connection.execute(delete(bills).filter_by(event_id=event_id).returning(bills))]


def is_held(connection: Connection, key: Key) -> bool:
    held = select(bills.c.event_id).filter_by(issuer=key["issuer"], action=key["action"], number=key["number"])
    return connection.execute(held.limit(1)).first() is not None


def keep(connection: Connection, keys: Iterable[Key], event_id: str) -> None:
    """A resend is read as the first one was, and must find the event. Only the corrected key counts on an order."""
    for key in keys:
        if not is_held(connection, key):
            connection.execute(
                insert(bills).on_conflict_do_nothing(), {**key, "event_id": event_id, "charged_to": None}
            )


def hand_on(connection: Connection, superseded: str, event_id: str) -> None:
    connection.execute(update(bills).filter_by(event_id=superseded).values(event_id=event_id, charged_to=None))
