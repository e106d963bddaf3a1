from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
from sqlalchemy import update

from models.calls import model_spending
from pipeline.core.errors import Postpone
from pipeline.meaning.router import spending
from pipeline.meaning.router.pacing import FAILURES
from tests.support import post
from tests.support.providers import Fault

# Each call takes 1,000 tokens, and so costs a dollar.
DEAR = "[models]\nprices.anthropic = {input = 1000, output = 0}\n"


def tries(job):
    return job.attempt - job.excused


def test_a_spent_budget_makes_jobs_wait_without_spending_an_attempt_until_the_next_day(desk):
    desk.configure(DEAR + "daily_budget = 2")
    desk.ask("one")
    desk.ask("two")
    job = desk.run()
    assert (job.state, tries(job), len(desk.server.requests)) == ("queued", 0, 2)
    assert "models.daily_budget is $2" in job.summary
    assert desk.ask("one") == "teal", "an answer that is cached costs nothing"
    desk.office.execute(update(model_spending).values(day=model_spending.c.day - 1))
    assert desk.run().state == "done"


def test_usage_sums_the_calls_by_step_and_model(desk):
    desk.configure(DEAR)
    desk.server.script.append({"shade": "teal"})
    for text in ("one", "two", "two", "three"):
        desk.ask(text)
    with desk.office.engine.connect() as connection:
        [used] = spending.usage(connection)
        assert spending.spent_today(connection) == used.cost == Decimal(3)
    assert (used.calls, used.unanswered, used.cached, used.output_tokens) == (3, 1, 1, 150)


def test_workers_that_ask_at_once_share_one_rate_limit(desk):
    desk.configure("models.anthropic.requests_per_minute = 1")

    def wait_of(number):
        try:
            desk.ask(f"Mail {number}")
        except Postpone as wait:
            return wait.seconds
        return 0

    with ThreadPoolExecutor(5) as workers:
        minutes = sorted(round(seconds / 60) for seconds in workers.map(wait_of, range(5)))
    assert (len(desk.server.requests), minutes) == (1, [0, 1, 2, 3, 4])
    assert tries(desk.run()) == 0


def test_one_retry_after_pauses_every_job_and_costs_the_others_no_attempt(desk):
    desk.server.script.append(Fault(429, headers={"retry-after": "3600"}))
    desk.run()
    job = desk.run(desk.office.receive(post.mail()))
    assert (job.state, tries(job), len(desk.server.requests)) == ("queued", 0, 1)
    assert job.due_at - job.started_at > timedelta(minutes=55)


def test_a_provider_that_is_down_is_probed_and_not_hammered_and_its_backlog_then_drains(desk):
    desk.configure("ledger.retry_base_seconds = 600")
    backlog = [desk.office.receive(post.mail()) for _ in range(10)]
    desk.server.answer = lambda request: Fault(503)
    assert sum(tries(desk.run(item)) for item in backlog) == len(desk.server.requests) == FAILURES
    desk.end_pause()
    assert sum(tries(desk.run(item)) for item in backlog) == len(desk.server.requests) == FAILURES + 1
    desk.end_pause()
    desk.server.answer = lambda request: {"colour": "teal"}
    assert {desk.run(item, text=item).state for item in backlog} == {"done"}


def test_while_the_first_model_is_down_jobs_go_straight_to_the_fallback(desk):
    desk.configure("ledger.retry_base_seconds = 600", "anthropic", "groq")
    desk.server.answer = lambda request: Fault(529) if request.provider == "anthropic" else {"colour": "teal"}
    assert {desk.ask(f"Mail {number}") for number in range(8)} == {"teal"}
    assert [request.provider for request in desk.server.requests].count("anthropic") == FAILURES


def test_a_budget_of_nothing_sends_nothing(desk):
    desk.configure("models.daily_budget = 0")
    with pytest.raises(Postpone):
        desk.ask()
    assert desk.server.requests == []
