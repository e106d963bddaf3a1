"""Decides whether a mail can be closed unread. A wrong closure loses the mail, so anything odd leaves it open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from handlers.kit import Mail, values
from handlers.kit.checking import BULK, NOTHING
from pipeline.understanding.courtesy import Manner
from pipeline.understanding.support import Support

#: How likely "nothing" must be, for a mail whose words say so too.
_CLOSES_AT, _CLOSES_AUTOMATIC_AT, _CLOSES_CHATTY_AT, _CLOSES_BULK_AT = 0.8, 0.5, 0.85, 0.25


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
        and likelihood >= (_CLOSES_CHATTY_AT if _has_references(mail) else _CLOSES_BULK_AT)
    ):
        return Closing("Bulk mail", "", likelihood, needs_no_anchor=True)
    if mail.documents or news:
        return None
    if manner.absent and likelihood >= _CLOSES_AUTOMATIC_AT:
        return Closing("The writer is away", manner.absent.quote, likelihood, needs_no_anchor=True)
    # "OK, thanks" is an answer where we asked for approval.
    answers = any(support.template and support.hinted for support in supports.values())
    if manner.asking or manner.weighty or values.ATTACHED.first(mail.text) or not (manner.thanks or manner.later):
        return None
    if manner.rest and has_news(manner.rest):
        return None
    if manner.later and likelihood >= _CLOSES_AT:
        return Closing("The writer will answer later", manner.later.quote, likelihood)
    # Where we asked for a decision, even "perfect, thanks" may be it.
    answers |= any(one.template and one.handler.answers_only for one in supports.values())
    needed = _CLOSES_CHATTY_AT if manner.rest else _CLOSES_AUTOMATIC_AT
    if manner.thanks and not answers and likelihood > needed:
        return Closing("Only thanks or an acknowledgement", manner.thanks.quote, likelihood)
    return None


def _has_references(mail: Mail) -> bool:
    """A carrier's notice has a newsletter's footer, but it names what it is about."""
    return bool(values.references(replace(mail, text=f"{mail.subject}\n{mail.text}")))
