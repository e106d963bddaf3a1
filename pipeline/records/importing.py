"""Adds or updates records, lines and sent mail, all or nothing, and looks again at the mail that waited for them.

An import is one transaction, written a batch at a time. Nobody sees it until it commits, so it needs the records' lock,
which classification waits for, only for its last step.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import Any, TypeVar

from psycopg.errors import LockNotAvailable
from sqlalchemy import Connection, Select, Table, delete, func, literal, literal_column, select, text, update
from sqlalchemy.dialects.postgresql import JSONB, Insert, insert
from sqlalchemy.exc import OperationalError

from models.items import items
from models.records import imports, party_numbers, record_keys, records, reference_shapes, sent_mails
from models.states import ItemState
from pipeline.core.database import Lock, among, lock
from pipeline.core.errors import SetupError
from pipeline.core.references import key_of, outline_of, shape_of
from pipeline.item.parties import Party
from pipeline.ledger import progress
from pipeline.ledger.transaction import Transaction
from pipeline.records import lines, recheck, standing, waiting
from pipeline.records.anchoring import rematch
from pipeline.records.arrivals import Arrivals
from pipeline.records.rows import LineRow, RecordRow, RowFile, SentRow, fold
from pipeline.records.spool import Spool
from pipeline.records.table import Faults

BATCH = 2000
_COMPARED = ("kind", "reference", "aliases", "parties", "attributes")
Each = TypeVar("Each")


@dataclass
class Imported:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    #: The waiting items that are looked at again.
    rematched: int = 0


@dataclass
class ImportedLines(Imported):
    removed: int = 0
    #: The stored lines that a table of whole lines did not list. They are kept.
    unlisted: int = 0
    #: Those of which less is now received than before.
    lowered: int = 0


@dataclass
class Import:
    """Takes any number of tables. Their `rematched` is known once it has ended."""

    connection: Connection
    arrivals: Arrivals
    _done: list[tuple[str, Imported]] = field(default_factory=list)
    _shapes: set[tuple[str, bool]] = field(default_factory=set)
    #: The records whose lines have changed, and whether each had none.
    _lined: dict[int, bool] = field(default_factory=dict)

    @property
    def changed(self) -> int:
        return sum(each.added + each.updated + getattr(each, "removed", 0) for _, each in self._done)

    def table(self, what: str, sheet: RowFile[Any], *, replace: bool = False) -> Imported:
        if what == "lines":
            return self.lines(sheet, replace=replace)
        return self.records(sheet) if what == "records" else self.sent(sheet)

    def records(self, sheet: RowFile[RecordRow]) -> Imported:
        imported, moves = Imported(), Spool[tuple[int, RecordRow]]()
        for batch in _batches(sheet.rows):
            self._write_records({fold(row.reference): row for row in batch}, imported, moves)
        # A parent may come after its child.
        faults = Faults(sheet.path)
        for moved in map(dict, _batches(moves)):
            _set_parents(self.connection, moved, faults)
        for moved in map(dict, _batches(moves)):
            for child in _own_ancestors(self.connection, list(moved)):
                faults.add(moved[child].line, f"{moved[child].reference!r} would be its own ancestor")
        faults.refuse_if_any()
        self._done.append(("records", imported))
        return imported

    def lines(self, sheet: RowFile[LineRow], *, replace: bool = False) -> ImportedLines:
        faults, tally = Faults(sheet.path), Counter[str]()
        groups = groupby(sheet.rows, lambda row: fold(row.reference))
        listed = ((name, list(islice(rows, lines.MOST_LINES + 1))) for name, rows in groups)
        for batch in _batches(listed, lambda group: len(group[1])):
            self._write_lines(dict(batch), faults, tally, replace=replace)
        faults.refuse_if_any()
        self._done.append(("lines", imported := ImportedLines(**tally)))
        return imported

    def sent(self, sheet: RowFile[SentRow]) -> Imported:
        imported, faults = Imported(), Faults(sheet.path)
        for batch in _batches(sheet.rows):
            ids = _ids(self.connection, [fold(row.reference) for row in batch])
            for row in batch:
                if fold(row.reference) not in ids:
                    faults.add(row.line, _unknown(row.reference))
            if not faults.count:
                self._write_sent(batch, ids, imported)
        faults.refuse_if_any()
        self._done.append(("sent", imported))
        return imported

    def _write_records(self, rows: Mapping[str, RecordRow], imported: Imported, moves: Spool[Any]) -> None:
        connection, stored = self.connection, _stored(self.connection, rows)
        moved = {
            name
            for name, row in rows.items()
            if row.parent is not None and fold(row.parent) != (stored.get(name, {}).get("parent") or "")
        }
        changed = _changed(rows, stored)
        if again := changed.keys() & stored.keys():
            # Rows are locked only if they are to change, and may have been changed by another since they were read.
            changed |= _changed({name: rows[name] for name in again}, _stored(connection, again, locked=True))
        ids = {name: row["id"] for name, row in stored.items()}
        if changed:
            upsert = _insert(records, [{"folded": name, **values} for name, values in changed.items()])
            replaced = {**{column: upsert.excluded[column] for column in _COMPARED}, "updated_at": func.now()}
            upsert = upsert.on_conflict_do_update(index_elements=["folded"], set_=replaced)
            ids |= {row.folded: row.id for row in connection.execute(upsert.returning(records.c.folded, records.c.id))}
        for name in filter(moved.__contains__, rows):
            moves.add("", (ids[name], rows[name]))
        self.arrivals.add(_index(connection, {ids[name]: values for name, values in changed.items()}, self._shapes))
        touched, added = len(changed.keys() | moved), len(rows) - len(stored)
        imported.added += added
        imported.updated += touched - added
        imported.unchanged += len(rows) - touched

    def _write_lines(
        self, groups: Mapping[str, list[LineRow]], faults: Faults, tally: Counter[str], *, replace: bool
    ) -> None:
        named = select(*records.c["folded", "id", "lines"])
        stored = {row.folded: row for row in self.connection.execute(named.where(among(records.c.folded, groups)))}
        changed = {}
        for name, rows in groups.items():
            if not (old := stored.get(name)):
                faults.add(rows[0].line, _unknown(rows[0].reference))
            elif (merged := lines.merge(old.lines, rows, faults, tally, replace=replace)) != old.lines:
                changed[old.id] = merged
        if faults.count or not changed:
            return
        for now in self.connection.execute(_locked(named.where(among(records.c.id, changed)))):
            if now.lines != stored[now.folded].lines:
                changed[now.id] = lines.merge(now.lines, groups[now.folded], faults, Counter(), replace=replace)
            self._lined[now.id] = not now.lines
        given = _given(
            records, [{"id": record_id, "lines": merged} for record_id, merged in changed.items()]
        ).subquery()
        named_now = (records.c.id == given.c.id, among(records.c.id, changed))
        self.connection.execute(update(records).where(*named_now).values(lines=given.c.lines, updated_at=func.now()))

    def _write_sent(self, rows: Sequence[SentRow], ids: Mapping[str, int], imported: Imported) -> None:
        columns = sent_mails.c["message_id", "record_id", "template", "recipients", "sent_at"]
        named = among(sent_mails.c.message_id, (row.message_id for row in rows))
        stored = {row.message_id: row for row in self.connection.execute(select(*columns).where(named))}
        dates = {name: row.sent_at for name, row in stored.items()}
        wanted = [
            (row.message_id, ids[fold(row.reference)], row.template, row.to, row.sent_at or dates.get(row.message_id))
            for row in rows
        ]
        changed = [values for values in wanted if values != tuple(stored.get(values[0], ()))]
        if changed:
            upsert = insert(sent_mails)
            replaced = {name: upsert.excluded[name] for name in columns.keys()}  # noqa: SIM118 - iterating gives columns
            values = [dict(zip(columns.keys(), each, strict=True)) for each in changed]
            self.connection.execute(upsert.on_conflict_do_update(index_elements=["message_id"], set_=replaced), values)
        self.arrivals.add([rematch.mail_key(each[0]) for each in changed])
        imported.added += (added := len(wanted) - len(stored))
        imported.updated += len(changed) - added
        imported.unchanged += len(wanted) - len(changed)

    def announce(self, transaction: Transaction) -> None:
        connection = self.connection
        changes = [{"what": what, "changed": each.added + each.updated} for what, each in self._done if what != "lines"]
        changes = [each for each in changes if each["changed"]]
        if not (changes or self._lined):
            return
        kin = recheck.kin_of(connection, self._lined)
        first_lined = recheck.kin_of(connection, [record_id for record_id, first in self._lined.items() if first])
        lock(connection, Lock.RECORDS)
        again = 0
        if changes:
            connection.execute(insert(imports), changes)
            keys = self.arrivals.awaited()
            if self._shapes:
                shapes = _insert(reference_shapes, [{"shape": shape, "alias": alias} for shape, alias in self._shapes])
                if connection.execute(shapes.on_conflict_do_nothing().returning(reference_shapes.c.shape)).all():
                    keys.append(rematch.ANY_NEW_SHAPE)
            waiting.nudge(connection, keys)
            if kin:
                # Each of the two passes locks its items in order, but one after the other they would not.
                both = rematch.waiting_for(connection, keys) | recheck.waiting_for(connection, kin, first_lined)
                progress.lock_items(connection, among(items.c.id, both), items.c.state != ItemState.DONE.value)
            again = rematch.reopen(transaction, keys)
        rechecked = recheck.reopen(transaction, kin, first_lined)
        for what, imported in self._done:
            imported.rematched = rechecked if what == "lines" else again


@contextmanager
def importing(transaction: Transaction) -> Iterator[Import]:
    """One import runs at a time. The transaction must hold no other lock, and should commit at once afterwards."""
    lock(transaction.connection, Lock.IMPORT)
    work = Import(transaction.connection, Arrivals(transaction.connection))
    yield work
    work.announce(transaction)


def import_records(transaction: Transaction, sheet: RowFile[RecordRow]) -> Imported:
    """For the few rows of a form, whose transaction may hold the records' lock. It waits for no large import."""
    lock(transaction.connection, Lock.RECORDS)
    work = Import(transaction.connection, Arrivals(transaction.connection))
    # A large import that has written the same record waits in turn for the records' lock. Postgres would end it.
    transaction.connection.execute(text("SET LOCAL lock_timeout = '300ms'"))
    try:
        imported = work.records(sheet)
    except OperationalError as error:
        if not isinstance(error.orig, LockNotAvailable):
            raise
        raise SetupError("An import is adding that record just now. Try again in a moment.") from None
    transaction.connection.execute(text("SET LOCAL lock_timeout = DEFAULT"))
    work.announce(transaction)
    return imported


