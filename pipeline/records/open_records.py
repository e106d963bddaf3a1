"""The records that a sender's mail may be about when it names none."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import ARRAY, Connection, Text, bindparam, cast, exists, func, literal_column, select, true

from handlers.kit import Record
from models.base import AnyRow
from models.records import PARTY_NAMES, party_numbers, records, standing_parties
from pipeline.core.references import groups_of

_ENDED = r"^\W*(closed?|complete|cancel|done|finished|archived|void)"
#: "Closed for receiving" and "completely delivered" still await their bill.
_CLOSED = rf"^(?!.*(receiv|deliver|ship|\mpart))({_ENDED}|^\W*(fully (billed|invoiced)|billed|invoiced|paid))"
_MOST = 200

_LISTING = (
    select(records.c.id)
    .where(literal_column(PARTY_NAMES).bool_op("?|")(bindparam("names", type_=ARRAY(Text))))
    .cte(recursive=True)
)
_BELOW = _LISTING.union(select(records.c.id).join(_LISTING, records.c.parent_id == _LISTING.c.id))
_ATTRIBUTE = func.jsonb_each_text(records.c.attributes).table_valued("key", "value")
_OPEN = select(*records.c["id", "kind", "reference", "attributes", "lines"]).where(
    records.c.updated_at > func.now() - timedelta(days=365),
    ~exists().where(standing_parties.c.record_id == records.c.id),
    ~exists().where(func.lower(_ATTRIBUTE.c.key) == "status", _ATTRIBUTE.c.value.bool_op("~*")(_CLOSED)),
)


def has_ended(record: Record) -> bool:
    """Whether its status says that nothing more is to come. Goods that are paid for may still be."""
    return re.match(_ENDED, record.attribute("status"), re.IGNORECASE) is not None


def of_parties(
    connection: Connection, names: Iterable[str] | None, admits: Callable[[str], bool], *, imported: bool = False
) -> list[AnyRow]:
    """The latest of those that list one of these parties, or are under one that does. With None, of anyone's.

    With `imported`, not those that mail has opened.
    """
    chosen = _OPEN.where(true() if names is None else records.c.id.in_(select(_BELOW.c.id)))
    if imported:
        chosen = chosen.where(~exists().where(party_numbers.c.record_id == records.c.id))
    rows = connection.execute(chosen.order_by(records.c.id.desc()).limit(_MOST), {"names": list(names or ())})
    return [row for row in rows if admits(row.kind)]


def of_colleagues(connection: Connection, domain: str, admits: Callable[[str], bool]) -> list[AnyRow]:
    """Those that list some one address at a domain. No index knows of that, so it is asked seldom."""
    chosen = _OPEN.where(cast(records.c.parties, Text).contains(f'@{domain}"', autoescape=True))
    return [row for row in connection.execute(chosen.order_by(records.c.id.desc()).limit(_MOST)) if admits(row.kind)]


def likeliest(rows: Sequence[AnyRow], text: str) -> list[AnyRow]:
    """First those whose lines the text has most of."""
    said = set(groups_of(text[:100_000]))

    def share(line: Mapping[str, str]) -> float:
        named = (groups_of(line.get(column, "")) for column in ("code", "description"))
        return max((sum(word in said for word in words) / len(words) for words in named if words), default=0)

    def likeness(row: AnyRow) -> float:
        has_number = any(number in said for number in re.findall(r"\d{4,}", row.reference))
        return has_number + sum(map(share, row.lines)) / max(len(row.lines), 1)

    return sorted(rows, key=likeness, reverse=True)
