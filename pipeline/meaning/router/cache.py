"""Answers by the content of their question, so that a job that runs again does not pay again."""

from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Interval, Row, Text, bindparam, delete, func, select, tuple_
from sqlalchemy.dialects.postgresql import insert

from models.calls import model_answers as answers
from models.items import items
from pipeline.core.settings.models import ModelSettings

#: A refusal is kept for long enough to see its job through, and no longer: a replay may fare better.
NO_ANSWER_LIFE = timedelta(hours=1)
#: Each new row clears away up to so many expired ones.
CLEARED = 20

_FIND = (
    select(answers.c.answer)
    .where(answers.c.key == bindparam("hash"), answers.c.expires_at > func.now())
    .order_by(answers.c.expires_at.desc())
    .limit(1)
)
# Taken from the item's row, so that nothing is kept of an item that was erased during the call.
_NEW = insert(answers).from_select(
    ["key", "item_id", "answer", "expires_at"],
    select(
        bindparam("hash", type_=Text),
        items.c.id,
        bindparam("written", type_=Text),
        func.now() + bindparam("life", type_=Interval),
    )
    .where(items.c.id == bindparam("item"), items.c.purged_at.is_(None))
    .with_for_update(read=True, key_share=True),
)
_KEEP = _NEW.on_conflict_do_update(
    index_elements=["key", "item_id"], set_={name: _NEW.excluded[name] for name in ("answer", "expires_at")}
)
_EXPIRED = select(*answers.c["key", "item_id"]).where(answers.c.expires_at < func.now()).limit(CLEARED)
_CLEAR = delete(answers).where(tuple_(*answers.c["key", "item_id"]).in_(_EXPIRED.with_for_update(skip_locked=True)))


def find(connection: Connection, key: str) -> Row[Any] | None:
    return connection.execute(_FIND, {"hash": key}).first()


def keep(connection: Connection, key: str, item_id: str, answer: str | None, settings: ModelSettings) -> None:
    life = timedelta(days=settings.cache_days)
    if answer is None:
        life = min(life, NO_ANSWER_LIFE)
    connection.execute(_KEEP, {"hash": key, "item": item_id, "written": answer, "life": life})
    connection.execute(_CLEAR)
