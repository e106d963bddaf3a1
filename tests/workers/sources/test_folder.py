import os
from types import SimpleNamespace

import pytest
from structlog.testing import capture_logs

from pipeline.core.errors import Retryable, SetupError
from pipeline.mail.sources.health import Health, read_sources
from tests.support import post
from tests.support.home import eventually
from tests.support.sourcing import fetch, notes, receipts_of, running, subjects
from workers.sources.folder import files, watcher
from workers.sources.serving import sources_of


class Watch:
    """A watched folder whose clock the test moves."""

    def __init__(self, office, toml=""):
        self.office, self.path, self.now = office, office.home / "drop", 0
        self.path.mkdir(exist_ok=True)
        office.configure(f'[folder.scans]\npath = "drop"\n{toml}')
        settings = office.runtime.settings.folder["scans"]
        self.source = watcher.WatchedFolder(office.runtime, "folder:scans", settings, lambda: self.now)

    def put(self, name, data=b"some text"):
        (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    def after(self, seconds):
        """The bytes of all that has been stored by then."""
        fetch(self.source)
        self.now += seconds
        self.problem = fetch(self.source)
        return [self.office.runtime.blobs.get(receipt.blob) for receipt in receipts_of(self.office)]


@pytest.fixture(autouse=True)
def mounts(monkeypatch):
    """Whatever file system the tests' own folder is on, its writers are on this host."""
    table = [SimpleNamespace(mountpoint="/", fstype="ext4")]
    monkeypatch.setattr(files.psutil, "disk_partitions", lambda **_: table)
    return table


def test_a_file_that_is_open_for_writing_is_not_taken_however_long_it_stalls(office):
    watch = Watch(office)
    with (watch.path / "scan.txt").open("wb", buffering=0) as file:
        file.write(b"first half")
        assert watch.after(10_000) == []
        file.write(b", second half")
    assert watch.after(1) == []
    assert watch.after(1) == [b"first half, second half"]


def test_a_file_whose_writer_cannot_be_seen_waits_longer_whatever_its_date(office, mounts):
    watch = Watch(office)
    mounts.append(SimpleNamespace(mountpoint=str(watch.path.resolve()), fstype="nfs4"))
    os.utime(watch.put("scan.txt", b"half"), (1, 1))
    assert watch.after(59) == []
    os.utime(watch.put("scan.txt", b"full"), (1, 1))
    assert watch.after(59) == []
    assert watch.after(1) == [b"full"]


def test_a_file_that_changes_while_it_is_read_is_left_for_later(office, monkeypatch):
    watch, find_files = Watch(office), watcher.find_files
    watch.put("scan.txt", b"half")
    with monkeypatch.context() as patch:
        patch.setattr(watcher, "find_files", lambda paths: watch.put("scan.txt", b"half and") and find_files(paths))
        assert watch.after(5) == []
    watch.put("scan.txt", b"half and half")
    assert watch.after(5) == [b"half and half"]


def test_temporary_names_and_empty_files_wait(office):
    watch = Watch(office)
    for name in ("a.pdf.part", "b.PDF.crdownload", ".c.pdf.Xy12", "~$d.xlsx", "Thumbs.db", ".hidden/e.pdf"):
        watch.put(name, name.encode())
    watch.put("empty.pdf", b"")
    assert watch.after(5) == []
    (watch.path / "a.pdf.part").rename(watch.path / "a.pdf")
    assert watch.after(5) == [b"a.pdf.part"]
    assert watch.after(60) == [b"a.pdf.part", b""]


def test_with_a_marker_a_file_waits_for_it_and_no_longer(office):
    watch = Watch(office, 'marker_suffix = ".done"\nmove_to = "stored"')
    watch.put("a.txt")
    assert watch.after(10_000) == []
    watch.put("a.txt.done", b"")
    assert watch.after(0) == [b"some text"]
    assert sorted(path.name for path in watch.path.rglob("*")) == ["a.txt", "stored"]


def test_a_marker_from_an_earlier_file_does_not_hurry_a_later_one(office):
    watch = Watch(office, 'marker_suffix = ".done"')
    marker = watch.put("a.txt.done", b"")
    eventually(lambda: watch.put("a.txt").stat().st_ctime_ns > marker.stat().st_ctime_ns)
    assert watch.after(0) == []
    assert watch.after(5) == [b"some text"]


def test_a_file_that_stays_is_read_once_across_restarts_and_again_if_it_changes(office):
    watch = Watch(office)
    watch.put("sub/" + os.fsdecode(b"r\xe9sum\xe9.txt"), b"one")
    assert watch.after(5) == Watch(office).after(5) == [b"one"]
    watch.put("sub/" + os.fsdecode(b"r\xe9sum\xe9.txt"), b"three")
    assert Watch(office).after(5) == [b"one", b"three"]


def test_a_file_is_moved_only_once_it_is_stored_and_over_no_other(office):
    watch = Watch(office, 'move_to = "stored"')
    path = watch.put("sub/scan.txt", b"one")
    (office.home / "blobs").touch()
    with pytest.raises(Retryable):
        watch.after(5)
    assert path.exists()
    (office.home / "blobs").unlink()
    watch.after(5)
    watch.put("sub/scan.txt", b"two")
    assert watch.after(5) == watch.after(5) == [b"one", b"two"]
    moved = {str(each.relative_to(watch.path)): each.read_bytes() for each in watch.path.rglob("*.txt")}
    assert moved == {"stored/sub/scan.txt": b"one", "stored/sub/scan-2.txt": b"two"}


def test_a_link_and_a_file_over_the_limit_are_named_and_stop_no_other(office):
    watch = Watch(office, "max_size_mb = 1")
    (watch.path / "a-link.txt").symlink_to(office.home / "postroom.toml")
    os.mkfifo(watch.path / "a-pipe")
    watch.put("large.txt", b"x" * 1_100_000)
    watch.put("small.txt")
    assert watch.after(5) == [b"some text"]
    assert watch.problem.endswith("a-link.txt is a link, which is not followed (and 1 more)")
    (watch.path / "a-link.txt").unlink()
    watch.after(0)
    assert "large.txt is larger than max_size_mb" in watch.problem


def test_a_file_that_is_left_behind_is_named_in_the_status_and_not_in_the_log(office):
    with capture_logs() as logged:
        Health(office.engine, "folder:scans").fetched("Re_ Our prices.msg is larger than max_size_mb allows")
    with office.engine.connect() as connection:
        assert "Our prices" in read_sources(connection)[0].error
    assert [line["source"] for line in logged] == ["folder:scans"]
    assert "Our prices" not in str(logged)


def test_files_are_trusted_but_what_a_mail_server_delivers_is_not(office):
    watch = Watch(office)
    first, second, third, unfinished = notes(4)
    watch.put(
        "export.mbox", b"".join(b"From a@b.example Mon Mar  2 09:00:00 2026\n" + m + b"\n" for m in (first, second))
    )
    for name, data in {
        "new/1.host": third,
        "tmp/2.host": unfinished,
        "dovecot-uidlist": b"3 V1",
        "cur/.keep": b"",
    }.items():
        watch.put(f"maildir/{name}", data)
    watch.after(5)
    assert subjects(office) == ["Note 000", "Note 001", "Note 002"]
    assert [(each.trusted, each.mailbox) for each in receipts_of(office)] == [(True, None)] * 2 + [(False, "scans")]
    watch = Watch(office, "trusted = false")
    watch.put("invoice.eml", post.mail())
    watch.after(5)
    assert not receipts_of(office)[3].trusted


def test_two_copies_take_each_file_once(office):
    watch = Watch(office, 'poll_seconds = 0.05\nsettle_seconds = 0\nmove_to = "../stored"')
    for number, mail in enumerate(notes(20)):
        watch.put(f"{number}.eml", mail)
    with running(*sources_of(office.runtime, "folder"), *sources_of(office.runtime, "folder")):
        eventually(lambda: not any(watch.path.iterdir()))
    assert len(receipts_of(office)) == len(list((office.home / "stored").iterdir())) == 20


@pytest.mark.parametrize(
    ("toml", "words"),
    [('path = "nowhere"', "Make it"), ('path = ".."', "own home"), ('path = "x"\nmove_to = "."', "folder itself")],
)
def test_a_check_says_what_is_wrong_with_the_folder(office, toml, words):
    office.configure(f"[folder.scans]\n{toml}")
    with pytest.raises(SetupError, match=words):
        sources_of(office.runtime, "folder")[0].check()
