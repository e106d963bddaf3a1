"""Holds a reported event against its own date: "delivered on 12 March", written on the 4th, is only a plan."""

from datetime import date, timedelta

from handlers.kit import Lexicon, Mail, Match, Mention, find_dates
from handlers.kit.dates import is_bare_day
from handlers.kit.sentences import sentences
from handlers.kit.stance import clause_of
from handlers.kit.values.labels import MOST_VALUES
from pipeline.meaning.support import Support

_WORDS = Lexicon(__file__, "reservations")
#: An event that is older than this is told as background, and not as news.
_STALE_AFTER = timedelta(days=90)
_MOST_WORDS_BETWEEN, _OPENING_WORDS = 7, 6


def untimely(mail: Mail, support: Support) -> str | None:
    """Why the event cannot be news on the day on which the mail was sent."""
    if not support.spec.past:
        return None
    cued = [cue.match for cue in support.strong] or _first_clause(support)
    texts = (mail.text, mail.own_subject)
    placed = [(match, text) for text in texts for match in cued if match.sentence in sentences(text)]
    if support.read and not placed:
        # It stands in an attached notice, and its words' places are counted from the start of the mail.
        placed = [(match, support.read.text.rjust(support.read.end)) for match in _first_clause(support)]
    for match, text in placed:
        if _has_deadline(match, text, mail.sent_on):
            return f"The news has a deadline, so it is still to come: “{match.quote}”"
        days = _dates_of(match, text, mail.sent_on)
        if any(day > mail.sent_on for day in days):
            return f"The news is dated after the mail: “{match.quote}”"
        if any(mail.sent_on - day > _STALE_AFTER for day in days):
            return f"The news is dated long before the mail: “{match.quote}”"
    return None


def _first_clause(support: Support) -> list[Match]:
    """Where a model names only the sentence, its news is taken to be in the opening words of its first clause."""
    if not (sentence := support.read):
        return []
    clause = clause_of(sentence, 0, 0)
    others = [one.places[0] for one in _WORDS.phrases("other_event").within(sentence)]
    end = min(clause.stop, _OPENING_WORDS, *others)
    return [
        Match(sentence, (at,)) for at in range(max(end, 1)) if at == 0 or not any(map(str.isdigit, sentence.words[at]))
    ]


def _dates_of(match: Match, text: str, today: date) -> list[date]:
    found = find_dates(text, today)[:MOST_VALUES]
    return [one.value for one in found if one.sure and not is_bare_day(text, one) and _belongs_to(match, one)]


def _has_deadline(match: Match, text: str, today: date) -> bool:
    sentence = match.sentence
    ends = [sentence.spans[word.places[-1]][1] for word in _WORDS.phrases("deadline").within(sentence)]
    following = (one for one in find_dates(text, today)[:MOST_VALUES] if one.start - 1 in ends and one.value > today)
    return any(_belongs_to(match, one) for one in following)


def _belongs_to(match: Match, mention: Mention[date]) -> bool:
    """Whether a date stands close by in the cue's clause, with no word between them that gives it to another event."""
    sentence, first, last = match.sentence, match.places[0], match.places[-1]
    places = [at for at, (start, end) in enumerate(sentence.spans) if start < mention.end and end > mention.start]
    # A form gives the date after a colon.
    clause = clause_of(sentence, first, last + 1 if sentence.words[last + 1 : last + 2] == (":",) else last)
    if not places or places[0] not in clause:
        return False
    # The cue's own last word may be the other event's label, as in "left Busan, ETA 2 April".
    between = range(last, places[0]) if places[0] > last else range(clause.start, last + 1)
    others = _WORDS.phrases("other_event").within(sentence)
    return len(between) <= _MOST_WORDS_BETWEEN and not any(other.places[0] in between for other in others)
