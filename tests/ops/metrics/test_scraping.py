from datetime import timedelta

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import event, func, insert, text, update

from models.calls import model_gates
from models.controls import outages
from models.items import items
from models.jobs import attempts, jobs
from models.states import Stage
from ops.metrics.scraping import Scraper
from pipeline.core import database
from pipeline.core.errors import Permanent, Retryable
from pipeline.core.settings.prices import Used
from pipeline.ledger.queues import set_paused
from pipeline.mail.sources.health import Health
from pipeline.meaning.router import spending
from tests.support import post
from workers.runtime import Runtime


@pytest.fixture
def redis_url(services):
    services.use(services.redis)
    return services.redis.url()


@pytest.fixture
def scrape(office, redis_url):
    """Gives each value by its name and then its labels' values, in the order of the labels' names."""

    def read(runtime=None, url=redis_url):
        page = Scraper(runtime or office.runtime, url).scrape().decode()
        return {
            (each.name.removeprefix("postroom_"), *(value for _, value in sorted(each.labels.items()))): each.value
            for family in text_string_to_metric_families(page)
            for each in family.samples
        }

    return read


def ago(**span):
    return func.now() - timedelta(**span)


def meet(office, error):
    def step(*_):
        raise error

    office.run(office.due()[0], step)


def test_an_idle_fleet_gives_noughts_and_not_gaps(scrape):
    found = scrape()
    assert found["database_up",] == found["redis_up",] == 1
    for stage in Stage:
        assert found["queue_depth", stage] == found["queue_wait_seconds", stage] == 0
        assert found["recent_attempts", "done", stage] == 0
    assert found["items_waiting", "review"] == found["recent_dispositions", "actioned"] == 0


def test_a_retry_counts_as_depth_but_not_as_ready_and_a_pause_holds_the_rest(office, scrape):
    for subject in "abc":
        office.receive(post.mail(subject))
    meet(office, Retryable("disk_full", "no room", retry_after=3000))
    meet(office, Permanent("unreadable", "no"))
    office.execute(update(jobs).values(opened_at=ago(hours=2)))
    office.execute(update(jobs).where(jobs.c.attempt == 0).values(due_at=ago(hours=1)))
    found = scrape()
    assert [found[f"queue_{name}", "ingestion"] for name in ("depth", "ready", "failed", "paused")] == [2, 1, 1, 0]
    assert 3600 <= found["queue_wait_seconds", "ingestion"] < 7200 <= found["queue_oldest_seconds", "ingestion"]
    assert found["failed_jobs", "unreadable", "ingestion"] == found["recent_errors", "disk_full", "ingestion"] == 1
    assert found["recent_attempts", "retry", "ingestion"] == found["items_waiting", "failed"] == 1
    with office.engine.begin() as connection:
        set_paused(connection, Stage.INGESTION, True)
    found = scrape()
    assert [found[f"queue_{name}", "ingestion"] for name in ("depth", "ready", "paused")] == [2, 0, 1]


def test_finished_mail_shows_its_fate_and_times_until_it_is_old_and_never_its_words(office, scrape):
    office.process(post.invoice_mail())
    office.process(post.invoice_mail("ZEBRA-7", "PO-26-1002", "999999.00", sender="zebra@elsewhere.example"))
    office.execute(update(attempts).values(started_at=attempts.c.ended_at - timedelta(seconds=3)))
    found = scrape()
    assert found["recent_dispositions", "actioned"] == found["items_waiting", "review"] == 1
    assert found["recent_attempts", "done", "extraction"] == 2
    assert found["recent_stage_seconds", "95", "extraction"] == 3
    assert "zebra" not in str(found).lower()
    office.execute(update(attempts).values(ended_at=ago(minutes=6)))
    office.execute(update(items).values(received_at=ago(days=1)))
    found = scrape()
    assert found["recent_attempts", "done", "extraction"] == found["recent_dispositions", "actioned"] == 0
    assert found["items_waiting_oldest_seconds", "review"] >= 86400


