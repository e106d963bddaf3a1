"""The checked rows that an import takes, from a table, the API or a form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pipeline.core.references import LONGEST_KEY, key_of

LONGEST_MESSAGE_ID = 500
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class RecordRow:
    """A column that the file lacks is None, and leaves what is stored as it is."""

    kind: str
    reference: str
    parent: str | None = None
    aliases: tuple[str, ...] | None = None
    parties: tuple[str, ...] | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    line: int = field(default=0, compare=False)
    #: The kind is only for a new record.
    keeps_kind: bool = False
    #: The parties replace only the stored ones of their own roles.
    keeps_other_roles: bool = False


@dataclass(frozen=True)
class SentRow:
    message_id: str
    reference: str
    template: str | None = None
    to: str | None = None
    line: int = field(default=0, compare=False)
    #: None leaves what is stored as it is.
    sent_at: datetime | None = None


@dataclass(frozen=True)
class LineRow:
    reference: str
    #: The columns that the file has, with plain decimals and ISO dates.
    cells: Mapping[str, str]
    line: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        if not any(map(self.cells.get, ("line", "code", "description"))):
            raise ValueError("it needs a code, a description or a line's number")
        if _ROUNDED_NUMBER.fullmatch(code := self.cells.get("code", "")):
            raise _rounded(code)


Parsed = TypeVar("Parsed", RecordRow, SentRow, LineRow)


@dataclass(frozen=True)
class RowFile(Generic[Parsed]):
    path: Path
    #: A record or a mail is there once, and the lines of one record are together.
    rows: Iterable[Parsed]
    #: What a person should know of how it was read.
    notes: Sequence[str] = ()


def fold(reference: str) -> str:
    return " ".join(reference.casefold().split())


def tidy_message_id(text: str) -> str:
    message_id = text.removeprefix("<").removesuffix(">").strip()
    if not message_id or len(message_id) > LONGEST_MESSAGE_ID or re.search(r"[\s<>]", message_id):
        raise ValueError(f"{text[:80]!r} is not a Message-ID")
    return message_id


def tidy_template(text: str) -> str | None:
    return re.sub(r"[\s-]+", "_", text.lower()) or None


def tidy_reference(text: str) -> str:
    if _ROUNDED_NUMBER.fullmatch(text):
        raise _rounded(text)
    if not key_of(text):
        raise ValueError(f"{text!r} has no letter or digit, so no mail could name it")
    if len(key_of(text)) > LONGEST_KEY or len(text) > 4 * LONGEST_KEY:
        raise ValueError(f"{text[:40]!r}... has more than {LONGEST_KEY} letters and digits")
    return " ".join(text.split())


def _rounded(text: str) -> ValueError:
    return ValueError(f"{text!r} is a number that a spreadsheet has rounded. Format the column as text")
