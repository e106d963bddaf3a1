"""A person takes back a published action. It has no undo window, since the action can be published again."""

from collections.abc import Mapping

from sqlalchemy import func, update

from models.items import items
from pipeline.core import audit
from pipeline.core.errors import SetupError
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions.policy import Policy
from pipeline.decisions.withdrawing import withdraw
from pipeline.item.decision import Decision
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.review.deciding.recording import check_free
from pipeline.review.deciding.values import note_of
from pipeline.review.learning import editions
from pipeline.review.matter import Matter
from pipeline.review.seen import Seen
from pipeline.review.states import Refused


def take_back(
    ledger: Ledger,
    policy: Policy,
    subscribers: Mapping[str, Subscription],
    by: str,
    item_id: str,
    event_id: str,
    typed: str,
    *,
    seen: Seen,
) -> Decision:
    """Returns the action that was withdrawn. `typed` is the reason, which goes to every subscriber."""
    if not (reason := note_of(typed)):
        raise Refused("Say why it is withdrawn.")
    with ledger.transaction() as transaction:
        connection = transaction.connection
        progress.lock_items(connection, items.c.id == item_id)
        matter = Matter.load(connection, policy, item_id)
        if not (offer := next((each for each in matter.published if each.event_id == event_id), None)):
            raise Refused("That action no longer stands: it has been corrected or withdrawn.")
        check_free(matter, by, seen)
        audit.record(connection, by, "action.withdrawn", item_id, event=event_id, actions=[offer.name])
        # Any page that still shows the action as published is out of date.
        connection.execute(update(items).filter_by(id=item_id).values(changed_at=func.now()))
        try:
            withdraw(transaction, subscribers, event_id, by=by, reason=reason)
        except SetupError as error:
            raise Refused(str(error)) from None
    # Apart, since the edition's lock may not follow the outbox's. If this is lost, the next decision brings the news.
    with ledger.transaction() as transaction:
        editions.advance(transaction.connection)
    return offer
