import pytest

from pipeline.ledger.replay import Selection, replay
from tests.support import post


@pytest.fixture(autouse=True)
def subscribed(office, receiver):
    office.configure("[ledger]\nretry_base_seconds = 60", **receiver.environment)


def delivery(office):
    return office.jobs(stage="delivery")[0]


def test_the_body_is_the_event_and_its_signature_verifies(office, receiver):
    office.process(post.ready_mail())
    assert receiver.accepted == office.events()
    assert [request["webhook-id"] for request in receiver.requests] == [receiver.accepted[0]["id"]]


@pytest.mark.parametrize("status", [301, 400, 404, 429, 500])
def test_an_event_that_is_not_accepted_is_sent_again_under_the_same_id(office, receiver, status):
    receiver.status, receiver.headers = status, {"location": f"{receiver.url}/elsewhere"}
    assert office.process(post.ready_mail())["state"] == "done"
    assert (delivery(office).state, len(receiver.requests)) == ("queued", 1)
    receiver.status = 200
    office.hurry()
    office.work()
    assert [request["webhook-id"] for request in receiver.requests] == [receiver.accepted[0]["id"]] * 2


def test_retry_after_is_honoured(office, receiver):
    receiver.status, receiver.headers = 503, {"retry-after": "7200"}
    office.process(post.ready_mail())
    assert (delivery(office).due_at - delivery(office).started_at).total_seconds() >= 7200


def test_a_receiver_that_hangs_times_out(office, receiver):
    office.configure("[webhook]\ntimeout_seconds = 0.2", **receiver.environment)
    receiver.answering.clear()
    office.process(post.ready_mail())
    assert delivery(office).error_type == "webhook_timeout"


def test_a_delivery_that_failed_for_good_can_be_replayed(office, receiver):
    receiver.status = 410
    result = office.process(post.ready_mail())
    assert (result["state"], delivery(office).state) == ("done", "failed")
    receiver.status = 200
    replay(office.runtime.ledger, Selection([result["id"]]), by="ann")
    office.work()
    assert len(receiver.accepted) == 1
