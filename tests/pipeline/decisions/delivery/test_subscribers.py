import base64
import json
import shutil
import ssl
import stat
from pathlib import Path

import jsonschema
import pytest
import trustme
from click.testing import CliRunner
from sqlalchemy import select, update

from models.controls import outages
from models.items import documents
from models.states import Stage
from ops.cli import postroom
from pipeline.admin import deliveries
from pipeline.admin.deliveries import Past
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from pipeline.decisions.delivery.events import json_schema
from pipeline.decisions.delivery.files import safe_name
from pipeline.ledger.replay import Selection, replay
from tests.support import post
from tests.support.receiver import SECRET

DOCS = Path(__file__).parents[4] / "docs"
NEW_SECRET = "whsec_" + base64.b64encode(b"the secret that follows the first").decode()


def webhook(name, receiver, more=f'secret = "{SECRET}"'):
    return f'[subscribers.{name}]\nkind = "webhook"\nurl = "{receiver.url}"\n{more}\n'


def folder(office, name="books", actions='"*"'):
    (office.home / name).mkdir(exist_ok=True)
    return f'[subscribers.{name}]\nkind = "folder"\npath = "{name}"\nactions = {actions}\n'


def delivered(office, name="books"):
    return sorted(json.loads(path.read_text())["name"] for path in (office.home / name).glob("*/event.json"))


def states(office, name):
    return [job.state for job in office.jobs(lane=f"subscriber:{name}")]


def test_each_subscriber_gets_the_actions_that_it_names_and_they_fit_the_documented_schema(office, receiver):
    named = folder(office, actions='["invoice.*"]') + folder(office, "yard", '"goods.ready"')
    office.configure(named, **receiver.environment)
    office.process(post.ready_mail())
    office.process(post.invoice_mail())
    assert (delivered(office), delivered(office, "yard")) == (["invoice.received"], ["goods.ready"])
    assert [event["name"] for event in receiver.accepted] == ["goods.ready", "invoice.received"]
    documented = json.loads((DOCS / "event.schema.json").read_text())
    assert documented == json_schema(), "run: postroom subscribers schema > docs/event.schema.json"
    example = json.loads((DOCS / "events.md").read_text().partition("```json")[2].partition("```")[0])
    for event in (*receiver.accepted, example):
        jsonschema.validate(event, documented)
        assert event.keys() == documented["properties"].keys()


def test_a_folder_gets_the_event_with_its_files_once_it_is_there(office):
    office.configure(folder(office))
    root = office.home / "books"
    root.rmdir()
    office.process(post.mail("Invoice", "Our invoice for PO-26-1001.", files={"KW/5001: ä?.pdf": post.invoice()}))
    assert (office.jobs(stage="delivery")[0].error_type, root.exists()) == ("folder_unavailable", False)
    root.mkdir()
    root.chmod(0o750)
    office.hurry()
    office.work()
    [event], [made] = office.events(), root.iterdir()
    assert sorted(path.name for path in made.iterdir()) == ["1-KW_5001_ä_.pdf", "event.json"]
    assert (made.name, json.loads((made / "event.json").read_text())) == (event["id"], event)
    assert (made / "1-KW_5001_ä_.pdf").read_bytes() == post.invoice()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (made, made / "event.json")] == [0o750, 0o640]


def test_an_event_appears_in_a_folder_whole_or_not_at_all_and_never_with_a_quarantined_file(office):
    office.configure(folder(office))
    office.receive(post.invoice_mail())
    office.work(until=Stage.DELIVERY)
    shutil.rmtree(office.home / "blobs")
    office.work()
    assert (states(office, "books"), list((office.home / "books").iterdir())) == (["queued"], [])
    office.execute(update(documents).values(state="quarantined"))
    office.hurry()
    office.work()
    assert [path.name for path in (office.home / "books").glob("*/*")] == ["event.json"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [(None, "file"), ("../..", "file"), ("..\\a b.PDF", "a_b.PDF"), ("票" * 200 + ".pdf", "票" * 65 + ".pdf")],
)
def test_a_senders_file_name_becomes_one_harmless_name(given, expected):
    assert safe_name(given) == expected


def test_a_secret_is_replaced_with_no_restart_and_both_verify_meanwhile(office, receiver):
    keys = 'secret = { file = "new.key" }\nold_secret = { file = "old.key" }\nheaders = { X-Key = "gate" }'
    office.configure(webhook("erp", receiver, keys))
    (office.home / "old.key").write_text(SECRET)
    (office.home / "new.key").write_text("hunter2")
    office.process(post.ready_mail())
    [job] = office.jobs(stage="delivery")
    assert (job.state, job.summary[:26], "hunter2" in job.summary) == ("queued", "its secret: must be whsec_", False)
    (office.home / "new.key").write_text(f"{NEW_SECRET}\r\n")
    office.hurry()
    office.work()
    receiver.secret = NEW_SECRET
    office.process(post.ready_mail("PO-26-1003"))
    assert (len(receiver.accepted), receiver.requests[0]["X-Key"]) == (2, "gate")


def test_a_receivers_certificate_must_come_from_a_trusted_issuer(office, receiver):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(office.home / "ca.pem")
    receiver._server.socket = context.wrap_socket(receiver._server.socket, server_side=True)
    both = webhook("plain", receiver) + webhook("told", receiver, f'secret = "{SECRET}"\nca_file = "ca.pem"')
    office.configure(both.replace("http:", "https:"))
    office.process(post.ready_mail())
    assert "not trusted" in office.jobs(lane="subscriber:plain")[0].summary
    assert (states(office, "told"), len(receiver.accepted)) == (["done"], 1)


