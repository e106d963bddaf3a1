"""Each provider's real client, against a loopback server, from within a job of the real ledger."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

import pytest
from pydantic import BaseModel

from pipeline.core.errors import Permanent, Retryable
from tests.support.providers import HANG, HANG_UP, KEYS, REFUSE, TRUNCATE, Fault, Providers


@pytest.fixture(params=["anthropic", "groq", "openai_compatible"])
def provider(request, desk):
    desk.configure("models.prices.openai_compatible = {input = 1, output = 1}", request.param)
    return request.param


def test_a_good_answer_is_validated_and_recorded_with_its_model_prompt_tokens_and_cost(desk, provider):
    desk.configure(f"models.prices.{provider} = {{input = 2, output = 10}}", provider)
    router = desk.router()
    assert desk.ask(router=router) == "teal"
    [call], [request] = desk.calls(), desk.server.requests
    assert request.schema["required"] == ["colour"]
    assert (call.item_id, call.step, call.outcome) == (desk.item, "category", "answered")
    assert (call.input_tokens, call.output_tokens, call.cost) == (1000, 50, Decimal("0.0025"))
    assert router.versions == {"model:category": f"{desk.server.asked()[0]} prompt {call.prompt_version}"}


def test_a_429_sets_the_job_back_for_as_long_as_retry_after_asks(desk, provider):
    desk.server.script.append(Fault(429, headers={"retry-after": "3600"}))
    job = desk.run()
    assert (job.state, job.error_type, len(desk.server.requests)) == ("queued", "model_throttled", 1)
    assert job.due_at - job.started_at >= timedelta(hours=1)


def test_a_529_backs_off_through_the_ledger_and_the_next_attempt_succeeds(desk, provider):
    desk.server.script.append(Fault(529))
    job = desk.run()
    assert (job.state, job.error_type, len(desk.server.requests)) == ("queued", "model_overloaded", 1)
    assert job.due_at > job.started_at + timedelta(seconds=1)
    assert desk.run().state == "done"
    assert desk.outcomes() == ["model_overloaded", "answered"]


def test_every_other_passing_fault_is_retryable_too(desk, provider):
    page = b"<html>Sign in to the guest network</html>"
    faults = [Fault(500), Fault(503), Fault(498), Fault(408), HANG_UP, page, b"{}"]
    kinds = []
    for fault in faults:
        desk.server.script.append(fault)
        desk.end_pause()
        with pytest.raises(Retryable) as caught:
            desk.ask()
        kinds.append(caught.value.kind.removeprefix("model_"))
    assert kinds == ["unavailable"] * 2 + ["overloaded", "timeout", "unreachable"] + ["unavailable"] * 2
    assert len(desk.server.requests) == len(faults)


def test_a_timeout_backs_off(desk, provider):
    desk.configure("models.timeout_seconds = 0.1", provider)
    desk.server.script.append(HANG)
    job = desk.run()
    assert (job.state, job.error_type) == ("queued", "model_timeout")


def test_a_400_fails_the_job_at_once_and_shows_its_cause_without_the_mail(desk, provider):
    desk.server.script.append(Fault(400, "prompt is too long: 250113 tokens, near 'Quillon owes 48210 euros'"))
    job = desk.run(text="Dear all, Quillon owes 48210 euros. It is too long overdue.")
    assert (job.state, job.error_type, len(desk.server.requests)) == ("failed", "model_rejected", 1)
    assert job.summary.endswith("answered 400 (invalid_request_error: prompt is too long: 250113 tokens, near …)")


def test_a_401_fails_the_job_at_once_and_names_the_variable_but_not_the_key(desk, provider):
    variable = f"{provider.upper()}_API_KEY"
    desk.configure("", provider, **{variable: "sk-revoked-93d1f0"})
    job = desk.run()
    assert (job.state, job.error_type, len(desk.server.requests)) == ("failed", "model_unauthorised", 1)
    assert job.summary.endswith(f"Check {variable}")
    assert "93d1f0" not in job.summary


def test_a_model_that_is_not_served_is_named_in_the_error(desk, provider):
    desk.configure(f'models.steps.default = "{provider}:retired-1"', provider)
    desk.server.script.append(Fault(400, code="model_decommissioned") if provider == "groq" else Fault(404))
    with pytest.raises(Permanent, match=f"{provider}:retired-1 .*(unknown or retired|has this model)"):
        desk.ask()


def test_a_refusal_truncated_json_and_a_misfit_are_no_answer_and_are_paid_for(desk, provider):
    desk.server.script += [REFUSE, TRUNCATE, {"colour": ["teal"]}]
    assert [desk.ask(text) for text in ("one", "two", "three")] == [None] * 3
    assert desk.outcomes() == ["refused", "truncated", "invalid"]
    assert all(call.cost > 0 for call in desk.calls())


def test_a_redirect_takes_neither_the_key_nor_the_mail_elsewhere(desk, provider):
    with Providers() as elsewhere:
        desk.server.script.append(Fault(307, headers={"location": f"{elsewhere.url}/v1/messages"}))
        with pytest.raises(Permanent, match=f"check {provider.upper()}_BASE_URL"):
            desk.ask()
    assert elsewhere.requests == []


def test_groq_finding_fault_with_its_models_json_is_no_answer_and_no_failure(desk):
    desk.configure("", "groq")
    desk.server.script.append(Fault(400, "Failed to generate JSON", "json_validate_failed"))
    assert desk.run().state == "done"
    assert desk.outcomes() == ["invalid"]


def test_a_groq_model_that_takes_no_schema_is_shown_it_in_the_prompt(desk):
    desk.configure('models.steps.category = "groq:qwen/qwen3.6-27b"', "groq")
    assert desk.ask() == "teal"
    [request] = desk.server.requests
    assert request.body["response_format"] == {"type": "json_object"}
    assert request.schema["required"] == ["colour"]


def test_a_schema_that_anthropic_cannot_take_is_named(desk):
    class Loose(BaseModel):
        anything: Any

    with pytest.raises(Permanent, match="schema Loose: give each field a type"):
        desk.router().ask("category", instructions="Say.", text="Hello", schema=Loose)


def test_a_token_that_the_environment_holds_for_another_program_is_not_sent(desk, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "someone-elses")
    desk.ask()
    [request] = desk.server.requests
    assert KEYS["anthropic"] in str(request.headers)
    assert "someone-elses" not in str(request.headers)
