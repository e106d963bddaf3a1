"""Anthropic's Messages API."""

import json
import re
from typing import Any

import anthropic
from anthropic.resources.messages import Messages
from anthropic.types import OutputConfigParam, TextBlockParam
from pydantic import BaseModel

from pipeline.core.errors import Permanent
from pipeline.core.settings.models import ProviderSettings
from pipeline.core.settings.prices import Used
from pipeline.meaning.router.providers import faults
from pipeline.meaning.router.providers.faults import Tokens
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Ending, Reply
from pipeline.meaning.router.routes import Model

BASE_URL = "https://api.anthropic.com"

#: These answer 400 to a request that names an effort.
_EFFORTLESS = re.compile(r"claude-(3|haiku-4|sonnet-4-[025]|opus-4-[012])")
_ENDINGS = {
    "end_turn": Ending.ANSWERED,
    "refusal": Ending.REFUSED,
    "max_tokens": Ending.TRUNCATED,
    "model_context_window_exceeded": Ending.TRUNCATED,
}


class _Block(BaseModel):
    type: str
    text: str = ""


class _Usage(BaseModel):
    input_tokens: Tokens = 0
    output_tokens: Tokens = 0
    cache_read_input_tokens: Tokens | None = None
    cache_creation_input_tokens: Tokens | None = None

    @property
    def used(self) -> Used:
        """Anthropic's `input_tokens` are only those that the cache had no part in."""
        read, written = self.cache_read_input_tokens or 0, self.cache_creation_input_tokens or 0
        return Used(self.input_tokens + read + written, self.output_tokens, read, written)


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage = _Usage()


class Client:
    def __init__(self, settings: ProviderSettings, timeout: float) -> None:
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        client = anthropic.Anthropic(
            api_key=self._key,
            base_url=settings.base_url.get_secret_value() if settings.base_url else BASE_URL,
            # The ledger does the waiting.
            max_retries=0,
            open_telemetry=False,
            # A redirect would take the key and the mail to a host that nobody named.
            http_client=anthropic.DefaultHttpxClient(follow_redirects=False),
        )
        self._messages = Messages(client).with_raw_response
        self._timeout = anthropic.Timeout(timeout, connect=min(timeout, faults.CONNECT_SECONDS))

    def ask(self, model: Model, question: Question[Any]) -> Reply:
        try:
            response = self._messages.create(
                model=model.name,
                max_tokens=question.max_tokens,
                system=_system(question),
                messages=[{"role": "user", "content": question.fenced}],
                output_config=_output(model, question),
                timeout=self._timeout,
            )
        except anthropic.APIStatusError as error:
            raise faults.of_status(model, error.response, error.body, secrets=(question.text, self._key)) from None
        except anthropic.APIConnectionError as error:
            raise faults.of_silence(model, timed_out=isinstance(error, anthropic.APITimeoutError)) from None
        message = faults.understood(model, _Message, response.http_response.content)
        text = "".join(block.text for block in message.content if block.type == "text")
        ending = _ENDINGS.get(message.stop_reason or "", Ending.INVALID)
        return Reply(ending, text, message.usage.used)


def _system(question: Question[Any]) -> list[TextBlockParam]:
    """The cache holds what comes up to the mark, and so nothing of the mail. A short prompt is just not cached."""
    constant: TextBlockParam = {"type": "text", "text": question.instructions, "cache_control": {"type": "ephemeral"}}
    return [constant, *(TextBlockParam(type="text", text=note) for note in question.notes)]


def _output(model: Model, question: Question[Any]) -> OutputConfigParam:
    try:
        schema = anthropic.transform_schema(question.strict_schema or json.loads(question.json_schema))
    except ValueError:
        summary = f"{model} cannot take the schema {question.schema.__name__}: give each field a type"
        raise Permanent("model_schema", summary) from None
    output: OutputConfigParam = {"format": {"type": "json_schema", "schema": schema}}
    if not _EFFORTLESS.search(model.name):
        output["effort"] = question.effort
    return output
