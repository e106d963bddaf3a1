"""Takes a person's actions through the business key and into decisions. It needs the item's row lock."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection

from models.states import Band, DecisionState, DocumentState
from pipeline.classification.anchoring.family import Families
from pipeline.delivery import outbox
from pipeline.dossier import Document, Dossier
from pipeline.extraction import bills, holds
from pipeline.extraction.decision import Cause, Decision
from pipeline.reading import Reading, Typing, Value
from pipeline.review.deciding.verdict import Act, Amendment, Concern, Unseen, Verdict
from pipeline.review.matter import Matter
from pipeline.runtime import Runtime

#: The version of a decision, a type or a reading that is a person's.
BY_HAND = "person"


@dataclass(frozen=True)
class Outcome:
    #: With the person's amendments.
    dossier: Dossier
    decisions: Sequence[Decision]
    drafts: Sequence[dict[str, Any]]


def work_out(connection: Connection, runtime: Runtime, matter: Matter, verdict: Verdict) -> Outcome:
    """Claims the bills among its actions, and raises `Unseen` for whatever the person has not been told.

    Run it in a savepoint.
    """
    assert matter.dossier
    amended = {each.document_id: each for each in verdict.amendments}
    documents = tuple(_amended(each, amended.get(each.id)) for each in matter.dossier.documents)
    dossier = replace(matter.dossier, documents=documents)
    families = Families.load(connection, [act.anchor.record_id for act in verdict.acts])
    drafted = [_decision(matter, act) for act in verdict.acts]
    billed = [bills.bill_of(decision, dossier, families) for decision in drafted]
    bills.lock_for(connection, filter(None, billed))
    final, concerns = [], []
    for act, decision, bill in zip(verdict.acts, drafted, billed, strict=True):
        spec = runtime.actions.get(act.name)
        strangers = holds.of_senders(dossier, families, act.anchor.record_id, runtime.settings.source, spec)
        concerns += [Concern.of(hold, None) for hold in strangers]
        shared = bills.withdraw(connection, act.replaces) if act.replaces else None
        if bill:
            twin = shared == bill.number
            found = bills.checked(connection, replace(decision, earlier_event_id=None), bill, families)
            is_apart = bool(found.earlier_event_id) and (act.separate or twin)
            is_copy = not is_apart and found.state is DecisionState.CLOSED
            # Saying that it is another bill answers only what was shown, so a rival that came since is still a concern.
            moot = (Cause.COPY, Cause.CORRECTION) if twin else (Cause.COPY,) if is_copy and not act.replaces else ()
            concerns += [Concern.of(hold, found.earlier_event_id) for hold in found.holds if hold.cause not in moot]
            event_id = outbox.event_id(dossier.key, decision)
            if is_copy and not act.replaces:
                decision = found
            elif is_apart:
                bills.claim(connection, bill, event_id, apart=True)
            else:
                bills.claim(connection, bill, event_id, supersedes=found.earlier_event_id)
                decision = replace(decision, earlier_event_id=found.earlier_event_id or act.replaces)
        final.append(decision)
    if unseen := [concern for concern in dict.fromkeys(concerns) if concern.key not in verdict.accepted]:
        raise Unseen(unseen)
    due = [decision for decision in final if decision.state is DecisionState.PUBLISHED]
    return Outcome(dossier, final, [outbox.draft(decision, dossier, families) for decision in due])


def _decision(matter: Matter, act: Act) -> Decision:
    alike = [offer for offer in matter.offers if (offer.topic, offer.name) == (act.topic, act.name)]
    return Decision(
        topic=act.topic,
        name=act.name,
        payload=act.payload,
        anchor=act.anchor,
        documents=act.documents,
        confidence=1.0,
        band=Band.HIGH,
        evidence=next((offer.evidence for offer in alike), ""),
        version=BY_HAND,
        state=DecisionState.PUBLISHED,
        earlier_event_id=act.replaces,
        revision=1 + max((offer.revision for offer in alike if offer.event_id), default=0),
    )


def _amended(document: Document, amendment: Amendment | None) -> Document:
    if document.state is DocumentState.REVIEW:
        document = replace(document, state=DocumentState.DONE, reason=None)
    if amendment is None:
        return document
    if amendment.type != document.type:
        document = replace(document, typing=Typing(amendment.type, 1.0, "Set by a reviewer", BY_HAND))
    reading = document.reading or Reading()
    # A corrected value keeps its box, which is where a reader would look to check it.
    typed = {name: replace(reading.fields.get(name, Value("")), text=text) for name, text in amendment.fields.items()}
    fields = {name: value for name, value in {**reading.fields, **typed}.items() if value.text}
    return replace(document, reading=replace(reading, fields=fields))
