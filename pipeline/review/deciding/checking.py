"""Checks what a person asks for against the item, the handlers and the records."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from sqlalchemy import Connection, select

from handlers.kit import ActionSpec
from models.records import record_keys, records
from models.states import AnchorMethod
from pipeline.classification.anchoring.anchors import Anchor
from pipeline.extraction.bill import CREDIT_NOTE, INVOICE
from pipeline.extraction.decision import MAIL
from pipeline.records.keys import key_of
from pipeline.records.rows import fold
from pipeline.review.deciding import values
from pipeline.review.deciding.verdict import Act, Amendment, Concern, Entry, Verdict, Wish
from pipeline.review.matter import Matter, Offer
from pipeline.review.states import Kind, Refused
from pipeline.settings.documents import DocumentType
from pipeline.text import storable
from pipeline.triage.tasks import Task

DOCUMENT_TYPES: tuple[str, ...] = get_args(DocumentType)
COMMON_FIELDS = ("number", "issue_date", "due_date", "currency", "net", "tax", "total", "iban", "order_reference")
LONGEST_NOTE = 4000
#: The target of a suggestion that nothing follows from a mail, and the label of such an example.
NOTHING = "nothing"


def as_suggested(matter: Matter) -> Wish:
    suggestion = matter.suggestion
    if suggestion is None or suggestion.task not in (Task.TRIAGE, Task.DISCARD, Task.DEDUPE):
        raise Refused("It has no suggestion that can be accepted as it is.")
    if suggestion.task is not Task.TRIAGE:
        return Wish(Kind.DISCARD if suggestion.task is Task.DISCARD else Kind.MERGE)
    if suggestion.target == NOTHING:
        return Wish(Kind.SKIP)
    return Wish(Kind.APPROVE, tuple(entries_of(matter)))


def entries_of(matter: Matter) -> list[Entry]:
    """What the item's form starts from."""
    suggestion = matter.suggestion
    target = suggestion.target if suggestion and suggestion.task is Task.TRIAGE else None
    if target and target != NOTHING and all(offer.name != target for offer in matter.leading):
        return [Entry(target, matter.reference(matter.record_id) or "")]
    return [entry_of(matter, offer) for offer in matter.leading]


def entry_of(matter: Matter, offer: Offer) -> Entry:
    return Entry(offer.name, matter.reference(offer.record_id) or "", offer.payload, offer.id)


def note_of(typed: str) -> str:
    text = storable(typed).replace("\r\n", "\n").strip()
    if len(text) > LONGEST_NOTE:
        raise Refused(f"A note has at most {LONGEST_NOTE:,} characters.")
    return text


def checked(connection: Connection, matter: Matter, wish: Wish, specs: Mapping[str, ActionSpec]) -> Verdict:
    verdict = Verdict(wish.kind, reason=note_of(wish.reason))
    if wish.kind in (Kind.DISCARD, Kind.MERGE) and matter.published:
        raise Refused("It has published an action, so it stays on record. Mark it as handled instead.")
    if wish.kind is Kind.MERGE:
        if not (matter.suggestion and matter.suggestion.task is Task.DEDUPE):
            raise Refused("No other item is known of which this is a copy.")
        return replace(verdict, copy_of=matter.suggestion.target)
    if wish.kind is not Kind.APPROVE:
        return verdict
    if matter.dossier is None:
        raise Refused("It could not be opened, so it can publish nothing. Replay it, or mark it as handled.")
    changes = {each.document_id: _changes(matter, each) for each in wish.amendments}
    drafts: list[Act] = []
    for entry in sorted(wish.entries, key=lambda entry: entry.offer_id is None):
        drafts.append(_act(connection, matter, entry, specs, changes, drafts))
    places = {(act.topic, act.name) for act in drafts}
    news = {(act.topic.partition(":")[0], act.name, act.anchor.record_id) for act in drafts}
    if min(len(places), len(news)) < len(drafts):
        raise Refused("The same action is entered twice. Give each its own document or record, or leave one out.")
    documents = {document.id: document for document in matter.documents}
    amendments = tuple(
        each for each in changes.values() if each.fields or each.type != documents[each.document_id].type
    )
    acts = tuple(act for act in drafts if _is_news(matter, act, amendments))
    if not acts and not (matter.published and (matter.waits or amendments)):
        raise Refused("Nothing has changed." if matter.published else "Choose an action to publish, or skip the item.")
    shown = [Concern.of(hold, offer.earlier_event_id).key for offer in matter.leading for hold in offer.holds]
    shown += [Concern.of(hold, None).key for hold in matter.holds]
    return replace(verdict, acts=acts, amendments=amendments, accepted=(*shown, *map(storable, wish.accepted)))


def find_record(connection: Connection, typed: str) -> tuple[int, str]:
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


def _changes(matter: Matter, amendment: Amendment) -> Amendment:
    document = next((each for each in matter.documents if each.id == amendment.document_id), None)
    if document is None or document.is_stopped:
        raise Refused("That document is not in this item, or has not been read.")
    if amendment.type not in (*DOCUMENT_TYPES, document.type):
        raise Refused(f"“{amendment.type or ''}” is not a type of document.")
    if unknown := amendment.fields.keys() - {*COMMON_FIELDS, *document.fields}:
        raise Refused(f"The document has no field {min(unknown)}.")
    read = {name: document.fields.get(name, "") for name in amendment.fields}
    # What was read stays as it is, even if a person could not have typed it.
    typed = {name: text for name, text in amendment.fields.items() if values.plain(text) != values.plain(read[name])}
    fields = {name: values.value_of(name, text, signed=True) for name, text in typed.items()}
    return replace(amendment, fields={name: text for name, text in fields.items() if text != read[name]})


