"""Works out what a mail means: its category, and then what follows from it."""

from pipeline.meaning.bank import announces_bank_change
from pipeline.meaning.outcome import Choice, Example, Interpretation, Method
from pipeline.meaning.reader import Reader

__all__ = ["Choice", "Example", "Interpretation", "Method", "Reader", "announces_bank_change"]
