import pytest

from pipeline.core.errors import Permanent
from tests.support.providers import Providers, Said

SMALL, LARGE = "openai_compatible:small:8b", "openai_compatible:large:70b"


def keyless(desk, toml="", path="/v1", **more):
    desk.server.keys["openai_compatible"] = ""
    desk.office.configure(
        toml, OPENAI_COMPATIBLE_BASE_URL=desk.server.url + path, OPENAI_COMPATIBLE_MODEL="small:8b", **more
    )


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_server_needs_no_key_and_its_address_may_be_written_in_any_usual_way(desk, path):
    keyless(desk, path=path, OPENAI_API_KEY="someone-elses")
    assert desk.ask() == "teal"
    [request] = desk.server.requests
    assert "authorization" not in request.headers
    assert (request.body["max_tokens"], '"colour"' in request.system) == (4096, True)


def test_there_is_a_second_reading_only_where_a_second_model_is_named(desk):
    keyless(desk)
    assert not desk.router().is_hosted("second_reading")
    keyless(desk, OPENAI_COMPATIBLE_SECOND_MODEL="large:70b")
    for step in ("category", "second_reading", "fields"):
        desk.ask(step=step)
    assert desk.server.asked() == [SMALL, LARGE, SMALL]


def test_a_model_that_costs_nothing_is_not_stopped_by_the_budget(desk):
    keyless(desk, "models.daily_budget = 0")
    assert (desk.ask(), desk.calls()[0].cost) == ("teal", 0)


def test_thinking_and_fences_are_taken_off_an_answer_and_nothing_is_fished_out_of_prose(desk):
    keyless(desk)
    answer = '{"colour": "teal"}'
    said = [f'<think>Not {{"colour": "red"}}</think>\n{answer}', f"```json\n{answer}\n```\n"]
    said += [f"<think>{answer}", f"It is not {answer}"]
    desk.server.script += map(Said, said)
    assert [desk.ask(f"Mail {number}") for number in range(4)] == ["teal", "teal", None, None]


def test_an_answer_to_a_prompt_that_the_server_cut_is_not_used(desk):
    keyless(desk)
    desk.server.usage = {"prompt_tokens": 2050}
    assert desk.ask("teal mugs " * 800) == "teal"
    with pytest.raises(Permanent, match=r"read only a part of the prompt.*OLLAMA_CONTEXT_LENGTH"):
        desk.ask("teal mugs " * 2200)


def test_mail_for_a_server_on_this_machine_does_not_go_through_a_proxy(desk, monkeypatch):
    with Providers() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        # A timeout of its own makes a new client, which is when the environment is read.
        keyless(desk, "models.timeout_seconds = 59")
        assert desk.ask() == "teal"
    assert len(desk.server.requests) == 1
