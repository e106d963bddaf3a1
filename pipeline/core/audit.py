"""The record of who did what."""

from collections.abc import Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, Text, column, exists, func, insert, select

from models.accounts import audit_log
from models.base import AnyRow

#: The actors that are no user. A user's name has no space in it.
COMMAND_LINE, SYSTEM = "the command line", "the system"


def record(connection: Connection, actor: str, act: str, item_id: str | None = None, **detail: object) -> None:
    """`detail` is for ids and names. Mail content has no place in it, since erasure leaves this log alone."""
    known = {name: value for name, value in detail.items() if value is not None}
    connection.execute(insert(audit_log), {"actor": actor, "act": act, "item_id": item_id, "detail": known})


def record_each(connection: Connection, actor: str, act: str, details: Mapping[str, Mapping[str, object]]) -> None:
    """One act on many items. `details` is by item id."""
    if rows := [{"actor": actor, "act": act, "item_id": item, "detail": detail} for item, detail in details.items()]:
        connection.execute(insert(audit_log), rows)


def entries(
    connection: Connection, *, actor: str = "", act: str = "", about: str = "", before: int = 0, limit: int = 100
) -> Sequence[AnyRow]:
    """Newest first. Letter case never matters.

    `actor` and `act` are any part of those names. `about` is the start of an item's id, or any part of the detail.
    """
    log = audit_log.c
    wanted = [
        (actor, log.actor.icontains(actor, autoescape=True)),
        (act, log.act.icontains(act, autoescape=True)),
        (about, log.item_id.istartswith(about, autoescape=True) | _in_detail(about)),
        (before, log.id < before),
    ]
    chosen = select(audit_log).where(*(condition for given, condition in wanted if given))
    return connection.execute(chosen.order_by(log.id.desc()).limit(limit)).all()


def _in_detail(text: str) -> ColumnElement[bool]:
    values = func.jsonb_each_text(audit_log.c.detail).table_valued(column("value", Text))
    return exists().where(values.c.value.icontains(text, autoescape=True))
