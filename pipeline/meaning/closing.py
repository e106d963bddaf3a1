"""Decides whether a mail can be closed unread. A wrong closure loses the mail, so anything odd leaves it open."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from handlers.kit import Mail, find_amounts, values
from handlers.kit.sentences import sentences, words_of
from pipeline.meaning.courtesy import Manner, has_references, manner_of, wants_something
from pipeline.meaning.reservations import WORDS, denials, has_unread_words, sign_of_no
from pipeline.meaning.support import Support

#: How likely "nothing" must be, for a mail whose words say so too.
_LATER_AT, _PLAIN_AT, _CHATTY_AT, _BULK_AT = 0.7, 0.5, 0.8, 0.25
#: The same for a mail whose words are not all known to be small talk.
_BY_MEANING_AT = 0.9
#: In words: a remark that is too short to be news, and the most that may stand beside a courtesy.
_ASIDE, _MOST_SMALL_TALK = 3, 16


@dataclass(frozen=True)
class Closing:
    reason: str
    evidence: str = ""
    confidence: float = 1.0
    needs_no_anchor: bool = False


def closing(mail: Mail, supports: Mapping[str, Support], read: float | None) -> Closing | None:
    """`read` is the probability of "nothing", if the local model has read the whole mail."""
    if any(document.broad_type != "other" for document in mail.documents):
        return None
    manner = manner_of(mail)
    likelihood = idleness(manner) if read is None else read
    if manner.bulk and not mail.anchor and likelihood >= (_CHATTY_AT if has_references(mail) else _BULK_AT):
        return Closing("Bulk mail", "", likelihood, needs_no_anchor=True)
    if mail.documents or any(support.stands for support in supports.values()):
        return None
    if manner.absent and _says_more_than_absence(mail):
        return None
    if manner.absent and (likelihood >= _PLAIN_AT or sentences(mail.text) == (manner.absent.sentence,)):
        return Closing("The writer is away", manner.absent.quote, likelihood, needs_no_anchor=True)
    if values.ATTACHED.first(mail.text) or sign_of_no(mail.text) or wants_something(mail.own_subject):
        return None
    # Where we asked for a decision, even "perfect, thanks" may be it.
    answers = any(one.template and (one.hinted or one.handler.answers_only) for one in supports.values())
    if manner.asking or manner.weighty or _is_uneasy(mail, manner):
        return None
    # A mail with no words may have lost them on its way.
    if read and read >= _BY_MEANING_AT and sentences(mail.text) and (manner.later or not answers):
        courtesy = manner.later or manner.thanks
        return Closing("Nothing in it needs an answer", courtesy.quote if courtesy else "", read)
    if not _is_small_talk(manner):
        return None
    # Where no model has read a remark beside the thanks, only a pleasantry is known to be no news.
    if manner.rest and read is None and not WORDS.found("pleasant", manner.rest):
        return None
    if manner.later and likelihood >= _LATER_AT:
        return Closing("The writer will answer later", manner.later.quote, likelihood)
    if manner.thanks and not answers and likelihood > (_CHATTY_AT if manner.rest else _PLAIN_AT):
        return Closing("Only thanks or an acknowledgement", manner.thanks.quote, likelihood)
    return None


def idleness(manner: Manner) -> float:
    """The probability that nothing follows from a mail, judged by its manners alone."""
    polite = 2 - 2 * manner.asking - 2 * manner.weighty + 4 * bool(manner.thanks) + 4 * bool(manner.later)
    idle = math.exp(polite + 8 * bool(manner.absent)) + math.exp(2 + 6.5 * manner.bulk)
    return idle / (idle + math.exp(4 + 2 * manner.asking))


def _says_more_than_absence(mail: Mail) -> bool:
    asks = any("?" in sentence.words and len(sentence.words) > _ASIDE + 1 for sentence in sentences(mail.text))
    return asks or bool(find_amounts(mail.text) or WORDS.found("ours", mail.text) or WORDS.undenied("alarm", mail.text))


def _is_uneasy(mail: Mail, manner: Manner) -> bool:
    kinds = ("correction", "contrast", "trouble", "alarm")
    is_denial = any(map(denials, sentences(manner.rest if manner.later else mail.text)))
    is_business = is_denial or WORDS.found("business", manner.rest)
    return bool(is_business) or any(WORDS.undenied(key, mail.text, mail.own_subject) for key in kinds)


def _is_small_talk(manner: Manner) -> bool:
    """Whether all beside the courtesy is plainly harmless. That no news was recognised in it is not enough."""
    if has_unread_words(manner.rest):
        return False
    length = len(words_of(manner.rest))
    if length > _MOST_SMALL_TALK:
        return False
    return bool(manner.later) or length <= _ASIDE or bool(WORDS.found("pleasant", manner.rest))
