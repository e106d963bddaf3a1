"""The `[retention]` table: for how many days each kind of data is kept."""

from datetime import timedelta
from typing import Annotated, Literal

from pydantic import PlainValidator

from pipeline.core.settings.section import Section

LONGEST = 36_500


def _days(value: object) -> object:
    # Zero means "at once" in some programs and "never" in others, and a wrong guess here cannot be undone.
    if value == "forever" or (type(value) is int and 1 <= value <= LONGEST):
        return value
    raise ValueError(f'must be a whole number of days from 1 to {LONGEST}, or "forever"')


Days = Annotated[int | Literal["forever"], PlainValidator(_days)]


class RetentionSettings(Section):
    #: Mail that a person discarded, from that decision.
    discarded_days: Days = 30
    #: Any other settled mail, with its files, from its last change.
    mail_days: Days = "forever"
    #: Settled mail that led to no event, if it is to go sooner.
    no_action_days: Days = "forever"
    events_days: Days = "forever"
    attempts_days: Days = "forever"
    model_calls_days: Days = "forever"
    audit_days: Days = "forever"

    def period(self, kind: str) -> timedelta | None:
        days = getattr(self, f"{kind}_days")
        return None if days == "forever" else timedelta(days=days)
