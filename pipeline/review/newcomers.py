"""A person creates the record that a mail lacks: one that it is about, or a standing one for its sender."""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import select, update

from models.decisions import classifications
from models.items import items
from models.records import record_keys, records
from models.states import AnchorMethod, Authentication
from pipeline.core import audit
from pipeline.core.database import Lock, lock
from pipeline.core.errors import SetupError
from pipeline.core.references import key_of
from pipeline.decisions.policy import Policy
from pipeline.item import codec
from pipeline.item.anchors import Anchor
from pipeline.item.parties import Party
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Transaction
from pipeline.records import senders, standing
from pipeline.records.importing import import_records
from pipeline.records.rows import RecordRow, RowFile, fold, tidy_reference
from pipeline.review.deciding.values import plain
from pipeline.review.matter import Matter
from pipeline.review.states import Refused

_LONGEST_KIND = 64


@dataclass(frozen=True)
class Newcomer:
    #: None for a bare file.
    address: str | None
    #: None where anyone can have an address.
    domain: str | None
    #: The role that the action asks of its sender.
    role: str | None
    #: Whether its action opens a record, and so needs a standing one.
    opens: bool


def newcomer_of(matter: Matter) -> Newcomer | None:
    """The writer of a mail that has no record, or no standing record under which to open one."""
    dossier, home = matter.dossier, matter.anchoring.standing
    if not (dossier and matter.waits) or matter.verdict or dossier.authentication is Authentication.FAIL:
        return None
    specs = [spec for offer in matter.leading if (spec := matter.specs.get(offer.name))]
    opening = [spec for spec in specs if spec.opens]
    if (home and matter.families.lists(home.record_id, dossier.author)) if opening else not matter.lacks_record:
        return None
    try:
        party = Party.parse(dossier.author or "")
    except ValueError:
        return None if opening else Newcomer(None, None, None, opens=False)
    role = next((role for spec in (opening or specs)[:1] for role in spec.roles), None)
    return Newcomer(party.name, None if senders.is_public(party) else party.domain, role, bool(opening))


@dataclass(frozen=True)
class NewRecord:
    """As it was typed."""

    kind: str
    reference: str
    #: `address`, `domain` or `anyone`.
    who: str
    role: str = ""
    is_standing: bool = False


def add(ledger: Ledger, policy: Policy, by: str, item_id: str, typed: NewRecord) -> str:
    """Returns the new record's reference. The mail that waited for it is read again."""
    kind = plain(typed.kind).lower()
    if not 0 < len(kind) <= _LONGEST_KIND:
        raise Refused(f"Enter the kind of record, of up to {_LONGEST_KIND} characters.")
    try:
        reference = tidy_reference(plain(typed.reference))
    except ValueError as error:
        raise Refused(f"The reference {error}.") from None
    with ledger.transaction() as transaction:
        connection = transaction.connection
        lock(connection, Lock.RECORDS)
        progress.lock_items(connection, items.c.id == item_id)
        matter = Matter.load(connection, policy, item_id)
        if matter.item.assignee not in (None, by):
            raise Refused(f"{matter.item.assignee} has claimed it. Take it over first.")
        if not (matter.dossier and (newcomer := newcomer_of(matter))):
            raise Refused("This mail does not wait for a record to be added.")
        if newcomer.opens:
            typed = replace(typed, role=newcomer.role or "", is_standing=True)
        if typed.is_standing and standing.of_sender(connection, newcomer.address):
            raise Refused("Its sender has a standing record already. Enter that as the action's record.")
        if not matter.dossier.binding.admits(kind):
            raise Refused("Its mailbox takes no records of that kind.")
        parties = _parties(newcomer, typed)
        named = records.c.id.in_(select(record_keys.c.record_id).filter_by(key=key_of(reference)))
        for taken in (records.c.folded == fold(reference), named):
            if other := connection.scalar(select(records.c.reference).where(taken).limit(1)):
                raise Refused(f"That names {other} already. Choose another reference, or import a new party for it.")
        row = RecordRow(
            kind, reference, parties=parties, attributes={standing.COLUMN: "yes"} if typed.is_standing else {}
        )
        try:
            import_records(transaction, RowFile(Path("the form"), [row]))
        except SetupError as error:
            raise Refused(str(error)) from None
        if not newcomer.opens:
            _tie(transaction, matter, reference)
        audit.record(connection, by, "record.added", item_id, reference=reference, whole_domain=typed.who == "domain")
    return reference


def _parties(newcomer: Newcomer, typed: NewRecord) -> tuple[str, ...]:
    if typed.who == "anyone" or not newcomer.address:
        if typed.is_standing:
            raise Refused("A standing record needs a party. Say who may write.")
        return ()
    if not (name := newcomer.domain if typed.who == "domain" else newcomer.address):
        raise Refused("Anyone can have an address at that domain. Add the address alone.")
    role = plain(typed.role)
    try:
        return (str(Party.parse(f"{role}:{name}" if role else name)),)
    except ValueError:
        raise Refused("A role is a word, such as the ones that `postroom handlers` lists.") from None


def _tie(transaction: Transaction, matter: Matter, reference: str) -> None:
    """The mail may not name the record that was made for it."""
    connection = transaction.connection
    record_id = connection.execute(select(records.c.id).filter_by(folded=fold(reference))).scalar_one()
    anchor = Anchor(record_id=record_id, method=AnchorMethod.PERSON, evidence=reference)
    anchoring = codec.dump(matter.anchoring.model_copy(update={"anchor": anchor, "reason": None}))
    connection.execute(
        update(classifications).filter_by(item_id=matter.id).values(record_id=record_id, anchoring=anchoring)
    )
    progress.classify_when_settled(transaction, matter.id)
    progress.refresh(connection, [matter.id])
