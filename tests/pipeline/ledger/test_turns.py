import random
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, update

from models.jobs import jobs
from models.states import Stage
from pipeline.ledger import turns
from pipeline.ledger.runner import run_jobs
from tests.support import post


@pytest.fixture
def office(office):
    office.configure(post.RULES)
    return office


def delay(day, sender="ops@mail.tide.example", subject="SH-26-0301", **options):
    return post.on(day, subject, f"The vessel is delayed. The new ETA is {day} June 2026.", sender=sender, **options)


def days(office):
    return [int(event["sent_at"][8:10]) for event in office.events()]


def work_as_batches(office, size=7):
    """Three workers at once. Returns how many jobs they claimed for extraction."""
    while due := office.due():
        ids = [job.id for job in due if job.stage == due[-1].stage]
        calls = [(Stage(due[-1].stage), ids[at : at + size], uuid.uuid4().hex) for at in range(0, len(ids), size)]
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(lambda call: run_jobs(office.runtime.ledger, *call, office.runtime.step), calls))
        turns.call_free(office.runtime.ledger)
    return sum(job.attempt for job in office.jobs(stage="extraction"))


def test_mail_that_is_queued_together_is_published_in_order_of_date(office):
    for day in random.Random(1).sample(range(1, 29), 28):
        office.receive(delay(day))
    work_as_batches(office)
    assert days(office) == list(range(1, 29))


def test_a_line_is_woken_as_one_batch_and_nobody_polls(office):
    first, *others = (office.receive(delay(day)) for day in (1, 9, 4, 7, 2))
    for item in others:
        office.work(item=item)
    assert office.events() == [] and {job.item_id for job in office.due()} == {first}
    office.work(item=first)
    assert work_as_batches(office) == 1 + 2 * len(others)
    assert days(office) == [1, 2, 4, 7, 9]


def test_mail_waits_for_no_sender_who_cannot_write_about_its_record(office):
    office.receive(delay(1, "ann@loom.example"))
    office.work(item=office.receive(delay(6)))
    assert days(office) == [6]


def test_mail_goes_on_once_the_earlier_mail_turns_out_to_be_about_another_record(office):
    other, own = office.receive(delay(1, subject="PO-26-1002")), office.receive(delay(6))
    office.work(item=own)
    assert days(office) == []
    office.work(item=other, until=Stage.EXTRACTION)
    office.work(item=own)
    assert days(office) == [6]


def test_the_wait_is_bounded_and_keeps_the_order_of_what_is_ready(office):
    stuck, *others = (office.receive(delay(day)) for day in (1, 8, 6))
    for item in others:
        office.work(item=item)
    office.execute(update(jobs).filter_by(stage="extraction").values(opened_at=func.now() - timedelta(seconds=121)))
    turns.call_free(office.runtime.ledger)
    for item in (*others, *others):
        office.work(item=item)
    assert days(office) == [6, 8]
    office.work()
    assert office.result(stuck)["proposed"][0]["holds"][0]["cause"] == "stale"


def test_a_failed_mail_holds_up_no_other(office):
    office.receive(delay(1))
    office.run(office.due()[0], lambda job: 1 / 0)
    office.process(delay(6))
    assert days(office) == [6]
