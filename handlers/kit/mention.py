"""A value as it stands in a text."""

from dataclasses import dataclass
from typing import Generic, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Mention(Generic[Value]):
    value: Value
    start: int
    end: int
    #: False where the words could be read another way, as 04/03/2026 can. The value is then the likelier reading.
    sure: bool = True
