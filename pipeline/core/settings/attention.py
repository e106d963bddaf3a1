"""The `[attention]` table: when a point opens."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Annotated, Literal, get_args
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import Field, field_validator

from pipeline.core.settings.section import Section

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


class AttentionSettings(Section):
    answer_days: Annotated[int, Field(ge=1, le=365)] = 3
    due_days: Annotated[int, Field(ge=0, le=365)] = 7
    weekend: Annotated[tuple[Weekday, ...], Field(max_length=6)] = ("saturday", "sunday")
    holidays: tuple[date, ...] = ()
    time_zone: str = "UTC"
    digest_hour: Annotated[int, Field(ge=0, le=23)] = 7

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            _zone(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError("is not a time zone, such as Europe/London") from None
        return name

    @property
    def zone(self) -> tzinfo:
        return _zone(self.time_zone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()

    def today(self) -> date:
        return datetime.now(self.zone).date()

    def is_working_day(self, day: date) -> bool:
        return get_args(Weekday)[day.weekday()] not in self.weekend and day not in self.holidays

    def answer_by(self, asked_on: date) -> date:
        day, left = asked_on, self.answer_days
        while left:
            day += timedelta(days=1)
            left -= self.is_working_day(day)
        return day


def _zone(name: str) -> tzinfo:
    return UTC if name == "UTC" else ZoneInfo(name)
