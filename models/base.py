"""What all tables share."""

from datetime import datetime
from typing import Any

from sqlalchemy import ARRAY, BigInteger, Column, DateTime, ForeignKey, Identity, Index, MetaData, Row, Text, func, text
from sqlalchemy.dialects.postgresql import JSONB

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    }
)

AnyRow = Row[*tuple[Any, ...]]
Json = JSONB(none_as_null=True)


def serial_id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def item_id(**options: Any) -> Column[str]:
    return Column("item_id", Text, ForeignKey("items.id", ondelete="CASCADE"), nullable=False, **options)


def record_id(**options: Any) -> Column[int]:
    return Column("record_id", BigInteger, ForeignKey("records.id"), **options)


def shared_with(table: str) -> tuple[Column[Any], Index]:
    """The further records of an action that is for several. It is null for any other, which costs no index entry."""
    is_shared = text("shared_with IS NOT NULL")
    index = Index(f"{table}_shared_with_idx", "shared_with", postgresql_using="gin", postgresql_where=is_shared)
    return Column("shared_with", ARRAY(BigInteger)), index


def stamp(name: str) -> Column[datetime]:
    return Column(name, DateTime(timezone=True), nullable=False, server_default=func.now())


def json_list(name: str) -> Column[Any]:
    return Column(name, Json, nullable=False, server_default=text("'[]'::jsonb"))
