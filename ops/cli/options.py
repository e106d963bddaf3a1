"""The kinds of value that several commands take."""

import re
from datetime import UTC, datetime, timedelta

import click

from models.states import Stage

QUEUE = click.Choice([stage.value for stage in Stage])
_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def moment(text: str) -> datetime:
    if ago := re.fullmatch(r"(\d{1,5})([smhd])", text):
        return datetime.now(UTC) - timedelta(**{_UNITS[ago[2]]: int(ago[1])})
    try:
        given = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text!r} is neither an age such as 2h nor a time such as 2026-03-01T09:00") from None
    return given if given.tzinfo else given.replace(tzinfo=UTC)
