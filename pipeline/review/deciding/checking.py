"""Checks what a person asks for against the item, the handlers and the records."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from handlers.kit.documents import KNOWN_FIELDS
from pipeline.core.text import storable
from pipeline.decisions.policy import Policy
from pipeline.documents.declared import DocumentTypes
from pipeline.item.decision import MAIL, Decision
from pipeline.review.deciding import lists, values
from pipeline.review.deciding.acts import act_of
from pipeline.review.deciding.verdict import Amendment, Concern, Submission, Verdict
from pipeline.review.matter import Matter
from pipeline.review.states import Refused, VerdictKind
from pipeline.review.triage.tasks import Task


def checked(connection: Connection, matter: Matter, submission: Submission, policy: Policy) -> Verdict:
    specs, types = policy.actions, policy.document_types
    verdict = Verdict(submission.kind, reason=values.note_of(submission.reason))
    if submission.kind in (VerdictKind.DISCARD, VerdictKind.MERGE) and any(offer.event_id for offer in matter.offers):
        raise Refused("It has published an action, so it stays on record. Mark it as handled instead.")
    if submission.kind is VerdictKind.MERGE:
        if not (matter.suggestion and matter.suggestion.task is Task.DEDUPE):
            raise Refused("No other item is known of which this is a copy.")
        return replace(verdict, copy_of=matter.suggestion.target)
    if submission.kind is not VerdictKind.APPROVE:
        return verdict
    if matter.dossier is None:
        raise Refused("It could not be opened, so it can publish nothing. Replay it, or mark it as handled.")
    changes = {each.document_id: _changes(matter, each, types) for each in submission.amendments}
    drafts: list[Decision] = []
    for entry in sorted(submission.entries, key=lambda entry: entry.offer_id is None):
        drafts.append(act_of(connection, matter, entry, specs, types, changes, drafts))
    corrected = {act.earlier_event_id for act in drafts}
    _refuse_repeats(drafts, [each for each in matter.published if each.event_id not in corrected])
    documents = {document.id: document for document in matter.documents}
    amendments = tuple(
        each
        for each in changes.values()
        if each.fields or each.lines is not None or each.type != documents[each.document_id].type
    )
    acts = tuple(act for act in drafts if _is_news(matter, act, amendments))
    if not acts and not (matter.published and (matter.waits or amendments)):
        raise Refused("Nothing has changed." if matter.published else "Choose an action to publish, or skip the item.")
    shown = [Concern.of(hold, offer.earlier_event_id).key for offer in matter.leading for hold in offer.holds]
    shown += [Concern.of(hold, None).key for hold in matter.holds]
    return replace(verdict, acts=acts, amendments=amendments, accepted=(*shown, *map(storable, submission.accepted)))


def _refuse_repeats(acts: Sequence[Decision], standing: Sequence[Decision]) -> None:
    told = {(each.name, each.record_id) for each in standing if each.topic.startswith(MAIL)}
    if again := next((act for act in acts if act.is_part and (act.name, act.record_id) in told), None):
        raise Refused(f"This mail has published {again.name} for that record. Change that action, or leave this out.")
    places = {(act.topic, act.name) for act in acts}
    news = {(act.topic.partition(":")[0], act.name, act.record_id) for act in acts}
    if min(len(places), len(news)) < len(acts):
        raise Refused("The same action is entered twice. Give each its own document or record, or leave one out.")


def _changes(matter: Matter, amendment: Amendment, types: DocumentTypes) -> Amendment:
    document = next((each for each in matter.documents if each.id == amendment.document_id), None)
    if document is None or document.is_stopped:
        raise Refused("That document is not in this item, or has not been read.")
    if amendment.type not in (*types, document.type):
        raise Refused(f"“{amendment.type or ''}” is not a type of document.")
    kinds = types.kinds_of(amendment.type)
    # The form has the other types' fields too, empty.
    if unknown := {name for name, text in amendment.fields.items() if text.strip()} - {*kinds, *document.fields}:
        raise Refused(f"A document of that type has no field {min(unknown)}.")
    read = {name: document.fields.get(name, "") for name in amendment.fields}
    typed = {name: text for name, text in amendment.fields.items() if not values.is_untouched(read[name], text)}
    currency = {**document.fields, **amendment.fields}.get("currency", "")
    if amendment.type != document.type:
        # What was read as a field of its former type must suit the new one.
        former = types.kinds_of(document.type)
        differing = (name for name in document.fields if former.get(name) != kinds.get(name) and name in kinds)
        typed |= {
            name: amendment.fields[name] for name in differing if name in amendment.fields and name not in KNOWN_FIELDS
        }
    fields = {
        name: values.value_of(name, text, kind=kinds.get(name), currency=currency, signed=True)
        for name, text in typed.items()
    }
    lines = None if amendment.lines is None else lists.lines_of(amendment.lines, document.lines, currency)
    changed = {name: text for name, text in fields.items() if text != read[name]}
    return replace(amendment, fields=changed, lines=lines)


def _is_news(matter: Matter, act: Decision, amendments: tuple[Amendment, ...]) -> bool:
    old = next((offer for offer in matter.published if offer.event_id == act.earlier_event_id), None)
    is_same = old and (old.name, old.record_id, old.payload) == (act.name, act.record_id, act.payload)
    if not (old and is_same) or set(act.documents) - set(old.documents):
        return True
    # A file with a row for each of many records is corrected for one row, and not for them all.
    return not act.is_part and any(each.document_id in act.documents for each in amendments)
