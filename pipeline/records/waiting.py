"""The sent mail that waits for its record."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ARRAY, Connection, Engine, Text, delete, func, literal, select, update

from models.base import AnyRow
from models.sources import waiting_sent_mails as waiting


def nudge(connection: Connection, keys: Sequence[str]) -> None:
    """Has the sweeper look again at those that wait for one of these keys. The caller holds the records' lock."""
    wants_one = waiting.c["keys"].bool_op("&&")(literal(list(keys), ARRAY(Text)))
    connection.execute(update(waiting).where(~waiting.c.due, wants_one).values(due=True))


def list_waiting(connection: Connection) -> Sequence[AnyRow]:
    subject = waiting.c.mail["subject"].astext.label("subject")
    columns = waiting.c["message_id", "recorded_at", "reason"]
    return connection.execute(select(*columns, subject).order_by(waiting.c.recorded_at)).all()


def expire(engine: Engine, days: int) -> None:
    with engine.begin() as connection:
        connection.execute(delete(waiting).where(waiting.c.recorded_at < func.now() - timedelta(days=days)))
