import pytest

from pipeline.core.errors import Retryable
from pipeline.core.settings.models import ModelSettings
from pipeline.meaning.router.routes import Routes
from tests.pipeline.meaning.router.conftest import Colour
from tests.support.providers import Fault

HAIKU, SONNET = "anthropic:claude-haiku-5-5", "anthropic:claude-sonnet-5-6"
LARGE = "groq:openai/gpt-oss-120b"


def consult(router, step, **more):
    return router.consult(step, instructions="Name the colour.", text="Teal.", schema=Colour, **more)


@pytest.mark.parametrize(
    ("steps", "models", "optional"),
    [
        ({}, [SONNET, LARGE], False),
        ({"category": ["groq", "local"]}, [LARGE], False),
        ({"category": ["anthropic", "stub"]}, [SONNET], True),
        ({"category": "local", "default": "anthropic"}, [], True),
        ({"category": "groq", "default": "stub"}, [], True),
        ({"default": "groq"}, [LARGE], False),
        ({"category": "local", "second_reading": "groq:other"}, ["groq:other"], False),
    ],
)
def test_the_second_reading_goes_to_a_strong_model_of_a_provider_that_may_see_the_mail(steps, models, optional):
    settings = ModelSettings(steps=steps, anthropic={"api_key": "a"}, groq={"api_key": "g"})
    route = Routes(settings).of("second_reading")
    assert ([str(model) for model in route.hosted], route.optional) == (models, optional)


def test_each_reading_names_its_model_whether_or_not_it_was_cached(desk):
    for _ in range(2):
        router = desk.router()
        first, second = consult(router, "category"), consult(router, "second_reading")
        assert (first.model, second.model, second.answer.colour) == (HAIKU, SONNET, "teal")
    assert desk.server.asked() == [HAIKU, SONNET]


def test_the_model_that_gave_the_first_reading_never_gives_the_second(desk):
    desk.configure(f'models.steps.second_reading = ["{SONNET}", "{HAIKU}"]')
    router = desk.router()
    consult(router, "category")
    desk.server.script.append(Fault(529))
    with pytest.raises(Retryable):
        consult(router, "second_reading")
    assert desk.outcomes() == ["answered", "model_overloaded"]


def test_with_only_the_model_to_avoid_there_is_no_answer(desk):
    router = desk.router()
    assert router.is_hosted("second_reading")
    assert not router.is_hosted("second_reading", avoid=SONNET)
    assert (consult(router, "second_reading", avoid=SONNET), desk.server.requests) == (None, [])
