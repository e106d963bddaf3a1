"""Suggestions that stand, but that a person must look at."""

from dataclasses import dataclass
from datetime import datetime

HOLDS = "holds.jsonl"


@dataclass(frozen=True)
class HeldCapture:
    path: str
    #: Tells which of the capture's suggestions is meant.
    proposed_at: datetime
    reason: str
