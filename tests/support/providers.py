"""A loopback server that speaks the protocols of Anthropic, Groq and OpenAI-compatible servers."""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PATHS = {
    "/v1/messages": "anthropic",
    "/openai/v1/chat/completions": "groq",
    "/v1/chat/completions": "openai_compatible",
}
KEYS = {"anthropic": "sk-ant-loopback-7f3a9c", "groq": "gsk_loopback_51b2e8", "openai_compatible": "own-c41d77"}
INPUT_TOKENS, OUTPUT_TOKENS = 1000, 50

#: What a model can do in place of answering.
HANG, HANG_UP, REFUSE, TRUNCATE = "hang", "hang up", "refuse", "truncate"


@dataclass(frozen=True)
class Fault:
    status: int
    message: str = "It did not work"
    code: str | None = None
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Said:
    """A model's answer, letter for letter."""

    text: str


@dataclass(frozen=True)
class Request:
    provider: str
    headers: dict
    body: dict
    #: The client's port, which tells one connection from another.
    port: int

    @property
    def system(self):
        if self.provider == "anthropic":
            return "\n\n".join(block["text"] for block in self.body["system"])
        return self.body["messages"][0]["content"]

    @property
    def fenced(self):
        return self.body["messages"][-1]["content"]

    @property
    def text(self):
        return self.fenced.partition("\n")[2].rpartition("\n")[0]

    @property
    def schema(self):
        if self.provider == "anthropic":
            return self.body["output_config"]["format"]["schema"]
        form = self.body["response_format"]
        return form["json_schema"]["schema"] if "json_schema" in form else json.loads(self.system.rpartition("\n")[2])


class Providers:
    """Each request takes the next entry of `script`, or else what `answer` makes of it.

    An entry is an answer as a dict or `Said`, a `Fault`, one of the four mishaps, or bytes to send as the whole body.
    """

    def __init__(self, answer=lambda request: REFUSE):
        self.reset(answer)
        self._stopping = threading.Event()
        providers = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["content-length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                reply = providers._reply(Request(PATHS[self.path], headers, body, self.client_address[1]))
                if reply is None:
                    self.close_connection = True
                    return
                status, extra, content = reply
                self.send_response(status)
                for name, value in {
                    "content-type": "application/json",
                    "content-length": len(content),
                    **extra,
                }.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stopping.set()
        self._server.shutdown()
        self._server.server_close()

    def reset(self, answer):
        self.answer, self.script, self.requests = answer, deque(), []
        #: What replies say of their tokens besides, and the key that each provider wants.
        self.usage, self.keys = {}, dict(KEYS)

    def environment(self, *names):
        """The variables that give these providers a key, and point them here."""
        pairs = [(f"{name.upper()}_API_KEY", KEYS[name]) for name in names]
        pairs += [("OPENAI_COMPATIBLE_MODEL", "small:8b")] if "openai_compatible" in names else []
        return dict(pairs + [(f"{name.upper()}_BASE_URL", self.url) for name in names])

    def asked(self):
        return [f"{request.provider}:{request.body['model']}" for request in self.requests]

    def _reply(self, request):
        self.requests.append(request)
        entry = self.script.popleft() if self.script else self.answer(request)
        key = request.headers.get("x-api-key") or request.headers.get("authorization", "").removeprefix("Bearer ")
        if key != self.keys[request.provider]:
            entry = Fault(401, f"Invalid API key: {key}", "invalid_api_key")
        if entry == HANG:
            self._stopping.wait()
        if entry in (HANG, HANG_UP):
            return None
        if isinstance(entry, bytes):
            return 200, {}, entry
        if isinstance(entry, Fault):
            return entry.status, entry.headers, json.dumps(_error(request, entry)).encode()
        speak = _message if request.provider == "anthropic" else _completion
        spoken = speak(request, entry)
        spoken["usage"].update(self.usage)
        return 200, {}, json.dumps(spoken).encode()


def _error(request, fault):
    error = {"type": "invalid_request_error" if fault.status < 500 else "api_error", "message": fault.message}
    if request.provider == "anthropic":
        return {"type": "error", "error": {**error, "details": fault.code and {"error_code": fault.code}}}
    return {"error": {**error, "code": fault.code}}


def _written(entry):
    if isinstance(entry, Said):
        return entry.text
    return '{"quote": "The goods ar' if entry == TRUNCATE else None if entry == REFUSE else json.dumps(entry)


def _message(request, entry):
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": request.body["model"],
        "content": [] if entry == REFUSE else [{"type": "text", "text": _written(entry)}],
        "stop_reason": "refusal" if entry == REFUSE else "max_tokens" if entry == TRUNCATE else "end_turn",
        "stop_sequence": None,
        "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS},
    }


def _completion(request, entry):
    message = {"role": "assistant", "content": _written(entry)}
    if entry == REFUSE:
        message["refusal"] = "I cannot help with that."
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1772442000,
        "model": request.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": "length" if entry == TRUNCATE else "stop"}],
        "usage": {
            "prompt_tokens": INPUT_TOKENS,
            "completion_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        },
    }
