"""Tells mail that only keeps up good manners from mail that wants something."""

from dataclasses import dataclass, replace

from handlers.kit import Lexicon, Mail, Match, Phrases, find_amounts, values
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.stance import clause_of
from handlers.kit.vocabulary import grammar

WORDS = Lexicon(__file__)
_MOST_SENTENCES = 40
_REQUEST = Phrases(grammar.REQUEST)


@dataclass(frozen=True)
class Manner:
    thanks: Match | None
    later: Match | None
    absent: Match | None
    bulk: bool
    #: Whether it asks a question, or asks for something.
    asking: bool
    #: Whether it speaks of trouble or of money, or says in a word that something was done.
    weighty: bool
    #: Its clauses that are no courtesy, greeting or name.
    rest: str


def manner_of(mail: Mail) -> Manner:
    return Manner(
        thanks=WORDS.found("thanks", mail.text),
        later=WORDS.found("later", mail.text),
        absent=WORDS.found("absent", mail.text, mail.subject),
        bulk=is_bulk(mail),
        asking=_asks(mail.text),
        weighty=_beyond_manners(WORDS.phrases("needs"), mail.text)
        or bool(find_amounts(mail.text))
        or _is_terse_news(mail),
        rest=" ".join(filter(None, map(_rest_of, sentences(mail.text)[:_MOST_SENTENCES]))),
    )


def _is_terse_news(mail: Mail) -> bool:
    return bool(WORDS.found("terse_news", mail.text))


def is_bulk(mail: Mail) -> bool:
    return mail.bulk or bool(WORDS.found("bulk", mail.text, mail.signature))


def has_references(mail: Mail) -> bool:
    """A carrier's notice has a newsletter's footer, but it names what it is about."""
    return bool(values.references(replace(mail, text=f"{mail.subject}\n{mail.text}")))


def _rest_of(sentence: Sentence) -> str:
    polite = {one.places[0] for key in ("thanks", "later", "formula") for one in WORDS.phrases(key).within(sentence)}
    kept, at = [], 0
    while at < len(sentence.words):
        clause = range(at, clause_of(sentence, at, at).stop)
        text = sentence.text[sentence.spans[at][0] - sentence.start : sentence.spans[clause[-1]][1] - sentence.start]
        is_name = len(clause) <= 3 and text.istitle()
        kept += [text] if polite.isdisjoint(clause) and not is_name and any(map(str.isalpha, text)) else []
        at = clause.stop
    return " ".join(kept)


def wants_something(text: str) -> bool:
    return _asks(text) or _beyond_manners(WORDS.phrases("needs"), text)


def asks_a_question(text: str) -> bool:
    return any("?" in sentence.words or sentence.words[-1] == "吗" for sentence in sentences(text))


def _asks(text: str) -> bool:
    return asks_a_question(text) or _beyond_manners(_REQUEST, text)


def _beyond_manners(phrases: Phrases, text: str) -> bool:
    return any(not WORDS.phrases("manners").within(match.sentence) for match in phrases.find(text))


def tampering(mail: Mail) -> Match | None:
    """Words that are addressed to a program. Nothing obeys them, but a mail that has them is not what it seems."""
    return WORDS.found("tampering", mail.text, mail.subject)
