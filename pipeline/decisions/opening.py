"""Opens the record that an action asks for, in the transaction that publishes the action.

Its family's lock of news settles every race. Mail that is decided after an opening finds out here that it was anchored
too early, and mail that was decided before it is woken.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from sqlalchemy import Connection, Text, bindparam, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from handlers.kit import ActionSpec
from models.decisions import classifications, decisions, events, unmatched_keys
from models.records import party_numbers, record_keys, records
from models.states import AnchorMethod, DecisionState, Stage
from pipeline.core.database import among
from pipeline.core.references import LONGEST_KEY, key_of, tidy
from pipeline.item import codec
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.item.dossier import Dossier
from pipeline.ledger import progress, turns
from pipeline.ledger.transaction import Transaction, Work
from pipeline.records.anchoring import rematch, thread
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.party_numbers import number_key
from pipeline.records.rows import fold

_OPENED_SINCE = select(
    exists().where(
        unmatched_keys.c.item_id == bindparam("item"),
        unmatched_keys.c.key.startswith(bindparam("prefix", type_=Text)),
        party_numbers.c.standing_id == bindparam("standing"),
        party_numbers.c.key == func.split_part(unmatched_keys.c.key, ":", 3),
    )
)
_STANDS = (decisions.c.state == DecisionState.PUBLISHED.value) & ~exists().where(
    events.c.supersedes == decisions.c.event_id
)


def obstacle(spec: ActionSpec, decision: Decision, families: Families) -> str | None:
    """Why no record can be opened for it, whoever approves."""
    if not (spec.opens and decision.anchor):
        return None
    if families.standing_above(decision.anchor.record_id) is None:
        named = families[decision.anchor.record_id].reference
        return f"{spec.name} opens a record under a standing one, and {named} is not one"
    number = decision.payload.get(spec.opens.reference, "")
    if not number:
        return f"It has no {spec.opens.reference}, so it cannot open a record"
    if not (isinstance(number, str) and number_key(number) and len(number) <= LONGEST_KEY):
        return f"Its {spec.opens.reference} must have a letter or a digit, and at most {LONGEST_KEY} characters"
    return None


def placed(connection: Connection, spec: ActionSpec, decision: Decision, families: Families) -> Decision:
    """An action that opens a record is on that record if it is there, and until then on the standing one."""
    if not (spec.opens and decision.anchor) or obstacle(spec, decision, families):
        return decision
    key = _key(spec, decision, families)
    record_id = connection.scalar(select(party_numbers.c.record_id).filter_by(**key)) or key["standing_id"]
    return _on(connection, decision, record_id, families)


def opened(connection: Connection, spec: ActionSpec, decision: Decision, families: Families) -> Decision:
    """As `placed`, but a decision that is published gets its record. The caller holds the lock of news."""
    decision = placed(connection, spec, decision, families)
    if not (spec.opens and decision.anchor and decision.state is DecisionState.PUBLISHED):
        return decision
    key = _key(spec, decision, families)
    if decision.anchor.record_id != key["standing_id"]:
        return decision
    number = " ".join(tidy(decision.payload[spec.opens.reference]).split())
    row = {"kind": key["kind"], "parent_id": key["standing_id"], "attributes": {spec.opens.reference: number}}
    reference, add = f"{families[key['standing_id']].reference}:{number}", insert(records).on_conflict_do_nothing()
    free = (reference if place == 1 else f"{reference} ({place})" for place in count(1))
    made = (
        connection.scalar(add.values(reference=each, folded=fold(each), **row).returning(records.c.id)) for each in free
    )
    record_id = next(filter(None, made))
    connection.execute(insert(party_numbers).values(record_id=record_id, number=number, **key))
    return _on(connection, decision, record_id, families)


def holds(
    connection: Connection, specs: Mapping[str, ActionSpec], decision: Decision, dossier: Dossier, families: Families
) -> Iterator[Hold]:
    if decision.anchor is None or not any(each.opens for each in specs.values()):
        return
    spec, record_id = specs[decision.name], decision.anchor.record_id
    standing_id = families.standing_above(record_id)
    if spec.opens and record_id == standing_id and not obstacle(spec, decision, families):
        number = decision.payload[spec.opens.reference]
        named = select(record_keys.c.record_id).where(among(record_keys.c.key, {key_of(number), number_key(number)}))
        ours = Families.load(connection, ids := connection.scalars(named).all())
        for each in ids:
            is_theirs = ours[each].kind == spec.opens.kind.lower() and ours.lists(each, dossier.author)
            if is_theirs or standing_id in ours.line(each)[1:]:
                yield Hold(Cause.DOUBT, f"{number} may be on record already, as {ours[each].reference}")
    elif not spec.opens and standing_id not in (None, record_id):
        openers = among(decisions.c.name, [name for name, each in specs.items() if each.opens])
        told = select(func.bool_or(_STANDS)).where(
            decisions.c.record_id == record_id, decisions.c.event_id.is_not(None)
        )
        if connection.scalar(told.where(openers)) is False:
            yield Hold(Cause.HANDLED, f"The action that opened {families[record_id].reference} was taken back")


def is_outdated(connection: Connection, dossier: Dossier, anchoring: Anchoring) -> bool:
    """Whether a record that the mail names, or that its thread is about, has been opened since it was anchored."""
    if anchoring.standing is None:
        return False
    standing_id = anchoring.standing.record_id
    wanted = {"item": dossier.id, "standing": standing_id, "prefix": rematch.number_key(standing_id, "")}
    if connection.scalar(_OPENED_SINCE, wanted):
        return True
    link = thread.follow(connection, dossier)
    return link.anchor is not None and (link.waiting or link.anchor.record_id != anchoring.thread_record_id)


def anchor_again(transaction: Transaction, dossier: Dossier) -> None:
    """It keeps its place before later mail."""
    transaction.enqueue(Stage.CLASSIFICATION, [Work(dossier.id)])
    turns.join(transaction.connection, turns.of_arrival(dossier.id, dossier.author, dossier.message.sent_at))
    progress.refresh(transaction.connection, [dossier.id])


def lead_thread(
    connection: Connection,
    specs: Mapping[str, ActionSpec],
    final: Sequence[Decision],
    dossier: Dossier,
    families: Families,
) -> list[str]:
    """Ties the mail to the record that it opened, for its replies. Returns the keys for which other mail may wait."""
    due = [each for each in final if each.state is DecisionState.PUBLISHED and each.anchor]
    if not (keys := [_key(specs[each.name], each, families) for each in due if specs[each.name].opens]):
        return []
    first, *others = {each.anchor.record_id for each in due if each.anchor}
    standing = Anchor(record_id=keys[0]["standing_id"], method=AnchorMethod.PARTY, evidence=dossier.author or "")
    anchor = standing if others else standing.model_copy(update={"record_id": first})
    changes = {"anchor": codec.dump(anchor), "standing": codec.dump(standing), "reason": None}
    merged = classifications.c.anchoring.concat(bindparam("changes", changes, classifications.c.anchoring.type))
    own = update(classifications).filter_by(item_id=dossier.id)
    connection.execute(own.values(record_id=anchor.record_id, anchoring=merged))
    awaited = [*thread.keys_of(dossier), *(rematch.number_key(key["standing_id"], key["key"]) for key in keys)]
    # It names its own number, and must not wake itself.
    connection.execute(delete(unmatched_keys).filter_by(item_id=dossier.id).where(among(unmatched_keys.c.key, awaited)))
    return awaited


def _key(spec: ActionSpec, decision: Decision, families: Families) -> dict[str, Any]:
    assert spec.opens and decision.anchor
    standing_id = families.standing_above(decision.anchor.record_id)
    return {
        "standing_id": standing_id,
        "key": number_key(decision.payload[spec.opens.reference]),
        "kind": spec.opens.kind.lower(),
    }


def _on(connection: Connection, decision: Decision, record_id: int, families: Families) -> Decision:
    assert decision.anchor
    families.include(connection, record_id)
    return replace(decision, anchor=decision.anchor.model_copy(update={"record_id": record_id}))
