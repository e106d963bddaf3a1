"""Any server that speaks OpenAI's chat completions, such as Ollama, vLLM or llama.cpp."""

import json
import re
from dataclasses import replace
from typing import Any

import httpx

from pipeline.core.errors import Permanent
from pipeline.core.settings.models import CompatibleSettings
from pipeline.meaning.router.providers import completions, faults
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Reply
from pipeline.meaning.router.routes import Model

_PATH = "/chat/completions"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
#: No server cuts a prompt to fewer tokens, so a lower count is only a server's way of counting.
_SMALLEST_CUT = 1024
_WORD = re.compile(r"[^\W_]+")


class Client:
    def __init__(self, settings: CompatibleSettings, timeout: float) -> None:
        self._key = settings.api_key.get_secret_value() if settings.api_key else ""
        self._thinking_models = settings.thinking_models
        base = httpx.URL(settings.base_url.get_secret_value() if settings.base_url else "")
        self._url = base.copy_with(path=(base.path.rstrip("/").removesuffix(_PATH) or "/v1") + _PATH)
        self._http = httpx.Client(
            headers={"authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(timeout, connect=min(timeout, faults.CONNECT_SECONDS)),
            follow_redirects=False,
            # Mail for a server on this machine must not leave it by way of HTTP_PROXY.
            trust_env=base.host not in _THIS_MACHINE,
        )

    def ask(self, model: Model, question: Question[Any]) -> Reply:
        # These servers hold the model to the schema without showing it, and its descriptions are instructions.
        system = completions.system_with_schema(question)
        try:
            response = self._http.post(self._url, json=self._request(model, question, system))
        except httpx.HTTPError as error:
            raise faults.of_silence(model, timed_out=isinstance(error, httpx.TimeoutException)) from None
        if not response.is_success:
            raise faults.of_status(model, response, _json_in(response), secrets=(question.text, self._key))
        reply = completions.reply_in(model, response.content)
        # Ollama drops what does not fit its context, and answers as if it had read it. No token spans two words.
        if _SMALLEST_CUT <= reply.used.input < len(_WORD.findall(f"{system} {question.text}")):
            advice = "Raise the server's context length, which is OLLAMA_CONTEXT_LENGTH for Ollama"
            raise Permanent("model_rejected", f"{model} read only a part of the prompt. {advice}")
        return replace(reply, text=_unwrapped(reply.text))

    def _request(self, model: Model, question: Question[Any], system: str) -> dict[str, Any]:
        strict = question.strict_schema
        schema = {"name": "answer", "schema": strict or json.loads(question.json_schema), "strict": bool(strict)}
        request = {
            "model": model.name,
            # Ollama ignores its newer name, max_completion_tokens.
            "max_tokens": question.max_tokens,
            "temperature": 0,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": question.fenced}],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        if model.name.startswith(self._thinking_models):
            request["reasoning_effort"] = question.effort
        return request


def _json_in(response: httpx.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None


def _unwrapped(text: str) -> str:
    """A server with no parser for its model's thinking leaves that in the answer, and some models fence their JSON."""
    text = text.strip()
    if text.startswith("<think>"):
        text = text.partition("</think>")[2].strip()
    return text.removeprefix("```json").removeprefix("```").removesuffix("```")
