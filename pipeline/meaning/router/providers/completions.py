"""The chat completions protocol, which Groq and OpenAI-compatible servers share."""

from typing import Any

from pydantic import BaseModel, Field

from pipeline.core.settings.prices import Used
from pipeline.meaning.router.providers import faults
from pipeline.meaning.router.providers.faults import Tokens
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Ending, Reply
from pipeline.meaning.router.routes import Model

_ENDINGS = {"stop": Ending.ANSWERED, "length": Ending.TRUNCATED, "content_filter": Ending.REFUSED}


class _Said(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Said
    finish_reason: str | None = None


class _Details(BaseModel):
    cached_tokens: Tokens | None = None


class _Usage(BaseModel):
    prompt_tokens: Tokens = 0
    completion_tokens: Tokens = 0
    prompt_tokens_details: _Details | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def reply_in(model: Model, content: bytes) -> Reply:
    completion = faults.understood(model, _Completion, content)
    choice, usage = completion.choices[0], completion.usage or _Usage()
    ending = Ending.REFUSED if choice.message.refusal else _ENDINGS.get(choice.finish_reason or "", Ending.INVALID)
    cached = (usage.prompt_tokens_details or _Details()).cached_tokens or 0
    return Reply(ending, choice.message.content or "", Used(usage.prompt_tokens, usage.completion_tokens, cached))


def system_with_schema(question: Question[Any]) -> str:
    return f"{question.system} It must fit this JSON schema:\n{question.json_schema}"
