"""The `[smtp]` table: the server through which people send reminders."""

from email.utils import getaddresses
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from pipeline.core.settings.secret import Secret
from pipeline.core.settings.section import Section
from pipeline.core.settings.sources import Host, Line, is_loopback
from pipeline.core.settings.values import is_address

PORTS = {"starttls": 587, "tls": 465, "none": 25}


class SmtpSettings(Section):
    #: Left out, a reminder can only be taken to a mail program.
    host: Host | None = None
    port: int | None = Field(default=None, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    ca_file: Path | None = None
    user: Line | None = None
    password: Secret | None = None
    #: A mailbox that postroom reads, so that it sees the replies.
    sender: Line | None = None

    @field_validator("sender")
    @classmethod
    def _is_one_address(cls, sender: str) -> str:
        if len(found := getaddresses([sender])) != 1 or not is_address(found[0][1]):
            raise ValueError('must be one address, such as "Buying <buying@example.com>"')
        return sender

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.host and not self.sender:
            raise ValueError("needs a sender: the address that reminders come from")
        if bool(self.user) != bool(self.password):
            raise ValueError("needs both a user and a password, or neither")
        if self.security == "none" and self.password and not is_loopback(self.host or ""):
            raise ValueError('security = "none" would send the password in the clear, so the host must be loopback')
        return self
