"""Groq's chat completions."""

import json
from typing import Any

import groq
from groq.resources.chat import Completions
from groq.types.chat.completion_create_params import ResponseFormat

from pipeline.core.settings.models import GroqSettings
from pipeline.core.settings.prices import Used
from pipeline.meaning.router.providers import completions, faults
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Ending, Reply
from pipeline.meaning.router.routes import Model
from pipeline.meaning.router.schemas import Schema

BASE_URL = "https://api.groq.com"

#: The models that can be held to a schema, and the starts of the names of those that take an effort.
_STRICT = ("openai/gpt-oss-20b", "openai/gpt-oss-120b")
_THINKING = ("openai/gpt-oss", "qwen/qwen3.8")
# Groq checks the model's JSON itself, and reports a fault in it as if the request were wrong.
_BAD_JSON = ("json_validate_failed", "output_parse_failed")
_CHARACTERS_PER_TOKEN = 4


class Client:
    def __init__(self, settings: GroqSettings, timeout: float) -> None:
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        self._schema_models = settings.schema_models
        client = groq.Groq(
            api_key=self._key,
            base_url=settings.base_url.get_secret_value() if settings.base_url else BASE_URL,
            timeout=groq.Timeout(timeout, connect=min(timeout, faults.CONNECT_SECONDS)),
            max_retries=0,
            http_client=groq.DefaultHttpxClient(follow_redirects=False),
        )
        self._completions = Completions(client).with_raw_response

    def ask(self, model: Model, question: Question[Any]) -> Reply:
        system, form = self._shape(model, question)
        try:
            response = self._completions.create(
                model=model.name,
                max_completion_tokens=question.max_tokens,
                temperature=0,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": question.fenced}],
                response_format=form,
                reasoning_effort=question.effort if model.name.startswith(_THINKING) else groq.omit,
            )
        except groq.APIStatusError as error:
            if error.status_code == 400 and faults.details_of(error.body).get("code") in _BAD_JSON:
                # The model did run, and this reply does not say at what cost.
                return Reply(Ending.INVALID, used=Used(len(system + question.text) // _CHARACTERS_PER_TOKEN))
            raise faults.of_status(model, error.response, error.body, secrets=(question.text, self._key)) from None
        except groq.APIConnectionError as error:
            raise faults.of_silence(model, timed_out=isinstance(error, groq.APITimeoutError)) from None
        return completions.reply_in(model, response.http_response.content)

    def _shape(self, model: Model, question: Question[Any]) -> tuple[str, ResponseFormat]:
        if not model.name.startswith(self._schema_models):
            return completions.system_with_schema(question), {"type": "json_object"}
        closed = question.strict_schema
        if closed and model.name in _STRICT and _is_plain(closed):
            schema, strict = closed, True
        else:
            schema, strict = json.loads(question.json_schema), False
        return question.system, {
            "type": "json_schema",
            "json_schema": {"name": "answer", "schema": schema, "strict": strict},
        }


def _is_plain(schema: Schema) -> bool:
    """Strict mode refuses an object with no field, and most unions but that of one type with null."""
    choices = [choice for choice in schema.get("anyOf", ()) if choice.get("type") != "null"]
    inner = [*choices, *schema.get("properties", {}).values(), *([schema["items"]] if "items" in schema else ())]
    return len(choices) <= 1 and schema.get("properties") != {} and all(map(_is_plain, inner))