def test_only_a_real_outage_is_shown(office, scrape):
    common = {"stage": "delivery", "last_job_id": 1, "error_type": "refused", "summary": "", "since": ago(hours=1)}
    office.execute(insert(outages).values(lane="subscriber:erp", failures=8, **common))
    office.execute(insert(outages).values(lane="subscriber:shaky", failures=2, **common))
    now = func.extract("epoch", func.now())
    for model, failures, closed in (("down", 9, now), ("shaky", 1, now), ("given up", 9, now - 86400)):
        gate = {"model": model, "failures": failures, "closed_until": closed, "failing_since": now - 3600}
        office.execute(insert(model_gates).values(gate))
    down = {key for key, seconds in scrape().items() if key[0].endswith("outage_seconds") and seconds > 3599}
    assert down == {("outage_seconds", "refused", "subscriber:erp", "delivery"), ("model_outage_seconds", "down")}


def test_model_calls_add_up_to_their_cost(office, scrape):
    office.configure('[models]\ndaily_budget = 7\n[models.prices."groq:m"]\ninput = 1\noutput = 2')
    call = spending.Call("none", "category", "groq:m", "1", "answered", Used(1_000_000, 250_000))
    with office.engine.begin() as connection:
        for _ in range(2):
            spending.record(connection, call, office.runtime.settings.models)
    found = scrape()
    assert found["model_cost_dollars_total",] == found["recent_model_cost_dollars", "groq:m", "category"] == 3
    assert found["recent_model_calls", "groq:m", "answered", "category"] == 2
    assert found["model_budget_dollars",] == 7


def test_a_source_shows_its_last_good_fetch_whatever_its_name(office, scrape):
    odd = 'imap:buying/"Entwürfe"\\\n}'
    Health(office.engine, odd).fetched()
    Health(office.engine, "graph:sales").failed("the login was refused")
    found = scrape()
    assert found["source_last_fetch_timestamp_seconds", "imap", odd] > 1e9
    assert found["source_last_fetch_timestamp_seconds", "graph", "graph:sales"] == 0
    assert (found["source_failing", "imap", odd], found["source_failing", "graph", "graph:sales"]) == (0, 1)


def test_a_lost_server_is_reported_and_the_other_is_still_read(office, scrape, tmp_path):
    found = scrape(Runtime(office.runtime.settings, database.create(f"postgresql:///none?host={tmp_path}")))
    assert (found["database_up",], found["processes_listening", "extraction"]) == (0, 0)
    assert ("queue_depth", "delivery") not in found
    found = scrape(url=f"unix://{tmp_path}/none.sock")
    assert (found["redis_up",], found["database_up",]) == (0, 1)
    assert ("processes_listening", "delivery") not in found


def test_a_scrape_reads_none_of_the_old_history(office, scrape):
    for statement in (
        "INSERT INTO items (id, key, format, blob, state, received_at)"
        " SELECT n, n, 'eml', n, 'done', now() - interval '1 day' FROM generate_series(1, 3000) n",
        "INSERT INTO jobs (item_id, stage, unit, state) SELECT id, 'ingestion', '', 'done' FROM items",
        "INSERT INTO attempts (job_id, attempt, stage, outcome, correlation_id, versions, ended_at)"
        " SELECT id, 1, stage, 'done', item_id, '{}', now() - interval '1 day' FROM jobs",
        "SELECT brin_summarize_new_values('attempts_ended_at_idx')",
        "ANALYZE items, jobs, attempts",
    ):
        office.execute(text(statement))
    tally = text(
        "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables"
        " WHERE relname IN ('items', 'jobs', 'attempts')"
    )
    engine, read = database.create(office.database_url), []
    event.listen(engine, "commit", lambda connection: read.append(connection.scalar(tally)))
    assert scrape(Runtime(office.runtime.settings, engine))["database_up",] == 1
    engine.dispose()
    assert read[0] < 50
