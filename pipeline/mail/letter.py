"""A mail taken out of its format, before anything is made of what it says."""

from dataclasses import dataclass, field

from pipeline.mail.mime.headers import Headers


@dataclass(frozen=True)
class Attachment:
    path: str
    filename: str | None
    data: bytes
    declared_type: str | None = None
    content_id: str | None = None
    #: Shown in the body, and not offered as a file.
    inline: bool = False


@dataclass(frozen=True)
class Passage:
    """One stretch of the body, in either form or both."""

    plain: str = ""
    html: str = ""


@dataclass
class Letter:
    headers: Headers
    passages: list[Passage] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    defects: list[str] = field(default_factory=list)
