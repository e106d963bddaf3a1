"""Lists records with their states. What is listed is as current as `keeping.Keeper.catch_up` has left it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Any, get_args

from sqlalchemy import ColumnElement, Connection, Numeric, Select, case, cast, false, func, select

from handlers.kit import Extent
from models.base import AnyRow
from models.book import points, record_states
from models.records import records
from pipeline.core.database import among
from pipeline.core.references import key_of
from pipeline.item.parties import ascii_domain
from pipeline.records.standing import names_of
from pipeline.review.book import attention
from pipeline.review.reports.record_search import is_named

EXTENTS: tuple[Extent, ...] = get_args(Extent)
#: The newest records, whose attributes are offered by name.
_SAMPLE = 500
_STATE = record_states.c
_PARENT = records.alias("parent")
_JOINED = records.outerjoin(record_states)
_FULL = (
    select(*records.c["id", "kind", "reference", "aliases", "parties", "attributes", "lines"])
    .add_columns(*_STATE["stage", "promised", "currency", "ordered", "billed_amount", "last_news", "fault"])
    .add_columns(*_STATE["dispatched", "received", "billed"], _STATE.lines.label("done"))
    .add_columns(_STATE.parties.label("all_parties"), _PARENT.c.reference.label("parent"))
    .select_from(_JOINED.outerjoin(_PARENT, _PARENT.c.id == records.c.parent_id))
)


class Sort(StrEnum):
    REFERENCE = "reference"
    KIND = "kind"
    PARTY = "party"
    STAGE = "stage"
    PROMISED = "promised"
    ORDERED = "ordered"
    DISPATCHED = "dispatched"
    RECEIVED = "received"
    BILLED = "billed"
    LAST_NEWS = "last_news"
    #: By the one that the choice names.
    ATTRIBUTE = "attribute"


@dataclass(frozen=True)
class Choice:
    """Which records. What is empty narrows nothing."""

    #: A part of a reference, an alias or a party.
    text: str = ""
    kind: str = ""
    stage: str = ""
    #: A part of one, or an address that one covers.
    party: str = ""
    dispatched: Extent | None = None
    received: Extent | None = None
    billed: Extent | None = None
    promised_from: date | None = None
    promised_to: date | None = None
    #: With no value, it narrows nothing.
    attribute: str = ""
    value: str = ""


def page_of(
    connection: Connection, choice: Choice, sort: Sort | None, *, descending: bool = False, size: int, page: int = 0
) -> tuple[list[dict[str, Any]], int]:
    """With how many there are in all. Unsorted, the newest come first."""
    chosen = _chosen(connection, choice, sort)
    ids = connection.scalars(
        _sorted(connection, chosen, choice, sort, descending).offset(page * size).limit(size)
    ).all()
    is_last = 0 < len(ids) < size or not (ids or page)
    total = (
        page * size + len(ids) if is_last else connection.scalar(select(func.count()).select_from(chosen.subquery()))
    )
    return described(connection, ids), total or 0


def all_of(connection: Connection, choice: Choice, sort: Sort | None, *, descending: bool) -> Iterator[dict[str, Any]]:
    ids = connection.scalars(_sorted(connection, _chosen(connection, choice), choice, sort, descending)).all()
    for start in range(0, len(ids), 1000):
        yield from described(connection, ids[start : start + 1000])


def ids_after(connection: Connection, choice: Choice, after: int, limit: int) -> Sequence[int]:
    chosen = _chosen(connection, choice).where(records.c.id > after)
    return connection.scalars(chosen.order_by(records.c.id).limit(limit)).all()


def described(connection: Connection, record_ids: Sequence[int]) -> list[dict[str, Any]]:
    rows = {row.id: row for row in connection.execute(_FULL.where(among(records.c.id, record_ids)))}
    return [_described(rows[each]) for each in record_ids]


def kinds_of_points(connection: Connection, record_ids: Sequence[int], on: date) -> Mapping[int, Sequence[str]]:
    kinds = select(points.c.record_id, func.array_agg(points.c.kind.distinct())).group_by(points.c.record_id)
    own = kinds.where(among(points.c.record_id, record_ids), attention.is_open(on), ~attention.is_set_aside(on))
    return dict(connection.execute(own).all())


def values_of(connection: Connection, column: ColumnElement[Any]) -> list[str]:
    """Those of an indexed column, by one step in its index for each."""
    found = select(func.min(column).label("value")).cte(recursive=True)
    found = found.union_all(
        select(select(func.min(column)).where(column > found.c.value).scalar_subquery()).where(
            found.c.value.is_not(None)
        )
    )
    return [each for each in connection.scalars(select(found.c.value).limit(200)) if each]


def attribute_names(connection: Connection, choice: Choice | None = None) -> list[str]:
    """Those of all the chosen records, or else those of the newest."""
    ids = _chosen(connection, choice) if choice else select(records.c.id).order_by(records.c.id.desc()).limit(_SAMPLE)
    names = select(func.jsonb_object_keys(records.c.attributes)).where(records.c.id.in_(ids)).distinct()
    return sorted(connection.scalars(names), key=str.lower)


def _described(row: AnyRow) -> dict[str, Any]:
    done = {each["line"]: each for each in row.done or ()}
    state = {name: getattr(row, name) for name in ("stage", "promised", "currency", "ordered", "billed_amount")}
    state |= {
        name: None if (rank := getattr(row, name)) is None else EXTENTS[rank]
        for name in ("dispatched", "received", "billed")
    }
    return {
        **{name: getattr(row, name) for name in ("id", "kind", "reference", "parent", "aliases", "parties")},
        "all_parties": (row.all_parties or "").split(),
        "attributes": row.attributes,
        "state": state | {"last_news": row.last_news, "fault": row.fault},
        "lines": [line | done.get(line["line"], {}) for line in row.lines],
    }


def _chosen(connection: Connection, choice: Choice, sort: Sort | None = Sort.REFERENCE) -> Select[Any]:
    wanted: list[ColumnElement[bool]] = []
    if text := choice.text.strip():
        wanted.append((is_named(text) if key_of(text) else false()) | _has_party(text))
    if choice.party.strip():
        wanted.append(_has_party(choice.party))
    for column, name in ((records.c.kind, choice.kind), (_STATE.stage, choice.stage)):
        wanted += [column.in_({name.strip(), name.strip().lower()})] if name.strip() else []
    for name in ("dispatched", "received", "billed"):
        wanted += [_STATE[name] == EXTENTS.index(extent)] if (extent := getattr(choice, name)) else []
    wanted += [_STATE.promised >= choice.promised_from] if choice.promised_from else []
    wanted += [_STATE.promised <= choice.promised_to] if choice.promised_to else []
    if choice.attribute.strip() and choice.value.strip():
        wanted.append(func.lower(_attribute(connection, choice.attribute)) == func.lower(choice.value.strip()))
    needs_record = any(each.strip() for each in (choice.text, choice.kind, choice.value))
    if (wanted or sort) and not needs_record and sort not in (Sort.REFERENCE, Sort.KIND, Sort.ATTRIBUTE):
        # The join would cost more than the rest of the query does.
        return select(_STATE.record_id).where(*wanted)
    return select(records.c.id).select_from(_JOINED).where(*wanted)


def _has_party(typed: str) -> ColumnElement[bool]:
    text = typed[:320].strip(" <>").lower().rpartition(":")[2].strip()
    if covering := names_of(text):
        # As a part, it would be found in another's name.
        return func.string_to_array(_STATE.parties, " ").bool_op("&&")(covering)
    return _STATE.parties.contains(ascii_domain(text.lstrip("@")), autoescape=True)


def _attribute(connection: Connection, typed: str) -> ColumnElement[Any]:
    """Whatever the letter case of its name."""
    name = typed.strip()
    known = (each for each in attribute_names(connection) if each.lower() == name.lower())
    spellings = dict.fromkeys([*known] or [name, name.lower(), name.capitalize(), name.title(), name.upper()])
    return func.coalesce(*(records.c.attributes[each].astext for each in spellings))


def _sorted(connection: Connection, chosen: Select[Any], choice: Choice, sort: Sort | None, down: bool) -> Select[Any]:
    """What has no value comes last, either way."""
    newest = chosen.selected_columns[0].desc()
    if sort is None:
        return chosen.order_by(newest)
    keys: list[ColumnElement[Any]]
    if sort is Sort.REFERENCE:
        return chosen.order_by(records.c.folded.desc() if down else records.c.folded)
    if sort is Sort.ATTRIBUTE:
        value = _attribute(connection, choice.attribute)
        keys = [case((value.regexp_match(r"^-?[0-9]{1,20}(\.[0-9]{1,9})?$"), cast(value, Numeric))), func.lower(value)]
    elif sort is Sort.BILLED:
        keys = [_STATE.billed, _STATE.billed_amount]
    else:
        others: dict[Sort, ColumnElement[Any]] = {
            Sort.KIND: records.c.kind,
            Sort.PARTY: func.nullif(_STATE.parties, ""),
        }
        keys = [others[sort] if sort in others else _STATE[sort.value]]
    return chosen.order_by(*((key.desc() if down else key.asc()).nulls_last() for key in keys), newest)
