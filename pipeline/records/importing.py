"""Adds or updates records and sent mail, all or nothing, and looks again at the mail that waited for them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.records import imports, party_numbers, record_keys, records, reference_shapes, sent_mails
from pipeline.core.database import Lock, among, lock
from pipeline.core.references import key_of, shape_of
from pipeline.ledger.transaction import Transaction
from pipeline.records import lines, standing, waiting
from pipeline.records.anchoring import rematch
from pipeline.records.rows import LineRow, RecordRow, RowFile, SentRow, fold
from pipeline.records.table import Faults

_COMPARED = ("kind", "reference", "aliases", "parties", "attributes")


@dataclass(frozen=True)
class Imported:
    added: int
    updated: int
    unchanged: int
    #: The items that are classified again.
    rematched: int
    removed: int = 0
    #: The stored lines of the records named that were not listed, and are kept.
    unlisted: int = 0


def import_records(transaction: Transaction, sheet: RowFile[RecordRow]) -> Imported:
    connection = transaction.connection
    lock(connection, Lock.RECORDS)
    folded = [fold(row.reference) for row in sheet.rows]
    stored = {
        row.folded: row._asdict() for row in connection.execute(select(records).where(among(records.c.folded, folded)))
    }
    merged = {name: _merge(row, stored.get(name, {})) for name, row in zip(folded, sheet.rows, strict=True)}
    changed = {
        name: values
        for name, values in merged.items()
        if any(values[column] != stored.get(name, {}).get(column) for column in _COMPARED)
    }
    if changed:
        upsert = insert(records)
        replaced = {**{column: upsert.excluded[column] for column in _COMPARED}, "updated_at": func.now()}
        rows = [{"folded": name, **values} for name, values in changed.items()]
        connection.execute(upsert.on_conflict_do_update(index_elements=["folded"], set_=replaced), rows)
    ids = _ids(connection, [*folded, *(fold(row.parent) for row in sheet.rows if row.parent)])
    moved = _set_parents(connection, sheet, ids, stored)
    keys = _index(connection, {ids[name]: values for name, values in changed.items()})
    touched = changed.keys() | moved
    added = len(merged.keys() - stored.keys())
    rematched = _announce(transaction, "records", len(touched), keys)
    return Imported(added, len(touched) - added, len(merged) - len(touched), rematched)


def import_sent(transaction: Transaction, sheet: RowFile[SentRow]) -> Imported:
    connection = transaction.connection
    lock(connection, Lock.RECORDS)
    ids = _ids(connection, [fold(row.reference) for row in sheet.rows])
    faults = Faults(sheet.path)
    for row in sheet.rows:
        if fold(row.reference) not in ids:
            faults.add(row.line, f"no record has the reference {row.reference!r}. Import its record first")
    faults.refuse_if_any()
    columns = sent_mails.c["message_id", "record_id", "template", "recipients", "sent_at"]
    named = among(sent_mails.c.message_id, (row.message_id for row in sheet.rows))
    stored = {row.message_id: row for row in connection.execute(select(*columns).where(named))}
    dates = {name: row.sent_at for name, row in stored.items()}
    wanted = [
        (row.message_id, ids[fold(row.reference)], row.template, row.to, row.sent_at or dates.get(row.message_id))
        for row in sheet.rows
    ]
    changed = [values for values in wanted if values != tuple(stored.get(values[0], ()))]
    if changed:
        upsert = insert(sent_mails)
        replaced = {name: upsert.excluded[name] for name in columns.keys()}  # noqa: SIM118 - iterating gives columns
        rows = [dict(zip(columns.keys(), values, strict=True)) for values in changed]
        connection.execute(upsert.on_conflict_do_update(index_elements=["message_id"], set_=replaced), rows)
    added = len(wanted) - len(stored)
    rematched = _announce(transaction, "sent", len(changed), [rematch.mail_key(values[0]) for values in changed])
    return Imported(added, len(changed) - added, len(wanted) - len(changed), rematched)


def import_lines(transaction: Transaction, sheet: RowFile[LineRow], *, replace: bool = False) -> Imported:
    connection, faults, tally = transaction.connection, Faults(sheet.path), Counter[str]()
    lock(connection, Lock.RECORDS)
    groups = defaultdict(list)
    for row in sheet.rows:
        groups[fold(row.reference)].append(row)
    named = select(*records.c["folded", "id", "lines"]).where(among(records.c.folded, groups))
    stored, changed = {row.folded: row for row in connection.execute(named)}, []
    for name, rows in groups.items():
        if not (old := stored.get(name)):
            faults.add(rows[0].line, f"no record has the reference {rows[0].reference!r}. Import its record first")
        elif (merged := lines.merge(old.lines, rows, faults, tally, replace=replace)) != old.lines:
            changed.append({"record": old.id, "lines": merged})
    faults.refuse_if_any()
    if changed:
        connection.execute(update(records).where(records.c.id == bindparam("record")), changed)
    return Imported(tally["added"], tally["updated"], tally["unchanged"], 0, tally["removed"], tally["unlisted"])


def _merge(row: RecordRow, stored: Mapping[str, Any]) -> dict[str, Any]:
    kept = stored.get("attributes", {})
    if any(map(standing.is_column, row.attributes)):
        kept = {title: value for title, value in kept.items() if not standing.is_column(title)}
    attributes = {**kept, **row.attributes}
    return {
        "kind": row.kind,
        "reference": row.reference,
        "aliases": stored.get("aliases", []) if row.aliases is None else list(row.aliases),
        "parties": stored.get("parties", []) if row.parties is None else list(row.parties),
        "attributes": {name: value for name, value in attributes.items() if value},
    }


def _ids(connection: Connection, folded: Iterable[str]) -> dict[str, int]:
    rows = connection.execute(select(records.c.folded, records.c.id).where(among(records.c.folded, set(folded))))
    return {row.folded: row.id for row in rows}


def _set_parents(
    connection: Connection, sheet: RowFile[RecordRow], ids: Mapping[str, int], stored: Mapping[str, Mapping[str, Any]]
) -> set[str]:
    """Returns the records whose parent has changed."""
    faults = Faults(sheet.path)
    moves: dict[int, tuple[RecordRow, int | None]] = {}
    for row in sheet.rows:
        name, parent_id = fold(row.reference), ids.get(fold(row.parent or ""))
        if row.parent and parent_id is None:
            faults.add(row.line, f"its parent {row.parent!r} is neither among these records nor imported before")
        elif row.parent is not None and parent_id != stored.get(name, {}).get("parent_id"):
            moves[ids[name]] = row, parent_id
    if moves:
        move = update(records).where(records.c.id == bindparam("child")).values(parent_id=bindparam("parent"))
        connection.execute(move, [{"child": child, "parent": parent} for child, (_, parent) in moves.items()])
        for child in _own_ancestors(connection, list(moves)):
            faults.add(moves[child][0].line, f"{moves[child][0].reference!r} would be its own ancestor")
    faults.refuse_if_any()
    return {fold(row.reference) for row, _ in moves.values()}


def _own_ancestors(connection: Connection, record_ids: Sequence[int]) -> Sequence[int]:
    start = select(records.c.id, records.c.parent_id.label("ancestor")).where(among(records.c.id, record_ids))
    walk = start.cte("walk", recursive=True)
    walk = walk.union(select(walk.c.id, records.c.parent_id).join(records, records.c.id == walk.c.ancestor))
    return connection.scalars(select(walk.c.id).where(walk.c.id == walk.c.ancestor)).all()


def _index(connection: Connection, changed: Mapping[int, Mapping[str, Any]]) -> list[str]:
    """Rewrites the records' keys and notes their shapes. Returns what an unmatched mail may have been waiting for."""
    if not changed:
        return []
    dropped = connection.scalars(
        delete(record_keys).where(among(record_keys.c.record_id, changed)).returning(record_keys.c.key)
    ).all()
    # The reference of a record that mail opened holds a party's number, which must not be taken for one of ours.
    opened = set(connection.scalars(select(party_numbers.c.record_id).where(among(party_numbers.c.record_id, changed))))
    rows = {
        (key_of(spelling), record_id): {"spelling": spelling, "alias": spelling != values["reference"]}
        for record_id, values in changed.items()
        for spelling in (*values["aliases"], values["reference"])
        if record_id not in opened or spelling != values["reference"]
    }
    keys = [rematch.reference_key(key) for key in {*dropped, *(key for key, _ in rows)}]
    keys += map(rematch.party_key, standing.index(connection, changed))
    if not rows:
        return keys
    connection.execute(
        insert(record_keys), [{"key": key, "record_id": owner, **row} for (key, owner), row in rows.items()]
    )
    # As with an alias, other numbers as long as an account's are not references that we have yet to import.
    accounts = {record_id for record_id, values in changed.items() if standing.is_standing(values["attributes"])}
    shapes = {
        (shape_of(key), row["alias"] or (key.isdigit() and owner in accounts)) for (key, owner), row in rows.items()
    }
    note = insert(reference_shapes).on_conflict_do_nothing().returning(reference_shapes.c.shape)
    new_shapes = connection.execute(note, [{"shape": shape, "alias": alias} for shape, alias in shapes]).all()
    return [*keys, rematch.ANY_NEW_SHAPE] if new_shapes else keys


def _announce(transaction: Transaction, what: str, changed: int, keys: Sequence[str]) -> int:
    if not changed:
        return 0
    transaction.connection.execute(insert(imports).values(what=what, changed=changed))
    waiting.nudge(transaction.connection, keys)
    return rematch.reopen(transaction, keys)
