"""Says how far each reading of a mail may be trusted. No one reader publishes, however sure it is."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from handlers.kit import Mail, Record
from handlers.kit.sentences import sentences
from pipeline.meaning.courtesy import has_references, is_bulk
from pipeline.meaning.odds import Opinion
from pipeline.meaning.outcome import LIKELY, UNSURE, Candidate, Method
from pipeline.meaning.reservations import against, reservation
from pipeline.meaning.support import Support

CUE, HINT, DOCUMENT, TEMPLATE, ROLE = "cue", "hint", "document", "template", "role"
MODEL, WORDS, CLAIM = "local model", "words", "claim"
DISAGREEMENT = "The local readers do not all agree on it"

_MOST, _WORTH_KEEPING = 0.99, 0.1
#: How likely the words must make another action before it counts as news beside a document.
_OTHER_NEWS = 0.5
#: The share that the quick reader may give to other actions, for a document or a rule to settle a mail with no model.
_STRAY_NEWS = 0.35
#: The least probabilities at which the quick reader and the tuned model agree, and the least logit of a claim.
_WORDS_AGREE, _MODEL_AGREES, _CLAIM_HOLDS = 0.05, 0.25, -2.0
#: Of the tuned model's two readings, the label or the claim must also reach this.
_MODEL_IS_SURE, _CLAIM_IS_SURE = 0.83, 2.0
#: Mail that misleads is where the probabilities flatter most, so words need more than the usual confidence.
PUBLISHED_AT = 0.97
_LONGEST_EVIDENCE, _LONGEST_NOTICE = 400, 1_200
_CELLS, _FIGURE = re.compile(r"\t| {2,}"), re.compile(r"[$€£]?\d[\d,]*(?:\.\d+)?")


def text_of(mail: Mail, supports: Mapping[str, Support]) -> str:
    """The mail's new text, and after it the short notices and the verdicts among its attachments."""
    handlers = dict.fromkeys(one.handler for one in supports.values()) if mail.documents else {}
    # A form's lines are read by code, and would only distract from its note.
    unread = (one for one in mail.documents_of("other") if not (one.notice and mail.text.strip()))
    notices = (one.text for one in unread if len(one.text) <= _LONGEST_NOTICE)
    return "\n\n".join(
        (without_items(mail), *(part for handler in handlers for part in handler.excerpts(mail)), *notices)
    )


def without_items(mail: Mail) -> str:
    """Code compares a table's items with the record's lines, and to the model they look like a bill or a quotation."""
    if not (mail.anchor and mail.anchor.lines):
        return mail.text
    rows = ((line, _CELLS.split(line.strip())) for line in mail.text.split("\n"))
    return "\n".join(
        " " * len(line) if len(cells) > 3 and _is_an_item(cells, mail.anchor) else line for line, cells in rows
    )


def _is_an_item(cells: Sequence[str], record: Record) -> bool:
    counts = [cell.replace(",", "") for cell in cells if _FIGURE.fullmatch(cell)]
    return len(counts) > 1 or any(
        line.code in cells or f"{line.quantity:f}" in counts for line in record.lines if line.code
    )


def may_have(quick: Opinion, actions: Iterable[str]) -> bool:
    return sum(math.exp(quick.words[name]) for name in actions) > _STRAY_NEWS


def settled_by_documents(mail: Mail, supports: Mapping[str, Support], quick: Opinion | None) -> Candidate | None:
    """The action of a mail whose documents all announce it, and whose words announce nothing else.

    That is judged by the `quick` opinion, or without one by what the tuned model has read.
    """
    announced = [support for support in supports.values() if support.announcing]
    outranked = {name for support in announced for name in support.spec.outranks}
    leading = [support for support in announced if support.spec.name not in outranked]
    if len({support.handler for support in leading}) != 1:
        return None
    best = leading[0]
    rivals = [name for name, one in supports.items() if one.may_rival(best) and name not in outranked]
    if mail.text.strip() and (may_have(quick, rivals) if quick else any(supports[name].read for name in rivals)):
        return None
    found = Candidate(
        category=best.handler.category,
        action=best.spec.name,
        confidence=_MOST,
        method=Method.DOCUMENT,
        evidence=_files(mail, best),
        signals=(DOCUMENT,),
    )
    return _unless(against(mail, best), found)


