"""What a payload field holds, as far as its name says."""

import re
from enum import Enum, auto


class Kind(Enum):
    DATE = auto()
    AMOUNT = auto()
    REFERENCE = auto()
    OTHER = auto()


_WORDS = {
    Kind.DATE: "date day eta etd deadline until on by at from since when expiry expires start end datum fecha",
    Kind.AMOUNT: "total price amount sum cost fee charge value balance premium rent refund credit deposit net gross",
    Kind.REFERENCE: "number no id ref reference",
    Kind.OTHER: """
        currency serial code name type kind status state result reason note notes text summary description partial
        changes orders lines items item quantity count weight unit address city country location place port carrier
        vessel email phone""",
}


def parts_of(field: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", field).lower())


def kind_of(field: str) -> Kind | None:
    """The last word that says anything decides. `amount_due` is a sum, so `due` counts only alone."""
    parts = parts_of(field)
    kinds = (kind for part in reversed(parts) for kind, words in _WORDS.items() if part in words.split())
    return next(kinds, Kind.DATE if "due" in parts else None)
