from decimal import Decimal

import pytest

from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings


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
        ('models.steps.category = "claude-haiku-5-5"', "must be one of anthropic:MODEL, groq:MODEL, local and stub"),
        ('models.steps.category = "groq:"', "must be one of"),
        ('models.steps.category = "groq: a-model"', "must be one of"),
        ('models.steps.categroy = "stub"', "Did you mean category"),
        ("models.steps.category = []", 'write "stub"'),
        ('models.steps.category = ["stub", "local"]', "stub must come last"),
        ("models.prices.haiku = {input = 1, output = 5}", "must start with its provider"),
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
    assert models.price_of("groq:qwen/qwen3.6-27b").input == Decimal("0.6")
    assert models.price_of("groq:openai/gpt-oss-20b").input == 7
    assert models.price_of("anthropic:unheard-of").input > models.price_of("anthropic:claude-haiku-5-5").input > 0
