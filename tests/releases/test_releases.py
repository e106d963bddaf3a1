"""What each release stored opens whole. `write.py` makes the archives, which are never made again."""

import json
import subprocess
import tarfile
from pathlib import Path

import pytest
from sqlalchemy import func, select, table

from ops.embedded.postgres import program
from pipeline.admin.care.backup import archive
from pipeline.mail.paths import find_files
from pipeline.stages.intake import store_files
from tests.support import post
from tests.support.home import Home
from tests.support.office import Office, causes
from tests.support.reviewing import Desk


@pytest.fixture(params=sorted(Path(__file__).parent.glob("schema-*.tar.xz")), ids=lambda path: path.name)
def release(request, tmp_path):
    with tarfile.open(request.param) as packed:
        packed.extractall(tmp_path / "release", filter="data")
    return tmp_path / "release"


@pytest.fixture(params=["home", "backup"])
def upgraded(request, release, tmp_path, new_database):
    url = new_database("template0")
    if request.param == "home":
        load = [program("psql"), "--set", "ON_ERROR_STOP=1", "--file", release / "database.sql", url]
        subprocess.run(load, check=True, capture_output=True)
        return Home(release / "home", DATABASE_URL=url)
    home = Home(tmp_path / "new", DATABASE_URL=url)
    home.call("restore", release / "backup.zip")
    return home


def as_it_was(now, before):
    """Without the keys that have been added since."""
    if isinstance(before, dict):
        return {key: as_it_was(now[key], value) for key, value in before.items()}
    return [as_it_was(*pair) for pair in zip(now, before, strict=True)] if isinstance(before, list) else now


def test_a_released_home_opens_whole_and_goes_on(release, upgraded):
    for command in ("export", "events"):
        before = [json.loads(line) for line in (release / f"{command}.jsonl").read_text().splitlines()]
        assert before and as_it_was(printed := upgraded.lines(command), before) == before
    assert {event["sent_at"] for event in printed} == {None, "2026-03-02T09:00:00Z", "2026-05-02T09:00:00Z"}
    senders = {item["id"]: item["from"] for item in upgraded.lines("export")}
    assert [event["sender"] for event in printed] == [senders[event["item"]] for event in printed]
    assert any(event["sender"] for event in printed)

    office = Office(upgraded.path, upgraded.environment["DATABASE_URL"])
    with archive.reading(release / "backup.zip") as backup:
        for each in backup.manifest.tables:
            assert office.query(select(func.count()).select_from(table(each.name)))[0][0] >= each.rows, each.name
        assert all(office.runtime.blobs.get(digest) for digest in backup.manifest.names(archive.BLOBS))
    stored = list(store_files(office.runtime.ledger, office.runtime.blobs, find_files([str(release / "inbox")])))
    assert [each.duplicate for each in stored] == [True] * len(list((release / "inbox").iterdir()))

    office.work()
    assert sorted(event["name"] for event in office.events()[len(printed) :]) == ["goods.ready", "invoice.received"]
    for copy in (post.invoice_mail(total="1250.00", iban=post.IBAN), post.ready_mail(message_id="again@post.example")):
        assert office.process(copy)["disposition"] == "no_action_needed"
    assert causes(office.process(post.on(1, "SH-26-0301", "It has arrived in port.", sender="a@tide.example"))) == [
        "stale"
    ]

    desk = Desk(office)
    desk.approve(next(each.item_id for each in stored if each.source.endswith("waiting.eml")))
    desk.pass_window()
    assert office.events()[-1]["payload"]["number"] == "KW-5003"
    visitor = desk.visitor("reviewer")
    assert [visitor.get(f"/items/{each.item_id}").status_code for each in stored] == [200] * len(stored)
    desk.clerk.renew_index()
    assert visitor.page("/search?q=buying@ours.example+98765432").css(".row")
    assert not desk.visitor("viewer").page(f"/search?q={post.IBAN}").css(".row")
    office.close()
