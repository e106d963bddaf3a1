"""Groq's chat completions."""

import json
from typing import Any

import groq
from groq.resources.chat import Completions
from groq.types.chat.completion_create_params import ResponseFormat
from pydantic import BaseModel, Field

from pipeline.core.settings.models import GroqSettings
from pipeline.meaning.router.providers import faults
from pipeline.meaning.router.providers.faults import Tokens
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Ending, Reply
from pipeline.meaning.router.routes import Model

BASE_URL = "https://api.groq.com"

_ENDINGS = {"stop": Ending.ANSWERED, "length": Ending.TRUNCATED, "content_filter": Ending.REFUSED}
# Groq checks the model's JSON itself, and reports a fault in it as if the request were wrong.
_BAD_JSON = ("json_validate_failed", "output_parse_failed")
_CHARACTERS_PER_TOKEN = 4


class _Said(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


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
            )
        except groq.APIStatusError as error:
            if error.status_code == 400 and faults.details_of(error.body).get("code") in _BAD_JSON:
                # The model did run, and this reply does not say at what cost.
                return Reply(Ending.INVALID, input_tokens=len(system + question.text) // _CHARACTERS_PER_TOKEN)
            raise faults.of_status(model, error.response, error.body, secrets=(question.text, self._key)) from None
        except groq.APIConnectionError as error:
            raise faults.of_silence(model, timed_out=isinstance(error, groq.APITimeoutError)) from None
        completion = faults.understood(model, _Completion, response.http_response.content)
        choice, usage = completion.choices[0], completion.usage or _Usage()
        ending = Ending.REFUSED if choice.message.refusal else _ENDINGS.get(choice.finish_reason or "", Ending.INVALID)
        return Reply(ending, choice.message.content or "", usage.prompt_tokens, usage.completion_tokens)

    def _shape(self, model: Model, question: Question[Any]) -> tuple[str, ResponseFormat]:
        if model.name.startswith(self._schema_models):
            strict = question.strict_schema
            schema = strict or json.loads(question.json_schema)
            return question.system, {
                "type": "json_schema",
                "json_schema": {"name": "answer", "schema": schema, "strict": bool(strict)},
            }
        return f"{question.system} It must fit this JSON schema:\n{question.json_schema}", {"type": "json_object"}
