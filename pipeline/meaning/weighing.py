"""Says how far each reading of a mail may be trusted. No one signal publishes, however likely it makes an action."""

from collections.abc import Mapping

from handlers.kit import Mail, Stance
from handlers.kit.checking import BULK
from pipeline.meaning.courtesy import has_references, is_bulk
from pipeline.meaning.odds import Opinion
from pipeline.meaning.outcome import LIKELY, SURE, UNSURE, Candidate, Method
from pipeline.meaning.reservations import reservation
from pipeline.meaning.support import Support

CUE, HINT, DOCUMENT, TEMPLATE, ROLE, MODEL = "cue", "hint", "document", "template", "role", "local model"

#: The signals that together may publish, and how likely they must make the action. First comes what the mail says.
_ENOUGH = (
    *(({DOCUMENT, other}, SURE) for other in (CUE, MODEL, TEMPLATE, ROLE)),
    ({CUE, MODEL}, SURE),
    ({CUE, TEMPLATE}, 0.97),
    ({CUE, ROLE}, 0.97),
    ({HINT, MODEL, TEMPLATE}, 0.975),
    ({HINT, MODEL, ROLE}, 0.975),
    ({HINT, MODEL}, 0.985),
)
#: How likely an action must be to publish although the mail has a cue for another as well.
_OVER_A_RIVAL = 0.99
_MOST = 0.99
_WORTH_KEEPING = 0.1
_BY_DOCUMENT_ALONE = 0.99


def settled_by_documents(mail: Mail, supports: Mapping[str, Support]) -> Candidate | None:
    """The action of a mail whose documents all announce it, and whose words announce nothing else."""
    standing = [support for support in supports.values() if support.stands]
    best = next((support for support in standing if support.announcing), None)
    announced = (support for support in supports.values() if support.announcing)
    if best is None or any(support.handler is not best.handler for support in (*standing, *announced)):
        return None
    return Candidate(
        category=best.handler.category,
        action=best.spec.name,
        confidence=_BY_DOCUMENT_ALONE,
        method=Method.DOCUMENT,
        evidence=best.evidence or _files(mail, best),
        signals=(DOCUMENT, *([CUE] if best.strong else [])),
    )


def candidates(
    mail: Mail, supports: Mapping[str, Support], odds: Mapping[str, float], opinion: Opinion
) -> list[Candidate]:
    likely = [
        (supports[name], odds[name]) for name in list(odds)[:4] if name in supports and odds[name] >= _WORTH_KEEPING
    ]
    found = [_candidate(mail, support, likelihood, opinion, supports) for support, likelihood in likely]
    worse = _worse_news(mail, found[0], supports) if found else None
    if worse is None:
        return found
    first = _candidate(mail, worse, LIKELY, opinion, supports).doubted(found[0].doubt or "")
    return [first, *(one for one in found if one.action != first.action)]


def _worse_news(mail: Mail, best: Candidate, supports: Mapping[str, Support]) -> Support | None:
    """Where good news is qualified and the mail hints at its opposite, the opposite is the better proposal."""
    ours = supports[best.action or ""]
    if ours.spec.adverse or not (ours.outranked or reservation(mail, ours)):
        return None
    kin = (one for one in supports.values() if one.handler is ours.handler and one.spec.adverse and one.hinted)
    undenied = (one for one in kin if all(cue.stance is not Stance.NEGATED for cue in one.cues))
    return max(undenied, key=lambda one: bool(one.strong), default=None)


def _candidate(
    mail: Mail, support: Support, likelihood: float, opinion: Opinion, supports: Mapping[str, Support]
) -> Candidate:
    present = {
        TEMPLATE: support.template,
        DOCUMENT: support.document,
        CUE: bool(support.strong),
        HINT: support.hinted and not support.strong,
        ROLE: bool(support.role),
        MODEL: opinion.favourite(supports) == support.spec.name,
    }
    signals = tuple(name for name, there in present.items() if there)
    methods = {TEMPLATE: Method.TEMPLATE, DOCUMENT: Method.DOCUMENT, CUE: Method.CUES, MODEL: Method.LOCAL_MODEL}
    found = Candidate(
        category=support.handler.category,
        action=support.spec.name,
        confidence=round(min(likelihood, _MOST), 3),
        method=next((method for signal, method in methods.items() if signal in signals), Method.CUES),
        evidence=support.evidence or _files(mail, support),
        signals=signals,
    )
    if support.outranked:
        return found.doubted("The mail has other news that matters more")
    rival = rival_of(support, supports)
    if rival and (likelihood < _OVER_A_RIVAL or MODEL not in signals or {CUE, DOCUMENT}.isdisjoint(signals)):
        return found.doubted(f"The mail can also be read as {rival.spec.name}")
    if denial := support.denial:
        return found.doubted(f"The mail also denies it: “{denial.match.quote}”")
    if reserved := reservation(mail, support) or _dissent(mail, support, opinion, supports):
        return found.model_copy(update={"reserved": True}).doubted(reserved)
    needed = [least for enough, least in _ENOUGH if enough <= set(signals)]
    if not needed:
        return found.doubted("No two independent signals agree on it")
    return (
        found if likelihood >= min(needed) else found.model_copy(update={"confidence": min(found.confidence, UNSURE)})
    )


def _dissent(mail: Mail, support: Support, opinion: Opinion, supports: Mapping[str, Support]) -> str | None:
    """The local model is often astray, so it overrules only where a cue is most easily fooled."""
    if support.document:
        return None
    name = support.spec.name
    if is_bulk(mail) and (opinion.score(BULK) > opinion.score(name) or not has_references(mail)):
        return "It may be a circular, and not about this record"
    other = supports.get(opinion.favourite(supports) or name, support)
    if other is support or other.role is False:
        return None
    worse = other.handler is support.handler and other.spec.adverse and not support.spec.adverse
    twin = not (support.template or set(support.spec.documents).isdisjoint(other.spec.documents))
    return f"The local model reads it as {other.spec.name}" if worse or twin else None


def rival_of(support: Support, supports: Mapping[str, Support]) -> Support | None:
    """Another action that the mail has as news. A quotation, which may be for goods or freight, is not two."""
    standing = (other for other in supports.values() if other.stands and other is not support)
    others = (other for other in standing if other.document or not (support.role and other.role is False))
    shared = set(support.spec.documents)
    return next((other for other in others if other.strong or shared.isdisjoint(other.spec.documents)), None)


def _files(mail: Mail, support: Support) -> str:
    documents = mail.documents_of(*support.spec.documents)
    return "; ".join(f"{document.filename or 'An attachment'}: {document.type}" for document in documents[:5])