def _batches(rows: Iterable[Each], weight: Callable[[Each], int] = lambda _: 1) -> Iterator[list[Each]]:
    batch, held = [], 0
    for row in rows:
        batch.append(row)
        if (held := held + weight(row)) >= BATCH:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch


def _unknown(reference: str) -> str:
    return f"no record has the reference {reference!r}. Import its record first"


def _given(table: Table, rows: Sequence[Mapping[str, Any]]) -> Select[Any]:
    """The rows as one parameter, which costs a tenth of a statement for each."""
    of_its_type = func.jsonb_populate_recordset(literal_column(f"NULL::{table.name}"), literal(rows, JSONB))
    return select(*of_its_type.table_valued(*rows[0]).c)


def _insert(table: Table, rows: Sequence[Mapping[str, Any]]) -> Insert:
    return insert(table).from_select(list(rows[0]), _given(table, rows))


def _locked(query: Select[Any]) -> Select[Any]:
    """Mail can still be stored against these records."""
    return query.order_by(records.c.id).with_for_update(of=records, key_share=True)


def _stored(connection: Connection, folded: Collection[str], *, locked: bool = False) -> dict[str, dict[str, Any]]:
    above = records.alias("above")
    parent = select(above.c.folded).where(above.c.id == records.c.parent_id).scalar_subquery().label("parent")
    query = select(*records.c["id", "folded", *_COMPARED], parent).where(among(records.c.folded, folded))
    return {row.folded: row._asdict() for row in connection.execute(_locked(query) if locked else query)}


