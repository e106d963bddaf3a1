import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from models.states import Stage
from pipeline.core.errors import Permanent
from pipeline.ledger.depths import count_live
from pipeline.ledger.replay import Selection, replay
from pipeline.review import handling
from pipeline.review.deciding import applying, recording
from pipeline.review.deciding.due import apply_due
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Entry, Submission
from pipeline.review.states import Refused, VerdictKind
from pipeline.review.triage.tasks import Group
from tests.support import post
from tests.support.office import names, reference


@pytest.fixture
def shadow(desk):
    desk.configure(POSTROOM_SHADOW="1")
    return desk


def test_a_decision_is_published_once_and_only_after_its_undo_window(shadow, office):
    item = shadow.receive(post.ready_mail())
    batch = shadow.decide(item)
    apply_due(shadow.runtime.engine, shadow.runtime.make_applier)
    assert (office.events(), shadow.groups(), shadow.call(count_live)) == ([], {}, 1)
    shadow.pass_window()
    shadow.pass_window()
    [event] = office.events()
    assert (event["name"], event["payload"], reference(event)) == (
        "goods.ready",
        {"ready_date": "2026-03-04"},
        "PO-26-1002",
    )
    result = office.result(item)
    assert (result["state"], result["disposition"], result["proposed"]) == ("done", "actioned", [])
    assert (shadow.matter(item).verdict.provenance, shadow.call(count_live)) == ("confirmed", 0)
    with pytest.raises(Refused, match="too late"):
        shadow.undo(batch)


def test_a_bulk_action_takes_only_what_is_routine_was_shown_and_is_free(shadow, office):
    routine, claimed, flagged = (shadow.receive(post.ready_mail(f"PO-26-100{n}")) for n in (1, 2, 3))
    stranger = shadow.receive(post.mail("PO-26-2001", "The goods are ready for collection.", sender="x@else.example"))
    shadow.add_users()
    shadow.call(handling.claim, "admin", claimed)
    shadow.call(handling.flag, "admin", flagged, on=True)
    as_of = shadow.inbox().as_of
    late = shadow.receive(post.ready_mail("PO-26-2001", sender="a@loom.example"))
    everything = [routine, claimed, flagged, stranger, late]
    shadow.undo(recording.decide_all(shadow.runtime.recorder, "reviewer", as_of=as_of, item_ids=everything))
    shadow.pass_window()
    assert office.events() == []
    assert recording.decide_all(shadow.runtime.recorder, "reviewer", as_of=as_of, group=Group.AUTO_ROUTABLE).size == 1
    shadow.pass_window()
    assert [event["item"] for event in office.events()] == [routine]
    with pytest.raises(Refused, match="needs a look"):
        shadow.decide(stranger)
    with pytest.raises(Refused, match="admin has claimed it"):
        shadow.decide(claimed)


def test_two_people_cannot_decide_one_thing_twice(shadow, office):
    item = shadow.receive(post.ready_mail())
    seen = shadow.matter(item).seen
    with ThreadPoolExecutor(4) as pool:
        tries = [pool.submit(recording.decide, shadow.runtime.recorder, name, item, None, seen=seen) for name in "abcd"]
    assert sorted(type(each.exception()).__name__ for each in tries) == ["NoneType", "Stale", "Stale", "Stale"]
    shadow.pass_window()
    with pytest.raises(Refused, match="has decided it already"):
        recording.decide(
            shadow.runtime.recorder,
            "e",
            item,
            Submission(VerdictKind.APPROVE, (Entry("goods.delayed", "PO-26-1002"),)),
            seen=seen,
        )
    assert len(office.events()) == 1


def test_a_sweeper_that_dies_while_applying_loses_nothing(shadow, office, monkeypatch):
    shadow.decide(shadow.receive(post.ready_mail()))
    with monkeypatch.context() as dying, pytest.raises(SystemExit):
        dying.setattr(applying.outbox, "publish", lambda *_: sys.exit(1))
        shadow.pass_window()
    assert office.events() == []
    shadow.pass_window()
    assert len(office.events()) == 1


def test_a_record_that_arrives_later_reopens_no_decision_unless_it_is_undone(desk, office):
    skipped, undone = (desk.receive(post.ready_mail(order)) for order in ("PO-26-7001", "PO-26-7002"))
    desk.decide(skipped, VerdictKind.SKIP)
    batch = desk.decide(undone, VerdictKind.HANDLED)
    office.import_records("kind,reference\norder,PO-26-7001\norder,PO-26-7002\n")
    office.work()
    assert office.events() == []
    desk.undo(batch)
    desk.pass_window()
    assert [event["item"] for event in office.events()] == [undone]
    assert office.result(skipped)["disposition"] == "no_action_needed"


def test_a_person_supplies_the_record_and_the_correction_keeps_both_versions(desk, office):
    item = desk.receive(post.ready_mail("PO-26-9999"))
    for typed, cause in [("", "needs a record"), ("PO-26-9999", "names no record")]:
        with pytest.raises(Refused, match=cause):
            desk.approve(item, reference=typed)
    desk.approve(item, reference=" kw 7781 ", payload={"ready_date": "5 March 2026"}, reason="A typing error")
    desk.pass_window()
    [event] = office.events()
    assert event["anchor"] == {"kind": "order", "reference": "PO-26-1001", "method": "person"}
    verdict = desk.matter(item).verdict
    assert verdict.original["offers"][0]["payload"] == {"ready_date": "2026-03-04"}
    assert verdict.final["acts"][0]["payload"] == event["payload"] == {"ready_date": "2026-03-05"}
    assert (verdict.provenance, verdict.final["reason"]) == ("person", "A typing error")


def test_correcting_an_automatic_action_supersedes_its_event(desk, office):
    item = desk.receive(post.ready_mail())
    matter = desk.matter(item)
    same = entry_of(matter, matter.published[0])
    with pytest.raises(Refused, match="Nothing has changed"):
        desk.decide(item, Submission(VerdictKind.APPROVE, (same,)))
    for name in ("goods.delayed", "goods.ready"):
        offer = desk.matter(item).published[0]
        desk.decide(item, Submission(VerdictKind.APPROVE, (Entry(name, "PO-26-1002", offer.payload, offer.id),)))
        desk.pass_window()
    first, second, third = office.events()
    assert [second["supersedes"], third["supersedes"]] == [first["id"], second["id"]]
    assert names(office.result(item)) == ["goods.ready", "goods.delayed", "goods.ready"]


def test_a_discard_is_restored_as_it_was(shadow, office):
    item = shadow.receive(post.ready_mail())
    before = office.result(item)
    batch = shadow.decide(item, VerdictKind.DISCARD)
    shadow.pass_window()
    assert (office.result(item)["state"], shadow.groups()) == ("done", {})
    shadow.undo(batch)
    assert (office.result(item), shadow.groups()) == (before, {"auto_routable": [item]})


def test_an_invoice_that_a_replay_reads_in_the_undo_window_is_not_buried(desk, office):
    def fail(*_):
        raise Permanent("damaged", "it is damaged")

    item = office.receive(post.invoice_mail())
    office.work(until=Stage.VALIDATION)
    office.run(office.due()[0], fail)
    office.work()
    desk.decide(item, VerdictKind.SKIP)
    replay(desk.runtime.ledger, Selection(), by="admin")
    office.work()
    desk.pass_window()
    matter = desk.matter(item)
    assert (matter.waits, [offer.payload.get("total") for offer in matter.leading]) == (True, ["1200.00"])
