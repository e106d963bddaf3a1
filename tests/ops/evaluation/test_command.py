"""One evaluation through the real fleet, with every step on `stub`, in a home that has keys and a subscriber."""

import json
import os
from types import SimpleNamespace

import psycopg
import pytest
from click.testing import CliRunner

from ops.cli import postroom
from ops.evaluation import sides
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError
from tests.support import post
from tests.support.home import Home
from tests.support.labelled import expect, write_folder
from tests.support.providers import Providers
from tests.support.receiver import Receiver

SETTINGS = """
models.steps.default = "stub"
deciding.shadow = true
concurrency = {ingestion = 1, validation = 1, classification = 1, extraction = 1, delivery = 1}
[[understanding.rules]]
name = "Warranty desk"
phrase = "warranty claim"
category = "warranty"
"""
HANDLER = """
from handlers.kit import Action, ActionSpec, Handler

class Warranty(Handler):
    category = "warranty"
    description = "A supplier answers our warranty claim."
    actions = (ActionSpec("warranty.honoured", "The supplier honours the claim"),)

    def resolve(self, mail, router):
        return Action("warranty.honoured", evidence="honour your warranty claim")
"""
# Every Python process of the fleet loads this. It notes each socket, and stops any that is not a local file.
WATCH = """
import sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        local = len(arguments) > 1 and isinstance(arguments[1], str) and arguments[1].startswith("/")
        with open({log!r}, "a") as log:
            log.write("local\\n" if local else f"{{event}} {{arguments}}\\n")
        if not local:
            raise OSError("no network")

sys.addaudithook(watch)
"""
CASES = [
    (post.invoice_mail(), expect("invoice.received", "PO-26-1001", number="KW-5001", total="1200.00")),
    (post.invoice_mail("KW-5002", "PO-26-1003"), expect("invoice.received", "PO-26-1003", total="1300.00")),
    (post.mail("PO-26-1002", "We honour your warranty claim."), expect("warranty.honoured")),
    (post.mail("The 500 teapots", "Which glaze?"), expect(None, None, "no_anchor")),
    (post.mail("PO-26-1002 [red]", "See this.", files={"a.pdf": post.pdf(["12 mugs"])}), expect("mugs.counted")),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory, new_database):
    root, receiver = tmp_path_factory.mktemp("evaluation"), Receiver()
    with Providers() as providers:
        keys = providers.environment("anthropic", "groq")
        home = Home(root / "home", DATABASE_URL=new_database("template0"), **receiver.environment, **keys)
        home.write("postroom.toml", SETTINGS)
        home.write("handlers/warranty.py", HANDLER)
        (root / "sitecustomize.py").write_text(WATCH.format(log=str(root / "sockets")))
        folder, saved = write_folder(root / "labelled", CASES), root / "run.json"
        path = os.pathsep.join(filter(None, [str(root), os.environ.get("PYTHONPATH")]))
        done = home.call("eval", folder, "--save", saved, "--strict", code=1, PYTHONPATH=path)
    receiver.stop()
    sockets = set((root / "sockets").read_text().splitlines())
    sent = providers.requests + receiver.requests
    return SimpleNamespace(home=home, folder=folder, saved=saved, text=done.stdout, sockets=sockets, sent=sent)


@pytest.fixture
def call(tmp_path, monkeypatch):
    monkeypatch.setenv("POSTROOM_HOME", str(tmp_path))
    # Logging belongs to the process, which here is the tests' own.
    monkeypatch.setattr("pipeline.core.logs.configure", lambda **_: None)
    return lambda *arguments: CliRunner().invoke(postroom, ["eval", *map(str, arguments)], catch_exceptions=False)


def test_with_every_step_on_stub_everything_settles_and_no_connection_leaves_the_machine(run):
    report = Report.read(run.saved)
    assert (report.figures["wrong_unsettled"], report.figures["wrong_routing"], report.usage) == (0, 0, [])
    assert run.sockets == {"local"}


def test_it_uses_the_users_rules_and_handlers_and_reaches_neither_their_database_nor_their_subscriber(run):
    assert Report.read(run.saved).actions["warranty.honoured"].automated == 1
    assert run.sent == []
    with psycopg.connect(run.home.environment["DATABASE_URL"]) as connection:
        assert connection.execute("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'").fetchone() == (0,)
    assert not (run.home.path / "blobs").exists()


def test_the_text_gives_each_action_the_calibration_each_error_and_doubts_about_the_labels(run):
    rows = [line.split() for line in run.text.splitlines()]
    assert ["wrong_actions", "1"] in rows
    assert ["invoice.received", "2", "1", "0", "1", "1", "0"] in rows
    assert "Mean confidence" in run.text
    assert "wrong_actions: invoice.received: its total is 1200.00, not 1300.00" in run.text
    assert "Labelled actions that no handler declares: mugs.counted" in run.text


def test_two_saved_runs_are_compared_as_text_and_as_json(run, call, tmp_path):
    report = Report.read(run.saved)
    report.mails[1].marks = report.mails[0].marks
    mended = tmp_path / "mended.json"
    mended.write_text(Report.of(report.mails, folder="labelled", settings="new.toml").model_dump_json())
    text = call(mended, "--against", run.saved, "--strict")
    assert text.exit_code == 0
    assert ["wrong_actions", "1", "0", "-1"] in [line.split() for line in text.stdout.splitlines()]
    [change] = json.loads(call(run.saved, "--against", mended, "--json").stdout)["changes"]
    assert (change["file"], change["verdict"]) == ("inbox/2.eml", "worse")


def test_two_settings_files_are_each_run_on_the_folder(run, call, tmp_path, monkeypatch):
    def evaluate(folder, labels, settings, **_):
        return Report.read(run.saved).model_copy(update={"settings": f"a bar of {settings.deciding.publish_at}"})

    monkeypatch.setattr(sides, "evaluate", evaluate)
    (tmp_path / "postroom.toml").write_text("deciding.publish_at = 0.99")
    (tmp_path / "new.toml").write_text("deciding.publish_at = 0.9")
    text = call(run.folder, "--settings", tmp_path / "new.toml", "--against", tmp_path / "postroom.toml").stdout
    assert [line.rpartition(" ")[2] for line in text.splitlines()[:2]] == ["0.99", "0.9"]


def test_a_fault_on_either_side_is_found_before_anything_runs(run, call, tmp_path, monkeypatch):
    monkeypatch.setattr(sides, "evaluate", lambda *_, **__: pytest.fail("it ran"))
    (tmp_path / "old.toml").write_text("deciding.publish = 0.9")
    with pytest.raises(SetupError, match=r"old\.toml: deciding\.publish is not a setting"):
        call(run.folder, "--against", tmp_path / "old.toml")
    with pytest.raises(SetupError, match="different labels"):
        call(write_folder(tmp_path / "fewer", CASES[:2]), "--against", run.saved)
    with pytest.raises(SetupError, match="name the folder"):
        call(run.folder / "expected.jsonl")
    assert call(run.folder, "--save", tmp_path / "nowhere/run.json").exit_code == 2
