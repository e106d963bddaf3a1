import pytest

from ops.doctor import reading
from pipeline.core.settings.load import load_settings
from tests.support.providers import REFUSE, TRUNCATE, Fault, Providers, Said
from workers.runtime import Runtime


@pytest.fixture(scope="module")
def server():
    with Providers() as running:
        yield running


def findings(home, server, provider, answer):
    server.reset(lambda request: answer)
    runtime = Runtime(load_settings({"POSTROOM_HOME": str(home), **server.environment(provider)}), engine=None)
    return {each.name: f"{each.level} {each.detail}" for each in reading.hosted_models(runtime)}


@pytest.mark.parametrize("provider", ["anthropic", "groq", "openai_compatible"])
@pytest.mark.parametrize(
    ("answer", "level", "words"),
    [
        ({"ok": True}, "ok", "it answers"),
        (TRUNCATE, "fail", "cut off. Raise models.max_output_tokens"),
        (REFUSE, "fail", "refused"),
        (Said("Good day to you!"), "fail", "not the JSON"),
        (Fault(402), "fail", "no credit left"),
        (Fault(429, code="enforced_spend_limit_reached"), "fail", "monthly spend cap"),
    ],
)
def test_only_a_whole_and_valid_reply_is_called_an_answer(tmp_path, server, provider, answer, level, words):
    found = findings(tmp_path, server, provider, answer)
    assert {(found[f"model {name}"].split()[0], words in found[f"model {name}"]) for name in server.asked()} == {
        (level, True)
    }
    assert all(4096 in request.body.values() for request in server.requests), "a model needs room to think"


def test_a_lone_model_and_a_keyed_server_with_no_price_are_pointed_out(tmp_path, server):
    def warnings(provider):
        found = findings(tmp_path, server, provider, {"ok": True})
        return {name for name, finding in found.items() if finding.startswith("warn")}

    assert warnings("openai_compatible") == {"second reading", "price of openai_compatible:small:8b"}
    assert warnings("anthropic") == set()
