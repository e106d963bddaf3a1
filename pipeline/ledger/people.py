"""Which items the pipeline leaves to the person who decided them."""

from sqlalchemy import exists

from models.decisions import decisions
from models.items import items
from models.review import verdicts
from models.states import VerdictKind, VerdictState

#: A verdict settles the item or is about to, or a person has published or withdrawn one of its actions.
IS_DECIDED = exists().where(
    verdicts.c.item_id == items.c.id,
    verdicts.c.state.in_([VerdictState.PENDING.value, VerdictState.APPLIED.value]),
    verdicts.c.kind.in_([kind.value for kind in VerdictKind if kind.settles]),
) | exists().where(decisions.c.item_id == items.c.id, decisions.c.decided_by.is_not(None))
