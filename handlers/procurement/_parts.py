"""Tells news of a part of an order, or of some of its parcels, from news of the whole."""

import re
from collections.abc import Iterator

from handlers.kit import Action, Lexicon, Mail, Match, untabled, values
from handlers.kit.sentences import LIMIT, sentences
from handlers.kit.stance import clause_of, is_denied

WORDS = Lexicon(__file__, "parts")
_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_COUNTS = {word: count for count, word in enumerate(f"{_SPELT} eighteen nineteen twenty".split(), 1)}
_COUNTS |= {"first": 1, "second": 2, "third": 3, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_COUNT = rf"\d{{1,3}}(?:[,.]\d{{3}})+|\d{{1,6}}|{'|'.join(_COUNTS)}"
_PARCEL = "package|parcel|box|carton|piece|pallet|lorry|truck|load|container|shipment|delivery|paket|packstuck|colis"
_OF = r"(?: [a-z]+)? (?:out of|of|von|der|sur|des|de|dos|das|su|dei|van|z)(?: (?:the|your|los|las|den|de))? "
_SOME_OF = re.compile(
    rf"(?:\b(?P<parcel>{_PARCEL})(?: :)? |(?<!\S))(?<!page )(?<!step )(?<!attempt )(?<!seite )"
    rf"(?P<some>{_COUNT})(?:{_OF}|(?(parcel)/|(?!)))(?P<whole>{_COUNT})(?!\S)"
)
_QUANTITY = re.compile(
    r"\b(?:(ordered)|shipped|sent|d[ei]spatched|delivered)(?:[^:\n\d]{0,60}:)? {0,9}"
    r"(\d{1,3}(?:,\d{3})+|\d{1,7})(?=[,;.]?(?: {0,9}\n|$)|[,;] )",
    re.IGNORECASE,
)


def with_partial(action: Action, mail: Mail) -> Action:
    """A subscriber takes an action without `partial` for the whole, so any sign of a part needs a person."""
    news = values.news_text(mail) or mail.text
    papers = [each.text for each in mail.documents if each.type in (None, "other", "packing_list")]
    short = [shortfall for text in (mail.text, *papers) for shortfall in _shortfalls(text)]
    if any(short) or _is_called_a_part(mail, news):
        action = action.carrying(partial="true").unless(WORDS.undenied("whole", news), "It may be the whole")
        return action.unless(WORDS.undenied("trouble", news), "It may count what is damaged")
    # The last of six parcels does not say that the other five have come.
    counts = _counts(mail.text, mail.own_subject, *papers)
    if any(some < whole or (is_parcel and whole > 1) for some, whole, is_parcel in counts):
        return action.doubted("It counts some of several, so it may be only a part")
    if short or WORDS.undenied("completing", news):
        return action
    hint = None if WORDS.undenied("whole", news) else _of_goods("some", news)
    hint = hint or (WORDS.found("parcels", mail.text) if WORDS.found("one_parcel", news) else None)
    hint = hint or WORDS.undenied("part", mail.text) or _of_goods("more", mail.text, mail.own_subject, *papers)
    return action.unless(hint, "It may be only a part")


def _is_called_a_part(mail: Mail, news: str) -> bool:
    is_counted = any(some < whole for some, whole, _ in _counts(news, mail.own_subject))
    numbered = [some < whole for some, whole, is_parcel in _counts(mail.text) if is_parcel]
    is_named = WORDS.undenied("part", news, mail.own_subject) or _of_goods("rest_follows", mail.text)
    return is_counted or numbered == [True] or bool(is_named)


def _of_goods(key: str, *texts: str) -> Match | None:
    """The first of these phrases whose clause is not about money or papers, as "invoice to follow" is."""
    for match in (match for text in texts for match in WORDS.phrases(key).find(text) if not is_denied(match)):
        clause = clause_of(match.sentence, match.places[0], match.places[-1])
        if not any(other.places[0] in clause for other in WORDS.phrases("not_goods").within(match.sentence)):
            return match
    return None


def _counts(*texts: str) -> Iterator[tuple[int, int, bool]]:
    """Each "4 of the 6", and whether it numbers one parcel."""
    for sentence in (sentence for text in texts for sentence in sentences(text)):
        for found in _SOME_OF.finditer(" ".join(sentence.words)):
            some, whole = (
                _COUNTS.get(found[name]) or int(re.sub(r"\D", "", found[name])) for name in ("some", "whole")
            )
            if some and not 2020 <= whole <= 2049:
                yield some, whole, bool(found["parcel"])


def _shortfalls(text: str) -> list[bool]:
    """For each row or line that gives both quantities, whether less was sent than ordered."""
    cells = _QUANTITY.findall(untabled(re.sub(r" {0,40}\| {0,40}", "\t", text[:LIMIT])))
    ordered, sent = ([int(n.replace(",", "")) for kind, n in cells if bool(kind) is wanted] for wanted in (True, False))
    return [one < other for one, other in zip(sent, ordered, strict=True)] if len(sent) == len(ordered) else []
