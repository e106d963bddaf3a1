"""How far a model is believed, by how often it has agreed with readers that were sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from handlers.kit.checking import UNCLEAR

#: How many of its latest comparisons count.
_WINDOW = 30
#: To be trusted, it must have agreed on so many mails, and on this share.
FEWEST, _AGREES_ON = 5, 0.6
#: A sure reader errs too, so each so many further comparisons excuse one mail for which it named another outcome.
_EXCUSE_ONE = 4
_WORTH_TELLING = 3


class Trust(StrEnum):
    #: It may stop an action or a closure, and propose one.
    ON_TRIAL = "on_trial"
    #: It may also publish and close, with a second reader.
    TRUSTED = "trusted"
    #: Its answers change nothing. It is still asked, so that it can recover.
    IGNORED = "ignored"


@dataclass(frozen=True)
class Standing:
    trust: Trust
    agreed: int
    compared: int

    @property
    def is_slipping(self) -> bool:
        """Whether its record speaks against it, and is not merely short."""
        return self.trust is not Trust.TRUSTED and self.compared - self.agreed >= _WORTH_TELLING


def standing_of(record: Sequence[tuple[str, str]]) -> Standing:
    """`record` has the model's label and the sure reader's for each mail, newest first."""
    # One that always gives the same answer is right whenever the mail happens to fit.
    is_varied = len({said for said, known in record if said == known}) > 1
    record = record[:_WINDOW]
    agreed = sum(said == known for said, known in record)
    # To ask for a person where none was needed does no harm.
    contradicted = sum(said not in (known, UNCLEAR) for said, known in record)
    missed = len(record) - agreed
    if missed >= FEWEST and missed > agreed:
        return Standing(Trust.IGNORED, agreed, len(record))
    is_proven = agreed >= max(FEWEST, _AGREES_ON * len(record)) and contradicted * _EXCUSE_ONE <= len(record) - FEWEST
    return Standing(Trust.TRUSTED if is_proven and is_varied else Trust.ON_TRIAL, agreed, len(record))
