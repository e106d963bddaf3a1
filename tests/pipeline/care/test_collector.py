import os

import pytest
from sqlalchemy import select

from models.items import items
from models.states import Format
from pipeline.care import collector, loose
from pipeline.database import Lock, lock_shared
from pipeline.errors import Retryable
from pipeline.intake.store import Arrival, store
from tests.support import post
from tests.support.caring import blobs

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
        assert (collector.collect_all(office.runtime), blobs(office)) == (0, set())

    with pytest.raises(Retryable, match="Try again"):
        list(store(office.runtime, arrivals()))
    assert office.query(select(items)) == []
    office.receive(DATA, "terms.txt")
    assert (collector.collect_all(office.runtime), blobs(office)) == (0, {digest})


def test_a_stage_whose_attachment_was_removed_before_its_commit_runs_again(empty_office, monkeypatch):
    office, digest = empty_office, loosen(empty_office)
    item_id = office.receive(post.mail(files={"terms.txt": DATA}))
    put = office.runtime.blobs.put
    with monkeypatch.context() as patch:
        patch.setattr(office.runtime.blobs, "put", lambda data: (put(data), collector.collect_all(office.runtime))[0])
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
        assert collector.collect_all(office.runtime, seconds=0) == 1
    assert (collector.collect_all(office.runtime), blobs(office)) == (0, {digest})


def test_a_blob_stays_during_a_backup(empty_office):
    loosen(empty_office)
    with empty_office.engine.begin() as backup:
        lock_shared(backup, Lock.BLOBS)
        assert collector.collect_all(empty_office.runtime) == 1
    assert (collector.collect_all(empty_office.runtime), blobs(empty_office)) == (0, set())


def test_an_orphan_is_an_old_blob_that_no_row_names(empty_office):
    empty_office.receive(post.mail())
    orphan = empty_office.runtime.blobs.put(DATA)
    for path in (empty_office.home / "blobs").glob("*/*"):
        os.utime(path, (0, 0))
    empty_office.runtime.blobs.put(b"Just now")
    assert list(collector.orphans(empty_office.runtime)) == [{orphan}]
