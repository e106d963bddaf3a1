"""Takes back a published action, with an event that names it."""

from collections.abc import Mapping

from sqlalchemy import delete, select, update

from models.bills import bills
from models.decisions import decisions, events
from models.items import items
from models.states import DecisionState, Disposition
from pipeline.core.database import Lock, lock
from pipeline.core.errors import SetupError
from pipeline.core.settings.subscribers import Subscription
from pipeline.core.text import storable
from pipeline.decisions import accepted_accounts, aliases, business_keys, marks, pairings
from pipeline.decisions.delivery import outbox
from pipeline.decisions.delivery.events import SCHEMA_VERSION, WITHDRAWN
from pipeline.ledger import progress
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import rematch
from pipeline.records.anchoring.family import Families

_OF_THE_MAIL = ("item_id", "anchor", "authentication", "sent_at", "mailbox", "sender")


def withdraw(
    transaction: Transaction, subscribers: Mapping[str, Subscription], event_id: str, *, by: str, reason: str
) -> str:
    """Frees the action's business key, and returns the new event's id. Call it last, as it publishes.

    Raises `SetupError`, before it changes anything, if the event does not stand.
    """
    connection = transaction.connection
    own = decisions.c.event_id == event_id
    progress.lock_items(connection, items.c.id.in_(select(decisions.c.item_id).where(own)))
    event = connection.execute(select(events).filter_by(id=event_id)).first()
    decided = connection.execute(select(*decisions.c["record_id", "shared_with"]).where(own)).first()
    if event is None or decided is None:
        raise SetupError("No action was published with that id, or its event has been purged.")
    families = Families.load(connection, record_ids := [decided.record_id, *(decided.shared_with or ())])
    lock(connection, Lock.NEWS, [str(families.line(each)[-1]) for each in record_ids])
    business_keys.lock_published(connection, event_id)
    if later := connection.scalar(select(events.c.name).filter_by(supersedes=event_id).limit(1)):
        done = "withdrawn already" if later == WITHDRAWN else "corrected. Withdraw its correction instead"
        raise SetupError(f"That action has been {done}.")
    for key in connection.execute(delete(bills).filter_by(event_id=event_id).returning(bills)).all():
        marks.withdrawn(connection, key)
        if key.account:
            accepted_accounts.take_back(connection, key)
    pairings.take_back(connection, [event_id])
    # With a person's name on it, a replay leaves the item alone.
    connection.execute(update(decisions).where(own).values(state=DecisionState.WITHDRAWN.value, decided_by=by))
    _conclude(transaction, event.item_id, by)
    rematch.reopen(transaction, aliases.forget(connection, [event_id]), only_idle=True)
    draft = {
        **{name: getattr(event, name) for name in _OF_THE_MAIL},
        "id": outbox.id_from(f"withdrawal v1 {event_id}"),
        "name": WITHDRAWN,
        "schema_version": SCHEMA_VERSION,
        "payload": {"action": event.name, "reason": storable(reason)},
        "documents": [],
        "supersedes": event_id,
    }
    outbox.publish(transaction, subscribers, [draft])
    return str(draft["id"])


def _conclude(transaction: Transaction, item_id: str, by: str) -> None:
    corrected = select(events.c.id).where(events.c.supersedes == decisions.c.event_id).exists()
    standing = select(decisions.c.id).filter_by(item_id=item_id, state=DecisionState.PUBLISHED.value).where(~corrected)
    ending = {"disposition": Disposition.NO_ACTION_NEEDED.value, "reason": storable(f"{by} withdrew its action")}
    transaction.connection.execute(update(items).filter_by(id=item_id).where(~standing.exists()).values(ending))
    progress.refresh(transaction.connection, [item_id])
