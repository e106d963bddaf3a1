"""Finds what a mail says beside its news that may undo it.

A cue is judged within its own clause, so "The vessel has sailed. Your box was not on it" states a departure. The ways
of taking news back cannot be listed, but nearly all use one of a few kinds of word, and plain news seldom needs those.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from handlers.kit import Lexicon, Mail, Match
from handlers.kit.patterns import MARKS
from handlers.kit.sentences import Sentence, sentences, words_of
from handlers.kit.stance import clause_of, dangling_condition, is_denied, negators
from handlers.kit.vocabulary.script import CROSS, EMPTY_BOX, UNREAD
from pipeline.meaning.courtesy import manner_of
from pipeline.meaning.fitted import qualifiers_of
from pipeline.meaning.support import Support
from pipeline.meaning.timing import untimely

WORDS = Lexicon(__file__)
#: How many sentences after the news still bear on it, and how many after a line that opens a list.
_REACH, _LONGEST_LIST = 2, 8
#: In words.
_SHORT_TEXT = 30
_UNREAD = re.compile(UNREAD)
_SIGN_OF_NO = re.compile(f"{CROSS}|{EMPTY_BOX}")

# Each key of the vocabulary, and what its words say of the news.
_ANYWHERE = {"correction": "may be taken back"}
_SUPPOSING = ("if", "should", "falls", "sollte", "sollten", "si", "se", "indien")
_HEARSAY = {"hearsay": "is only hearsay"}
_HEDGE = {"hedge": "is not stated firmly"}
_BESIDE_GOOD_NEWS = {
    "contrast": "has a “but”",
    "condition": "may depend on something",
    "trouble": "comes with word of trouble",
    "part": "may hold only for a part",
    "sequel": "may not be the whole story",
}
_BESIDE_DEMANDS = {"relief": "may be over, or may not concern us"}
_BESIDE_BAD_NEWS = _BESIDE_DEMANDS | {"condition": _BESIDE_GOOD_NEWS["condition"]}

Qualifier = tuple[str, Match]


def reservation(mail: Mail, support: Support, quoted: Sequence[Sentence] = ()) -> str | None:
    """Why a person should read the mail before this action is taken. A document speaks for itself.

    `quoted` are sentences that hold the news, besides those with its cues.
    """
    if support.document:
        return None
    if reason := _first(_qualifiers(mail, support, quoted), support):
        return reason
    if has_unread_words(mail.text):
        return "Part of the mail is in a script whose denials and conditions are not checked"
    if support.read and (sign := sign_of_no(mail.text)):
        return f"The news may be crossed out or left unticked: “{sign}”"
    return untimely(mail, support) or _only_a_heading(mail, support)


def against(mail: Mail, support: Support) -> str | None:
    """What the note to a document says that its handler's folder holds against the action, such as "draft"."""
    words, key = qualifiers_of(support.handler), f"against {support.spec.name}"
    found = words.undenied(key, mail.text, mail.own_subject) if words and key in words else None
    return f"These words may mean that it is not {support.spec.name}: “{found.quote}”" if found else None


def retraction(mail: Mail, support: Support) -> str | None:
    """The one check that holds for news which is not in the mail's words."""
    return _first((one for sentence in sentences(mail.text) for one in _of_kinds(_ANYWHERE, sentence)), support)


def is_named(word: str, name: Iterable[str]) -> bool:
    """Whether a word is a form of one in an action's name, as "accepts" is in `claim.accepted`."""
    return any(word == part or (len(part) > 5 and word.startswith(part.removesuffix("ed"))) for part in name)


def _first(qualifiers: Iterable[Qualifier], support: Support) -> str | None:
    own = {(cue.match.sentence, place) for cue in support.cues if cue.counts for place in cue.match.places}
    name = words_of(support.spec.name)
    for reason, match in qualifiers:
        words = ((match.sentence, place) for place in match.places)
        if not (_is_whole(match) or all(word in own or is_named(word[0].words[word[1]], name) for word in words)):
            return f"The news {reason}: “{match.quote}”"
    return None


def has_unread_words(text: str) -> bool:
    """A denial in Russian or Japanese would go unseen."""
    return any(_UNREAD.search(sentence.text) for sentence in sentences(text))


def sign_of_no(text: str) -> str:
    """The local model is not shown a line that has no word, and makes little of a sign beside one."""
    found = _SIGN_OF_NO.search(text)
    return found[0] if found else ""


def _only_a_heading(mail: Mail, support: Support) -> str | None:
    """Over a question or a promise, the subject "Booking confirmation" names a topic and reports nothing."""
    subject = sentences(mail.own_subject)
    if not support.grounds or any(cue.match.sentence not in subject for cue in support.grounds) or support.spec.asks:
        return None
    # A long text, or one that gives a reference, a date or a sum, is the report's details.
    if any(map(str.isdigit, mail.text)) or sum(len(one.words) for one in sentences(mail.text)) > _SHORT_TEXT:
        return None
    manner = manner_of(mail)
    return "Only the subject states it, and the text asks or puts off" if manner.asking or manner.later else None


