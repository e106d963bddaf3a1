"""Where mail comes from: `[imap.NAME]`, `[graph.NAME]`, `[folder.NAME]`, `[lmtp]`, and `[sent]` for what we sent."""

import ipaddress
import re
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    IPvAnyNetwork,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from pipeline.core.settings.bindings import Bound
from pipeline.core.settings.secret import Secret
from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, check_url

#: Each is a setting of this name, and a process of this name.
KINDS = ("imap", "graph", "lmtp", "folder")
#: Replies answer mail that was sent before the backlog starts.
SENT_HEAD_START = timedelta(days=90)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_private_url(url: str) -> str:
    check_url(url, "https", "http", needs_host=True)
    if urlsplit(url).scheme == "http" and not is_loopback(urlsplit(url).hostname or ""):
        raise ValueError("must start with https://, since secrets are sent there")
    return url.rstrip("/")


def _is_a_name(name: str) -> str:
    if not re.fullmatch(r"[\w.@-]{1,64}", name):
        raise ValueError("a source's name must be made of letters, digits, - and _")
    return name


def _is_a_host(host: str) -> str:
    if re.search(r"[/\s@]", host) or host.count(":") == 1:
        raise ValueError("must be the server's name alone, such as imap.example.com. The port has its own setting")
    return host


def _is_a_list(given: object) -> object:
    if not isinstance(given, list | tuple):
        raise ValueError('must be a list, such as ["one", "another"]')
    return given


def _is_not_blank(given: object) -> object:
    if given == "":
        raise ValueError("must not be empty")
    return given


def _has_named_tables(given: object, field: ValidationInfo) -> object:
    if not isinstance(given, dict) or not all(isinstance(table, dict | Section) for table in given.values()):
        raise ValueError(f"each source needs a name of your choice, as in [{field.field_name}.NAME]")
    return given


Table = TypeVar("Table")
Name = Annotated[str, AfterValidator(_is_a_name)]
Line = Annotated[str, Field(min_length=1, pattern=r"^[^\r\n\x00]*$")]
Host = Annotated[Line, AfterValidator(_is_a_host)]
Named = Annotated[Mapping[Name, Table], BeforeValidator(_has_named_tables)]
Lines = Annotated[tuple[Line, ...], BeforeValidator(_is_a_list)]
Place = Annotated[Path, BeforeValidator(_is_not_blank)]
PrivateUrl = Annotated[str, AfterValidator(_is_private_url)]
Wait = Annotated[float, Field(ge=0, le=10**6)]


class OAuthSettings(Section):
    token_url: PrivateUrl
    client_id: Line
    client_secret: Secret | None = None
    #: Left out, the client signs in as itself.
    refresh_token: Secret | None = None
    scope: Line | None = None

    @model_validator(mode="after")
    def _has_a_grant(self) -> Self:
        if not (self.client_secret or self.refresh_token):
            raise ValueError("needs a refresh_token, a client_secret, or both")
        return self


class MailboxSettings(Bound):
    folders: Lines = ("INBOX",)
    sent_folder: Line | None = None
    #: Mail that the server received before this day is not read.
    since: Annotated[date, Field(ge=date(1971, 1, 1))] | None = None
    poll_seconds: Seconds = 60
    timeout_seconds: Seconds = 60

    @model_validator(mode="after")
    def _reads_each_folder_once(self) -> Self:
        if not self.all_folders():
            raise ValueError("names no folder")
        if len({folder.casefold() for folder in self.all_folders()}) < len(self.all_folders()):
            raise ValueError("names a folder twice, in folders or as sent_folder")
        return self

    def all_folders(self) -> list[str]:
        return [*self.folders, *filter(None, [self.sent_folder])]

    def start_of(self, folder: str) -> date | None:
        return self.since - SENT_HEAD_START if self.since and folder == self.sent_folder else self.since


class ImapSettings(MailboxSettings):
    host: Host
    port: int | None = Field(default=None, ge=1, le=65535)
    security: Literal["tls", "starttls", "none"] = "tls"
    ca_file: Path | None = None
    user: Line
    password: Secret | None = None
    oauth: OAuthSettings | None = None
    #: The mailbox's address, where `user` is something else.
    mailbox: Line | None = None
    idle: bool = True
    move_to: Line | None = None

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if bool(self.password) == bool(self.oauth):
            raise ValueError("needs either a password or an oauth table")
        if self.security == "none" and not is_loopback(self.host):
            raise ValueError('security = "none" would send the password in the clear, so the host must be loopback')
        if self.move_to and self.move_to.casefold() in (folder.casefold() for folder in self.all_folders()):
            raise ValueError("move_to must not be a folder that is read")
        return self


class GraphSettings(MailboxSettings):
    tenant: Annotated[str, Field(pattern=r"^[\w.-]+$")]
    client_id: Line
    client_secret: Secret
    mailbox: Line
    poll_seconds: Seconds = 20
    graph_url: PrivateUrl = "https://graph.microsoft.com"
    login_url: PrivateUrl = "https://login.microsoftonline.com"

    def oauth(self) -> OAuthSettings:
        return OAuthSettings.model_construct(
            token_url=f"{self.login_url}/{self.tenant}/oauth2/v2.0/token",
            client_id=self.client_id,
            client_secret=self.client_secret,
            scope=f"{self.graph_url}/.default",
        )


class FolderSettings(Bound):
    path: Place
    move_to: Place | None = None
    #: Left out, files are trusted unless the folder is a Maildir, which a mail server fills.
    trusted: bool | None = None
    poll_seconds: Seconds = 2
    #: How long a file must be unchanged, once the kernel has said that no program is writing it.
    settle_seconds: Wait = 2
    #: How long it must be unchanged where the kernel cannot say.
    blind_settle_seconds: Wait = 60
    #: With `.done`, `a.pdf` waits for `a.pdf.done`.
    marker_suffix: Annotated[str, Field(pattern=r"^[\w.-]+$")] | None = None
    max_size_mb: PositiveInt = 256


class LmtpSettings(Bound):
    url: str | None = None
    max_size_mb: PositiveInt = 64
    #: The networks that may connect. Empty admits whoever can reach the port.
    clients: tuple[IPvAnyNetwork, ...] = ()

    @field_validator("url")
    @classmethod
    def _is_lmtp(cls, url: str) -> str:
        check_url(url, "lmtp", needs_host=True)
        if not urlsplit(url).port:
            raise ValueError("must name a port, such as lmtp://127.0.0.1:2424")
        return url

    def __bool__(self) -> bool:
        return self.url is not None


class SentSettings(Section):
    template_header: Line = "X-Postroom-Template"
    reference_header: Line = "X-Postroom-Reference"
    #: By template, the ways in which its subject starts. `*` stands for any text.
    subjects: dict[Line, Lines] = Field(default_factory=dict)
    #: How long a sent mail waits for its record.
    wait_days: Annotated[int, Field(ge=1, le=36_500)] = 365
