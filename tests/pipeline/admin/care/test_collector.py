import os
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

import pytest
from sqlalchemy import select
from sqlalchemy.exc import DBAPIError

from models.items import items
from models.states import Format
from pipeline.admin.care import collector
from pipeline.core import database
from pipeline.core.blobs import loose
from pipeline.core.database import Lock, lock_shared
from pipeline.core.errors import Retryable
from pipeline.stages.intake import Arrival, store
from tests.support import post
from tests.support.caring import blobs
from workers.runtime import Runtime

DATA = b"Terms of trade"


def loosen(office, data=DATA):
    digest = office.runtime.blobs.put(data)
    with office.engine.begin() as connection:
        loose.loosen(connection, [digest])
    return digest


def test_intake_acknowledges_no_file_that_was_removed_between_its_storing_and_its_commit(empty_office):
    office, digest = empty_office, loosen(empty_office)

    def arrivals():
        yield Arrival("test", Format.FILE, DATA, "terms.txt")
        assert (collector.collect_all(office.runtime.engine, office.runtime.blobs), blobs(office)) == (0, set())

    with pytest.raises(Retryable, match="Try again"):
        list(store(office.runtime.ledger, office.runtime.blobs, arrivals()))
    assert office.query(select(items)) == []
    office.receive(DATA, "terms.txt")
    assert (collector.collect_all(office.runtime.engine, office.runtime.blobs), blobs(office)) == (0, {digest})


def test_a_stage_whose_attachment_was_removed_before_its_commit_runs_again(empty_office, monkeypatch):
    office, digest = empty_office, loosen(empty_office)
    item_id = office.receive(post.mail(files={"terms.txt": DATA}))
    put = office.runtime.blobs.put
    with monkeypatch.context() as patch:
        patch.setattr(
            office.runtime.blobs,
            "put",
            lambda data: (put(data), collector.collect_all(office.runtime.engine, office.runtime.blobs))[0],
        )
        office.run(office.due()[0])
    assert [job.error_type for job in office.jobs()] == ["storage_contended"]
    office.hurry()
    office.run(office.due()[0])
    assert office.result(item_id)["documents"][0]["sha256"] == digest
    assert office.runtime.blobs.get(digest) == DATA


def test_a_blob_stays_while_a_writer_that_was_told_it_is_not_loose_has_not_committed(empty_office):
    office = empty_office
    digest = office.runtime.blobs.put(DATA)
    with office.engine.begin() as writer:
        row = items.insert().values(id="a", key="a", format="file", blob=digest)
        assert writer.scalar(row.returning(loose.is_loose(items.c.blob))) is False
        loosen(office)
        assert collector.collect_all(office.runtime.engine, office.runtime.blobs, seconds=0) == 1
    assert (collector.collect_all(office.runtime.engine, office.runtime.blobs), blobs(office)) == (0, {digest})


def test_a_collector_that_stalls_before_a_deletion_takes_no_blob_from_under_new_mail(empty_office, monkeypatch):
    office = empty_office
    loosen(office)
    sweeper = Runtime(office.runtime.settings, database.create(office.database_url, idle_seconds=1))
    delete, arrivals = sweeper.blobs.delete, []

    def stall_and_delete(digest):
        time.sleep(1.1)
        arrivals.append(pool.submit(office.receive, DATA, "terms.txt"))
        wait(arrivals, timeout=0.5)
        delete(digest)

    monkeypatch.setattr(sweeper.blobs, "delete", stall_and_delete)
    with ThreadPoolExecutor(1) as pool, suppress(DBAPIError):
        collector.collect(sweeper.engine, sweeper.blobs, seconds=1)
    sweeper.engine.dispose()
    assert {row.blob for row in office.query(select(items))} <= blobs(office)
    assert arrivals[0].exception() is None or arrivals[0].exception().kind == "storage_contended"


def test_a_blob_stays_during_a_backup(empty_office):
    loosen(empty_office)
    with empty_office.engine.begin() as backup:
        lock_shared(backup, Lock.BLOBS)
        assert collector.collect_all(empty_office.runtime.engine, empty_office.runtime.blobs) == 1
    assert (collector.collect_all(empty_office.runtime.engine, empty_office.runtime.blobs), blobs(empty_office)) == (
        0,
        set(),
    )


def test_orphans_are_the_old_files_that_no_row_names_finished_or_not(empty_office):
    office, folder = empty_office, empty_office.home / "blobs"
    office.receive(post.mail())
    [named], orphan = blobs(office), office.runtime.blobs.put(DATA)
    (folder / orphan[:2] / ".draft-old").write_bytes(DATA)
    for path in folder.glob("*/*"):
        os.utime(path, (0, 0))
    young = office.runtime.blobs.put(b"Just now")
    (folder / orphan[:2] / ".draft-young").write_bytes(DATA)
    assert (
        collector.count_orphans(office.runtime.engine, office.runtime.blobs)
        == collector.loosen_orphans(office.runtime.engine, office.runtime.blobs)
        == 1
    )
    collector.collect_all(office.runtime.engine, office.runtime.blobs)
    assert {path.name for path in folder.glob("*/*")} == {named, young, ".draft-young"}
