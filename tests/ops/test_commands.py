import csv
import io
import json
from pathlib import Path

import openpyxl
import pytest

from ops import processes
from tests.support import post
from tests.support.home import Home, free_port, survivors

ROOT = Path(__file__).parents[2]
DEMO = ROOT / "ops" / "demo"


def test_run_does_the_whole_job_from_nothing_and_leaves_nothing_running(tmp_path, receiver):
    # A long path with spaces under a private folder, and a working directory with packages named as ours are.
    (tmp_path / "private").mkdir(mode=0o700)
    home = Home(tmp_path / "private" / ("a long name " * 8).strip(), **receiver.environment)
    for package in ("models", "pipeline", "workers", "handlers", "ops"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise RuntimeError('the wrong package')")
    tables = ("--records", DEMO / "records.csv", "--lines", DEMO / "lines.csv", "--sent", DEMO / "sent.csv")

    results = home.lines("run", DEMO / "inbox", *tables, "--json", cwd=tmp_path)
    assert {
        Path(each["source"]).stem[3:]: [action["name"] for action in each["actions"]] or each["state"]
        for each in results
    } == {
        "invoice": ["invoice.received"],
        "order-confirmed": ["order.confirmed"],
        "goods-delayed": ["goods.delayed"],
        "approval": ["approval.granted"],
        "lab-result": ["lab.passed"],
        "vessel-departed": ["shipment.departed"],
        "out-of-office": "done",
        "new-bank-details": "review",
        "disguised-program": "review",
        "unknown-order": "review",
        "changed-acknowledgement": ["order.change_requested"],
        "mismatched-invoice": "review",
        "status-table": ["goods.dispatched", "goods.delayed"],
    }
    assert sorted(receiver.accepted, key=lambda event: event["sequence"]) == home.lines("events")
    assert survivors(home) == []

    again = home.call("run", DEMO / "inbox", *tables)
    assert again.stdout.count("(stored before)") == 13
    assert "13 items: 9 done, 4 review" in again.stdout
    assert len(receiver.requests) == 9
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o700


def test_run_reports_a_delivery_that_is_still_retrying(home, receiver):
    receiver.status = 503
    done = home.call(
        "run",
        home.folder(*post.ready_mails(40)),
        "--records",
        home.write("r.csv", post.RECORDS),
        "--json",
        **receiver.environment,
    )
    assert {json.loads(line)["state"] for line in done.stdout.splitlines()} == {"done"}
    assert len({request["webhook-id"] for request in receiver.requests}) == 40
    assert "40 delivery jobs still retrying: the receiver answered 503" in done.stderr
    home.call("wait", "--timeout", 0, code=1)
    status = home.lines("status", "--json", code=1)[0]
    assert (status["queues"]["delivery"]["depth"], status["processes"]) == (40, [])


@pytest.mark.parametrize(
    ("arguments", "environment", "message"),
    [
        (["run", DEMO / "inbox", "nowhere.eml"], {}, "nowhere.eml"),
        (["run", DEMO / "inbox", "--records", DEMO / "nowhere.csv"], {}, "nowhere.csv: No such file"),
        (["ingest", DEMO / "inbox"], {"POSTROOM_LEASE_SECONDS": "-1"}, "POSTROOM_LEASE_SECONDS"),
        (["ingest", DEMO / "inbox"], {"DATABASE_URL": "postgresql://me:hunter2@127.0.0.1:{}/x"}, "Connection refused"),
        (["run", DEMO / "inbox"], {"REDIS_URL": "redis://:hunter2@127.0.0.1:{}"}, "cannot use Redis at 127.0.0.1"),
        (["show", "abcdef"], {}, "no item has the id abcdef"),
    ],
    ids=["path", "table", "setting", "database", "redis", "id"],
)
def test_a_wrong_call_names_its_cause_and_stores_nothing(home, arguments, environment, message):
    done = home.call(*arguments, code=2, **{name: value.format(free_port()) for name, value in environment.items()})
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert "hunter2" not in done.stderr
    assert not (home.path / "blobs").exists()


def test_a_duplicate_category_stops_the_fleet_at_its_start(home):
    again = "from handlers.procurement import approval_reply\nclass Again(approval_reply.ApprovalReply): ..."
    home.write("handlers/again.py", again)
    assert "'approval_reply' is declared twice" in home.call("up", code=2).stderr


def test_show_tells_the_story_stage_by_stage(office):
    result = office.process(post.invoice_mail(files={"\x1b[2Jnote.pdf": b"%PDF-1.7 broken"}))
    story = Home(office.home, **office.environment).call("show", result["id"][:8]).stdout
    chapters = [line for line in story.splitlines() if line.istitle() and " " not in line]
    assert chapters == ["Intake", "Ingestion", "Validation", "Classification", "Extraction"]
    assert "anchor: PO-26-1001 by body" in story
    assert "malware: not_scanned" in story
    assert "\x1b" not in story


def test_what_a_sender_wrote_stays_text_in_spreadsheets(office):
    formula = '=HYPERLINK("https://evil.example";"x")'
    office.process(post.mail(formula, "Invoice attached.", files={"+SUM(1).pdf": post.invoice("00123")}))
    home = Home(office.home, **office.environment)
    [row] = csv.DictReader(io.StringIO(home.call("export", "--format", "csv", text=False).stdout.decode("utf-8-sig")))
    assert (row["subject"], row["documents"]) == (f"'{formula}", "'+SUM(1).pdf (invoice)")
    book = openpyxl.load_workbook(io.BytesIO(home.call("export", "--format", "xlsx", text=False).stdout))
    assert not [cell for sheet in book for cells in sheet for cell in cells if cell.data_type == "f"]
    results, actions = (dict(zip(*book[title].values, strict=True)) for title in ("Results", "Actions"))
    assert (results["subject"], actions["number"], actions["total"]) == (formula, "00123", 1200)


def test_the_procfile_lists_the_processes_that_up_starts():
    listed = dict(line.split(": ") for line in (ROOT / "Procfile").read_text().splitlines() if line[:1].isalpha())
    assert listed.items() >= {name: f"postroom {' '.join(words)}" for name, words in processes.CORE.items()}.items()


def test_status_answers_when_the_database_does_not(home):
    done = home.call("status", "--json", code=1, DATABASE_URL=f"postgresql://me@127.0.0.1:{free_port()}/x")
    assert "postgres" in json.loads(done.stdout)["missing"]
    assert "Connection refused" in done.stderr
