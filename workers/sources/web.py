"""HTTP, as the token servers and Microsoft Graph need it."""

import ssl
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx

from pipeline.core.errors import Retryable
from pipeline.ledger.retry import parse_retry_after
from workers.sources.source import unreachable

LONGEST_RETRY_AFTER = 3600
THROTTLED = "throttled"


class Web:
    def __init__(self, timeout: float, tls: ssl.SSLContext | None = None) -> None:
        self._client = httpx.Client(timeout=timeout, verify=tls or ssl.create_default_context())

    def request(self, method: str, url: str, **options: Any) -> httpx.Response:
        """Raises `Retryable` if the server asks us to slow down. It follows no redirect."""
        host = urlsplit(url).netloc.rpartition("@")[2]
        try:
            response = self._client.request(method, url, **options)
        except httpx.HTTPError as error:
            raise unreachable(host, error) from None
        if response.status_code in (429, 503):
            summary = f"{host} is busy or throttles us ({response.status_code}). It is asked again when it allows"
            wait = parse_retry_after(response.headers.get("retry-after"))
            raise Retryable(THROTTLED, summary, retry_after=wait and min(wait, LONGEST_RETRY_AFTER))
        return response


def json_of(response: httpx.Response) -> dict[str, Any]:
    """Empty if it is not a JSON object."""
    with suppress(ValueError):
        if isinstance(body := response.json(), dict):
            return body
    return {}