def test_one_subscribers_failures_are_replayed_and_the_others_left_alone(office, receiver):
    office.configure(webhook("erp", receiver) + webhook("crm", receiver) + "[ledger]\nretry_max_attempts = 1")
    receiver.status = 500
    office.process(post.ready_mail())
    receiver.status = 200
    assert len(replay(office.runtime.ledger, Selection(subscriber="erp"), by="ann")) == 1
    office.work()
    assert (states(office, "erp"), states(office, "crm")) == (["done"], ["failed"])
    assert [row.lane for row in office.query(select(outages))] == ["subscriber:crm"]
    with office.runtime.reading() as connection:
        assert deliveries.backlogs(connection) == {"crm": deliveries.Backlog(0, 1, "the receiver answered 500")}


def test_a_new_subscriber_is_sent_the_past_events_that_it_wants_once(office, receiver, monkeypatch):
    monkeypatch.setattr(deliveries, "PAGE", 1)
    for mail in (post.ready_mail(), post.invoice_mail(), post.ready_mail("PO-26-1003")):
        office.process(mail)
    first, _, last = office.events()
    office.configure(webhook("erp", receiver, f'secret = "{SECRET}"\nactions = ["goods.*"]'))
    assert (
        deliveries.count_past(office.runtime.engine, office.runtime.subscribers, "erp", Past(after=first["sequence"]))
        == 1
    )
    assert deliveries.send_past(office.runtime.engine, office.runtime.subscribers, "erp", Past(), by="ann") == 2
    assert (
        deliveries.send_past(office.runtime.engine, office.runtime.subscribers, "erp", Past(again=True), by="ann") == 0
    )
    office.work()
    assert (
        receiver.accepted,
        deliveries.send_past(office.runtime.engine, office.runtime.subscribers, "erp", Past(), by="ann"),
    ) == ([first, last], 0)
    assert (
        deliveries.send_past(office.runtime.engine, office.runtime.subscribers, "erp", Past(again=True), by="ann") == 2
    )
    with pytest.raises(SetupError, match="The settings have: erp"):
        deliveries.send_past(office.runtime.engine, office.runtime.subscribers, "epr", Past(), by="ann")


def test_deliveries_to_a_subscriber_that_was_removed_wait_until_they_are_dropped(office):
    office.configure(folder(office) + folder(office, "gone"))
    office.receive(post.ready_mail())
    office.work(until=Stage.DELIVERY)
    office.configure(folder(office))
    office.work()
    assert office.jobs(lane="subscriber:gone")[0].error_type == "unknown_subscriber"
    assert deliveries.drop(office.runtime.engine, "gone", by="ann") == 1
    assert (states(office, "gone"), states(office, "books")) == (["skipped"], ["done"])


def test_the_commands_send_list_replay_and_drop(office, receiver, monkeypatch):
    # Either would outlast the command in this process.
    monkeypatch.setattr("pipeline.core.logs.configure", lambda **_: None)
    monkeypatch.setattr("ops.session.make_home", lambda _: None)

    def command(line):
        return CliRunner().invoke(postroom, line, env=office.environment).output.splitlines()[-1]

    office.process(post.ready_mail())
    office.configure(webhook("erp", receiver))
    assert command("subscribers send erp").startswith("Error: Say which events")
    assert command("subscribers send erp --until 2001-01-01 --dry-run") == "Would send 0 events to erp."
    assert command("subscribers send erp --since 2d") == "Queued 1 event for erp."
    receiver.status = 410
    office.work()
    assert command("subscribers list").startswith("erp\twebhook\t*\t0 waiting\t1 failed\tthe receiver answered 410")
    assert command("replay --subscriber erp") == "Replaying 1 job."
    assert json.loads(command("subscribers list --json"))["waiting"] == 1
    assert command("subscribers drop erp") == "Dropped 1 event for erp."


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('erp]\nurl = "https://erp.example"', "kind is one of webhook, celery, folder"),
        ('erp]\nkind = "webhook"\nurl = "https://erp.example/hunter2"', "subscribers.erp.secret: Field required"),
        ('erp]\nkind = "webhook"\nurl = "https://erp.example"\nsecret = "hunter2"', "erp.secret: must be whsec_"),
        ('erp]\nkind = "celery"\nbroker_url = "sqs://a:hunter2@b"\ntask = "t"', "broker_url: must start with redis://"),
        ('erp]\nkind = "folder"\npath = "a"\nactions = "goods.*, invoice.*"', "one action or one pattern"),
        ('erp]\nkind = "folder"\npath = "a"\nactions = []', "subscribers.erp.actions"),
        ('"a/b"]\nkind = "folder"\npath = "a"', "letters, digits"),
        ('webhook]\nkind = "folder"\npath = "a"', "taken by POSTROOM_WEBHOOK_URL"),
    ],
)
def test_a_mistyped_subscriber_is_named_and_its_secrets_are_not(tmp_path, table, message):
    (tmp_path / "postroom.toml").write_text(f"[subscribers.{table}")
    variables = {"POSTROOM_WEBHOOK_URL": "http://127.0.0.1/", "POSTROOM_WEBHOOK_SECRET": SECRET}
    with pytest.raises(SetupError, match=message) as raised:
        load_settings({"POSTROOM_HOME": str(tmp_path), **variables})
    assert "hunter2" not in str(raised.value)
