"""What is known of a document from outside it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Context:
    #: The day of the mail that brought it. None for a bare file.
    sent_on: date | None
    sender: str | None
    #: Whether a reference names one of the business's records.
    is_record: Callable[[str], bool]
    #: The file's name, and the mail's subject and text. They can confirm a value, but never supply one.
    cover: str = ""
