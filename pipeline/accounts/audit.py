"""The record of who did what."""

from collections.abc import Sequence

from sqlalchemy import Connection, insert, select

from models.accounts import audit_log
from models.base import AnyRow

#: The actors that are no user. A user's name has no space in it.
COMMAND_LINE, SYSTEM = "the command line", "the system"


def record(connection: Connection, actor: str, act: str, item_id: str | None = None, **detail: object) -> None:
    """`detail` is for ids and names. Mail content has no place in it, since erasure leaves this log alone."""
    known = {name: value for name, value in detail.items() if value is not None}
    connection.execute(insert(audit_log), {"actor": actor, "act": act, "item_id": item_id, "detail": known})


def entries(
    connection: Connection, *, actor: str = "", act: str = "", item_id: str = "", before: int = 0, limit: int = 100
) -> Sequence[AnyRow]:
    """Newest first. `act` is the start of an act's name."""
    wanted = [
        (actor, audit_log.c.actor == actor),
        (act, audit_log.c.act.startswith(act, autoescape=True)),
        (item_id, audit_log.c.item_id == item_id),
        (before, audit_log.c.id < before),
    ]
    chosen = select(audit_log).where(*(condition for given, condition in wanted if given))
    return connection.execute(chosen.order_by(audit_log.c.id.desc()).limit(limit)).all()
