"""Decides whether a mail can be closed unread. A wrong closure loses the mail, so anything odd leaves it open."""

from collections.abc import Mapping
from dataclasses import dataclass

from handlers.kit import Mail, values
from handlers.kit.checking import BULK, NOTHING
from handlers.kit.sentences import sentences
from pipeline.understanding.courtesy import Manner
from pipeline.understanding.support import Support

#: How likely "nothing" must be, for a mail whose words say so too.
_CLOSES_AT, _CLOSES_AUTOMATIC_AT = 0.8, 0.5
#: A mail this short has no room for news beside its thanks.
_FEW_WORDS = 6


@dataclass(frozen=True)
class Closing:
    reason: str
    evidence: str = ""
    confidence: float = 1.0
    needs_no_anchor: bool = False


def closing(mail: Mail, manner: Manner, supports: Mapping[str, Support], odds: Mapping[str, float]) -> Closing | None:
    if any(document.type != "other" for document in mail.documents):
        return None
    likelihood = odds[NOTHING] + odds[BULK]
    news = any(support.stands for support in supports.values())
    if manner.bulk and not mail.anchor and likelihood >= _CLOSES_AUTOMATIC_AT:
        return Closing("Bulk mail", "", likelihood, needs_no_anchor=True)
    if mail.documents or news:
        return None
    if manner.absent and likelihood >= _CLOSES_AUTOMATIC_AT:
        return Closing("The writer is away", manner.absent.quote, likelihood, needs_no_anchor=True)
    # "OK, thanks" is an answer where we asked for approval.
    answers = any(support.template and support.hinted for support in supports.values())
    if manner.asking or manner.weighty or values.ATTACHED.first(mail.text):
        return None
    if manner.later and likelihood >= _CLOSES_AT:
        return Closing("The writer will answer later", manner.later.quote, likelihood)
    brief = sum(len(sentence.words) for sentence in sentences(mail.text)) <= _FEW_WORDS
    if manner.thanks and not answers and (likelihood >= _CLOSES_AT or (brief and next(iter(odds)) == NOTHING)):
        return Closing("Only thanks or an acknowledgement", manner.thanks.quote, likelihood)
    return None
