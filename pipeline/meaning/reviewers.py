"""What reviewers' decisions may do: propose an action, stop one, or publish one that they keep confirming."""

from collections.abc import Mapping, Sequence

from handlers.kit import Mail, values
from handlers.kit.checking import UNCLEAR
from pipeline.meaning.differences import denied, new_reservation, novelty, tones
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.outcome import EXAMPLE_LENGTH, LIKELY, SURE, UNSURE, Candidate, Method
from pipeline.meaning.precedents import Precedent, favourite, standing_of
from pipeline.meaning.support import Support
from pipeline.meaning.timing import untimely

REVIEWERS = "reviewers"

#: What is expected of a kind of mail before any decision: where nothing else reads it so, and where a reader does.
#: To reach `SURE` then takes 18 confirmations in a row, or 8.
_UNREAD, _READ = 0.5, 0.75
#: The confirmations in a row that outweigh a contrary decision, for a reading that is sure by itself.
_FORGIVEN = 8
#: How likely another action must be for precedents not to overrule it.
_SURELY = 0.9
#: Examples are weighed against each other already, so only a decision on a mail as near as this stops them.
_ALL_BUT_THE_SAME = 0.88
_LONGEST_EVIDENCE = 400


def established(
    mail: Mail,
    precedents: Sequence[Precedent],
    ours: Sequence[Candidate],
    scores: Mapping[str, float],
    supports: Mapping[str, Support],
) -> list[Candidate]:
    """Our readings, behind one that may be published if people have kept confirming it for this kind of mail."""
    label, _ = favourite(precedents)
    support = supports.get(label)
    odds = [*scores.items(), *((one.action or one.category, one.confidence) for one in ours)]
    is_rivalled = any(name != label and name in supports and chance >= _SURELY for name, chance in odds)
    if not support or is_rivalled or any(one.confidence >= SURE for one in ours) or not _is_open(mail, support):
        return list(ours)
    same = next((one for one in ours[:1] if one.action == label and one.confidence >= LIKELY), None)
    subject, text = gist(mail.own_subject, mail.text)
    standing = standing_of(label, precedents, sentence_for(subject, text))
    confirmed = [one for one in standing.confirmed if one.by_meaning]
    is_read = same is not None and not same.reserved
    if not confirmed or standing.precision(_READ if is_read else _UNREAD) < SURE:
        return list(ours)
    # The same "yes" means something else in answer to another question.
    answers_another = mail.answers_template and not (support.template or is_read)
    if answers_another or _differs(mail, confirmed, support, may_vary=is_read):
        return list(ours)
    theirs = Candidate(
        category=support.handler.category,
        action=label,
        # No higher, so that a threshold above the default still keeps an action for people.
        confidence=SURE,
        method=Method.REVIEWERS,
        evidence=(same and same.evidence) or " ".join(mail.text.split())[:_LONGEST_EVIDENCE],
        signals=(*(same.signals if same else ()), REVIEWERS),
    )
    reason = f"Reviewers decided on {label} for mail like this"
    return [theirs, *(one.doubted(reason) for one in ours if one.action != label)]


def _is_open(mail: Mail, support: Support) -> bool:
    """Whether precedents may publish it at all. They keep only words, so they cannot tell what a file says."""
    is_elsewhere = mail.documents or values.ATTACHED.first(mail.text) or len(mail.text) > EXAMPLE_LENGTH
    is_misplaced = support.unasked or support.outranked or support.role is False
    return not (support.spec.sensitive or is_elsewhere or is_misplaced)


def _differs(mail: Mail, confirmed: Sequence[Precedent], support: Support, *, may_vary: bool) -> bool:
    """Whether the mail has a turn that no confirmed mail had. Unless a reader agrees, any new wording is one."""
    wording = sentence_for(*gist(mail.own_subject, mail.text))
    theirs = [sentence_for(one.subject, one.text) for one in confirmed]
    if (denied(wording), tones(wording)) not in {(denied(one), tones(one)) for one in theirs}:
        return True
    new, usual = novelty(wording, theirs)
    qualified = untimely(mail, support) or new_reservation(mail, support, [one.text for one in confirmed])
    return new > (usual if may_vary else 0) or bool(qualified)


def overruling(mail: Mail, label: str, precedents: Sequence[Precedent]) -> str | None:
    """What people last chose in place of a label for this kind of mail, unless they have since come back to it."""
    standing = standing_of(label, precedents, sentence_for(*gist(mail.own_subject, mail.text)))
    return standing.contrary[0].label if standing.contrary and standing.run < _FORGIVEN else None


def with_precedents(
    mail: Mail, precedents: Sequence[Precedent], ours: Sequence[Candidate], supports: Mapping[str, Support]
) -> list[Candidate]:
    """Our readings, with any that people overruled held back, and what they chose among the proposals."""
    best = next(iter(ours), None)
    if best and best.method is Method.EXAMPLES:
        precedents = [one for one in precedents if one.likeness >= _ALL_BUT_THE_SAME]
    if not precedents:
        return list(ours)
    if best and best.action and best.confidence >= SURE:
        if not (contrary := overruling(mail, best.action, precedents)):
            return list(ours)
        ours = [one.doubted(_decided(contrary)) for one in ours]
    label, backing = favourite(precedents)
    confidence = round(min(UNSURE, max(LIKELY, backing)), 3)
    same = next((one for one in ours if one.action == label), None)
    if same and same is ours[0] and same.confidence >= confidence:
        return list(ours)
    rest = [one.doubted(_decided(label)) for one in ours if one is not same]
    if label not in supports:
        return rest
    theirs = Candidate(
        category=supports[label].handler.category,
        action=label,
        confidence=confidence,
        method=Method.REVIEWERS,
        evidence=same.evidence if same else "",
        doubt=(same and same.doubt) or _decided(label),
        reserved=not (same and same is best and same.confidence >= LIKELY),
    )
    # Two mails can differ by one "not", so a reading that is sure stays in front.
    is_stated = best is not None and best.action != label and rest[0].confidence >= max(_SURELY, confidence)
    return [rest[0], theirs, *rest[1:]] if is_stated else [theirs, *rest]


def _decided(label: str) -> str:
    if label == UNCLEAR:
        return "A person withdrew the action of a mail like this"
    return f"Reviewers decided on {label} for a mail like this"
