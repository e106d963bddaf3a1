import json
import stat

import pytest
from click.testing import CliRunner

from ops.cli import postroom
from ops.embedded import Services
from pipeline.admin.item_results import all_results
from tests.support import post
from tests.support.caring import age, blobs
from tests.support.home import Home
from tests.support.office import Office


@pytest.fixture
def call(office, monkeypatch):
    """In this process, which spares each command its start."""
    monkeypatch.setattr("pipeline.core.logs.configure", lambda **_: None)
    monkeypatch.setattr("os.umask", lambda mask: mask)

    def run(*arguments, code=0, **options):
        done = CliRunner().invoke(postroom, list(map(str, arguments)), env=office.environment, **options)
        assert done.exit_code == code, (done.output, done.exception)
        return done.output

    return run


def results(office):
    with office.engine.connect() as connection:
        return json.loads(json.dumps(list(all_results(connection))))


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "blobs").glob("*/*")}


def test_a_restored_home_has_the_same_results_and_files_and_gives_refetched_mail_the_same_event_ids(
    office, call, tmp_path
):
    early, late = [post.invoice_mail(), post.mail("Golf", "Who plays?")], [post.ready_mail(), post.invoice_mail("K-72")]
    for mail in early:
        office.process(mail)
    (office.home / "postroom.toml").write_text("# The old settings\n")
    assert "2 items, 1 event and 3 files" in call("backup", tmp_path / "backup.zip")
    assert "is sound" in call("restore", "--check", tmp_path / "backup.zip")
    saved = results(office), files(office.home)
    for mail in late:
        office.process(mail)

    # From an outside Postgres into an embedded one.
    home = Home(tmp_path / "restored")
    with Services(home.path) as services:
        services.use(services.postgres)
        assert "postroom.toml.restored is not in force" in home.call("restore", tmp_path / "backup.zip").stdout
        restored = Office(home.path, services.postgres.url())
        try:
            assert (results(restored), files(home.path)) == saved
            for mail in (*early, *late):
                restored.process(mail)
            old, new = office.events(), restored.events()
        finally:
            restored.close()
    assert len(old) == 3
    assert [event["id"] for event in new] == [event["id"] for event in old]
    assert new[0] == old[0]
    assert new[1]["sequence"] > old[-1]["sequence"]
    made = [tmp_path / "backup.zip", home.path / "postgres", home.path / "postroom.toml.restored"]
    assert [path for path in (*made, *home.path.glob("blobs/**/*")) if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_dry_run_counts_what_a_purge_then_removes(office, call):
    office.configure("[retention]\nmail_days = 7")
    item_id = office.process(post.ready_mail())["id"]
    age(office, 8)
    assert "1 item would go" in call("purge", "--dry-run", "--orphans")
    assert len(blobs(office)) == 1
    assert "1 item removed" in call("purge", "--orphans")
    assert blobs(office) == set()
    assert "Purged" in call("show", item_id)
    assert item_id in call("export", "--format", "csv")


def test_erase_says_what_it_would_take_and_acts_only_when_told_to(office, call):
    office.process(post.ready_mail())
    office.receive(post.mail())
    told = call("erase", "kiln.example", "--dry-run")
    assert all(words in told for words in ("From this sender: 2", "PO-26-1001", "Would erase 1 item"))
    assert "add --yes" in call("erase", "kiln.example", code=2)
    assert len(blobs(office)) == 2
    assert "Left 1 item" in call("erase", "kiln.example", "--yes", code=1)
    assert "Erased 1 item" in call("erase", "kiln.example", "--yes", "--unfinished", "--case", "R-17")
    assert blobs(office) == set()
