import threading
from datetime import timedelta

from sqlalchemy import func, select, update

from models.items import items
from models.jobs import jobs
from models.states import Stage
from pipeline.core.errors import NeedsReview, Permanent, Postpone, Retryable
from pipeline.ledger import sweep
from pipeline.ledger.replay import Selection, replay
from pipeline.ledger.result import Result
from pipeline.ledger.runner import run_jobs
from tests.support import post
from tests.support.home import eventually

NOTHING = Result(None)


def raising(error):
    def step(job):
        raise error

    return step


def first_job(office):
    return office.jobs(item_id=office.receive(post.ready_mail()))[0]


def history(office, item_id, stage):
    [job] = [job for job in office.story(item_id)["jobs"] if job["stage"] == stage]
    return [(attempt["outcome"], attempt["error_type"]) for attempt in job["attempts"]]


def test_a_message_that_arrives_twice_runs_its_job_once(office):
    job, runs = first_job(office), []
    for _ in range(2):
        office.run(job, lambda job: runs.append(job.attempt) or NOTHING)
    assert runs == [1]


def test_a_retry_waits_for_its_time_and_fails_at_the_limit(office):
    office.configure("[ledger]\nretry_max_attempts = 2\nretry_base_seconds = 600")
    job, down = first_job(office), raising(Retryable("down", "it is down"))
    office.run(job, down)
    office.run(job, down)
    assert history(office, job.item_id, "ingestion") == [("retry", "down")]
    office.hurry()
    office.run(job, down)
    assert history(office, job.item_id, "ingestion") == [("retry", "down"), ("failed", "down")]
    assert office.result(job.item_id)["state"] == "failed"


def test_a_job_that_needs_a_person_leaves_its_item_in_review(office):
    job = first_job(office)
    office.run(job, raising(NeedsReview("odd", "it is odd")))
    assert office.result(job.item_id)["state"] == "review"


def test_waiting_spends_no_attempt(office):
    office.configure("[ledger]\nretry_max_attempts = 2")
    job = first_job(office)
    for _ in range(3):
        office.run(job, raising(Postpone("a budget")))
    office.run(job, raising(Retryable("down", "")))
    assert history(office, job.item_id, "ingestion") == [("retry", "down")]


def test_a_commit_that_fails_leaves_nothing_behind(office):
    def commit(transaction, values):
        transaction.connection.execute(update(items).values(category="half done"))
        raise Retryable("down", "")

    job = first_job(office)
    office.run(job, lambda job: Result(None, commit))
    assert office.result(job.item_id)["category"] is None
    assert history(office, job.item_id, "ingestion") == [("retry", "down")]


def test_a_worker_that_outlived_its_lease_cannot_commit(office):
    def stalls(job):
        office.execute(update(jobs).values(lease_until=func.now()))
        sweep.take_over_expired(office.runtime.ledger)
        office.run(job)
        return Result(
            None, lambda transaction, *_: transaction.connection.execute(update(items).values(category="stale"))
        )

    job = first_job(office)
    office.run(job, stalls)
    assert office.result(job.item_id)["category"] is None
    assert history(office, job.item_id, "ingestion") == [("retry", "worker_lost"), ("done", None)]


def test_a_lease_is_renewed_while_the_job_works(office):
    def slow(job):
        [first] = office.query(select(jobs.c.lease_until))
        eventually(lambda: office.query(select(jobs.c.lease_until))[0] > first)
        return NOTHING

    office.configure("[ledger]\nlease_seconds = 0.3")
    job = first_job(office)
    office.run(job, slow)
    assert history(office, job.item_id, "ingestion") == [("done", None)]


def test_a_slow_batch_hands_back_the_jobs_that_it_has_not_begun(office):
    def slow(job):
        eventually(lambda: len(office.jobs(state="queued")) == 2)
        return NOTHING

    batch = [first_job(office).id for _ in range(3)]
    run_jobs(office.runtime.ledger, Stage.INGESTION, batch, "batch", slow)
    assert [(job.state, job.attempt - job.excused) for job in office.jobs()] == [("done", 1), *[("queued", 0)] * 2]


