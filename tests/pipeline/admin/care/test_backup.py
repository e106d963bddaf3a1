import shutil
import zipfile

import pytest
from sqlalchemy import select, text

from models import schema
from models.items import items
from pipeline.admin.care.backup import archive
from pipeline.core.errors import Retryable, SetupError
from tests.support import post
from tests.support.caring import blobs, erase, restore, take
from tests.support.seaweed import ISOLATED, seaweed

NEXT_MIGRATION = """
from alembic import op
revision, down_revision = "9999", "{last}"
def upgrade():
    op.execute("ALTER TABLE items ADD COLUMN shouted text; UPDATE items SET shouted = upper(subject)")
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.zip"


def rows(office):
    tables = [table for table in schema.declared().sorted_tables if table.name not in ("audit_log", "restores")]
    return {table.name: sorted(map(repr, office.query(select(table)))) for table in tables}


def test_a_backup_is_of_one_instant_whatever_happens_while_it_is_taken(office, new_office, file, monkeypatch):
    office.process(post.invoice_mail(headers={"X-Odd": "tab\t \\. \\N é"}))
    before, files, add = rows(office), blobs(office), archive.BackupWriter.add

    def add_and_meddle(writer, name, chunks):
        add(writer, name, chunks)
        if name == "tables/items":
            office.process(post.ready_mail())
            assert erase(office, post.SUPPLIER).waiting_files == 3

    monkeypatch.setattr(archive.BackupWriter, "add", add_and_meddle)
    assert take(office, file).missing == []
    restore(new_office, file)
    assert (rows(new_office), blobs(new_office)) == (before, files)


def test_work_that_was_under_way_finishes_and_sequences_pass_those_that_were_lost(office, new_office, file):
    office.receive(post.ready_mail())
    take(office, file)
    office.process(post.ready_mail("PO-26-1003"))
    restore(new_office, file)
    new_office.work()
    [event] = new_office.events()
    assert event["id"] == office.events()[0]["id"]
    assert max(each["sequence"] for each in office.events()) < event["sequence"] < 2**53


def test_a_later_version_migrates_what_it_restores(empty_office, new_office, file, tmp_path, monkeypatch):
    empty_office.receive(post.mail("Hello"))
    take(empty_office, file)
    later = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    (later / "versions/9999_next.py").write_text(NEXT_MIGRATION.format(last=schema.revisions()[-1]))
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", later)
        with new_office.engine.begin() as connection:
            schema.upgrade(connection)
        restore(new_office, file)
        take(new_office, tmp_path / "newer.zip")
    assert new_office.query(text("SELECT shouted FROM items")) == [("HELLO",)]
    with pytest.raises(SetupError, match="newer postroom"):
        restore(empty_office, tmp_path / "newer.zip")


def test_a_restore_that_fails_leaves_nothing_and_can_be_run_again(office, new_office, file, monkeypatch):
    office.receive(post.mail())
    office.receive(post.mail())
    (office.home / "handlers").mkdir()
    (office.home / "handlers/notes.txt").write_text("Ours")
    take(office, file)
    put = new_office.runtime.blobs.put

    def put_one(data):
        if blobs(new_office):
            raise Retryable("storage_unavailable", "the disk is full")
        return put(data)

    with monkeypatch.context() as patch, pytest.raises(Retryable):
        patch.setattr(new_office.runtime.blobs, "put", put_one)
        restore(new_office, file)
    assert (any(rows(new_office).values()), blobs(new_office)) == (False, set())
    restore(new_office, file)
    assert (new_office.home / "handlers/notes.txt").read_text() == "Ours"
    with pytest.raises(SetupError, match="not empty"):
        restore(new_office, file)
    assert len(new_office.query(select(items))) == len(blobs(new_office)) == 2


def test_a_damaged_backup_is_refused_with_its_cause(empty_office, file, tmp_path):
    empty_office.receive(post.mail())
    [blob] = take(empty_office, file).names("blobs/")
    bad = tmp_path / "bad.zip"
    for name, data in [(f"blobs/{blob}", b"Other"), ("tables/items", None), ("manifest.json", b"{}")]:
        with zipfile.ZipFile(file) as good, zipfile.ZipFile(bad, "w") as changed:
            for each in good.namelist():
                if each != name or data:
                    changed.writestr(each, data if each == name else good.read(each))
        with pytest.raises(SetupError, match=f"damaged: {name}"):
            restore(empty_office, bad)
    for data in (b"", file.read_bytes()[:-40], post.zipped({"a.txt": "A"})):
        bad.write_bytes(data)
        with pytest.raises(SetupError, match="not a postroom backup"):
            restore(empty_office, bad)
    with pytest.raises(SetupError, match="exists already"):
        take(empty_office, file)


def test_a_lost_file_is_named_and_the_rest_is_saved(empty_office, file):
    for _ in range(2):
        empty_office.receive(post.mail())
    lost, kept = blobs(empty_office)
    empty_office.runtime.blobs.delete(lost)
    manifest = take(empty_office, file)
    assert (manifest.missing, manifest.names("blobs/")) == ([lost], [kept])


def test_a_home_moves_into_a_bucket_and_is_saved_and_erased_there(empty_office, new_office, tmp_path, monkeypatch):
    for name, value in ISOLATED.items():
        monkeypatch.setenv(name, value)
    empty_office.receive(post.mail())
    first = take(empty_office, tmp_path / "first.zip")
    (tmp_path / "s3").mkdir()
    with seaweed(tmp_path / "s3") as s3:
        new_office.configure(**s3.environment())
        restore(new_office, tmp_path / "first.zip")
        assert take(new_office, tmp_path / "second.zip").names("blobs/") == first.names("blobs/")
        erase(new_office, post.SUPPLIER, unfinished=True)
        assert blobs(new_office) == set()
