"""The `[storage]` table: where raw mail and files are kept."""

import re
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote, urlsplit

from pydantic import Field, field_validator, model_validator

from pipeline.core.settings.secret import Secret
from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, check_url

_BUCKET = re.compile(r"s3://(?P<bucket>[\w.-]{3,255})(?:/(?P<prefix>[^\s?#]*))?", re.ASCII | re.IGNORECASE)


class StorageSettings(Section):
    #: `s3://bucket/prefix`, or a folder. A relative folder starts from the home.
    url: str = Field(default="blobs", min_length=1)
    #: Left out, it is Amazon's.
    endpoint: str | None = None
    region: str | None = None
    #: Left out, the AWS variables and files give them.
    access_key: Secret | None = None
    secret_key: Secret | None = None
    #: Whether keys may be asked of the cloud machine's metadata service.
    instance_role: bool = False
    addressing: Literal["path", "virtual"] | None = None
    ca_file: Path | None = None
    timeout_seconds: Seconds = 60

    @field_validator("url")
    @classmethod
    def _is_a_bucket_or_a_folder(cls, url: str) -> str:
        url = url.strip()
        is_folder = url.startswith("file:///") or not re.match(r"\w+:|$", url)
        if not (is_folder or _BUCKET.fullmatch(url)) or "\x00" in unquote(url):
            raise ValueError("must be a folder, or s3://bucket/prefix. A server's address goes in storage.endpoint")
        return url

    @field_validator("endpoint")
    @classmethod
    def _is_http(cls, url: str) -> str:
        check_url(url, "https", "http", needs_host=True)
        if "@" in urlsplit(url).netloc:
            raise ValueError("must hold no keys. They go in storage.access_key and storage.secret_key")
        return url.rstrip("/")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if bool(self.access_key) != bool(self.secret_key):
            raise ValueError("needs both access_key and secret_key, or neither")
        if not self.bucket and (self.endpoint or self.access_key):
            raise ValueError("has settings for S3, but its url is a folder. Set it to s3://bucket")
        return self

    @property
    def bucket(self) -> str:
        """Empty for a folder."""
        return found["bucket"] if (found := _BUCKET.fullmatch(self.url)) else ""

    @property
    def prefix(self) -> str:
        """Empty, or with a `/` at its end."""
        found = _BUCKET.fullmatch(self.url)
        return "".join(f"{part}/" for part in ((found and found["prefix"]) or "").split("/") if part)

    def folder(self, home: Path) -> Path:
        path = unquote(self.url.removeprefix("file://")) if self.url.startswith("file://") else self.url
        return home / Path(path).expanduser()
