"""Reads a mail by the examples that it resembles, for actions that have no fitted weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from handlers.kit import Mail, Match, Stance, stance_of
from handlers.kit.sentences import sentences
from handlers.kit.stance import clause_of
from pipeline.meaning.courtesy import is_bulk, manner_of
from pipeline.meaning.outcome import LIKELY, SURE, UNSURE, Candidate, Method
from pipeline.meaning.reservations import denials, reservation
from pipeline.meaning.support import Support

EXAMPLES = "examples"

#: A label's likeness is the mean cosine of this many of its examples, or with few examples that of the nearest.
_NEAREST, _ENOUGH_EXAMPLES = 3, 5
#: The likeness from which an action is proposed, with few examples and with enough.
_NEAR_ONE, _NEAR = 0.5, 0.6
#: The likeness from which it may be published, and the lead that it needs over any other label.
_ALIKE, _LEAD = 0.75, 0.1
_TONES = {Stance.QUESTION, Stance.CONDITIONAL, Stance.DOUBTFUL, Stance.FUTURE, Stance.HISTORY}
#: How many words a denial reaches, and how many letters make two words the same.
_DENIED, _STEM = 3, 4
#: In characters. The encoder reads no further, so a longer mail may have other news.
_READ_WHOLE = 500


@dataclass(frozen=True)
class Resemblance:
    label: str
    #: Its examples with their cosines to the mail, nearest first.
    examples: Sequence[tuple[float, str]]

    @property
    def is_taught(self) -> bool:
        # One of them is the action's meaning, or its name.
        return len(self.examples) > _ENOUGH_EXAMPLES

    @property
    def likeness(self) -> float:
        return fmean(cosine for cosine, _ in self.examples[: _NEAREST if self.is_taught else 1])


def claim(mail: Mail, text: str, found: Iterable[Resemblance], supports: Mapping[str, Support]) -> Candidate | None:
    """The action whose examples are nearest to `text`, the mail's gist, if they are near at all."""
    best, *others = sorted(found, key=lambda one: -one.likeness)
    if best.label not in supports or best.likeness < (_NEAR if best.is_taught else _NEAR_ONE):
        return None
    support = supports[best.label]
    candidate = Candidate(
        category=support.handler.category,
        action=best.label,
        confidence=SURE,
        method=Method.EXAMPLES,
        evidence=" ".join((mail.text or mail.own_subject).split())[:_READ_WHOLE],
        signals=(EXAMPLES,),
    )
    rivals = [one.label for one in others if best.likeness - one.likeness < _LEAD]
    rivals += [name for name, one in supports.items() if one.stands and one is not support]
    if doubt := _doubt(mail, text, best, rivals, support):
        confidence = round(min(UNSURE, max(LIKELY, best.likeness)), 3)
        return candidate.model_copy(update={"confidence": confidence, "reserved": True}).doubted(doubt)
    return candidate


def _doubt(mail: Mail, text: str, best: Resemblance, rivals: Sequence[str], support: Support) -> str | None:
    if support.spec.sensitive:
        return "Examples alone never publish an action that moves money or grants approval"
    if not best.is_taught:
        return f"The action has fewer than {_ENOUGH_EXAMPLES} examples"
    if rivals:
        return f"The mail can also be read as {rivals[0]}"
    if best.likeness < _ALIKE or support.unasked or support.outranked:
        return "The mail is only somewhat like the action's examples"
    if len(text) > _READ_WHOLE or is_bulk(mail):
        return "The mail is too long to be judged by examples, or may be a circular"
    examples = [example for _, example in best.examples]
    tones = _tones(text)
    if tones.difference(*map(_tones, examples[:_ENOUGH_EXAMPLES])):
        return "The mail asks, supposes or foresees what the examples state"
    if _may_be_opposite(text, examples, asks=Stance.QUESTION in tones):
        return "The mail may say the opposite of the examples"
    if manner_of(mail).thanks and not (_denied(text) or tones):
        return "The mail may only be thanks"
    # What the examples themselves do, such as asking or complaining, is to be expected.
    asks = support.spec.asks or any(Stance.QUESTION in _tones(example) for example in examples)
    adverse = support.spec.adverse or asks or any(map(_denied, examples))
    expecting = replace(support, spec=replace(support.spec, asks=asks, adverse=adverse))
    return reservation(mail, expecting, sentences(mail.text))


def _tones(text: str) -> set[Stance]:
    matches = (Match(sentence, (at,)) for sentence in sentences(text) for at in range(len(sentence.words)))
    return _TONES.intersection(map(stance_of, matches))


def _may_be_opposite(text: str, examples: Sequence[str], *, asks: bool) -> bool:
    """To the encoder "it works" is much like "it does not work", so a mail must deny what its examples deny."""
    theirs = [_denied(example) for example in examples]
    if ours := _denied(text):
        return ours.isdisjoint(set().union(*theirs))
    stated = [_stems(example) - denied for example, denied in zip(examples, theirs, strict=True)]
    return not asks and any(
        sum(stem in one for one in theirs) > sum(stem in one for one in stated) for stem in _stems(text)
    )


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for sentence in sentences(text) for word in sentence.words if len(word) >= _STEM}


def _denied(text: str) -> set[str]:
    """The words that follow a denial in its clause. A denial that no long word follows stands for itself."""
    found: set[str] = set()
    for sentence in sentences(text):
        for (at,) in (match.places for match in denials(sentence)):
            following = sentence.words[at + 1 : clause_of(sentence, at, at).stop]
            found.update([word[:_STEM] for word in following if len(word) >= _STEM][:_DENIED] or ["-"])
    return found
