import pytest

from ops import printing
from ops.status import read_status
from pipeline.core.errors import Permanent, Retryable
from pipeline.meaning.router.waits import model_waits
from tests.support import post
from tests.support.providers import Fault

CAP = ("model_spend_cap", "monthly spend cap")
CREDIT = ("model_unpaid", "no credit left")
NO_CREDIT = Fault(400, "Your credit balance is too low to access the Anthropic API.")


def waits(desk):
    with desk.office.engine.connect() as connection:
        return model_waits(connection, desk.office.runtime.settings.models)


@pytest.mark.parametrize(
    ("provider", "fault", "named"),
    [
        ("anthropic", Fault(429, code="enforced_spend_limit_reached"), CAP),
        ("anthropic", Fault(429), CAP),
        ("anthropic", Fault(400, "You have reached your specified workspace API usage limits."), CAP),
        ("anthropic", NO_CREDIT, CREDIT),
        ("anthropic", Fault(402), CREDIT),
        ("groq", Fault(400, code="blocked_api_access"), CAP),
        ("openai_compatible", Fault(429, code="project_spend_limit_exceeded"), CAP),
        ("openai_compatible", Fault(429, code="insufficient_quota"), CREDIT),
    ],
)
def test_an_account_that_takes_no_calls_is_named_and_its_jobs_outwait_their_attempts(desk, provider, fault, named):
    desk.configure("[ledger]\nretry_max_attempts = 2\nretry_base_seconds = 600", provider)
    desk.server.script += [fault] * 3
    for _ in range(3):
        desk.end_pause()
        job = desk.run()
        assert (job.state, job.attempt - job.excused, named[1] in job.summary) == ("queued", 0, True)
    other = desk.run(desk.office.receive(post.mail()))
    assert (other.state, named[1] in other.summary, desk.outcomes()) == ("queued", True, [named[0]] * 3)
    assert [wait.cause for wait in waits(desk)] == [named[0]]
    desk.end_pause()
    assert (desk.run().state, waits(desk)) == ("done", [])


@pytest.mark.parametrize(
    ("provider", "fault", "error", "kind"),
    [
        ("anthropic", Fault(429, headers={"retry-after": "0"}), Retryable, "model_throttled"),
        ("anthropic", Fault(429, code="ramp_limit_exceeded"), Retryable, "model_throttled"),
        ("groq", Fault(429, "Rate limit reached. Upgrade under billing"), Retryable, "model_throttled"),
        ("anthropic", Fault(400, "Bad input near 'Your credit balance is too low'"), Permanent, "model_rejected"),
    ],
)
def test_a_rate_limit_or_a_quoted_mail_is_not_taken_for_the_account(desk, provider, fault, error, kind):
    desk.configure("", provider)
    desk.server.script.append(fault)
    with pytest.raises(error) as caught:
        desk.ask()
    assert (caught.value.kind, waits(desk)) == (kind, [])


def test_the_fallback_answers_while_an_account_is_empty_and_that_is_asked_once(desk):
    desk.configure("ledger.retry_base_seconds = 600", "anthropic", "groq")
    desk.server.script.append(NO_CREDIT)
    assert [desk.ask("one"), desk.ask("two")] == ["teal"] * 2
    assert [request.provider for request in desk.server.requests] == ["anthropic", "groq", "groq"]


def test_status_says_what_mail_waits_for(desk, capsys):
    desk.configure("models.daily_budget = 0.000001")
    desk.server.script.append(NO_CREDIT)
    desk.run()
    desk.ask(step="fields")
    found = read_status(desk.office.runtime.settings).as_json()
    assert [each["cause"] for each in found["model_waits"]] == ["model_unpaid", "daily_budget"]
    printing.status(found)
    printed = " ".join(capsys.readouterr().out.split())
    assert "anthropic:claude-haiku-5-5 has no credit left" in printed
    assert "models.daily_budget of $0.000001 is spent" in printed