def as_read(supports: Mapping[str, Support], opinion: Opinion, by_words: Mapping[str, float]) -> dict[str, Support]:
    """The supports, with the news that the mail's words have, whatever its attachments are."""
    name, likelihood = next(iter(by_words.items()))
    if name not in supports or likelihood < _OTHER_NEWS or opinion.sentence is None or supports[name].unasked:
        return dict(supports)
    beneath = {
        each: replace(supports[each], outranked=True) for each in supports[name].spec.outranks if each in supports
    }
    return {**supports, **beneath, name: replace(supports[name], read=opinion.sentence)}


def candidates(
    mail: Mail, supports: Mapping[str, Support], odds: Mapping[str, float], opinion: Opinion
) -> list[Candidate]:
    """What a document announces is worth a person's look, however little the words say of it."""
    announced = {name: max(odds[name], LIKELY) for name, one in supports.items() if one.announcing and one.stands}
    likely = {name: odds[name] for name in list(odds)[:4] if name in supports and odds[name] >= _WORTH_KEEPING}
    ranked = sorted((likely | announced).items(), key=lambda pair: -pair[1])
    return [_candidate(mail, supports[name], likelihood, opinion, supports) for name, likelihood in ranked]


def _candidate(
    mail: Mail, support: Support, likelihood: float, opinion: Opinion, supports: Mapping[str, Support]
) -> Candidate:
    name = support.spec.name
    fitting = (label for label in opinion.meaning if label == name or may_be_sent(supports.get(label)))
    shares = {label: math.exp(opinion.meaning[label]) for label in fitting}
    share, claim = shares.get(name, 0) / (sum(shares.values()) or 1), opinion.claims.get(name, -math.inf)
    present = {
        TEMPLATE: support.template,
        DOCUMENT: support.document,
        ROLE: bool(support.role),
        MODEL: share >= (_MODEL_AGREES if claim >= _CLAIM_IS_SURE else _MODEL_IS_SURE),
        CLAIM: claim >= _CLAIM_HOLDS,
        WORDS: math.exp(opinion.words[name]) >= _WORDS_AGREE,
    }
    quote = " ".join(opinion.sentence.text.split())[:_LONGEST_EVIDENCE] if opinion.sentence else mail.own_subject
    found = Candidate(
        category=support.handler.category,
        action=name,
        confidence=round(min(likelihood, _MOST), 3),
        method=Method.TEMPLATE if support.template else Method.DOCUMENT if support.document else Method.LOCAL_MODEL,
        evidence=_files(mail, support) or quote,
        signals=tuple(signal for signal, there in present.items() if there),
    )
    if support.outranked:
        return found.doubted("The mail has other news that matters more")
    if rival := rival_of(support, supports):
        return found.doubted(f"The mail can also be read as {rival.spec.name}")
    if support.document:
        return _unless(against(mail, support), found)
    news = opinion.sentence or next(iter(sentences(mail.own_subject)), None)
    found = _unless(_doubt(mail, replace(support, read=news), opinion, found.signals), found)
    return (
        found if likelihood >= PUBLISHED_AT else found.model_copy(update={"confidence": min(found.confidence, UNSURE)})
    )


def _unless(reason: str | None, found: Candidate) -> Candidate:
    return found.doubted(reason) if reason else found


def may_be_sent(support: Support | None) -> bool:
    return support is None or not (support.role is False or support.unasked)


def _doubt(mail: Mail, support: Support, opinion: Opinion, signals: tuple[str, ...]) -> str | None:
    if not opinion.meaning:
        return "Only its words were counted, without the local model"
    if not support.read:
        return "The mail has no words of its own"
    if not opinion.is_whole:
        return "The mail is long, and may have other news too"
    if not {MODEL, CLAIM, WORDS} <= set(signals):
        return DISAGREEMENT
    if is_bulk(mail) and not has_references(mail):
        return "It may be a circular, and not about this record"
    return reservation(mail, support, [support.read])


def rival_of(support: Support, supports: Mapping[str, Support]) -> Support | None:
    """Another action that the mail has as news. A quotation, which may be for goods or freight, is not two."""
    standing = (other for other in supports.values() if other.stands and other.spec is not support.spec)
    others = (other for other in standing if other.document or not (support.role and other.role is False))
    shared = set(support.spec.documents)
    return next((other for other in others if shared.isdisjoint(other.spec.documents)), None)


def _files(mail: Mail, support: Support) -> str:
    documents = mail.documents_of(*support.spec.documents)
    return "; ".join(f"{document.filename or 'An attachment'}: {document.type}" for document in documents[:5])
