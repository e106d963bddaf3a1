"""Lets no request reach a route, or have its body read, without a token."""

import base64
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request, Security
from fastapi.security import HTTPBearer
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Send
from starlette.types import Scope as Call

from models.scopes import Scope
from ops.api import manual
from ops.api.problems import answer_to, problem
from pipeline.core.settings.validation import MEGABYTE
from pipeline.review.accounts.tokens import Token, find_token
from workers.runtime import Runtime

_HEADERS = {
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    # The console shares this origin, so a sender's file must never run in it.
    "content-security-policy": "default-src 'none'; sandbox",
}
_BEARER = HTTPBearer(scheme_name="token", auto_error=False)


class TokenGate:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self._app, self._runtime = app, runtime

    async def __call__(self, call: Call, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        if call["type"] == "lifespan":
            await self._app(call, receive, send)
        else:
            app = await self._admit(call)
            await app(call, self._limited(call, receive), send_guarded)

    async def _admit(self, call: Call) -> ASGIApp:
        # A browser repeats a Basic login unasked, also for another site's form. So it opens the manual and no more.
        is_page = manual.serves(call["path"].removeprefix(call.get("root_path", "")))
        secret = _secret_in(Headers(scope=call).get("authorization", ""), basic=is_page)
        try:
            token = await run_in_threadpool(self._find, secret) if secret else None
        except SQLAlchemyError as error:
            return answer_to(error)
        if token is None:
            challenge = 'Basic realm="postroom API: give a token as the password"' if is_page else "Bearer"
            detail = "The token is unknown, expired or revoked" if secret else "Send Authorization: Bearer TOKEN"
            return problem(401, detail, {"www-authenticate": challenge})
        call["postroom.token"] = token
        return self._app

    def _find(self, secret: str, *, again: bool = True) -> Token | None:
        try:
            with self._runtime.reading() as connection:
                return find_token(connection, secret)
        except DBAPIError as error:
            # A connection that lay idle through a restart of Postgres fails once.
            if again and error.connection_invalidated:
                return self._find(secret, again=False)
            raise

    def _limited(self, call: Call, receive: Receive) -> Receive:
        megabytes, taken = self._runtime.settings.api.max_size_mb, 0
        length = Headers(scope=call).get("content-length", "")
        declared = int(length[:18]) if length.isdecimal() else 0

        def refuse_above(size: int) -> None:
            if size > megabytes * MEGABYTE:
                raise HTTPException(413, f"The body is larger than {megabytes:g} MB (api.max_size_mb)")

        async def limited() -> Message:
            nonlocal taken
            refuse_above(declared)
            message = await receive()
            taken += len(message.get("body", b""))
            refuse_above(taken)
            return message

        return limited


def _secret_in(authorization: str, *, basic: bool) -> str:
    scheme, _, secret = authorization.partition(" ")
    if basic and scheme.lower() == "basic":
        try:
            user, _, password = base64.b64decode(secret).decode().partition(":")
        except ValueError:
            return ""
        return (password or user).strip()
    return secret.strip() if scheme.lower() == "bearer" else ""


def require(token: Token, scope: Scope) -> None:
    if scope not in token.scopes:
        raise HTTPException(403, f"The token {token.name} lacks the scope {scope}")


def needs(scope: Scope) -> Any:
    async def check(token: Caller, _documented: Annotated[object, Depends(_BEARER)]) -> None:
        require(token, scope)

    return Security(check, scopes=[scope.value])


async def _caller(request: Request) -> Token:
    token: Token = request.scope["postroom.token"]
    return token


async def _runtime(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


Caller = Annotated[Token, Depends(_caller)]
AppRuntime = Annotated[Runtime, Depends(_runtime)]
