from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from models.jobs import jobs
from models.states import Format, Stage
from pipeline.ledger import sweep
from pipeline.stages.intake import Arrival, store
from tests.support import post
from workers import broker


@pytest.fixture
def queue(services, office):
    services.use(services.redis)
    office.runtime.ledger.waker = broker.CeleryWaker(services.redis.url())
    with broker.connect(services.redis.url()) as client:
        client.flushall()
        yield client


def age(office):
    office.execute(update(jobs).values(published_at=jobs.c.published_at - timedelta(minutes=1)))


def sweep_once(office):
    horizons = {}
    for _ in range(2):
        sweep.find_lost(office.runtime.ledger, horizons)
    sweep.publish_due(office.runtime.ledger)


def test_a_lone_mail_has_its_own_message_and_a_burst_shares_them(office, queue):
    office.receive(post.mail())
    assert queue.llen("ingestion") == 1
    list(
        store(
            office.runtime.ledger, office.runtime.blobs, [Arrival("test", Format.EML, post.mail()) for _ in range(32)]
        )
    )
    assert queue.llen("ingestion") == 1 + 32 // office.runtime.settings.ledger.batch_size


def test_a_message_holds_no_mail_content(office, queue):
    office.receive(post.mail("Marigold", "Marigold"))
    assert b"Marigold" not in queue.lindex("ingestion", 0)


def test_a_healthy_backlog_is_not_sent_again_however_old(office, queue, monkeypatch):
    for _ in range(3):
        office.receive(post.mail())
    later = sweep.time.time() + 3600
    monkeypatch.setattr(sweep.time, "time", lambda: later)
    sweep_once(office)
    assert queue.llen("ingestion") == 3


def test_messages_that_redis_lost_are_sent_again_once(office, queue):
    office.receive(post.mail())
    age(office)
    queue.flushall()
    sweep_once(office)
    sweep_once(office)
    assert queue.llen("ingestion") == 1


def test_mail_is_accepted_with_redis_out_of_reach(office, queue):
    waker, office.runtime.ledger.waker = (
        office.runtime.ledger.waker,
        broker.CeleryWaker("redis+socket:///nonexistent/redis.sock"),
    )
    office.receive(post.mail())
    office.runtime.ledger.waker = waker
    age(office)
    sweep_once(office)
    assert queue.llen("ingestion") == 1


@pytest.mark.parametrize("stage", [Stage.INGESTION, Stage.VALIDATION, Stage.CLASSIFICATION, Stage.EXTRACTION])
def test_a_pending_item_with_no_job_is_repaired(office, stage):
    item_id = office.receive(post.invoice_mail())
    office.work(until=stage)
    office.execute(delete(jobs).where(jobs.c.state == "queued"))
    assert sweep.repair_stranded(office.runtime.ledger) == 1
    office.work()
    assert office.result(item_id)["disposition"] == "actioned"
