"""Ages what an `Office` holds, and searches all of it."""

import zlib
from contextlib import suppress
from datetime import timedelta

from sqlalchemy import DateTime, select, update

from models.schema import declared
from pipeline.admin.care import collector, erasure, retention
from pipeline.admin.care.backup import archive, restoring, taking
from pipeline.admin.care.senders import Correspondent


def age(office, days):
    """As if so many days had passed."""
    with office.engine.begin() as connection:
        for table in declared().sorted_tables:
            if moved := {each: each - timedelta(days=days) for each in table.c if isinstance(each.type, DateTime)}:
                connection.execute(update(table).values(moved))


def purge(office):
    """The kinds of which something went, and how much."""
    due = retention.count_due(office.runtime.engine, office.runtime.settings.retention)
    removed = retention.remove_due(office.runtime.engine, office.runtime.settings.retention, by="test")
    assert removed.keys() == due.keys()
    assert collector.collect_all(office.runtime.engine, office.runtime.blobs) == 0
    return {kind: count for kind, count in removed.items() if count}


def erase(office, typed, *, mentions=False, unfinished=False):
    sender = Correspondent.parse(typed)
    with office.engine.connect() as connection:
        chosen = erasure.find(connection, sender).chosen(mentions=mentions)
    return erasure.erase(office.runtime.engine, office.runtime.blobs, sender, chosen, by="test", unfinished=unfinished)


def take(office, file):
    return taking.take(office.runtime.engine, office.runtime.blobs, office.runtime.settings.home, file, by="test")


def restore(office, file):
    with archive.reading(file) as backup:
        restoring.check(backup)
        return restoring.restore(
            office.runtime.engine, office.runtime.blobs, office.runtime.settings.home, backup, by="test"
        )


def places_of(office, marker):
    """The tables that hold it, and `files` if a file in the home does."""
    found = set()
    with office.engine.connect() as connection:
        for table in declared().sorted_tables:
            if any(marker in _text(value) for row in connection.execute(select(table)) for value in row):
                found.add(table.name)
    files = (path for path in office.home.rglob("*") if path.is_file() and path.name != "table.csv")
    return found | {"files" for path in files if marker in _text(path.read_bytes())}


def blobs(office):
    return {blob.digest for blob in office.runtime.blobs.listing()}


def _text(value):
    if isinstance(value, bytes):
        with suppress(zlib.error):
            value = zlib.decompress(value)
    return str(value).lower()
