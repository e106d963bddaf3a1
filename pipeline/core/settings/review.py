"""The `[review]` table: the console, and people's decisions."""

from typing import Annotated

from pydantic import Field, SecretStr, field_validator

from pipeline.core.settings.section import Section
from pipeline.core.settings.values import check_url


class ReviewSettings(Section):
    undo_seconds: Annotated[float, Field(ge=0, le=3600)] = 10
    session_hours: Annotated[float, Field(gt=0, le=24 * 365)] = 12
    #: Set it where the console is reached over HTTPS through a proxy that does not say so.
    secure_cookies: bool = False
    #: Whether the encoder helps to find similar mail. Without it, words alone do.
    embeddings: bool = True
    #: Encrypts the passwords of locked files. Left out, a key is made in the home, which serves a single host.
    secret_key: Annotated[SecretStr, Field(min_length=32)] | None = None
    #: Where people reach the console, for the links in notices.
    console_url: str | None = None

    @field_validator("console_url")
    @classmethod
    def _is_a_url(cls, url: str) -> str:
        check_url(url, "https", "http", needs_host=True)
        return url
