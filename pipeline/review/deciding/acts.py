"""Checks one action that a person entered, and settles its topic, documents, payload and the event that it replaces."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from sqlalchemy import Connection, select

from handlers.kit import ActionSpec
from handlers.kit.payloads import Payload, is_list
from models.records import record_keys, records
from models.states import AnchorMethod
from pipeline.core.references import key_of
from pipeline.decisions.keyed import key_in
from pipeline.documents.declared import DocumentTypes
from pipeline.item.anchors import Anchor
from pipeline.item.decision import MAIL, PART, Decision
from pipeline.item.dossier import Document
from pipeline.records.anchoring.joint import MOST_RECORDS
from pipeline.records.rows import fold
from pipeline.review.deciding import lists, values
from pipeline.review.deciding.verdict import Amendment, Entry
from pipeline.review.matter import Matter
from pipeline.review.states import Refused


def act_of(
    connection: Connection,
    matter: Matter,
    entry: Entry,
    specs: Mapping[str, ActionSpec],
    types: DocumentTypes,
    changes: dict[str, Amendment],
    others: Sequence[Decision],
) -> Decision:
    """`changes`, by document, gains each value that the entry corrects and that was read from that document."""
    if (spec := specs.get(entry.name)) is None:
        raise Refused(f"No handler declares the action “{entry.name}”.")
    offer = next((each for each in matter.offers if each.id == entry.offer_id), None)
    if entry.document_id and all(document.id != entry.document_id for document in matter.documents):
        raise Refused("That document is not in this item.")
    topic, attached = _place(matter, entry, offer, spec, changes)
    # A file that was stopped never travels with an event.
    documents = [each for each in matter.documents if each.id in attached and not each.is_stopped]
    payload = _payload(matter, entry, offer, spec, topic, documents, types, changes)
    record_id, reference = _find_record(connection, entry.reference)
    # A document is one bill, but other news may be of several records.
    if not (offer or entry.document_id) and (topic == MAIL or not spec.key):
        topic = _own_topic(matter, topic, spec.name, record_id, reference, others)
    payload, shared_with = _with_shares(connection, payload, spec, record_id, reference)
    anchor = Anchor(record_id=record_id, method=_method(matter, offer, record_id), evidence=reference)
    replaces = replaced_event(matter, offer, topic, spec.name)
    document_ids = tuple(each.id for each in documents)
    act = Decision.by_hand(topic, spec.name, payload, anchor)
    act = replace(act, documents=document_ids, shared_with=shared_with)
    return replace(act, earlier_event_id=replaces, separate=entry.separate)


def _own_topic(
    matter: Matter, topic: str, name: str, record_id: int, reference: str, others: Sequence[Decision]
) -> str:
    """For an action that a person adds. It takes the place of none that is on another record."""
    taken = {each.topic: each for each in (*matter.published, *others) if each.name == name}
    if same := next((each for each in taken.values() if each.is_part and each.record_id == record_id), None):
        return same.topic
    if not matter.has_parts and (topic not in taken or taken[topic].record_id == record_id):
        return topic
    # A row that was moved to another record has kept its topic.
    free = (f"{PART}{reference}{'+' * more}" for more in count())
    return next(each for each in free if each not in taken)


def _with_shares(
    connection: Connection, payload: Payload, spec: ActionSpec, record_id: int, reference: str
) -> tuple[Payload, tuple[int, ...]]:
    """Its shares under their records' own references, and those records but for its anchor."""
    rows: dict[int, dict[str, str]] = {}
    if len(payload.get(spec.shares, ())) > MOST_RECORDS:
        raise Refused(f"The {spec.shares} can be at most {MOST_RECORDS}.")
    for place, row in enumerate(payload.get(spec.shares, ()), 1):
        if missing := [name for name in spec.columns[spec.shares] if name not in row]:
            raise Refused(f"Row {place} of the {spec.shares} needs its {' and '.join(missing)}.")
        found, spelt = _find_record(connection, row["reference"])
        if found in rows:
            raise Refused(f"The {spec.shares} name {spelt} twice.")
        rows[found] = {**row, "reference": spelt}
    if rows and record_id not in rows:
        raise Refused(f"The {spec.shares} must include its record, {reference}.")
    rest = {name: value for name, value in payload.items() if name != spec.shares}
    others = tuple(each for each in rows if each != record_id)
    return {**rest, spec.shares: list(rows.values())} if others else rest, others


def replaced_event(matter: Matter, offer: Decision | None, topic: str, name: str) -> str | None:
    """The item's own event that an action would correct: its offer's, or else the one with its topic and name."""
    own = {(each.topic, each.name): each.event_id for each in matter.published}
    for event_id in (offer.event_id, offer.earlier_event_id) if offer else ():
        if event_id in own.values():
            return event_id
    if (topic, name) not in own and offer and offer.waits and offer.documents and not offer.is_part:
        return next((each.event_id for each in matter.published if _stood_in_for(each, offer, matter)), None)
    return own.get((topic, name))


