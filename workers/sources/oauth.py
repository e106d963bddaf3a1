"""Gets OAuth2 access tokens, by a refresh token or by the client's own secret, and renews them in time."""

import re
import threading
import time
from typing import Any

from pipeline.core.errors import SetupError
from pipeline.core.settings.sources import OAuthSettings
from workers.runtime import Runtime
from workers.sources.web import Web, json_of

#: The share of a token's life after which another is fetched.
USED_LIFE = 0.9
_ADVICE = {
    "invalid_client": "Check client_id and client_secret, which may have expired",
    "unauthorized_client": "Check client_id, and that the application is registered in this tenant",
    "invalid_grant": "Sign in again, and put the new token in refresh_token",
    "invalid_scope": "Check scope",
}


class Tokens:
    """One for each account. Its folders share it, from their threads."""

    def __init__(self, runtime: Runtime, settings: OAuthSettings, web: Web) -> None:
        self._runtime, self._settings, self._web = runtime, settings, web
        self._lock = threading.Lock()
        self._token, self._good_until = "", 0.0

    def current(self) -> str:
        with self._lock:
            if time.time() >= self._good_until:
                asked_at, answer = time.time(), self._grant()
                life = str(answer.get("expires_in"))
                self._token = answer["access_token"]
                self._good_until = asked_at + USED_LIFE * (int(life) if life.isdecimal() else 3600)
            return self._token

    def refused(self, token: str) -> None:
        with self._lock:
            if token == self._token:
                self._good_until = 0

    def _grant(self) -> dict[str, Any]:
        if not self._settings.refresh_token:
            return _granted(self._ask(grant_type="client_credentials"))
        from pipeline.mail.sources.refresh_tokens import TokenChain

        configured = self._settings.refresh_token.reveal(self._runtime.settings.home)
        with self._runtime.engine.begin() as connection:
            chain = TokenChain(connection, configured)
            latest = chain.latest() or configured
            answer = self._ask(grant_type="refresh_token", refresh_token=latest)
            if answer.get("error") == "invalid_grant" and latest != configured:
                answer = self._ask(grant_type="refresh_token", refresh_token=configured)
            if successor := _granted(answer).get("refresh_token"):
                chain.keep(successor)
        return answer

    def _ask(self, **form: str) -> dict[str, Any]:
        settings = self._settings
        form["client_id"] = settings.client_id
        if settings.client_secret:
            form["client_secret"] = settings.client_secret.reveal(self._runtime.settings.home)
        if settings.scope:
            form["scope"] = settings.scope
        response = self._web.request("POST", settings.token_url, data=form)
        return {"error": f"HTTP {response.status_code}", **json_of(response)}


def _granted(answer: dict[str, Any]) -> dict[str, Any]:
    if answer.get("access_token") and isinstance(answer["access_token"], str):
        return answer
    # Of the description, which may quote what was sent, only Microsoft's code is passed on.
    error = str(answer["error"])[:40]
    codes = ", ".join([error, *re.findall(r"AADSTS\d+", str(answer.get("error_description")))[:1]])
    advice = _ADVICE.get(error, "Check the token server's address, or the tenant")
    raise SetupError(f"the token server refused us ({codes}). {advice}")
