"""Keeps the keys that matched nothing, and classifies their items again when one of them arrives."""

from collections.abc import Collection, Iterable

from sqlalchemy import Connection, delete, exists, select, update
from sqlalchemy.dialects.postgresql import insert

from models.decisions import unmatched_keys
from models.items import documents, items
from models.states import DocumentState, ItemState, Stage
from pipeline.core.database import among, any_of
from pipeline.ledger import progress, turns
from pipeline.ledger.people import IS_DECIDED
from pipeline.ledger.transaction import Transaction, Work

#: Text is searched for known shapes only, so a record of a new shape may be one that any unanchored item names.
ANY_NEW_SHAPE = "shape:new"

_WAITING_FOR = select(unmatched_keys.c.item_id).where(any_of(unmatched_keys.c.key, "keys"))


def reference_key(key: str) -> str:
    return f"reference:{key}"


def party_key(name: str) -> str:
    return f"party:{name}"


def number_key(standing_id: int, key: str) -> str:
    return f"number:{standing_id}:{key}"


def alias_key(key: str) -> str:
    return f"alias:{key}"


def mail_key(message_id: str) -> str:
    return f"mail:{message_id}"


def thread_key(thread_id: str) -> str:
    return f"thread:{thread_id}"


def is_link(key: str) -> bool:
    return key.startswith((mail_key(""), thread_key("")))


def remember(connection: Connection, item_id: str, keys: Collection[str], *, replace: bool) -> None:
    if replace:
        connection.execute(delete(unmatched_keys).where(unmatched_keys.c.item_id == item_id))
    if keys:
        connection.execute(insert(unmatched_keys), [{"key": key, "item_id": item_id} for key in keys])


def waiting_for(connection: Connection, keys: Iterable[str]) -> set[str]:
    return set(connection.scalars(_WAITING_FOR, {"keys": list(keys)}))


def reopen(
    transaction: Transaction,
    keys: Iterable[str],
    *,
    except_item: str | None = None,
    only_item: str | None = None,
    only_idle: bool = False,
) -> int:
    """Items that are done stay done, and so does whatever a person has decided.

    `only_idle` is for a caller whose locks come after an item's, and who therefore must not wait for one.
    """
    connection = transaction.connection
    if not (named := waiting_for(connection, keys) - {except_item}):
        return 0
    conditions = (
        among(items.c.id, named & {only_item} if only_item else named),
        items.c.state != ItemState.DONE.value,
        ~IS_DECIDED,
        # Such an item is classified anyway, once its documents have settled.
        ~exists().where(documents.c.item_id == items.c.id, documents.c.state == DocumentState.PENDING.value),
    )
    if only_idle:
        idle = select(*items.c["id", "sender", "sent_at"]).where(*conditions, items.c.state == ItemState.REVIEW.value)
        rows = connection.execute(idle.with_for_update(key_share=True, skip_locked=True)).all()
        waiting = [row.id for row in rows]
        # Several that are woken together keep their order.
        turns.leave(connection, waiting)
        turns.join(connection, [place for row in rows for place in turns.of_arrival(*row)])
    else:
        waiting = progress.lock_items(connection, *conditions)
    if waiting:
        transaction.enqueue(Stage.CLASSIFICATION, [Work(item_id) for item_id in waiting])
        connection.execute(update(items).where(among(items.c.id, waiting)).values(state=ItemState.PENDING.value))
    return len(waiting)
