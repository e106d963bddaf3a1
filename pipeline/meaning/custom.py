"""Routes mail to handlers with no fitted weights. The local model has never heard of them, so their word decides."""

from collections.abc import Callable, Iterator, Mapping

from handlers.kit import CuedHandler, Handler, Mail
from handlers.kit.checking import has_code
from pipeline.meaning.outcome import SURE, Candidate, Method
from pipeline.meaning.resemblance import EXAMPLES
from pipeline.meaning.support import Support
from pipeline.meaning.timing import untimely
from pipeline.meaning.weighing import CUE, DOCUMENT, HINT, TEMPLATE

TOPIC, DESCRIPTION = "topic", "description"
_GUESS = 0.7


def claims(
    mail: Mail,
    supports: Mapping[str, Support],
    own: Mapping[str, Support],
    topics: Mapping[str, list[str]],
    resembled: Candidate | None,
    described: Callable[[], Handler | None],
) -> list[Candidate]:
    """What the handlers behind `own` make of the mail, best first. `described` is dear, and is called last."""
    found = [*_by_cues(mail, supports, own), *_by_subject(mail, supports, own, topics)]
    if resembled and not any(one.confidence >= SURE for one in found):
        found = [resembled, *(one for one in found if one.action not in (None, resembled.action))]
    uncued = {support.handler for support in own.values() if _reads_by_code(support.handler)}
    if not found and uncued and (handler := described()) in uncued and handler:
        found = [_whole(handler, _GUESS, Method.DESCRIPTION, DESCRIPTION, "")]
    found.sort(key=lambda candidate: -candidate.confidence)
    if len({one.action or one.category for one in found if one.confidence >= SURE}) > 1:
        found[0] = found[0].doubted(f"The mail can also be read as {found[1].action or found[1].category}")
    return found


def concerned(mail: Mail, own: Mapping[str, Support]) -> dict[str, Support]:
    """A supplier writes of orders as a customer does. A handler that opens records leaves such mail to the others."""
    is_elsewhere = mail.anchor is not None and mail.standing is None
    aside = {one.handler for one in own.values() if one.spec.opens and (is_elsewhere or one.role is False)}
    return {name: one for name, one in own.items() if one.handler not in aside}


def gives_way(claim: Candidate, *, closes: bool) -> bool:
    """Whether a claim is too slight to take a mail that fitted weights have settled.

    A template is one such, since people send their thanks, or next month's invoice, by replying to an old mail.
    """
    return not ({CUE, DOCUMENT, EXAMPLES} & set(claim.signals) or (TOPIC in claim.signals and not closes))


def _by_cues(mail: Mail, supports: Mapping[str, Support], own: Mapping[str, Support]) -> Iterator[Candidate]:
    for support in own.values():
        if support.outranked or not (support.hinted or support.document):
            continue
        signal = DOCUMENT if support.document else CUE if support.strong else HINT
        found = Candidate(
            category=support.handler.category,
            action=support.spec.name,
            confidence=SURE if support.stands else _GUESS,
            method=Method.TEMPLATE if support.template else Method.DOCUMENT if support.document else Method.CUES,
            evidence=support.evidence,
            signals=(signal, *([TEMPLATE] if support.template else [])),
        )
        rivals = (other for name, other in supports.items() if name not in own and _is_other_news(other, support))
        if not support.template and (rival := next(rivals, None)):
            found = found.doubted(f"The mail can also be read as {rival.spec.name}")
        if reason := untimely(mail, support):
            found = found.doubted(reason)
        yield found


def _is_other_news(other: Support, support: Support) -> bool:
    """Where both read the same sentence, the user's phrase is the more particular."""
    theirs = {other.read, *(cue.match.sentence for cue in other.strong)}
    return other.stands and (other.document or theirs.isdisjoint(cue.match.sentence for cue in support.strong))


def _by_subject(
    mail: Mail, supports: Mapping[str, Support], own: Mapping[str, Support], topics: Mapping[str, list[str]]
) -> Iterator[Candidate]:
    """A handler with no cues reads the mail in its own `resolve`, so it only has to be given the right mail."""
    for handler, support in {support.handler: support for support in own.values()}.items():
        if not _reads_by_code(handler):
            continue
        words = ", ".join(topics.get(handler.category, ()))
        if support.template:
            claim = _whole(handler, SURE, Method.TEMPLATE, TEMPLATE, f"A reply to {mail.template}")
            yield claim.model_copy(update={"signals": (TEMPLATE, TOPIC)}) if words else claim
        elif support.related_document:
            yield _whole(handler, SURE, Method.DOCUMENT, DOCUMENT, "")
        elif words:
            yield _whole(handler, _GUESS, Method.CUES, TOPIC, words)


def _whole(handler: Handler, confidence: float, method: Method, signal: str, evidence: str) -> Candidate:
    return Candidate(
        category=handler.category,
        action=None,
        confidence=confidence,
        method=method,
        evidence=evidence,
        signals=(signal,),
    )


def _reads_by_code(handler: Handler) -> bool:
    has_own_code = has_code(handler) and type(handler).resolve is not CuedHandler.resolve
    return has_own_code and not any(spec.cues or spec.documents for spec in handler.actions)
