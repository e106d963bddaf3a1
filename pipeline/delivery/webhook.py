"""Posts events to a URL, signed as Standard Webhooks specifies."""

import base64
import hmac
import time
from functools import cached_property
from http import HTTPStatus
from typing import TYPE_CHECKING

from pipeline.delivery.events import Event
from pipeline.errors import Permanent, Retryable
from pipeline.ledger.retry import parse_retry_after
from pipeline.settings.fleet import WebhookSettings, signing_key
from pipeline.version import VERSION

if TYPE_CHECKING:
    import httpx

#: An answer's body is read only so that its connection can be used again, and only up to this size.
LONGEST_ANSWER = 64 * 1024


class Webhook:
    def __init__(self, settings: WebhookSettings) -> None:
        if settings.url is None or settings.secret is None:
            raise ValueError("a webhook needs a url and a secret")
        self._url = settings.url.get_secret_value()
        self._keys = [signing_key(settings.secret)]
        self._timeout = settings.timeout_seconds

    def wants(self, action: str) -> bool:
        return True

    def send(self, event: Event) -> None:
        import httpx

        body = event.model_dump_json().encode()
        deadline = time.monotonic() + self._timeout
        try:
            with self._client.stream("POST", self._url, content=body, headers=self._headers(event.id, body)) as answer:
                _skim(answer, deadline)
        except httpx.TimeoutException:
            raise Retryable("webhook_timeout", f"the receiver did not answer in {self._timeout:g} s") from None
        except httpx.HTTPError as error:
            # Its message may hold the URL, and the URL a secret.
            cause = "its certificate is not trusted" if "CERTIFICATE_VERIFY" in str(error) else type(error).__name__
            raise Retryable("webhook_unreachable", f"the receiver cannot be reached: {cause}") from None
        if answer.status_code == HTTPStatus.GONE:
            raise Permanent("webhook_gone", "the receiver answered 410: it wants no more events")
        if not answer.is_success:
            wait = parse_retry_after(answer.headers.get("retry-after"))
            raise Retryable("webhook_refused", f"the receiver answered {answer.status_code}", retry_after=wait)

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        headers = {"content-type": "application/json", "user-agent": f"postroom/{VERSION}"}
        return httpx.Client(headers=headers, timeout=self._timeout, follow_redirects=False)

    def _headers(self, event_id: str, body: bytes) -> dict[str, str]:
        timestamp = str(int(time.time()))
        signed = f"{event_id}.{timestamp}.".encode() + body
        signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in self._keys)
        return {
            "webhook-id": event_id,
            "webhook-timestamp": timestamp,
            "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
        }


def _skim(answer: "httpx.Response", deadline: float) -> None:
    """The status is the verdict, so a body that is endless or broken changes nothing."""
    import httpx

    try:
        for _ in answer.iter_raw():
            if answer.num_bytes_downloaded > LONGEST_ANSWER or time.monotonic() > deadline:
                return
    except httpx.HTTPError:
        return
