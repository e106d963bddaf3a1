"""Holds an action to the checks on qualified news, however its handler came by it.

Fitted weights make them as they weigh the cues. A handler without those and a rule each find an action in their own
way, so here the action is traced back to the words on which it rests. Two readers that agree are held only by caveats.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from handlers.kit import Action, ActionSpec, Handler, Mail, Match, Phrases, Stance, is_quoted, stance_of
from handlers.kit.cues import Cue
from handlers.kit.patterns import MARKS
from handlers.kit.sentences import Sentence, sentences, words_of
from handlers.kit.stance import undenied
from handlers.kit.vocabulary.grammar import RETRACTION
from pipeline.meaning.fitted import fitted_for
from pipeline.meaning.outcome import Candidate, Method
from pipeline.meaning.resemblance import EXAMPLES
from pipeline.meaning.reservations import denials, is_named, reservation, retraction
from pipeline.meaning.support import Gatherer, Support

# Few handlers say that an action is bad news or a request, but its name does.
_BAD_NEWS = re.compile(
    "fail|refus|reject|declin|denied|cancel|delay|late$|overdue|broken|damag|lost|missing|recall|disput|problem|fault"
    "|complain|leak|outage|expired|withdrawn|suspended"
)
_REQUEST = re.compile("request|asked|wanted|[ei]nquir|question|quer[yi]")
_TOLD = ("reported", "raised", "received")
#: In words. Evidence that is no longer is the handler's own phrase, and longer evidence is the sender's sentence.
_LONGEST_PHRASE = 4
_STANCES = {
    Stance.QUESTION: "is only asked about",
    Stance.CONDITIONAL: "depends on something",
    Stance.DOUBTFUL: "is not stated firmly",
    Stance.NEGATED: "is denied",
    Stance.FUTURE: "is still to come",
    Stance.REQUESTED: "is only asked for",
    Stance.HISTORY: "may be about an earlier time",
}
#: The stances that reach every word of a clause, and so show even where the news's own words are not known.
_OF_A_CLAUSE = (Stance.QUESTION, Stance.CONDITIONAL, Stance.DOUBTFUL)


def objection(action: Action, handler: Handler, mail: Mail, candidate: Candidate) -> str | None:
    """Why a person should read the mail before this action is taken."""
    weighed = fitted_for(handler) is not None
    if weighed and (action.document or candidate.method not in (Method.RULE, Method.HOSTED_MODEL)):
        return None
    support = _gatherer(handler).supports(mail)[action.name]
    if caveat := undenied(_caveats(support.spec.caveats), mail.text, mail.own_subject):
        return f"These words may mean that it is not {action.name}: “{caveat.quote}”"
    if (EXAMPLES in candidate.signals or candidate.method is Method.HOSTED_MODEL) and action.name == candidate.action:
        return None
    if not weighed:
        support = replace(support, spec=_as_named(support))
    evidence = action.evidence or candidate.evidence
    if action.document or support.document or _rests_on_no_words(evidence, support, mail, candidate):
        return None if weighed and support.document else retraction(mail, support)
    quoted = list(_places_of(evidence, sentences(mail.text))) or list(_places_of(evidence, sentences(mail.own_subject)))
    if not support.grounds:
        cues, doubt = _traced(quoted, support.spec, mail)
        if doubt:
            return f"The news {_STANCES[doubt.stance]}: “{doubt.match.quote}”"
        support = replace(support, cues=(*support.cues, *cues))
    if denial := support.denial:
        return f"The mail also denies it: “{denial.match.quote}”"
    return reservation(mail, support, [match.sentence for match in quoted])


@lru_cache(maxsize=256)
def _gatherer(handler: Handler) -> Gatherer:
    return Gatherer([handler])


@lru_cache(maxsize=256)
def _caveats(source: str) -> Phrases:
    return Phrases(source, RETRACTION)


def _as_named(support: Support) -> ActionSpec:
    spec = support.spec
    words = words_of(spec.name) or ("",)
    news = " ".join(words[-2:]) if words[-1] in _TOLD else words[-1]
    # The user's cue may itself be a denial, such as "no hot water".
    denies = any(one.places[0] in cue.match.places for cue in support.strong for one in denials(cue.match.sentence))
    asks = spec.asks or bool(_REQUEST.search(news))
    return replace(spec, asks=asks, adverse=spec.adverse or asks or denies or bool(_BAD_NEWS.search(news)))


def _rests_on_no_words(evidence: str, support: Support, mail: Mail, candidate: Candidate) -> bool:
    """Whether it comes from a document, or from a rule about the sender or the headers."""
    if support.grounds or is_quoted(evidence, mail.text, mail.own_subject):
        return False
    by_rule = candidate.method is Method.RULE and candidate.action == support.spec.name
    in_document = any(is_quoted(evidence, one.text, one.filename or "") for one in mail.documents)
    return by_rule or in_document or support.related_document


def _traced(quoted: Sequence[Match], spec: ActionSpec, mail: Mail) -> tuple[list[Cue], Cue | None]:
    """Cues that stand for the handler's evidence, and the one that shows it not to be news, if any does."""
    text = sentences(mail.text)
    is_phrase = all(len(match.places) <= _LONGEST_PHRASE and not _is_whole(match) for match in quoted)
    within = list(dict.fromkeys(match.sentence for match in quoted))
    named = [
        Match(sentence, (at,))
        for sentence in within or text
        for at, word in enumerate(sentence.words)
        if is_named(word, words_of(spec.name)[-1:]) and not (is_phrase and _covers(quoted, sentence, at))
    ]
    if cues := [Cue(spec, match, stance_of(match)) for match in (*(quoted if is_phrase else ()), *named)]:
        against = [cue for cue in cues if not cue.counts]
        stands = {cue.match.sentence for cue in cues} - {cue.match.sentence for cue in against}
        return cues, None if stands else against[0]
    ends = [Cue(spec, match, stance_of(match)) for sentence in within or text[:2] for match in _clause_ends(sentence)]
    doubt = next((cue for cue in ends if cue.stance in _OF_A_CLAUSE and not spec.asks), None)
    return [], doubt


def _places_of(evidence: str, text: Sequence[Sentence]) -> Iterator[Match]:
    """Where each sentence of the evidence stands. Code may have cut a word short, as in `"accept" in mail.text`."""
    for part in sentences(evidence):
        wanted = _bare(part.words)
        for sentence in text if wanted else ():
            places = [at for at, word in enumerate(sentence.words) if word not in MARKS]
            words = _bare(sentence.words)
            for at in range(len(words) - len(wanted) + 1):
                last = at + len(wanted) - 1
                if words[at:last] == wanted[:-1] and words[last].startswith(wanted[-1]):
                    yield Match(sentence, tuple(places[at : last + 1]))


def _bare(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in MARKS]


def _is_whole(match: Match) -> bool:
    return len(match.places) == len(_bare(match.sentence.words))


def _covers(matches: Sequence[Match], sentence: Sentence, place: int) -> bool:
    return any(match.sentence == sentence and place in match.places for match in matches)


def _clause_ends(sentence: Sentence) -> Iterator[Match]:
    words = (*sentence.words, ",")
    return (
        Match(sentence, (at,)) for at, word in enumerate(words[:-1]) if word not in MARKS and words[at + 1] in MARKS
    )
