"""Whether a reference on a document is one of ours."""

from sqlalchemy import Engine, bindparam, exists, select

from models.records import record_keys
from pipeline.core.database import autocommit
from pipeline.core.references import key_of
from pipeline.records.anchoring.family import Families

_IS_RECORD = select(exists().where(record_keys.c.key == bindparam("key")))


def is_record(engine: Engine, families: Families, reference: str) -> bool:
    key = key_of(reference)
    if any(key_of(node.reference) == key for node in families):
        return True
    with autocommit(engine) as connection:
        return bool(connection.scalar(_IS_RECORD, {"key": key}))
