"""Turns what a mail means into what is done about it. No database is involved."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain

from handlers.kit import Action, ActionSpec
from handlers.kit.payloads import as_published
from models.states import Automatic, Band, DecisionState, Disposition, DocumentState
from pipeline.core.settings.fleet import DecidingSettings
from pipeline.core.settings.load import Settings
from pipeline.decisions import holds, opening, shares
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.decision import MAIL, PART, RUNNER_UP, Cause, Decision, Hold, Ruling
from pipeline.item.dossier import Dossier
from pipeline.mail.body.answers import POSSIBLE
from pipeline.meaning import Interpretation
from pipeline.records.anchoring.family import Families


@dataclass(frozen=True)
class Case:
    dossier: Dossier
    anchoring: Anchoring
    families: Families
    #: None for a mail that is not read: a bounce, an auto-reply, or one that a source control refused.
    meaning: Interpretation | None
    specs: Mapping[str, ActionSpec]
    settings: Settings


def band_of(confidence: float, settings: DecidingSettings) -> Band:
    if confidence >= settings.publish_at:
        return Band.HIGH
    return Band.MIDDLE if confidence >= settings.propose_at else Band.LOW


def decide(case: Case) -> Ruling:
    warnings = tuple(holds.of_item(case.dossier))
    if case.dossier.message.automatic is Automatic.BOUNCE:
        if not case.anchoring.anchor:
            return Ruling(disposition=Disposition.NO_ANCHOR, reason="A bounce of a mail that is not on record")
        return Ruling(holds=(Hold(Cause.BOUNCE, "Our mail was not delivered. Send it again, or to another address"),))
    if noise := _noise(case):
        return Ruling(holds=warnings) if warnings else Ruling(disposition=Disposition.NO_ACTION_NEEDED, reason=noise)

    if case.meaning and case.meaning.shares is not None:
        return _by_record(case, case.meaning, warnings)
    decisions = _decisions(case, warnings)
    if any(decision.state is not DecisionState.ISOLATED for decision in decisions):
        return Ruling(decisions, warnings)
    return _without_a_proposal(case, decisions, warnings)


def _by_record(case: Case, meaning: Interpretation, warnings: tuple[Hold, ...]) -> Ruling:
    """What is sure publishes, and the mail waits for the rest."""
    decisions, open_points = list[Decision](), [Hold(Cause.DOUBT, meaning.reason)] if meaning.reason else []
    for share in meaning.shares or ():
        part = share.part
        if part.anchor is None:
            open_points.append(Hold(Cause.ANCHOR, f"It may have news of {part.written}, which no record has"))
            continue
        reference = case.families[part.anchor.record_id].reference
        source = [each for each in case.dossier.documents if each.id == part.document]
        for action in share.actions:
            found = replace(_decision(case, action, meaning.version, part.anchor), topic=PART + reference)
            decisions.append(found.held(*warnings, *holds.of_documents(source)))
        if not share.actions:
            open_points.append(Hold(Cause.DOUBT, f"What it says of {reference} is not clear. {share.reason}".strip()))
    if meaning.nothing_follows:
        closed = Ruling(disposition=Disposition.NO_ACTION_NEEDED, reason=meaning.reason)
        strangers = (
            holds.of_senders(case.dossier, case.families, one, case.settings.source)
            for one in sorted(case.anchoring.record_ids())
        )
        unread = _unread(case.dossier)
        return closed.held(*warnings, *chain.from_iterable(strangers), *([Hold(Cause.DOUBT, unread)] if unread else []))
    if unread := _unread(case.dossier):
        open_points.append(Hold(Cause.DOUBT, unread))
    return Ruling(tuple(decisions), (*warnings, *open_points))


def _without_a_proposal(case: Case, decisions: tuple[Decision, ...], warnings: tuple[Hold, ...]) -> Ruling:
    dossier, meaning = case.dossier, case.meaning
    if not case.anchoring.anchor and not any(decision.anchor for decision in decisions):
        return Ruling(decisions, warnings, Disposition.NO_ANCHOR, f"It has no anchor: {case.anchoring.reason}")
    if anchor := case.anchoring.anchor:
        warnings += tuple(holds.of_senders(dossier, case.families, anchor.record_id, case.settings.source))
    if warnings:
        return Ruling(decisions, warnings)
    unread = _unread(dossier)
    if meaning and meaning.nothing_follows and not unread:
        return Ruling(disposition=Disposition.NO_ACTION_NEEDED, reason=meaning.reason)
    reason = unread or (meaning.reason if meaning else "An automatic reply carries a document")
    return Ruling(decisions, disposition=Disposition.NO_RULE, reason=reason or "No action is likely enough to propose")


def _unread(dossier: Dossier) -> str | None:
    """What nobody has identified or read in the mail, for which it must not close."""
    message = dossier.message
    files = [each for each in dossier.documents if each.state is not DocumentState.IGNORED]
    if hold := next(holds.of_documents(files), None):
        return hold.detail
    if POSSIBLE in message.defects or any(POSSIBLE in each.defects for each in dossier.forwards):
        return "The sender may have answered inside the quoted text"
    # An automatic reply is not read, and nor is a mail that it passes on, unless that is the one that it answers.
    if message.automatic and any(each.sender not in message.recipients for each in dossier.forwards):
        return "An automatic reply passes on another mail"
    return None


def _noise(case: Case) -> str | None:
    """Why the mail closes whether or not it has an anchor."""
    message, meaning = case.dossier.message, case.meaning
    if _unread(case.dossier) or any(each.type != "other" for each in case.dossier.attachments):
        return None
    if message.automatic is Automatic.AUTO_REPLY:
        return "An automatic reply"
    if meaning and meaning.nothing_follows and (meaning.needs_no_anchor or message.bulk):
        return meaning.reason
    # A carrier's notices go through the same mailers as newsletters, but they name what they are about.
    about_nothing = not case.anchoring.anchor and not case.anchoring.names_references
    if meaning and message.bulk and about_nothing and not any(action.payload for action in meaning.actions):
        return "Bulk mail"
    return None


def _decisions(case: Case, warnings: tuple[Hold, ...]) -> tuple[Decision, ...]:
    if case.meaning is None:
        return ()
    runners_up = [action.doubted(RUNNER_UP) for action in case.meaning.alternatives]
    found: dict[tuple[str, str], Decision] = {}
    for place, action in enumerate((*case.meaning.actions, *runners_up)):
        decision = _decision(case, action, case.meaning.version).held(*warnings)
        decision = replace(decision, is_runner_up=place >= len(case.meaning.actions))
        first = found.setdefault((decision.topic, decision.name), decision)
        if (first.payload, first.documents) != (decision.payload, decision.documents) and not decision.is_runner_up:
            twice = Hold(Cause.DOUBT, f"The handler gave {decision.name} twice, with different values")
            found[decision.topic, decision.name] = first.held(twice)
    return tuple(found.values())


def _decision(case: Case, action: Action, version: str, of_part: Anchor | None = None) -> Decision:
    band = band_of(action.confidence, case.settings.deciding)
    anchor = case.anchoring.of_document(action.document.id) if action.document else of_part or case.anchoring.anchor
    if case.specs[action.name].opens:
        anchor = case.anchoring.standing
    elif case.specs[action.name].on_account == "always":
        anchor = case.anchoring.standing or anchor
    if joint := shares.anchors_of(action, case.specs[action.name], case.anchoring):
        anchor = joint[0]
    decision = Decision(
        topic=action.document.id if action.document else MAIL,
        name=action.name,
        payload=as_published(action.payload),
        anchor=anchor,
        documents=tuple(dict.fromkeys(each.id for each in (action.document, *action.attachments) if each)),
        confidence=action.confidence,
        band=band,
        evidence=action.evidence,
        version=version,
        state=DecisionState.PUBLISHED if anchor and band is not Band.LOW else DecisionState.ISOLATED,
    )
    decision = shares.shared(decision, case.specs[action.name], joint, case.families)
    return decision.held(*_holds(case, action, decision))


def _holds(case: Case, action: Action, decision: Decision) -> Iterator[Hold]:
    spec, settings, anchor = case.specs[action.name], case.settings, decision.anchor
    if anchor is None and spec.opens:
        yield Hold(
            Cause.SENDER, f"{case.dossier.author or 'Its sender'} has no standing record of their own, or several"
        )
    elif anchor is None:
        yield Hold(Cause.ANCHOR, "It cannot be tied to one record")
    else:
        for record_id in decision.record_ids:
            yield from holds.of_senders(case.dossier, case.families, record_id, settings.source, spec)
        if anchor.doubt:
            yield Hold(Cause.ANCHOR, f"Its record is in doubt: {anchor.doubt}")
        if obstacle := opening.obstacle(spec, decision, case.families):
            yield Hold(Cause.DOUBT, obstacle)
        if not (spec.opens or (spec.on_account == "always" and anchor == case.anchoring.standing)):
            yield from holds.of_attachments(action.attachments, anchor, case.anchoring, case.families)
    own = [document for document in case.dossier.documents if document.id in decision.documents]
    yield from holds.of_action(case.dossier, spec, own, settings.source)
    yield from holds.of_evidence(case.dossier, action)
    if action.doubt:
        yield Hold(Cause.DOUBT, action.doubt)
    if missing := [name for name in spec.required if name not in decision.payload]:
        yield Hold(Cause.DOUBT, f"It has no {' or '.join(missing)}")
    threshold = settings.deciding.thresholds.get(action.name, settings.deciding.publish_at)
    if action.confidence < threshold:
        yield Hold(Cause.CONFIDENCE, f"Its confidence is {action.confidence:.2f}, and it publishes at {threshold:.2f}")
