"""A person gives an unknown sender a standing record, so that their mail can open records under it."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from models.items import items
from models.records import record_keys, records
from models.states import Authentication
from pipeline.core import audit
from pipeline.core.database import Lock, lock
from pipeline.core.references import key_of
from pipeline.decisions.policy import Policy
from pipeline.item.parties import Party
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.records import senders, standing
from pipeline.records.importing import import_records
from pipeline.records.rows import RecordRow, RowFile, fold, tidy_reference
from pipeline.review.deciding.values import plain
from pipeline.review.matter import Matter
from pipeline.review.states import Refused

_LONGEST_KIND = 64


@dataclass(frozen=True)
class Newcomer:
    address: str
    #: None where anyone can have an address.
    domain: str | None
    #: The role that the action asks of its sender.
    role: str | None


def newcomer_of(matter: Matter) -> Newcomer | None:
    """The writer of a mail that would open a record, if they have no standing record to open it under."""
    dossier, home = matter.dossier, matter.anchoring.standing
    specs = [spec for offer in matter.leading if (spec := matter.specs.get(offer.name)) and spec.opens]
    if not (specs and matter.waits and dossier and dossier.author) or matter.verdict:
        return None
    if dossier.authentication is Authentication.FAIL or (
        home and matter.families.lists(home.record_id, dossier.author)
    ):
        return None
    try:
        party = Party.parse(dossier.author)
    except ValueError:
        return None
    return Newcomer(party.name, None if senders.is_public(party) else party.domain, next(iter(specs[0].roles), None))


def add(ledger: Ledger, policy: Policy, by: str, item_id: str, *, kind: str, reference: str, whole_domain: bool) -> str:
    """Returns the new record's reference. The mail that waited for it is read again."""
    kind = plain(kind).lower()
    if not 0 < len(kind) <= _LONGEST_KIND:
        raise Refused(f"Enter the kind of record, of up to {_LONGEST_KIND} characters.")
    try:
        reference = tidy_reference(plain(reference))
    except ValueError as error:
        raise Refused(f"The reference {error}.") from None
    with ledger.transaction() as transaction:
        connection = transaction.connection
        lock(connection, Lock.RECORDS)
        progress.lock_items(connection, items.c.id == item_id)
        matter = Matter.load(connection, policy, item_id)
        if matter.item.assignee not in (None, by):
            raise Refused(f"{matter.item.assignee} has claimed it. Take it over first.")
        if not (newcomer := newcomer_of(matter)):
            raise Refused("This mail does not wait for its sender to be added.")
        if standing.of_sender(connection, newcomer.address):
            raise Refused("Its sender has a standing record already. Enter that as the action's record.")
        if not (name := newcomer.domain if whole_domain else newcomer.address):
            raise Refused("Anyone can have an address at that domain. Add the address alone.")
        named = records.c.id.in_(select(record_keys.c.record_id).filter_by(key=key_of(reference)))
        for taken in (records.c.folded == fold(reference), named):
            if other := connection.scalar(select(records.c.reference).where(taken).limit(1)):
                raise Refused(f"That names {other} already. Choose another reference, or import a new party for it.")
        party = f"{newcomer.role}:{name}" if newcomer.role else name
        row = RecordRow(kind, reference, parties=(party,), attributes={standing.COLUMN: "yes"})
        import_records(transaction, RowFile(Path("the form"), [row]))
        audit.record(connection, by, "record.added", item_id, reference=reference, whole_domain=whole_domain)
    return reference