def test_a_job_that_has_failed_once_runs_alone(office):
    troubled, other = first_job(office), first_job(office)
    office.run(troubled, raising(Retryable("down", "")))
    office.hurry()
    run_jobs(office.runtime.ledger, Stage.INGESTION, [troubled.id, other.id], "batch", lambda job: NOTHING)
    assert [job.state for job in office.jobs()] == ["queued", "done"]


def test_a_full_lane_takes_no_further_job_and_holds_up_no_other(office):
    first, second, plain = (first_job(office) for _ in range(3))
    office.execute(update(jobs).where(jobs.c.id != plain.id).values(lane="ocr"))
    release = threading.Event()
    busy = threading.Thread(target=office.run, args=(first, lambda job: release.wait() and NOTHING))
    busy.start()
    eventually(lambda: office.jobs(state="running"))
    office.run(second, lambda job: NOTHING)
    office.run(plain, lambda job: NOTHING)
    found = [(job.state, job.attempt) for job in office.jobs()]
    release.set()
    busy.join()
    assert found == [("running", 1), ("queued", 0), ("done", 1)]


def test_replay_starts_at_the_failed_stage(office):
    item_id = office.receive(post.ready_mail())
    office.work(until=Stage.EXTRACTION)
    office.run(office.due()[0], raising(Permanent("bug", "a bug")))
    assert [each.stage for each in replay(office.runtime.ledger, Selection(), by="ann")] == [Stage.EXTRACTION]
    assert office.result(item_id)["state"] == "pending"
    office.work()
    assert history(office, item_id, "classification") == [("done", None)]
    assert history(office, item_id, "extraction") == [("failed", "bug"), ("done", None)]
    assert len(office.events()) == 1
    assert replay(office.runtime.ledger, Selection([item_id]), by="ann") == []


def test_an_attempt_records_its_versions_and_correlation_id(office):
    result = office.process(post.ready_mail())
    [attempt] = office.story(result["id"])["jobs"][-1]["attempts"]
    assert attempt["correlation_id"] == result["id"]
    assert {"code", "rules"} <= attempt["versions"].keys()


def test_a_result_that_cannot_be_stored_sets_back_no_neighbour(office):
    def store(transaction, values):
        if batch[1] in values:
            raise Permanent("odd", "")

    batch = [first_job(office).id for _ in range(3)]
    failures = run_jobs(office.runtime.ledger, Stage.INGESTION, batch, "batch", lambda job: Result(job.id, store))
    assert [job.state for job in office.jobs()] == ["done", "failed", "done"]
    assert failures == [f"job {batch[1]} failed with odd: "]


def test_what_is_done_does_not_wait_for_a_slow_neighbour(office):
    def step(job):
        if job.id == batch[1]:
            eventually(lambda: office.jobs(state="done"))
        return NOTHING

    batch = [first_job(office).id for _ in range(2)]
    office.configure("[ledger]\nbatch_seconds = 1")
    run_jobs(office.runtime.ledger, Stage.INGESTION, batch, "batch", step)
    assert [job.state for job in office.jobs()] == ["done", "done"]


def test_jobs_that_came_singly_are_taken_together_once_they_queue_up(office):
    first, *_ = (first_job(office) for _ in range(3))
    long_ago = func.now() - timedelta(minutes=1)
    office.execute(update(jobs).values(opened_at=long_ago, published_at=long_ago))
    office.configure("[ledger]\nbatch_seconds = 600")
    office.run(first, lambda job: NOTHING)
    assert [job.state for job in office.jobs()] == ["done"] * 3


def test_a_batch_gives_the_results_that_its_jobs_give_alone(office):
    office.configure("[ledger]\nbatch_seconds = 600")
    mails = [post.invoice_mail(number) for number in ("A-1", "A-2", "A-1")]
    mails += [
        post.invoice_mail("A-3", iban=post.IBAN),
        post.invoice_mail("A-4", iban=post.OTHER_IBAN),
        post.ready_mail(),
    ]
    ids = list(map(office.receive, mails))
    for stage in Stage:
        run_jobs(office.runtime.ledger, stage, [job.id for job in office.due()], stage, office.runtime.step)
    endings = [office.result(item_id)["disposition"] for item_id in ids]
    assert endings == ["actioned", "actioned", "no_action_needed", "actioned", None, "actioned"]
    assert {job.attempt for job in office.jobs()} == {1}
