"""The words of review. Their values are stored, so they never change."""

from enum import StrEnum

from sqlalchemy import ColumnElement, case, exists, literal_column, select

from models.items import items
from models.review import verdicts
from models.states import ItemState
from models.states import VerdictKind as VerdictKind
from models.states import VerdictState as VerdictState
from pipeline.review.triage.tasks import Task

#: The target of a suggestion that nothing follows from a mail, and the label of such an example.
NOTHING = "nothing"


class Refused(Exception):
    """What a person asked for cannot be done. The message is for their page, and never for a log."""


class Stale(Refused):
    """The item is no longer as the person saw it."""


class Ease(StrEnum):
    """How far a suggestion may be taken without opening its item."""

    BULK = "bulk"
    SINGLY = "singly"
    OPEN = "open"


def stands(state: VerdictState) -> ColumnElement[bool]:
    """Written into the statement, so that a prepared plan can use the partial index."""
    return verdicts.c.state == literal_column(f"'{state}'")


WAITING_STATES = (ItemState.REVIEW, ItemState.FAILED)
WAITS = items.c.state.in_([literal_column(f"'{state}'") for state in WAITING_STATES])
BEING_DECIDED = exists(select(verdicts.c.id).where(verdicts.c.item_id == items.c.id, stands(VerdictState.PENDING)))
SETTLED = stands(VerdictState.APPLIED) & verdicts.c.kind.in_([kind.value for kind in VerdictKind if kind.settles])
#: Null unless the person was shown something to accept. A guess that was too weak to suggest is nobody's suggestion.
AGREED = case(
    (verdicts.c.suggestion["task"].astext.in_([Task.TRIAGE, Task.DEDUPE, Task.DISCARD]), verdicts.c.agreed)
).label("agreed")
