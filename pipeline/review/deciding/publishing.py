"""Takes a person's actions through the business key and into decisions. It needs the item's row lock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from sqlalchemy import Connection, select

from models.decisions import events
from models.states import DecisionState, DocumentState
from pipeline.decisions import business_keys, holds, marks, opening
from pipeline.decisions.checks import Checks
from pipeline.decisions.chronicle import Chronicle
from pipeline.decisions.delivery import outbox
from pipeline.decisions.keyed import KeyedAction, keyed_action_of, written_in
from pipeline.decisions.keyed_ids import KeyedIds
from pipeline.decisions.policy import Policy
from pipeline.item.decision import MAIL, Cause, Decision, Hold
from pipeline.item.dossier import Document, Dossier
from pipeline.item.fields import BY_HAND, Reading, Typing, Value
from pipeline.records.anchoring.family import Families
from pipeline.review.deciding import keys
from pipeline.review.deciding.verdict import Amendment, Concern, Unseen, Verdict
from pipeline.review.matter import Matter
from pipeline.review.rereading import remedy_for
from pipeline.review.states import Refused


@dataclass(frozen=True)
class Prepared:
    #: With the person's amendments.
    dossier: Dossier
    decisions: Sequence[Decision]
    drafts: Sequence[dict[str, Any]]
    families: Families

    @property
    def remark(self) -> str | None:
        copies = [each.holds[0].detail for each in self.decisions if each.state is DecisionState.CLOSED]
        return f"No event is sent for a copy: {'; '.join(copies)}." if copies else None


def prepare(connection: Connection, policy: Policy, matter: Matter, verdict: Verdict) -> Prepared:
    """Claims the business keys of its actions, and raises `Unseen` for whatever the person has not been told.

    Run it in a savepoint.
    """
    assert matter.dossier
    dossier = as_amended(matter.dossier, verdict)
    record_ids = [*matter.anchoring.all_record_ids(), *(each for act in verdict.acts for each in act.record_ids)]
    families = Families.load(connection, record_ids, policy.shared)
    drafted = [_revised(matter, act) for act in verdict.acts]
    for each in drafted:
        if (spec := policy.actions.get(each.name)) and (obstacle := opening.obstacle(spec, each, families)):
            raise Refused(f"{obstacle}.")
    keyed_acts = [keyed_action_of(each, matter.specs.get(each.name), dossier, families) for each in drafted]
    read = [
        keyed_as_read(matter, act.topic) if keyed else [] for act, keyed in zip(verdict.acts, keyed_acts, strict=True)
    ]
    chronicle = Chronicle(connection, policy.actions, [(decision, families) for decision in drafted])
    business_keys.lock_for(connection, [*filter(None, keyed_acts), *chain(*read)])
    checks = Checks(connection, policy.handlers)
    for act in verdict.acts:
        if act.earlier_event_id:
            checks.retire(act.earlier_event_id)
            _refuse_if_superseded(connection, act.earlier_event_id)
    withdrawn = [
        keys.withdraw(connection, act.earlier_event_id) if act.earlier_event_id else [] for act in verdict.acts
    ]
    final, concerns = [], [*_left_out(matter), *_entered_unread(matter, verdict)]
    for act, keyed, old in zip(drafted, keyed_acts, withdrawn, strict=True):
        assert act.record_id
        decision, spec = act, policy.actions.get(act.name)
        strangers = (holds.of_senders(dossier, families, each, policy.source, spec) for each in act.record_ids)
        concerns += [Concern.of(hold, None) for hold in chain(*strangers)]
        if keyed:
            decision, raised = _claim(connection, act, keyed, old)
            concerns += raised
        elif spec:
            found = chronicle.checked(decision, dossier, families)
            if found.state is DecisionState.CLOSED and not act.separate:
                decision = found
            else:
                concerns += [Concern.of(hold, None) for hold in found.holds]
        decision = opening.placed(connection, spec, decision, families) if spec else decision
        if spec and decision.state is DecisionState.PUBLISHED:
            concerns += [Concern.of(hold, None) for hold in checks.holds(decision, dossier, families)]
            decision = opening.opened(connection, spec, decision, families)
            checks.published(decision, dossier, families)
        final.append(decision)
    # Last, since another of its bills may rightly have the number that one was misread as.
    for decision, old, misread in zip(final, withdrawn, read, strict=True):
        is_new = decision.state is DecisionState.PUBLISHED
        if holder := outbox.event_id(dossier.key, decision) if is_new else decision.earlier_event_id:
            keys.keep(connection, [*old, *(each.row for each in misread)], holder)
    if unseen := [concern for concern in dict.fromkeys(concerns) if concern.key not in verdict.accepted]:
        raise Unseen(unseen)
    due = [decision for decision in final if decision.state is DecisionState.PUBLISHED]
    return Prepared(dossier, final, [outbox.draft(decision, dossier, families) for decision in due], families)


def mark_handled(connection: Connection, matter: Matter) -> None:
    """Someone may have paid its bills, so their copies must not be published unasked."""
    found = keyed_as_read(matter)
    business_keys.lock_for(connection, found)
    for keyed in found:
        marks.handled(connection, matter.id, keyed)


def holds_on(connection: Connection, keyed: KeyedAction) -> tuple[Hold, ...]:
    """What the keys that are published by now say against one that waits."""
    sure = Decision.by_hand(MAIL, keyed.action, {}, None)
    return business_keys.checked(connection, sure, keyed).holds


def _refuse_if_superseded(connection: Connection, event_id: str) -> None:
    """Two corrections of one event would both stand at the receiver, as two bills."""
    if item_id := connection.scalar(select(events.c.item_id).filter_by(supersedes=event_id).limit(1)):
        raise Refused(f"That action has been corrected by a later mail. Correct that one: search for {item_id}.")


def _claim(
    connection: Connection,
    act: Decision,
    keyed: KeyedAction,
    withdrawn: Sequence[keys.Key],
) -> tuple[Decision, list[Concern]]:
    """Claims a key as a new action, a separate one or a correction. A copy claims none, and is closed."""
    # The bill that it corrects already stood apart from another with this number.
    was_apart = any(key["number"] == keyed.number and keys.is_held(connection, key) for key in withdrawn)
    found = business_keys.checked(connection, replace(act, earlier_event_id=None), keyed)
    rival = found.earlier_event_id
    if found.state is DecisionState.CLOSED and (added := _added(connection, act, rival)):
        fuller = Hold(Cause.CORRECTION, f"{keyed.written} was published before, without its {' and '.join(added)}")
        found = replace(found, state=DecisionState.PROPOSED, holds=(fuller,))
    is_apart = bool(rival) and (act.separate or was_apart)
    if act.earlier_event_id and rival and not is_apart:
        advice = "Check the number, or mark this one as separate."
        raise Refused(f"Another {'bill' if keyed.is_payable else 'action'} was published as {keyed.written}. {advice}")
    is_copy = not is_apart and found.state is DecisionState.CLOSED
    # Saying that it is another bill answers only what was shown, so a rival that came since is still a concern.
    moot = (Cause.COPY, Cause.CORRECTION) if was_apart else (Cause.COPY,) if is_copy else ()
    concerns = [Concern.of(hold, rival) for hold in found.holds if hold.cause not in moot]
    if is_copy:
        return found, concerns
    ids = KeyedIds(connection, [keyed])
    decision = replace(act, event_id=(event_id := ids.take(keyed)))
    ids.close()
    if rival and not is_apart:
        seen = business_keys.claim(connection, keyed, event_id, supersedes=rival)
        keys.hand_on(connection, rival, event_id)
        return replace(decision, earlier_event_id=rival, bank_account=seen), concerns
    return replace(decision, bank_account=business_keys.claim(connection, keyed, event_id, apart=is_apart)), concerns


def _added(connection: Connection, act: Decision, event_id: str | None) -> list[str]:
    """The values that a copy gives and its event lacks. Closing it as a copy would never send them."""
    sent = connection.scalar(select(events.c.payload).filter_by(id=event_id))
    return [name.replace("_", " ") for name in act.payload if sent and name not in sent]


def keyed_as_read(matter: Matter, topic: str | None = None) -> list[KeyedAction]:
    """The actions with a key that it offers, before any correction."""
    if (dossier := matter.dossier) is None:
        return []
    offers = (offer for offer in matter.leading if topic in (None, offer.topic))
    found = (keyed_action_of(offer, matter.specs.get(offer.name), dossier, matter.families) for offer in offers)
    return [keyed for keyed in found if keyed]


def _left_out(matter: Matter) -> Iterator[Concern]:
    for document in matter.documents:
        if document.is_stopped and remedy_for(document):
            name = document.filename or "A document"
            detail = f"{name} has not been read ({document.reason}), so neither it nor anything in it is published"
            yield Concern.of(Hold(Cause.DOCUMENT, detail), None)


def _entered_unread(matter: Matter, verdict: Verdict) -> Iterator[Concern]:
    """A bill that a person typed in while its file was locked may be the one that has been read from it since."""
    corrected = {act.earlier_event_id for act in verdict.acts}
    new = {act.name for act in verdict.acts if matter.has_key(act.name) and act.documents and not act.earlier_event_id}
    for offer in matter.published:
        if offer.name in new and offer.is_typed_in and offer.event_id not in corrected:
            number = written_in(offer.payload, matter.specs[offer.name])
            detail = f"This mail has published {number} with no file. If it is this one, withdraw that first"
            yield Concern.of(Hold(Cause.CORRECTION, detail), offer.event_id)


def _revised(matter: Matter, act: Decision) -> Decision:
    alike = [offer for offer in matter.offers if (offer.topic, offer.name) == (act.topic, act.name)]
    revision = 1 + max((offer.revision for offer in alike if offer.event_id), default=0)
    return replace(act, evidence=next((offer.evidence for offer in alike), ""), revision=revision)


def as_amended(dossier: Dossier, verdict: Verdict) -> Dossier:
    amended = {each.document_id: each for each in verdict.amendments}
    return replace(dossier, documents=tuple(_amended(each, amended.get(each.id)) for each in dossier.documents))


def _amended(document: Document, amendment: Amendment | None) -> Document:
    if document.state is DocumentState.REVIEW:
        checked = document.reading and replace(document.reading, version=BY_HAND)
        document = replace(document, state=DocumentState.DONE, reason=None, reading=checked)
    if amendment is None:
        return document
    if amendment.type != document.type:
        document = replace(document, typing=Typing(amendment.type, 1.0, "Set by a reviewer", BY_HAND))
    reading = document.reading or Reading()
    # A corrected value keeps its box, which is where a reader would look to check it.
    typed = {name: replace(reading.fields.get(name, Value("")), text=text) for name, text in amendment.fields.items()}
    fields = {name: value for name, value in {**reading.fields, **typed}.items() if value.text}
    if amendment.lines is not None:
        lines = tuple({name: Value(text) for name, text in line.items()} for line in amendment.lines)
        reading = replace(reading, lines=lines)
    return replace(document, reading=replace(reading, fields=fields, version=BY_HAND))
