"""The settings of the ledger, the pools, anchoring, deciding and delivery."""

import base64
import binascii
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator, model_validator

from pipeline.settings.section import Section

Share = Annotated[float, Field(ge=0, le=1)]
Seconds = Annotated[float, Field(gt=0, le=10**8)]


class LedgerSettings(Section):
    lease_seconds: Seconds = 30
    retry_base_seconds: Seconds = 2
    retry_max_seconds: Seconds = 3600
    retry_max_attempts: PositiveInt = 84
    max_crashes: PositiveInt = 3
    job_timeout_seconds: Seconds = 3600
    batch_size: PositiveInt = 32
    batch_seconds: Seconds = 0.4


class Concurrency(Section):
    ingestion: PositiveInt = 2
    validation: PositiveInt = 2
    classification: PositiveInt = 2
    extraction: PositiveInt = 2
    delivery: PositiveInt = 3


class LaneCaps(Section):
    """How many jobs of a lane may be in flight in the whole fleet. A lane is `kind` or `kind:name`."""

    ocr: PositiveInt = 1
    subscriber: PositiveInt = 2

    def of(self, lane: str) -> int:
        cap: int = getattr(self, lane.partition(":")[0])
        return cap


class AnchoringSettings(Section):
    shapes: tuple[Annotated[str, Field(pattern=r"[#@\w]")], ...] = ()
    ancestor_wait_seconds: Annotated[float, Field(ge=0)] = 120
    late_match_hours: PositiveFloat = 48


class DecidingSettings(Section):
    publish_at: Share = 0.95
    propose_at: Share = 0.6
    #: By action name, in place of `publish_at`. Above 1, the action always goes to a person.
    thresholds: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    shadow: bool = False

    @model_validator(mode="after")
    def _bands_are_in_order(self) -> Self:
        if self.propose_at > min([self.publish_at, *self.thresholds.values()]):
            raise ValueError("propose_at must not be above publish_at or an action's threshold")
        return self


class WebhookSettings(Section):
    url: SecretStr | None = None
    secret: SecretStr | None = None
    old_secret: SecretStr | None = None
    timeout_seconds: Seconds = 15

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: SecretStr) -> SecretStr:
        check_url(url.get_secret_value(), "http", "https", needs_host=True)
        return url

    @field_validator("secret", "old_secret")
    @classmethod
    def _is_base64(cls, secret: SecretStr) -> SecretStr:
        signing_key(secret)
        return secret

    @model_validator(mode="after")
    def _is_signed(self) -> Self:
        if self.url and not self.secret:
            raise ValueError("POSTROOM_WEBHOOK_URL needs POSTROOM_WEBHOOK_SECRET, since every delivery is signed")
        return self


class LogSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["auto", "json", "console"] = "auto"


def signing_key(secret: SecretStr) -> bytes:
    prefix, _, encoded = secret.get_secret_value().partition("_")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if prefix != "whsec" or not key:
        raise ValueError("must be whsec_ followed by base64, such as the output of: openssl rand -base64 32")
    return key


def check_url(url: str, *schemes: str, needs_host: bool = False) -> None:
    """Its errors leave the URL out, which may hold a password."""
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise ValueError("is not a URL: check its host and port") from None
    if parts.scheme not in schemes or "://" not in url:
        raise ValueError(f"must start with {' or '.join(f'{scheme}://' for scheme in schemes[:2])}")
    if needs_host and (not parts.hostname or any(char.isspace() for char in url)):
        raise ValueError("must name a host, and have no spaces")
