"""Reads a mail by the examples that it resembles, for actions that no model was trained on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from handlers.kit import Mail, Stance
from handlers.kit.sentences import sentences, words_of
from pipeline.meaning.courtesy import is_bulk, manner_of
from pipeline.meaning.differences import denied, has_new_tone, may_be_opposite, new_reservation, tones
from pipeline.meaning.local.gist import gist
from pipeline.meaning.outcome import LIKELY, SURE, UNSURE, Candidate, Method
from pipeline.meaning.support import Support

EXAMPLES = "examples"

_ENOUGH_EXAMPLES = 5
#: The likeness that it takes to contest a mail of which another reader is sure.
_CONTESTS = 0.6
#: In characters. The encoder reads no further, so a longer mail may have other news.
_READ_WHOLE = 500
#: How many of a mail's sentences are also read one by one, and how many words each needs.
_MOST_PARTS, _FEWEST_WORDS = 8, 2


@dataclass(frozen=True)
class Resemblance:
    """The label whose examples a text is most like."""

    label: str
    likeness: float
    #: Whether it is as near to them as they are to each other.
    is_near: bool
    #: Whether it fits them better than mail on another matter is likely to.
    is_clear: bool
    rival: str | None
    #: Nearest first. One of them is the action's meaning, or its name.
    examples: Sequence[str]


def claim(
    mail: Mail, supports: Mapping[str, Support], read: Callable[[str], Resemblance | None], *, is_spoken_for: bool
) -> Candidate | None:
    """The action whose examples the mail is like. `is_spoken_for` says that another reader is sure of the mail."""
    subject, text = gist(mail.own_subject, mail.text)
    whole = read(text or subject) if text or subject else None
    if whole is None:
        return None
    is_claimed = whole.label in supports and whole.is_near
    if is_spoken_for and not (is_claimed and whole.likeness >= _CONTESTS):
        return None
    readings = {part: read(part) for part in _parts(subject, text)}
    parts = {part: one for part, one in readings.items() if one and one.is_clear and one.label in supports}
    if parts and not is_claimed:
        # A story can drown its one sentence of news, and "Please help" may have it in the subject.
        part = max(parts, key=lambda part: parts[part].likeness)
        return _candidate(parts[part], part, supports, "Only a part of the mail is like the action's examples")
    if not is_claimed:
        return None
    support = supports[whole.label]
    rivals = [one.label for one in parts.values() if one.label != whole.label]
    rivals += [name for name, one in supports.items() if one.stands and one is not support]
    doubt = _doubt(mail, text or subject, whole, rivals, support)
    return _candidate(whole, mail.text or mail.own_subject, supports, doubt)


def _parts(subject: str, text: str) -> list[str]:
    parts = dict.fromkeys(one.strip() for one in (subject, *(sentence.text for sentence in sentences(text))))
    worded = (one for one in parts if sum(map(str.isalpha, words_of(one))) >= _FEWEST_WORDS)
    return [one for one in worded if one != (text or subject)][:_MOST_PARTS]


def _candidate(found: Resemblance, evidence: str, supports: Mapping[str, Support], doubt: str | None) -> Candidate:
    return Candidate(
        category=supports[found.label].handler.category,
        action=found.label,
        confidence=round(min(UNSURE, max(LIKELY, found.likeness)), 3) if doubt else SURE,
        method=Method.EXAMPLES,
        evidence=" ".join(evidence.split())[:_READ_WHOLE],
        signals=(EXAMPLES,),
        doubt=doubt,
        reserved=bool(doubt),
    )


def _doubt(mail: Mail, text: str, best: Resemblance, rivals: Sequence[str], support: Support) -> str | None:
    examples = best.examples
    if support.spec.sensitive:
        return "Examples alone never publish an action that moves money or grants approval"
    if len(examples) <= _ENOUGH_EXAMPLES:
        return f"The action has fewer than {_ENOUGH_EXAMPLES} examples"
    if rival := best.rival or next(iter(rivals), None):
        return f"The mail can also be read as {rival}"
    if not best.is_clear or support.unasked or support.outranked:
        return "The mail is only somewhat like the action's examples"
    if len(text) > _READ_WHOLE or is_bulk(mail):
        return "The mail is too long to be judged by examples, or may be a circular"
    if has_new_tone(text, examples):
        return "The mail asks, supposes or foresees what the examples state"
    if may_be_opposite(text, examples):
        return "The mail may say the opposite of the examples"
    if manner_of(mail).thanks and not (denied(text) or tones(text)):
        return "The mail may only be thanks"
    return new_reservation(mail, _expecting(support, examples), examples)


def _expecting(support: Support, examples: Sequence[str]) -> Support:
    """What the examples themselves do, such as asking or complaining, is to be expected."""
    asks = support.spec.asks or any(Stance.QUESTION in tones(example) for example in examples)
    adverse = support.spec.adverse or asks or any(map(denied, examples))
    return replace(support, spec=replace(support.spec, asks=asks, adverse=adverse))
