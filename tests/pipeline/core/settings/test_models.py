from decimal import Decimal

import pytest

from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from pipeline.core.settings.prices import Used, cost_of, price_of

SERVER = '[models.openai_compatible]\nbase_url = "http://127.0.0.1:11434"\n'


@pytest.fixture
def load(tmp_path):
    def models(toml="", **environment):
        (tmp_path / "postroom.toml").write_text(toml)
        return load_settings({"POSTROOM_HOME": str(tmp_path), **environment}).models

    return models


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('models.steps.category = "anthropic:claude-haiku-5-5"', "needs ANTHROPIC_API_KEY"),
        ('models.steps.category = "claude-haiku-5-5"', "anthropic:MODEL, groq:MODEL, local and stub"),
        ('models.steps.category = "groq:"', "must be one of"),
        ('models.steps.category = "groq: a-model"', "must be one of"),
        ('models.steps.categroy = "stub"', "Did you mean category"),
        ("models.steps.category = []", 'write "stub"'),
        ('models.steps.category = ["stub", "local"]', "stub must come last"),
        ("models.prices.haiku = {input = 1, output = 5}", "must start with its provider"),
        ('models.effort.categroy = "low"', "effort.categroy is not a step"),
        ('models.effort.category = "hard"', "'low', 'medium' or 'high'"),
        ('models.steps.category = "openai_compatible:m"', "needs OPENAI_COMPATIBLE_BASE_URL"),
        ('models.openai_compatible.model = "m"', "Set OPENAI_COMPATIBLE_BASE_URL"),
        (SERVER, "Set OPENAI_COMPATIBLE_MODEL"),
        (SERVER + 'model = "m"\nsecond_model = "m "', "must be another"),
        (SERVER + 'model = "m"\n[models.steps]\nsecond_reading = "openai_compatible"', "COMPATIBLE_SECOND_MODEL"),
        ("models.daily_budget = -1", "models.daily_budget: must be greater"),
        ("models.groq.request_per_minute = 30", "Did you mean models.groq.requests_per_minute"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(load, toml, cause):
    with pytest.raises(SetupError, match=cause):
        load(toml)


@pytest.mark.parametrize(
    ("variable", "value"), [("GROQ_API_KEY", "gsk secret"), ("ANTHROPIC_BASE_URL", "secret.example")]
)
def test_a_wrong_variable_is_named_and_its_value_is_not_shown(load, variable, value):
    with pytest.raises(SetupError, match=f"^{variable}: ") as caught:
        load(**{variable: value})
    assert "secret" not in str(caught.value)


def test_a_key_from_the_environment_joins_the_providers_table_in_the_file(load):
    models = load("models.groq.requests_per_minute = 30", GROQ_API_KEY=" gsk_secret\n")
    assert (models.groq.api_key.get_secret_value(), models.groq.requests_per_minute) == ("gsk_secret", 30)
    assert "gsk_secret" not in repr(models)


def test_the_users_most_exact_price_wins_and_no_model_is_free_for_lack_of_one(load):
    models = load('[models.prices]\ngroq = {input = 7, output = 7}\n"groq:qwen" = {input = 0.6, output = 3}')
    assert price_of("groq:qwen/qwen3.6-27b", models.prices).input == Decimal("0.6")
    assert price_of("groq:openai/gpt-oss-20b", models.prices).input == 7
    assert price_of("anthropic:unheard-of", {}).input > price_of("anthropic:claude-haiku-5-5", {}).input > 0


@pytest.mark.parametrize(
    ("model", "used", "dollars"),
    [
        ("anthropic:claude-haiku-5-5", Used(100_000, 2000), "0.011"),
        ("anthropic:claude-haiku-5-5", Used(200_000, 2000), "0.105"),
        ("anthropic:claude-haiku-4-5", Used(100_000, 2000), "0.11"),
        ("anthropic:claude-sonnet-5-6", Used(11_000, 100, cache_read=10_000), "0.005"),
        ("anthropic:claude-sonnet-5-6", Used(11_000, 100, cache_write=10_000), "0.028"),
        ("anthropic:claude-opus-5-5", Used(10_000, cache_read=10_000), "0.002"),
        ("groq:openai/gpt-oss-120b", Used(20_000, 1000, cache_read=10_000), "0.00285"),
        ("openai_compatible:small:8b", Used(20_000, 1000), "0"),
    ],
)
def test_a_call_costs_what_its_provider_lists(model, used, dollars):
    assert cost_of(model, used, {}) == Decimal(dollars)


def test_the_users_price_holds_for_any_length_and_may_name_the_caches(load):
    own = load("models.prices.anthropic = {input = 1, output = 0, cache_read = 0}").prices
    assert cost_of("anthropic:claude-haiku-5-5", Used(3_000_000, 0, 1_000_000, 1_000_000), own) == Decimal("2.25")