def _changed(rows: Mapping[str, RecordRow], stored: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    merged = {name: _merge(row, stored.get(name, {})) for name, row in rows.items()}
    return {
        name: values
        for name, values in merged.items()
        if any(values[column] != stored.get(name, {}).get(column) for column in _COMPARED)
    }


def _merge(row: RecordRow, stored: Mapping[str, Any]) -> dict[str, Any]:
    kept = stored.get("attributes", {})
    if any(map(standing.is_column, row.attributes)):
        kept = {title: value for title, value in kept.items() if not standing.is_column(title)}
    attributes = {**kept, **row.attributes}
    parties = stored.get("parties", []) if row.parties is None else list(row.parties)
    if row.parties is not None and row.keeps_other_roles and stored and parties != stored["parties"]:
        parties = _in_their_places(parties, stored["parties"])
    return {
        "kind": stored.get("kind", row.kind) if row.keeps_kind else row.kind,
        "reference": row.reference,
        "aliases": stored.get("aliases", []) if row.aliases is None else list(row.aliases),
        "parties": parties,
        "attributes": {name: value for name, value in attributes.items() if value},
    }


def _in_their_places(given: Sequence[str], stored: Sequence[str]) -> list[str]:
    """A new supplier stands where the old one did, since a record's first party is its payee."""
    roles = {party: Party.parse(party).role for party in (*given, *stored)}
    placed = [each for old in stored for each in [new for new in given if roles[new] == roles[old]] or [old]]
    return list(dict.fromkeys([*placed, *given]))


def _ids(connection: Connection, folded: Iterable[str]) -> dict[str, int]:
    rows = connection.execute(select(records.c.folded, records.c.id).where(among(records.c.folded, set(folded))))
    return {row.folded: row.id for row in rows}


def _set_parents(connection: Connection, moves: Mapping[int, RecordRow], faults: Faults) -> None:
    ids = _ids(connection, [fold(row.parent) for row in moves.values() if row.parent])
    for row in moves.values():
        if row.parent and fold(row.parent) not in ids:
            faults.add(row.line, f"its parent {row.parent!r} is neither among these records nor imported before")
    given = _given(
        records, [{"id": child, "parent_id": ids.get(fold(row.parent or ""))} for child, row in moves.items()]
    )
    moved = given.subquery()
    named = (records.c.id == moved.c.id, among(records.c.id, moves))
    connection.execute(update(records).where(*named).values(parent_id=moved.c.parent_id))


def _own_ancestors(connection: Connection, record_ids: Sequence[int]) -> Sequence[int]:
    start = select(records.c.id, records.c.parent_id.label("ancestor")).where(among(records.c.id, record_ids))
    walk = start.cte("walk", recursive=True)
    walk = walk.union(select(walk.c.id, records.c.parent_id).join(records, records.c.id == walk.c.ancestor))
    return connection.scalars(select(walk.c.id).where(walk.c.id == walk.c.ancestor)).all()


def _index(
    connection: Connection, changed: Mapping[int, Mapping[str, Any]], shapes: set[tuple[str, bool]]
) -> list[str]:
    """Rewrites the records' keys and adds to `shapes`. Returns what an unmatched mail may have been waiting for."""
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
        _insert(record_keys, [{"key": key, "record_id": owner, **row} for (key, owner), row in rows.items()])
    )
    # As with an alias, other numbers as long as an account's are not references that we have yet to import.
    accounts = {record_id for record_id, values in changed.items() if standing.is_standing(values["attributes"])}
    for (key, owner), row in rows.items():
        is_alias = bool(row["alias"]) or (key.isdigit() and owner in accounts)
        # An alias's own letters are never looked for, and would make nearly as many shapes as there are aliases.
        shapes.add((outline_of(key) if is_alias else shape_of(key), is_alias))
    return keys
