"""The settings of the ledger, the pools, anchoring, deciding, matching and logs."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, field_validator, model_validator

from handlers.kit.matching.tolerances import Tolerances
from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, Share

_PARTY_WITH_ROLE = re.compile(r"(?i)(?!mailto:|https?:)[\w -]+:\s*(?:[^\s@:<>,;*]*@)?[\w-]+(?:\.[\w-]+)+\.?")


class LedgerSettings(Section):
    lease_seconds: Seconds = 30
    retry_base_seconds: Seconds = 2
    retry_max_seconds: Seconds = 3600
    retry_max_attempts: PositiveInt = 84
    max_crashes: PositiveInt = 3
    job_timeout_seconds: Seconds = 3600
    batch_size: PositiveInt = 32
    batch_seconds: Seconds = 0.4


class Concurrency(Section):
    ingestion: PositiveInt = 2
    validation: PositiveInt = 2
    classification: PositiveInt = 2
    extraction: PositiveInt = 2
    delivery: PositiveInt = 3


class LaneCaps(Section):
    """How many jobs of a lane may be in flight in the whole fleet. A lane is `kind` or `kind:name`."""

    ocr: PositiveInt = 1
    subscriber: PositiveInt = 2

    def of(self, lane: str) -> int:
        cap: int = getattr(self, lane.partition(":")[0])
        return cap


class AnchoringSettings(Section):
    shapes: tuple[Annotated[str, Field(pattern=r"[#@\w]")], ...] = ()
    ancestor_wait_seconds: Annotated[float, Field(ge=0)] = 120
    late_match_hours: PositiveFloat = 48
    #: The parties to every record, each with its role.
    parties: tuple[str, ...] = ()

    @field_validator("parties")
    @classmethod
    def _have_roles(cls, entries: tuple[str, ...]) -> tuple[str, ...]:
        for entry in entries:
            if not _PARTY_WITH_ROLE.fullmatch(entry.strip()):
                raise ValueError(f"{entry!r} must be a role and a domain or an address, such as carrier:van.example")
        return entries


class DecidingSettings(Section):
    publish_at: Share = 0.95
    propose_at: Share = 0.6
    #: By action name, in place of `publish_at`. Above 1, the action always goes to a person.
    thresholds: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    shadow: bool = False
    order_wait_seconds: Annotated[float, Field(ge=0, le=86_400)] = 120

    @model_validator(mode="after")
    def _bands_are_in_order(self) -> Self:
        if self.propose_at > min([self.publish_at, *self.thresholds.values()]):
            raise ValueError("propose_at must not be above publish_at or an action's threshold")
        return self


class MatchingSettings(Section):
    price_percent: Annotated[float, Field(ge=0, le=100)] = float(Tolerances.price_percent)
    quantity_percent: Annotated[float, Field(ge=0, le=100)] = float(Tolerances.quantity_percent)
    carriage_amount: NonNegativeFloat = float(Tolerances.carriage_amount)
    carriage_percent: Annotated[float, Field(ge=0, le=100)] = float(Tolerances.carriage_percent)
    carriage_limit: NonNegativeFloat = float(Tolerances.carriage_limit)

    @model_validator(mode="after")
    def _amount_is_within_the_limit(self) -> Self:
        if "carriage_amount" in self.model_fields_set and self.carriage_amount > self.carriage_limit:
            raise ValueError("carriage_amount must not be above carriage_limit")
        return self

    @property
    def tolerances(self) -> Tolerances:
        return Tolerances(**{name: Decimal(str(value)) for name, value in self})


class LogSettings(Section):
    level: Literal["debug", "info", "warning", "error"] = "info"
    format: Literal["auto", "json", "console"] = "auto"
