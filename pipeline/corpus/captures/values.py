"""Front matter is typed by people and by many tools, so each value is read for what it can give."""

import math
from datetime import UTC, datetime, time
from typing import Any


def text_in(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""


def list_in(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def dict_in(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def number_in(value: object) -> float | None:
    try:
        number = float(text_in(value))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def time_in(value: object, *, end_of_day: bool = False) -> datetime | None:
    """ISO 8601 only, since 01/02 could be either day. A time without a zone is in UTC."""
    text = text_in(value)
    try:
        found = datetime.fromisoformat(text)
        if end_of_day and len(text) <= len("2026-01-01"):
            found = datetime.combine(found, time.max)
        return found.astimezone(UTC) if found.tzinfo else found.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
