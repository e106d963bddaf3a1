"""Works out what a mail means: its category, and then what follows from it."""

from pipeline.understanding.bank import announces_bank_change
from pipeline.understanding.outcome import Choice, Example, Interpretation, Method
from pipeline.understanding.reader import Reader

__all__ = ["Choice", "Example", "Interpretation", "Method", "Reader", "announces_bank_change"]