def _qualifiers(mail: Mail, support: Support, quoted: Sequence[Sentence]) -> Iterator[Qualifier]:
    text = sentences(mail.text)
    cued = {cue.match.sentence for cue in support.grounds}.union(quoted)
    # News in the subject, or with no cue at all, may be qualified by anything that the mail opens with.
    places = [at for at, sentence in enumerate(text) if sentence in cued] or [0, 1]
    for at, sentence in enumerate(text):
        # "If you have paid, please ignore this" takes nothing back.
        if sentence.words[0] not in _SUPPOSING:
            yield from _of_kinds(_ANYWHERE, sentence)
        if at in places:
            yield from _of_kinds(_HEARSAY if support.spec.asks else _HEARSAY | _HEDGE, sentence)
        if at - 1 in places and not support.spec.asks and (condition := dangling_condition(sentence)):
            yield _BESIDE_GOOD_NEWS["condition"], condition
        if at - 1 in places:
            yield from _second_thoughts(sentence)
        if any(0 <= at - place <= _REACH for place in places) or _is_added(sentence, mail):
            yield from _beside(sentence, support)
        elif not support.spec.adverse and _found("our_goods", sentence, denied=True):
            yield from _unexplained_denials(sentence, support)
    if not support.spec.asks:
        yield from _list_openers(text, places[0])


def _second_thoughts(sentence: Sentence) -> Iterator[Qualifier]:
    """A sentence such as "I think" or "Or is it?" has no subject of its own."""
    length = sum(word not in MARKS for word in sentence.words)
    found = _of_kinds(_HEDGE | {"second_thought": "is called into question"}, sentence)
    return ((reason, match) for reason, match in found if length - len(match.places) <= 1)


def _is_added(sentence: Sentence, mail: Mail) -> bool:
    """A postscript, and the note above a forwarded mail, are written with the news in view."""
    return sentence.start < len(mail.cover_note or "") or bool(_found("postscript", sentence))


def _beside(sentence: Sentence, support: Support) -> Iterator[Qualifier]:
    spec = support.spec
    kinds = _BESIDE_GOOD_NEWS if not spec.adverse else _BESIDE_DEMANDS if spec.asks else _BESIDE_BAD_NEWS
    # Beside what the tuned model has read, a "but" stops only right actions.
    yield from _of_kinds({key: kinds[key] for key in kinds if not (support.read and key == "contrast")}, sentence)
    opposed = _found(f"against {spec.name}", sentence, words=qualifiers_of(support.handler))
    yield from (("may not be what it seems", match) for match in opposed)
    if not spec.adverse:
        yield from _unexplained_denials(sentence, support)
    # That our own approval is awaited takes nothing from the news.
    if not (spec.adverse or spec.asks or negators(sentence) or _found("reader", sentence)):
        yield from _of_kinds({"unapproved": "may still need approval"}, sentence)


def _list_openers(text: Sequence[Sentence], place: int) -> Iterator[Qualifier]:
    """Under "We will write when:" or "Next steps:", no line has happened yet."""
    above = [sentence for sentence in text[max(0, place - _LONGEST_LIST) : place] if sentence.words[-1] == ":"]
    for opener in above[-1:]:
        yield from _of_kinds({"list_opener": "is in a list of what may come"}, opener)


def _unexplained_denials(sentence: Sentence, support: Support) -> list[Qualifier]:
    """Once the next step is denied, what follows from that is explained too: "not cleared yet, so send no truck"."""
    found = denials(sentence)
    if not found:
        return []
    first = found[0].places[0]
    clause = clause_of(sentence, first, first)
    next_steps = _found(f"after {support.spec.name}", sentence, denied=True, words=qualifiers_of(support.handler))
    # A form names its subject before the colon.
    start = 0 if sentence.words[clause.start - 1 : clause.start] == (":",) else clause.start
    if any(start <= match.places[0] < clause.stop for match in next_steps):
        return []
    return [("comes with a denial", match) for match in found]


def _is_whole(match: Match) -> bool:
    """Unlike "3 of 10 pallets", "10 of 10" holds nothing back."""
    numbers = [word for place in match.places if (word := match.sentence.words[place]).isdigit()]
    return len(numbers) == 2 and numbers[0] == numbers[1]


def _of_kinds(kinds: dict[str, str], sentence: Sentence) -> Iterator[Qualifier]:
    return ((reason, match) for key, reason in kinds.items() for match in _found(key, sentence))


def _found(key: str, sentence: Sentence, *, denied: bool = False, words: Lexicon | None = WORDS) -> list[Match]:
    matches = words.phrases(key).within(sentence) if words and key in words else []
    return [match for match in matches if denied or not is_denied(match)]


def denials(sentence: Sentence) -> list[Match]:
    """The negators of a sentence, except those of "no damage" and "do not hesitate"."""
    # The French "n'" comes with a second negator, and alone it is the "n°" of a number.
    places = {place for place in negators(sentence) if sentence.words[place] != "n"}
    harmless = WORDS.phrases("harmless").within(sentence) if places else []
    return [Match(sentence, (place,)) for place in sorted(places.difference(*(one.places for one in harmless)))]
