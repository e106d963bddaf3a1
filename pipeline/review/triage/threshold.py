"""The auto-routable threshold, which people's decisions move: quickly up, and slowly down."""

from dataclasses import dataclass, replace

from pipeline.review.triage.tasks import AUTO_ROUTABLE_AT

OVERRIDES_TO_RAISE = 3
STEP_UP = 0.02
CONFIRMATIONS_TO_LOWER = 20
STEP_DOWN = 0.01
LOWEST = 0.9
HIGHEST = 1.0


@dataclass(frozen=True)
class Threshold:
    value: float = AUTO_ROUTABLE_AT
    #: How many there have been in a row.
    overrides: int = 0
    confirmations: int = 0

    def overridden(self) -> "Threshold":
        if self.overrides + 1 < OVERRIDES_TO_RAISE:
            return Threshold(self.value, overrides=self.overrides + 1)
        return Threshold(max(self.value, min(HIGHEST, round(self.value + STEP_UP, 3))))

    def confirmed(self, *, bulk: bool = False) -> "Threshold":
        """Nobody looked at each item of a bulk action, so one teaches nothing."""
        return self if bulk else replace(self, overrides=0, confirmations=self.confirmations + 1)

    @property
    def earned(self) -> float | None:
        """The lower value that clean confirmations have earned, if any."""
        if self.confirmations < CONFIRMATIONS_TO_LOWER or self.value <= LOWEST:
            return None
        return max(LOWEST, round(self.value - STEP_DOWN, 3))

    def lowered(self) -> "Threshold":
        """Takes up what was earned."""
        return self if self.earned is None else Threshold(self.earned)

    def notice_since(self, before: "Threshold") -> str | None:
        if self.value == before.value:
            return None
        cause, way = (
            (f"{OVERRIDES_TO_RAISE} overrides", "rose")
            if self.value > before.value
            else (f"{CONFIRMATIONS_TO_LOWER} confirmations", "fell")
        )
        return f"After {cause} in a row, the auto-routable threshold {way} from {before.value:g} to {self.value:g}."
