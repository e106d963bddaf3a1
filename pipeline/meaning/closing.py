"""Decides whether a mail can be closed unread. A wrong closure loses the mail, so anything odd leaves it open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from handlers.kit import Mail, find_amounts, values
from handlers.kit.checking import BULK, NOTHING
from handlers.kit.sentences import sentences, words_of
from pipeline.meaning.courtesy import Manner, has_references, wants_something
from pipeline.meaning.reservations import WORDS, denials, has_unread_words
from pipeline.meaning.support import Support

#: How likely "nothing" must be, for a mail whose words say so too.
_CLOSES_AT, _CLOSES_AUTOMATIC_AT, _CLOSES_CHATTY_AT, _CLOSES_BULK_AT = 0.8, 0.5, 0.85, 0.25
#: In words: a remark that is too short to be news, and the most that may stand beside a courtesy.
_ASIDE, _MOST_SMALL_TALK = 3, 16


@dataclass(frozen=True)
class Closing:
    reason: str
    evidence: str = ""
    confidence: float = 1.0
    needs_no_anchor: bool = False


def closing(
    mail: Mail,
    manner: Manner,
    supports: Mapping[str, Support],
    odds: Mapping[str, float],
    has_news: Callable[[str], bool],
) -> Closing | None:
    if any(document.type != "other" for document in mail.documents):
        return None
    likelihood = odds[NOTHING] + odds[BULK]
    news = any(support.stands for support in supports.values())
    if (
        manner.bulk
        and not mail.anchor
        and likelihood >= (_CLOSES_CHATTY_AT if has_references(mail) else _CLOSES_BULK_AT)
    ):
        return Closing("Bulk mail", "", likelihood, needs_no_anchor=True)
    if mail.documents or news:
        return None
    if manner.absent and _says_more_than_absence(mail):
        return None
    if manner.absent and likelihood >= _CLOSES_AUTOMATIC_AT:
        return Closing("The writer is away", manner.absent.quote, likelihood, needs_no_anchor=True)
    # "OK, thanks" is an answer where we asked for approval.
    answers = any(support.template and support.hinted for support in supports.values())
    if manner.asking or manner.weighty or values.ATTACHED.first(mail.text) or not (manner.thanks or manner.later):
        return None
    if not _is_small_talk(mail, manner) or (manner.rest and has_news(manner.rest)):
        return None
    if manner.later and likelihood >= _CLOSES_AT:
        return Closing("The writer will answer later", manner.later.quote, likelihood)
    # Where we asked for a decision, even "perfect, thanks" may be it.
    answers |= any(one.template and one.handler.answers_only for one in supports.values())
    needed = _CLOSES_CHATTY_AT if manner.rest else _CLOSES_AUTOMATIC_AT
    if manner.thanks and not answers and likelihood > needed:
        return Closing("Only thanks or an acknowledgement", manner.thanks.quote, likelihood)
    return None


def may_be_news(remark: str) -> bool:
    """Where no model can read a remark beside the thanks, only a pleasantry is known to be none."""
    return not WORDS.found("pleasant", remark)


def _says_more_than_absence(mail: Mail) -> bool:
    asks = any("?" in sentence.words and len(sentence.words) > _ASIDE + 1 for sentence in sentences(mail.text))
    return asks or bool(find_amounts(mail.text) or WORDS.found("ours", mail.text) or WORDS.undenied("alarm", mail.text))


def _is_small_talk(mail: Mail, manner: Manner) -> bool:
    """Whether all beside the courtesy is plainly harmless. That no news was recognised in it is not enough."""
    if any(WORDS.undenied(key, mail.text, mail.own_subject) for key in ("correction", "contrast", "trouble", "alarm")):
        return False
    if wants_something(mail.own_subject) or has_unread_words(manner.rest):
        return False
    length = len(words_of(manner.rest))
    if length > _MOST_SMALL_TALK or WORDS.found("business", manner.rest):
        return False
    if manner.later:
        return not any(map(denials, sentences(manner.rest)))
    denies = any(map(denials, sentences(mail.text)))
    return not denies and (length <= _ASIDE or bool(WORDS.found("pleasant", manner.rest)))