def _stood_in_for(published: Decision, offer: Decision, matter: Matter) -> bool:
    """Whether a person published the same news while its document could not be read."""
    spec = matter.specs.get(offer.name)
    numbers = [key_in(each.payload, spec).strip("/") if spec else "" for each in (published, offer)]
    is_same = numbers[0] == numbers[1] and (any(numbers) or published.record_id == offer.record_id)
    is_only = offer is next((each for each in matter.leading if each.name == offer.name), None) or any(numbers)
    return published.is_typed_in and published.name == offer.name and is_same and is_only


def _payload(
    matter: Matter,
    entry: Entry,
    offer: Decision | None,
    spec: ActionSpec,
    topic: str,
    documents: Sequence[Document],
    types: DocumentTypes,
    changes: dict[str, Amendment],
) -> Payload:
    before = offer.payload if offer else {}
    is_same_action = offer is not None and offer.name == spec.name
    payload = {name: text for name, text in before.items() if is_same_action and name not in spec.fields}
    currency = entry.payload.get("currency", "")
    # A field that its document's type declares is of that kind in the action too.
    typed_as = (*spec.documents, *(changes[each.id].type if each.id in changes else each.type for each in documents))
    kinds = {name: kind for type in typed_as for name, kind in types.kinds_of(type).items()}
    for name in spec.fields:
        read, typed = before.get(name, ""), entry.payload.get(name, "")
        listed = [each.payload[name] for each in matter.offers if is_list(each.payload.get(name))]
        if listed or name in spec.columns:
            payload[name] = lists.rows_of(name, typed, listed, spec.columns.get(name, ()), currency)
            continue
        # The form fills in other readings too, at a click.
        offered = (read, *(each.payload[name] for each in matter.offers if name in each.payload))
        kept = next((each for each in offered if values.is_untouched(each, typed)), None)
        payload[name] = values.value_of(name, typed, kind=kinds.get(name), currency=currency) if kept is None else kept
        for document in () if offer and offer.is_part else documents:
            if (read or document.id == topic) and values.is_same(name, read, document.fields.get(name)):
                amendment = changes.get(document.id, Amendment(document.id, document.type))
                payload[name], changes[document.id] = _in_step(name, read, payload[name], amendment)
    if missing := [name.replace("_", " ") for name in spec.required if not payload.get(name)]:
        raise Refused(f"{spec.name} needs its {' and '.join(missing)}.")
    return {name: text for name, text in payload.items() if text}


def _in_step(name: str, before: str, typed: str, amendment: Amendment) -> tuple[str, Amendment]:
    """A value that the action took from its document is corrected in both, wherever it was typed."""
    printed, is_changed = amendment.fields.get(name), not values.is_same(name, before, typed)
    if printed is None:
        return typed, replace(amendment, fields={**amendment.fields, name: typed}) if is_changed else amendment
    if is_changed and not values.is_same(name, printed, typed):
        raise Refused(f"The action and its document were given different values for the {name.replace('_', ' ')}.")
    return printed.lstrip("-") if values.kind_of(name) == "amount" else printed, amendment


def _place(
    matter: Matter, entry: Entry, offer: Decision | None, spec: ActionSpec, changes: Mapping[str, Amendment]
) -> tuple[str, tuple[str, ...]]:
    """An action's topic and its documents, going by the types that the person has given them."""
    read = {document.id: document.type for document in matter.documents}
    types = read | {key: amendment.type for key, amendment in changes.items()}
    fitting = [key for key, kind in types.items() if kind in spec.documents]
    only = fitting[0] if len(fitting) == 1 else None
    if offer is None:
        topic = entry.document_id or only
        return (topic, (topic,)) if topic else (MAIL, () if matter.has_parts else tuple(read))
    if offer.topic not in read and not offer.is_part:
        gained = [key for key in fitting if offer.name != spec.name or types[key] != read[key]]
        return only if only and gained and not offer.event_id else offer.topic, (*offer.documents, *gained)
    return offer.topic, offer.documents


def _method(matter: Matter, offer: Decision | None, record_id: int) -> AnchorMethod:
    if offer and offer.anchor and offer.record_id == record_id:
        return offer.anchor.method
    anchor = matter.anchoring.anchor
    return anchor.method if anchor and anchor.record_id == record_id else AnchorMethod.PERSON


def _find_record(connection: Connection, typed: str) -> tuple[int, str]:
    """By its reference or an alias, whatever the case, spacing and punctuation."""
    written = values.plain(typed)
    if not written:
        raise Refused("An action needs a record. Enter its reference.")
    chosen = select(records.c.id, records.c.reference)
    found = connection.execute(chosen.filter_by(folded=fold(written))).all()
    found = (
        found
        or connection.execute(chosen.join(record_keys).where(record_keys.c.key == key_of(written)).distinct()).all()
    )
    if len(found) != 1:
        raise Refused(f"“{written}” names {'several records' if found else 'no record'}.")
    return found[0].id, found[0].reference
