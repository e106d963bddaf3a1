"""What each release stored opens whole. `write.py` makes the archives, which are never made again."""

import json
import subprocess
import tarfile
from pathlib import Path

import pytest
from sqlalchemy import func, select, table

from models.bills import key_marks
from models.decisions import decisions
from models.review import verdicts
from ops.embedded.postgres import program
from pipeline.admin.care.backup import archive
from pipeline.item import codec
from pipeline.mail.paths import find_files
from pipeline.review.deciding.verdict import Verdict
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


def load(release, url, *statements):
    command = [program("psql"), "--set", "ON_ERROR_STOP=1", "--file", release / "database.sql"]
    subprocess.run([*command, *(f"--command={each}" for each in statements), url], check=True, capture_output=True)
    return Home(release / "home", DATABASE_URL=url)


@pytest.fixture(params=["home", "backup"])
def upgraded(request, release, tmp_path, new_database):
    url = new_database("template0")
    if request.param == "home":
        return load(release, url)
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
    # Schema 0001 marked each item that a person had decided with a row in `decisions`, and marked keys in `bills`.
    moved = {"decisions": len(office.query(select(verdicts.c.item_id).distinct()))}
    moved["bills"] = len(office.query(select(key_marks)))
    with archive.reading(release / "backup.zip") as backup:
        for each in backup.manifest.tables:
            rows = office.query(select(func.count()).select_from(table(each.name)))[0][0]
            assert rows + moved.get(each.name, 0) >= each.rows, each.name
        assert all(office.runtime.blobs.get(digest) for digest in backup.manifest.names(archive.BLOBS))
    stored = list(store_files(office.runtime.ledger, office.runtime.blobs, find_files([str(release / "inbox")])))
    assert [each.duplicate for each in stored] == [True] * len(list((release / "inbox").iterdir()))

    office.work()
    assert sorted(event["name"] for event in office.events()[len(printed) :]) == ["goods.ready", "invoice.received"]
    for copy in (post.invoice_mail(total="1250.00", iban=post.IBAN), post.ready_mail(message_id="again@post.example")):
        assert office.process(copy)["disposition"] == "no_action_needed"
    arrived = post.on(1, "SH-26-0301", "The vessel has arrived at the destination port.", sender="a@tide.example")
    assert causes(office.process(arrived)) == ["stale"]

    desk = Desk(office)
    desk.approve(next(each.item_id for each in stored if each.source.endswith("waiting.eml")))
    desk.pass_window()
    assert [event["payload"]["number"] for event in office.events()[-2:]] == ["AG-88", "KW-5003"]
    visitor = desk.visitor("reviewer")
    assert [visitor.get(f"/items/{each.item_id}").status_code for each in stored] == [200] * len(stored)
    billed = visitor.page("/record?reference=PO-26-1001").css_first("#state")
    assert "1,250.00" in billed.text() and visitor.page("/attention").css_first("h1")
    desk.clerk.renew_index()
    assert visitor.page("/search?q=buying@ours.example+98765432").css(".row")
    assert not desk.visitor("viewer").page(f"/search?q={post.IBAN}").css(".row")
    office.close()


#: As schema 0001 stored a bill that was handled, one that was withdrawn, and a runner-up.
MARKS = """
INSERT INTO public.bills (issuer, event_id, action, number, twin, total, record_id)
SELECT '', '', 'invoice.received', mark.*, id FROM public.records,
    (VALUES ('KW7001', 'an item', NULL), ('KW7002', 'evt_1', 70)) AS mark WHERE reference = 'PO-26-1002'
"""
RUNNER_UP = """
UPDATE public.decisions SET holds = holds || '[{"cause": "doubt", "detail": "Another reading is likelier"}]'
WHERE payload ->> 'number' = 'KW-5003'
"""


def test_what_people_decided_in_a_release_still_counts(release, new_database):
    home = load(release, url := new_database("template0"), MARKS, RUNNER_UP)
    home.lines("events")
    office = Office(home.path, url)
    stored = office.query(select(decisions))
    assert [row.payload["number"] for row in stored if row.is_runner_up] == ["KW-5003"]
    assert "review" not in {row.topic for row in stored}
    [act] = codec.load(Verdict, office.query(select(verdicts).order_by(verdicts.c.id))[0].final).acts
    assert (act.name, act.anchor.evidence, act.payload["total"]) == ("invoice.received", "PO-26-1001", "1250.00")

    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,1300,USD\n")
    bills = ("KW-7001", "PO-26-1002", "9.00"), ("KW-7002", "PO-26-1002", "70.00"), ("KW-7003", "PO-26-1001", "51.00")
    holds = [office.process(post.invoice_mail(*each))["proposed"][0]["holds"] for each in bills]
    assert [hold["detail"] for [hold] in holds] == [
        "KW-7001 came before, and a person marked it as handled",
        "KW-7002 came before, and a person withdrew it",
        "With it, USD 1301.00 is billed on PO-26-1001 of 1300",
    ]
    office.close()
