"""Posts events to a URL, signed as Standard Webhooks specifies."""

import base64
import hmac
import ssl
import time
from functools import cached_property
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.core.errors import Permanent, Retryable
from pipeline.core.settings.subscribers import WebhookSubscription, check_header_value, check_webhook_url, key_in
from pipeline.core.version import VERSION
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.notices import Notice
from pipeline.decisions.delivery.subscribers import revealed
from pipeline.ledger.retry import parse_retry_after

if TYPE_CHECKING:
    import httpx

#: An answer's body is read only so that its connection can be used again, and only up to this size.
LONGEST_ANSWER = 64 * 1024
_MOVED = "Redirects are not followed: give the new address as its url"


class Webhook:
    def __init__(self, settings: WebhookSubscription, home: Path) -> None:
        self._settings, self._home = settings, home

    def send(self, event: Event | Notice) -> None:
        body = event.model_dump_json().encode()
        answer = self._ask("POST", body, self._signed(event.id, body))
        if answer.status_code == HTTPStatus.GONE:
            raise Permanent("webhook_gone", "the receiver answered 410: it wants no more events")
        if not answer.is_success:
            wait = parse_retry_after(answer.headers.get("retry-after"))
            summary = f"the receiver answered {answer.status_code}" + (f". {_MOVED}" if answer.is_redirect else "")
            raise Retryable("webhook_refused", summary, retry_after=wait)

    def check(self) -> str:
        """Many a sound receiver takes nothing but POST, so most statuses say no more than that it is there."""
        self._keys()
        status = self._ask("HEAD", None, {}).status_code
        if status in (HTTPStatus.MOVED_PERMANENTLY, HTTPStatus.PERMANENT_REDIRECT):
            raise Retryable("webhook_refused", f"the receiver answered {status}. {_MOVED}")
        if status in (HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE, HTTPStatus.GATEWAY_TIMEOUT):
            raise Retryable("webhook_refused", f"the receiver answered {status}. Check that it is up behind its proxy")
        return f"the receiver is there. It answered {status} to a HEAD request, which it need not support"

    def _ask(self, method: str, body: bytes | None, headers: dict[str, str]) -> "httpx.Response":
        import httpx

        url = revealed("url", self._settings.url, self._home, check_webhook_url)
        for name, value in self._settings.headers.items():
            headers[name] = revealed(f"header {name}", value, self._home, check_header_value)
        timeout = self._settings.timeout_seconds
        deadline = time.monotonic() + timeout
        try:
            with self._client.stream(method, url, content=body, headers=headers) as answer:
                _skim(answer, deadline)
        except httpx.TimeoutException:
            raise Retryable("webhook_timeout", f"the receiver did not answer in {timeout:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # Its message may hold the URL, and the URL a secret.
            cause = f"{type(error).__name__}. Check its url, and that it is up"
            if "CERTIFICATE_VERIFY" in str(error):
                cause = "its certificate is not trusted. Name its issuer in ca_file"
            raise Retryable("webhook_unreachable", f"the receiver cannot be reached: {cause}") from None
        return answer

    @cached_property
    def _client(self) -> "httpx.Client":
        import httpx

        verify: ssl.SSLContext | bool = True
        if self._settings.ca_file:
            path = self._home / self._settings.ca_file.expanduser()
            try:
                verify = ssl.create_default_context(cafile=path)
            except OSError:
                raise Retryable("subscriber_setup", f"its ca_file: {path} is missing, or is not PEM") from None
        headers = {"content-type": "application/json", "user-agent": f"postroom/{VERSION}"}
        timeout = self._settings.timeout_seconds
        return httpx.Client(headers=headers, timeout=timeout, follow_redirects=False, verify=verify)

    def _keys(self) -> list[bytes]:
        secrets = {"secret": self._settings.secret, "old_secret": self._settings.old_secret}
        return [revealed(name, secret, self._home, key_in) for name, secret in secrets.items() if secret]

    def _signed(self, event_id: str, body: bytes) -> dict[str, str]:
        timestamp = str(int(time.time()))
        signed = f"{event_id}.{timestamp}.".encode() + body
        signatures = (base64.b64encode(hmac.digest(key, signed, "sha256")).decode() for key in self._keys())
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
