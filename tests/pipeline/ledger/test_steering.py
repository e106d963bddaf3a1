from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, update

from models.controls import outages
from models.decisions import decisions
from models.states import Stage
from ops.story_text import tell
from pipeline.ledger.outages import FAILURES
from pipeline.ledger.queues import set_paused
from pipeline.ledger.replay import Selection, find, repeat, replay, skip
from tests.support import post
from tests.support.office import causes


def run_due(office):
    for job in office.due():
        office.run(job)


@pytest.fixture
def failed(office, receiver):
    """An item whose delivery failed, and one whose ingestion did."""
    office.configure("[ledger]\nretry_max_attempts = 1", **receiver.environment)
    receiver.status = 500
    undelivered = office.process(post.ready_mail())["id"]
    unread = office.receive(post.ready_mail("PO-26-1003"))
    office.run(office.due()[0], lambda job: 1 / 0)
    receiver.status = 200
    return undelivered, unread


def test_failures_are_chosen_by_stage_error_type_and_time(office, failed):
    def chosen(**filters):
        with office.engine.connect() as connection:
            return tuple(each.item_id for each in find(connection, Selection(**filters)))

    hour_ago = datetime.now(UTC) - timedelta(hours=1)
    assert chosen() == chosen(since=hour_ago) == failed
    assert chosen(stage=Stage.DELIVERY) == failed[:1]
    assert chosen(error_type="unexpected_error") == failed[1:]
    assert chosen(until=hour_ago) == ()


def test_a_replay_records_who_asked_and_the_versions_before_and_after(office, failed):
    replay(office.runtime.ledger, Selection(failed[1:]), by="ann", note="mended")
    office.work()
    [asked] = office.story(failed[1])["replays"]
    assert (asked["asked_by"], asked["note"], asked["stage"]) == ("ann", "mended", "ingestion")
    assert list(asked["versions"]) == ["code"]
    assert {"code", "rules"} <= asked["versions_after"].keys()
    assert f"rules none to {asked['versions_after']['rules']}" in "\n".join(tell(office.story(failed[1])))


def test_a_skipped_job_leaves_the_failures_and_can_still_be_replayed(office, failed):
    assert len(skip(office.runtime.ledger, Selection(), by="ann", note="a test mail")) == 2
    assert office.result(failed[1])["reason"] == "Skipped by ann: a test mail"
    assert replay(office.runtime.ledger, Selection(), by="ann") == []
    replay(office.runtime.ledger, Selection(failed), by="ann")
    office.work()
    assert office.result(failed[1])["disposition"] == "actioned"


@pytest.mark.parametrize("stage", list(Stage)[:-1])
def test_repeating_earlier_stages_publishes_nothing_twice(office, stage):
    before = office.process(post.invoice_mail())
    repeat(office.runtime.ledger, [before["id"]], stage, by="ann", note=None)
    office.work()
    assert (office.result(before["id"]), len(office.events())) == (before, 1)
    assert [job.attempt for job in office.jobs()] == [1 + (list(Stage).index(stage) <= place) for place in range(4)]


def test_a_decision_that_a_replay_changes_goes_to_review(office):
    acted = office.process(post.ready_mail("PO-26-1002", headers={"X-Late": "yes"}))
    held = office.process(post.ready_mail("PO-26-2001"))
    office.import_records("kind,reference,parties\norder,PO-26-2001,kiln.example\n")
    office.configure('[[understanding.rules]]\nname = "late"\nheaders = {x-late = "yes"}\naction = "goods.delayed"')
    repeat(office.runtime.ledger, [acted["id"], held["id"]], Stage.CLASSIFICATION, by="ann", note=None)
    office.work()
    assert "correction" in causes(office.result(acted["id"]))
    assert causes(office.result(held["id"])) == ["replay"]
    assert len(office.events()) == 1


def test_a_paused_queue_starts_nothing_and_spends_no_attempt(office):
    with office.engine.begin() as connection:
        set_paused(connection, Stage.INGESTION, True)
    item_id = office.receive(post.ready_mail())
    run_due(office)
    assert [(job.state, job.attempt) for job in office.jobs()] == [("queued", 0)]
    with office.engine.begin() as connection:
        set_paused(connection, Stage.INGESTION, False)
    office.work()
    assert office.result(item_id)["state"] == "done"


def test_a_dependency_that_is_down_is_probed_and_its_backlog_follows_the_first_success(office, receiver):
    office.configure("[ledger]\nretry_base_seconds = 600", **receiver.environment)
    receiver.status = 503
    for mail in post.ready_mails(FAILURES + 6):
        office.receive(mail)
    office.work(until=Stage.DELIVERY)
    run_due(office)
    assert len(receiver.requests) == FAILURES
    office.execute(update(outages).values(probe_at=func.now()))
    run_due(office)
    assert len(receiver.requests) == FAILURES + 1
    receiver.status = 200
    office.execute(update(outages).values(probe_at=func.now()))
    office.work()
    assert len(receiver.accepted) == FAILURES + 6


def test_a_replay_that_finds_no_action_where_one_was_published_goes_to_review(office):
    item_id = office.process(post.ready_mail())["id"]
    office.configure('[[understanding.rules]]\nname = "quiet"\nsender = "kiln.example"\nnothing_follows = true')
    repeat(office.runtime.ledger, [item_id], Stage.CLASSIFICATION, by="ann", note=None)
    office.work()
    assert (office.result(item_id)["state"], len(office.events())) == ("review", 1)


def test_a_file_that_is_read_after_a_person_decided_its_mail_is_proposed(office):
    item_id = office.receive(post.invoice_mail("A-1", files={"b.pdf": post.invoice("A-2")}))
    office.work(until=Stage.VALIDATION)
    office.run(office.due()[1], lambda job: 1 / 0)
    office.work()
    office.execute(update(decisions).values(decided_by="ann"))
    replay(office.runtime.ledger, Selection(), by="ann")
    office.work()
    result = office.result(item_id)
    assert (result["state"], [each["payload"]["number"] for each in result["proposed"]]) == ("review", ["A-2"])