def _act(
    connection: Connection,
    matter: Matter,
    entry: Entry,
    specs: Mapping[str, ActionSpec],
    changes: dict[str, Amendment],
    others: list[Act],
) -> Act:
    if (spec := specs.get(entry.name)) is None:
        raise Refused(f"No handler declares the action “{entry.name}”.")
    offer = next((each for each in matter.offers if each.id == entry.offer_id), None)
    if entry.document_id and all(document.id != entry.document_id for document in matter.documents):
        raise Refused("That document is not in this item.")
    topic, attached = _place(matter, entry, offer, spec, changes)
    # A file that was stopped never travels with an event.
    documents = tuple(each.id for each in matter.documents if each.id in attached and not each.is_stopped)
    before = offer.payload if offer else {}
    payload = {
        name: text for name, text in before.items() if offer and offer.name == spec.name and name not in spec.fields
    }
    for name in spec.fields:
        text = entry.payload.get(name, "")
        payload[name] = before[name] if text and text == before.get(name) else values.value_of(name, text)
        for document in matter.documents:
            is_its_source = document.id == topic or before.get(name)
            if (
                document.id in documents
                and is_its_source
                and values.is_same(name, before.get(name), document.fields.get(name))
            ):
                amendment = changes.setdefault(document.id, Amendment(document.id, document.type))
                payload[name], changes[document.id] = _in_step(name, before.get(name), payload[name], amendment)
    if missing := [name.replace("_", " ") for name in spec.required if not payload.get(name)]:
        raise Refused(f"{spec.name} needs its {' and '.join(missing)}.")
    record_id, reference = find_record(connection, entry.reference)
    # One bill is for one record, but other news may be of several.
    if not (offer or entry.document_id) and (topic == MAIL or spec.name not in (INVOICE, CREDIT_NOTE)):
        taken = {(each.topic, each.name): each.record_id for each in matter.published}
        taken |= {(each.topic, each.name): each.anchor.record_id for each in others}
        if taken.get((topic, spec.name), record_id) != record_id:
            topic = f"{MAIL}:{record_id}"
    own = {each.event_id for each in matter.published}
    corrected = (
        (each for each in (offer.event_id, offer.earlier_event_id) if each and each in own) if offer else iter(())
    )
    same = (each.event_id for each in matter.published if (each.topic, each.name) == (topic, spec.name))
    replaces = next(corrected, None) or next(same, None)
    anchor = Anchor(record_id=record_id, method=_method(matter, offer, record_id), evidence=reference)
    payload = {name: text for name, text in payload.items() if text}
    return Act(topic, spec.name, anchor, reference, payload, documents, replaces, entry.separate)


def _in_step(name: str, before: str | None, typed: str, amendment: Amendment) -> tuple[str, Amendment]:
    """A value that the action took from its document is corrected in both, wherever it was typed."""
    printed, is_changed = amendment.fields.get(name), not values.is_same(name, before, typed)
    if printed is None:
        return typed, replace(amendment, fields={**amendment.fields, name: typed}) if is_changed else amendment
    if is_changed and not values.is_same(name, printed, typed):
        raise Refused(f"The action and its document were given different values for the {name.replace('_', ' ')}.")
    return printed.lstrip("-") if values.kind_of(name) == "amount" else printed, amendment


def _place(
    matter: Matter, entry: Entry, offer: Offer | None, spec: ActionSpec, changes: Mapping[str, Amendment]
) -> tuple[str, tuple[str, ...]]:
    """An action's topic and its documents, going by the types that the person has given them."""
    read = {document.id: document.type for document in matter.documents}
    types = read | {key: amendment.type for key, amendment in changes.items()}
    fitting = [key for key, kind in types.items() if kind in spec.documents]
    only = fitting[0] if len(fitting) == 1 else None
    if offer is None:
        topic = entry.document_id or only
        return (topic, (topic,)) if topic else (MAIL, tuple(read))
    if offer.topic not in read:
        gained = [key for key in fitting if offer.name != spec.name or types[key] != read[key]]
        return only if only and gained and not offer.event_id else offer.topic, (*offer.documents, *gained)
    return offer.topic, offer.documents


def _method(matter: Matter, offer: Offer | None, record_id: int) -> AnchorMethod:
    if offer and offer.record_id == record_id and offer.anchor_method:
        return offer.anchor_method
    anchor = matter.anchoring.anchor
    return anchor.method if anchor and anchor.record_id == record_id else AnchorMethod.PERSON


def _is_news(matter: Matter, act: Act, amendments: tuple[Amendment, ...]) -> bool:
    old = next((offer for offer in matter.published if offer.event_id == act.replaces), None)
    is_same = old and (old.name, old.record_id, old.payload) == (act.name, act.anchor.record_id, act.payload)
    return not is_same or any(each.document_id in act.documents for each in amendments)
