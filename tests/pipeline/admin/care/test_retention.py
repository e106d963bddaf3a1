import pytest
from sqlalchemy import insert, select, update

from models.accounts import audit_log
from models.calls import model_calls
from models.jobs import attempts, jobs
from models.states import Stage
from ops.api.items import Item
from ops.story_text import tell
from pipeline.admin.care import retention
from pipeline.core.errors import SetupError
from pipeline.ledger import replay
from pipeline.review import handling
from pipeline.review.states import Refused, VerdictKind
from tests.support import post
from tests.support.caring import age, blobs, places_of, purge
from tests.support.office import names, reference
from tests.support.reviewing import Desk

MARKER = "quokka"
EVERYTHING = "[retention]\nmail_days = 10\nevents_days = 10\nattempts_days = 10\n"


def test_by_default_only_a_discard_goes_and_only_after_thirty_days(office):
    desk = Desk(office)
    desk.add_users()
    mails = [post.mail("Golf", f"Who plays {word}?", files={"a.txt": b"A map"}) for word in (MARKER, "now", "then")]
    gone, restored, skipped = map(desk.receive, mails)
    office.process(post.ready_mail())
    batches = [
        desk.decide(gone, VerdictKind.DISCARD),
        desk.decide(restored, VerdictKind.DISCARD),
        desk.decide(skipped, VerdictKind.SKIP),
    ]
    desk.pass_window()
    desk.undo(batches[1])
    before = blobs(office)
    age(office, 29)
    assert purge(office) == {}
    age(office, 2)
    assert purge(office) == {"discarded": 1}
    assert (places_of(office, MARKER), len(before - blobs(office))) == (set(), 1)
    age(office, 5000)
    assert purge(office) == {}

    assert office.receive(mails[0]) == gone
    assert (office.due(), purge(office), places_of(office, MARKER)) == ([], {}, set())
    assert gone not in str(desk.groups())
    with pytest.raises(Refused):
        desk.undo(batches[0])
    with pytest.raises(Refused, match="purged"):
        desk.call(handling.add_note, "reviewer", gone, "A note")
    visitor = desk.visitor("admin")
    assert [visitor.get(f"/items/{gone}{end}").status_code for end in ("", "/download")] == [404, 404]
    assert "for 30 days" in visitor.page("/decided?kind=discard").text()
    assert visitor.page(f"/search?q={gone}") and visitor.page("/audit") and visitor.page("/")


def test_a_purged_invoice_acts_no_second_time_whether_it_is_redelivered_or_sent_anew(office):
    office.configure(EVERYTHING)
    mail = post.invoice_mail(headers={"X-Note": MARKER})
    first = office.process(mail)
    assert names(first) == ["invoice.received"]
    age(office, 11)
    assert retention.count_due(office.runtime.engine, office.runtime.settings.retention)["mail"] == 1
    assert purge(office) == {"mail": 1, "events": 1}
    assert (blobs(office), places_of(office, MARKER), places_of(office, "stoneware")) == (set(), set(), set())

    again = office.process(mail)
    assert (again["id"], again["subject"], again["documents"]) == (first["id"], None, [])
    assert [(each["id"], each["payload"]) for each in again["actions"]] == [(first["actions"][0]["id"], {})]
    assert Item(**again).reason.startswith("Purged")
    assert "Purged" in "\n".join(tell(office.story(first["id"])))
    assert replay.repeat(office.runtime.ledger, [first["id"]], Stage.INGESTION, by="test", note=None) == []
    assert office.process(post.invoice_mail())["disposition"] == "no_action_needed"
    assert office.events() == []


def test_events_outlast_their_mail_and_a_reply_to_it_still_finds_its_record(office):
    office.configure("[retention]\nmail_days = 10")
    office.process(post.ready_mail("PO-26-1003", message_id="first@kiln.example"))
    [event] = office.events()
    age(office, 11)
    assert purge(office) == {"mail": 1}
    assert [(each["id"], each["payload"]) for each in office.events()] == [(event["id"], event["payload"])]
    assert reference(office.process(post.mail("Re", "Thank you.", reply_to="first@kiln.example"))) == "PO-26-1003"


def test_nothing_goes_that_is_pending_failed_undelivered_or_waiting_for_a_person(office):
    office.configure(EVERYTHING + '[subscribers.drop]\nkind = "folder"\npath = "."\n')
    undelivered, refused = (office.receive(post.ready_mail(order)) for order in ("PO-26-1002", "PO-26-1003"))
    office.work(until=Stage.DELIVERY)
    office.execute(update(jobs).filter_by(item_id=refused, stage="delivery").values(state="failed"))
    waiting, flagged = office.receive(post.mail("Golf", "Who plays?")), office.receive(away())
    for item_id in (waiting, flagged):
        office.work(item=item_id)
    office.receive(post.mail())
    age(office, 11)
    with office.engine.begin() as connection:
        handling.flag(connection, "reviewer", flagged, on=True)
    assert purge(office) == {}
    office.work(item=undelivered)
    age(office, 1)
    assert purge(office).items() >= {"events": 1}.items()
    assert [event["item"] for event in office.events()] == [refused]


def away():
    return post.mail("Out of office", "I am away.", headers={"Auto-Submitted": "auto-replied"})


def test_each_kind_has_its_own_period(office):
    office.configure("[retention]\nno_action_days = 5\nattempts_days = 10\nmodel_calls_days = 20\naudit_days = 30")
    acted = office.process(post.ready_mail())
    office.process(away())
    call = dict.fromkeys(("step", "model", "prompt_version", "outcome"), "x")
    office.execute(insert(model_calls).values(**call, input_tokens=1, output_tokens=1, cost=1, seconds=1))
    for days, kind, table in [(6, "no_action", None), (5, "attempts", attempts), (10, "model_calls", model_calls)]:
        age(office, days)
        assert list(purge(office)) == [kind]
        assert table is None or office.query(select(table)) == []
    assert [row.act for row in office.query(select(audit_log))] == ["item.purged"]
    age(office, 16)
    assert purge(office) == {"audit": 1}
    assert office.result(acted["id"])["actions"] == acted["actions"]


def test_the_sweeper_takes_one_batch_a_turn(office, monkeypatch):
    monkeypatch.setattr(retention, "BATCH", 2)
    office.configure("[retention]\nmail_days = 1")
    for _ in range(3):
        office.process(away())
    age(office, 2)
    caretaker, left = (
        retention.Caretaker(office.runtime.engine, office.runtime.blobs, office.runtime.settings.retention),
        [],
    )
    for _ in range(3):
        caretaker.take_turn()
        left.append(retention.count_due(office.runtime.engine, office.runtime.settings.retention)["mail"])
    assert left == [1, 0, 0]
    assert len(blobs(office)) < 3


def test_a_period_that_could_be_misread_is_refused(empty_office):
    for written in ("0", "-1", "1.5", "true", '"30"', '"never"', "99999999999"):
        with pytest.raises(SetupError, match=r"retention.mail_days: must be a whole number of days"):
            empty_office.configure(f"[retention]\nmail_days = {written}")
