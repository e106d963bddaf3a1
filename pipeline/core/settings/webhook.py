"""The `[webhook]` table: a subscriber that variables alone can set up."""

import base64
import binascii
from typing import Self

from pydantic import SecretStr, field_validator, model_validator

from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, check_url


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


def signing_key(secret: SecretStr) -> bytes:
    prefix, _, encoded = secret.get_secret_value().partition("_")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if prefix != "whsec" or not key:
        raise ValueError("must be whsec_ followed by base64, such as the output of: openssl rand -base64 32")
    return key
