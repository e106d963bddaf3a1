"""Finds records by their references, their aliases and their parties."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Text, column, exists, func, literal, select, true

from models.base import AnyRow
from models.decisions import learnt_aliases
from models.records import record_keys, records
from pipeline.core.references import key_of
from pipeline.item.parties import ascii_domain
from pipeline.records.anchoring.learnt import alias_key

PAGE = 100


def find_records(connection: Connection, typed: str, limit: int = PAGE) -> Sequence[AnyRow]:
    """Those that have the typed text in their reference or an alias, and then in a party. With none, the latest."""
    named = is_named(typed)
    chosen = select(records).where(named | _has_party(typed))
    ordered = chosen.order_by(*([named.desc()] if key_of(typed) else []), records.c.updated_at.desc(), records.c.id)
    return connection.execute(ordered.limit(limit)).all()


def is_named(typed: str) -> ColumnElement[bool]:
    if not (key := key_of(typed[:200])):
        return true()
    imported = select(record_keys.c.record_id).where(record_keys.c.key.contains(key, autoescape=True))
    return records.c.id.in_(imported.union(select(learnt_aliases.c.record_id).filter_by(key=alias_key(key))))


def _has_party(typed: str) -> ColumnElement[bool]:
    """A party is found by any part of it, or by an address that it covers. It is a party to all under its record."""
    text = typed[:200].strip(" <>").lower()
    party = func.jsonb_array_elements_text(records.c.parties).table_valued(column("value", Text)).c.value
    domain = "." + func.regexp_replace(party, "^.*:", "", type_=Text)
    is_part = func.regexp_replace(party, "[^[:alnum:]]", "", "g", type_=Text).icontains(key_of(text), autoescape=True)
    covers = func.right(literal(f".{ascii_domain(text.rpartition('@')[2])}"), func.length(domain)) == domain
    own = select(records.c.id).where(exists().where(is_part | covers)).cte(recursive=True)
    below = records.alias()
    return records.c.id.in_(select(own.union(select(below.c.id).join(own, below.c.parent_id == own.c.id)).c.id))
