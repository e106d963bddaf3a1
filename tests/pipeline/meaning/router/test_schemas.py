from datetime import date
from typing import Any, Literal

import pytest
from pydantic import BaseModel, Field, create_model

from pipeline.meaning.router.schemas import strict

ACTIONS = tuple(f"kind{number}.done" for number in range(40))
ANSWER = {"news": [{"action": ACTIONS[3], "title": None, "values": [{"field": "eta", "day": "2026-03-04"}]}]}


def reading(actions):
    value = create_model("Value", field=(Literal["eta"], ...), day=(date, Field(description="As written")))
    news = create_model(
        "News",
        action=(Literal[actions], ...),
        title=(str | None, Field(None, max_length=80)),
        values=(list[value], Field(default_factory=list, max_length=9)),
    )
    return create_model("Reading", news=(list[news], ...))


def nodes(schema):
    yield schema
    inner = [*schema.get("properties", {}).values(), *schema.get("anyOf", ())]
    for each in [*inner, schema["items"]] if "items" in schema else inner:
        yield from nodes(each)


@pytest.mark.parametrize("provider", ["anthropic", "groq", "openai_compatible"])
def test_a_schema_made_at_run_time_arrives_strict_and_whole(desk, provider):
    desk.configure("", provider)
    desk.server.script.append(ANSWER)
    answer = desk.router().ask("category", instructions="Read.", text="Hello", schema=reading(ACTIONS))
    assert answer.news[0].values[0].day == date(2026, 3, 4)
    [request] = desk.server.requests
    sent = list(nodes(request.schema))
    allowed = {"type", "enum", "anyOf", "items", "properties", "required", "additionalProperties", "description"}
    assert {key for node in sent for key in node} <= allowed
    assert [(node["required"], node["additionalProperties"]) for node in sent if "properties" in node] == [
        (["news"], False),
        (["action", "title", "values"], False),
        (["field", "day"], False),
    ]
    assert [node["enum"] for node in sent if "enum" in node] == [list(ACTIONS), ["eta"]]
    assert sent[-1]["description"] == 'As written (format: "date")'
    assert provider == "anthropic" or request.body["response_format"]["json_schema"]["strict"] is True


def test_the_cache_knows_a_schema_by_its_content_and_not_by_its_name(desk):
    desk.server.answer = lambda request: ANSWER
    for actions in (ACTIONS, ACTIONS[:-1], ACTIONS):
        desk.router().ask("category", instructions="Read.", text="Hello", schema=reading(actions))
    assert desk.outcomes() == ["answered", "answered", "cached"]


@pytest.mark.parametrize(("kind", "is_strict"), [(Literal["a", "b"] | None, True), (int | float, False), (dict, False)])
def test_groq_is_not_asked_to_be_strict_about_what_it_would_refuse(desk, kind, is_strict):
    desk.configure("", "groq")
    desk.router().ask("category", instructions="Read.", text="Hello", schema=create_model("One", value=(kind, ...)))
    assert desk.server.requests[0].body["response_format"]["json_schema"]["strict"] is is_strict


class Tree(BaseModel):
    branches: list["Tree"]


@pytest.mark.parametrize("kind", [dict[str, str], tuple[int, str], Any, list, Tree])
def test_a_schema_that_cannot_be_closed_is_not_passed_off_as_strict(kind):
    assert strict(create_model("Loose", value=(kind, ...)).model_json_schema()) is None
