"""Says how far each reading of a mail may be trusted. No one signal publishes, however likely it makes an action."""

from collections.abc import Mapping

from handlers.kit import Mail
from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.understanding.odds import Opinion
from pipeline.understanding.outcome import UNSURE, Candidate, Method
from pipeline.understanding.support import Support

CUE, HINT, DOCUMENT, TEMPLATE, ROLE, MODEL = "cue", "hint", "document", "template", "role", "local model"

#: The signals that together may publish, and how likely they must make the action. First comes what the mail says.
_ENOUGH = (
    ({DOCUMENT, CUE}, 0.95),
    ({DOCUMENT, MODEL}, 0.95),
    ({DOCUMENT, TEMPLATE}, 0.95),
    ({CUE, MODEL}, 0.95),
    ({CUE, TEMPLATE}, 0.97),
    ({CUE, ROLE}, 0.97),
    ({HINT, MODEL, TEMPLATE}, 0.97),
    ({HINT, MODEL, ROLE}, 0.98),
)
#: How likely an action must be to publish although the mail has a cue for another as well.
_OVER_A_RIVAL = 0.99
_MOST = 0.99
_WORTH_KEEPING = 0.1
_BY_DOCUMENT_ALONE = 0.99


def settled_by_documents(mail: Mail, supports: Mapping[str, Support]) -> Candidate | None:
    """The action of a mail whose documents all announce it, and whose words announce nothing else."""
    standing = [support for support in supports.values() if support.stands]
    if not standing or not any(support.document for support in standing):
        return None
    best = next(support for support in standing if support.document)
    if any(support.handler is not best.handler for support in standing):
        return None
    # A quotation may be for goods or for freight, and so it stands for both.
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
    favourite = opinion.best([*supports, NOTHING, UNCLEAR, BULK])
    likely = [
        (supports[name], odds[name]) for name in list(odds)[:4] if name in supports and odds[name] >= _WORTH_KEEPING
    ]
    return [_candidate(mail, support, likelihood, favourite, supports) for support, likelihood in likely]


def _candidate(
    mail: Mail, support: Support, likelihood: float, favourite: str | None, supports: Mapping[str, Support]
) -> Candidate:
    present = {
        TEMPLATE: support.template,
        DOCUMENT: support.document or (any(cue.attached for cue in support.strong) and support.related_document),
        CUE: bool(support.strong),
        HINT: support.hinted and not support.strong,
        ROLE: bool(support.role),
        MODEL: favourite == support.spec.name,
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
    rival = next((other for other in supports.values() if other.stands and other is not support), None)
    if rival and (likelihood < _OVER_A_RIVAL or MODEL not in signals or HINT in signals):
        return found.doubted(f"The mail can also be read as {rival.spec.name}")
    needed = [least for enough, least in _ENOUGH if enough <= set(signals)]
    if not needed:
        return found.doubted("No two independent signals agree on it")
    return (
        found if likelihood >= min(needed) else found.model_copy(update={"confidence": min(found.confidence, UNSURE)})
    )


def _files(mail: Mail, support: Support) -> str:
    documents = mail.documents_of(*support.spec.documents)
    return "; ".join(f"{document.filename or 'An attachment'}: {document.type}" for document in documents[:5])
