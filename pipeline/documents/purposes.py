"""What a type of document is for, which is all that the engine knows of it. The packs name the types."""

import tomllib
from collections.abc import Mapping
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

from pipeline.core.settings.packs import SHIPPED, shipped_packs

PURPOSES_FILE = "purposes.toml"


class Purpose(StrEnum):
    #: Asks for payment.
    DEMAND = auto()
    #: Takes back a demand, or a part of one.
    CREDIT = auto()
    #: Shows a demand that is still to come.
    ADVANCE = auto()
    ORDER = auto()
    OFFER = auto()
    #: A carrier's receipt for goods.
    CARRIAGE = auto()
    #: Lists what was sent.
    CONTENTS = auto()
    #: A statement to or by a third party, under a number of its own.
    ATTESTATION = auto()

    @property
    def types(self) -> tuple[str, ...]:
        return tuple(type for type, purpose in _purposes().items() if purpose is self)

    @property
    def usual_type(self) -> str:
        """For a document of which only the purpose is known."""
        return next(iter(self.types), "other")

    def labels(self, *forms: str) -> tuple[str, ...]:
        """The kinds of label that name such a document as its `title`, `name`, `number` or `date`."""
        return tuple(f"{form}:{type}" for form in forms for type in self.types)


#: Money moves on these.
BILLS = (Purpose.DEMAND, Purpose.CREDIT)


def purpose_of(type: str | None) -> Purpose | None:
    return _purposes().get(type or "")


def pack_vocabularies() -> list[Path]:
    """Those of packs that are switched off too, so that none of their documents is taken for another pack's."""
    return [path for pack in shipped_packs() for path in sorted((SHIPPED / pack).glob("documents/*.toml"))]


@cache
def _purposes() -> Mapping[str, Purpose]:
    tables = (tomllib.loads(path.read_text("utf-8")) for path in pack_vocabularies() if path.name == PURPOSES_FILE)
    return {type: Purpose(purpose) for table in tables for type, purpose in table.items()}
