"""Lays out the health charts, which a template then draws as SVG."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from ops.console.wording import GROUPS
from pipeline.review.reports.health import Day

HEIGHT, LEFT, TOP, BOTTOM = 210, 44, 12, 26
#: Each chart is drawn a second time for a phone, where a wide one would shrink with its labels.
WIDE, HALF, NARROW = 1120, 540, 320


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    group: str
    tooltip: str


@dataclass
class Chart:
    width: int
    height: int = HEIGHT
    left: int = LEFT
    #: Each is a place and its label.
    rows: list[tuple[float, str]] = field(default_factory=list)
    columns: list[tuple[float, str]] = field(default_factory=list)
    bars: list[Bar] = field(default_factory=list)
    #: Each is x, y and its tooltip.
    points: list[tuple[float, float, str]] = field(default_factory=list)

    def x(self, place: int, count: int) -> float:
        return round(LEFT + (self.width - LEFT - 12) * (place + 0.5) / count, 1)

    @staticmethod
    def y(share: float) -> float:
        return round(HEIGHT - BOTTOM - share * (HEIGHT - BOTTOM - TOP), 1)


def health_of(days: Sequence[Day]) -> dict[str, Any]:
    """What the health template takes."""
    arrived, judged = sum(day.arrived for day in days), sum(day.judged for day in days)
    halves = (HALF, NARROW)
    return {
        "waiting": days[-1].waiting or {},
        "arrived": arrived,
        "judged": judged,
        "automated": sum(day.automatic for day in days) / arrived if arrived else None,
        "agreement": sum(day.agreed for day in days) / judged if judged else None,
        "sizes": [stacked({day.day: day.waiting or {} for day in days}, width) for width in (WIDE, NARROW)],
        "automation": [shares({day.day: (day.automatic, day.arrived) for day in days}, width) for width in halves],
        "agreeing": [shares({day.day: (day.agreed, day.judged) for day in days}, width) for width in halves],
    }


def stacked(days: Mapping[date, Mapping[str, int]], across: int) -> Chart:
    step = _round_step(max(sum(counts.values()) for counts in days.values()) / 4)
    chart = _frame(across, list(days), [f"{step * line:,}" for line in range(5)])
    width = min(36, (chart.width - LEFT) / len(days) * 0.68)
    for place, (day, counts) in enumerate(days.items()):
        below = 0
        for group, (label, _) in GROUPS.items():
            if count := counts.get(group, 0):
                top, bottom = chart.y((below + count) / (4 * step)), chart.y(below / (4 * step))
                left = round(chart.x(place, len(days)) - width / 2, 1)
                tooltip = f"{_label(day)}: {count} {label.lower()}"
                chart.bars.append(Bar(left, top, round(width, 1), round(bottom - top, 1), group, tooltip))
                below += count
    return chart


def shares(days: Mapping[date, tuple[int, int]], across: int) -> Chart:
    """A day with nothing to count has no point, since it was not a day of none."""
    chart = _frame(across, list(days), [f"{25 * line}%" for line in range(5)])
    chart.points = [
        (chart.x(place, len(days)), chart.y(part / whole), f"{_label(day)}: {part} of {whole}")
        for place, (day, (part, whole)) in enumerate(days.items())
        if whole
    ]
    return chart


def _frame(width: int, days: Sequence[date], labels: Sequence[str]) -> Chart:
    chart = Chart(width)
    chart.rows = [(chart.y(line / 4), label) for line, label in enumerate(labels)]
    every = math.ceil(len(days) / (width // 100))
    chart.columns = [(chart.x(place, len(days)), _label(days[place])) for place in range(len(days) - 1, -1, -every)]
    return chart


def _round_step(least: float) -> int:
    power = 10 ** max(0, math.floor(math.log10(max(least, 1))))
    return int(next(power * each for each in (1, 2, 3, 5, 10) if power * each >= least))


def _label(day: date) -> str:
    return f"{day.day} {day:%b}"
