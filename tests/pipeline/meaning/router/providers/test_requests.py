"""What a request asks for besides its answer: caching, and how hard to think."""

from decimal import Decimal

import pytest


def test_anthropic_is_asked_to_cache_the_same_prefix_for_every_mail(desk):
    desk.ask("The mugs are teal.")
    desk.ask("Charge card 4111 1111 1111 1111 for them.")
    plain, masked = (request.body for request in desk.server.requests)
    assert plain["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert (masked["system"][0], masked["output_config"]) == (plain["system"][0], plain["output_config"])
    assert str(masked).count("cache_control") == 1
    assert "withheld" in masked["system"][1]["text"]


@pytest.mark.parametrize(
    ("provider", "usage", "tokens", "cost"),
    [
        ("anthropic", {"cache_creation_input_tokens": 4000, "cache_read_input_tokens": None}, (5000, 0, 4000), 6),
        ("anthropic", {"cache_read_input_tokens": 4000}, (5000, 4000, 0), "1.4"),
        ("groq", {"prompt_tokens_details": {"cached_tokens": 800}}, (1000, 800, 0), "0.6"),
        ("openai_compatible", {"prompt_tokens_details": None}, (1000, 0, 0), 1),
    ],
)
def test_cached_tokens_are_counted_once_and_at_their_own_price(desk, provider, usage, tokens, cost):
    desk.configure(f"models.prices.{provider} = {{input = 1000, output = 0}}", provider)
    desk.server.usage = usage
    desk.ask()
    [call] = desk.calls()
    assert ((call.input_tokens, call.cache_read_tokens, call.cache_write_tokens), call.cost) == (tokens, Decimal(cost))


def efforts(desk):
    bodies = [request.body for request in desk.server.requests]
    return [body.get("reasoning_effort") or body.get("output_config", {}).get("effort") for body in bodies]


@pytest.mark.parametrize("provider", ["anthropic", "groq"])
def test_each_step_has_its_effort_and_another_effort_is_another_question(desk, provider):
    desk.configure("", provider)
    desk.ask(step="category")
    desk.ask(step="fields")
    desk.configure('models.effort.fields = "high"', provider)
    desk.ask(step="fields")
    assert efforts(desk) == ["medium", "low", "high"]


def test_a_model_that_takes_no_effort_is_sent_none(desk):
    steps = (
        'a = "anthropic:claude-haiku-4-5"\nb = "anthropic:claude-sonnet-4-5-20250929"\nc = "groq:qwen/qwen3.6-27b"\n'
        'd = "openai_compatible"\ne = "openai_compatible:gpt-oss:20b"'
    )
    toml = f'[models.openai_compatible]\nthinking_models = ["gpt-oss"]\n[models.steps]\n{steps}'
    desk.configure(toml, "anthropic", "groq", "openai_compatible")
    for step in "abcde":
        desk.ask(step=step)
    assert efforts(desk) == [None, None, None, None, "low"]
