"""The mail from which readers learn: what people decided, and what they withdrew."""

from sqlalchemy import Connection, select

from handlers.kit.checking import UNCLEAR
from models.decisions import events
from models.items import messages
from models.review import verdicts
from pipeline.decisions.delivery.events import WITHDRAWN
from pipeline.item import codec
from pipeline.item.dossier import Dossier
from pipeline.meaning.outcome import EXAMPLE_LENGTH, Example
from pipeline.review.states import VerdictState, stands

MOST_DECISIONS, MOST_WITHDRAWALS = 2000, 200


def since(connection: Connection, *, edition: int, sequence: int) -> tuple[list[Example], int]:
    """What came after that edition and that event, oldest first, and the sequence of the latest withdrawal."""
    decided = connection.execute(
        select(verdicts.c.due_at, verdicts.c.example)
        .where(stands(VerdictState.APPLIED), verdicts.c.example.is_not(None), verdicts.c.edition > edition)
        .order_by(verdicts.c.edition.desc())
        .limit(MOST_DECISIONS)
    ).all()
    withdrawn = connection.execute(
        select(*events.c["occurred_at", "item_id", "sequence"])
        .join(messages, messages.c.item_id == events.c.item_id)
        .where(events.c.supersedes.is_not(None), events.c.name == WITHDRAWN, events.c.sequence > sequence)
        .order_by(events.c.sequence.desc())
        .limit(MOST_WITHDRAWALS)
    ).all()
    found = [(row.due_at, codec.load(Example, row.example)) for row in reversed(decided)]
    for row in withdrawn:
        dossier = Dossier.load(connection, row.item_id)
        if text := dossier.new_text[:EXAMPLE_LENGTH]:
            # A withdrawal says that the action was wrong, and not what would have been right.
            found.append((row.occurred_at, Example(dossier.message.subject, text, UNCLEAR)))
    found.sort(key=lambda pair: pair[0])
    return [example for _, example in found], max((row.sequence for row in withdrawn), default=sequence)
