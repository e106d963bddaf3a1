from datetime import date

from handlers.kit import (
    Action,
    ActionSpec,
    CuedHandler,
    Lexicon,
    Mail,
    Record,
    Resolution,
    find_dates,
    find_vague_dates,
    roles,
    values,
)
from handlers.procurement import _progress
from handlers.procurement._parts import sign_of_a_part

WORDS = Lexicon(__file__)
#: So much of the quoted history is taken for the mail that is answered.
_QUOTED = 800


class GoodsReadiness(CuedHandler):
    category = "goods_readiness"
    description = (
        "A supplier says that the goods of an order are ready, firmly confirms the day on which they will be, or says "
        "that production is late. A delay belongs here while the supplier still has the goods, even if it is told as "
        "a new shipping or delivery date. Not a delay of a vessel, a flight or a truck that has the goods, a hope, a "
        "warning of what may happen, a report of progress, or news of samples or materials alone."
    )
    templates = ("readiness_request",)
    answered_by = ("order.change_requested", "order.rejected", *_progress.LEFT)
    actions = (
        ActionSpec(
            "goods.ready",
            "The goods are ready, or will be on a firm date",
            roles=roles.SUPPLIER,
            fields=("ready_date",),
            foreseen=True,
        ),
        ActionSpec(
            "goods.delayed",
            "Production of the goods is late",
            roles=roles.SUPPLIER,
            fields=("ready_date",),
            adverse=True,
            foreseen=True,
            outranks=("goods.ready",),
        ),
    )

    def expects_answer(self, record: Record) -> bool:
        return not _progress.has_all_come(record)

    def complete(self, mail: Mail, action: Action) -> Resolution:
        if action.name == "goods.delayed":
            return _delayed(mail, action)
        part = sign_of_a_part(mail, values.news_text(mail) or mail.text)
        return _ready(mail, action.doubted(f"Only a part may be ready: {part}") if part else action)


def _ready(mail: Mail, action: Action) -> Action:
    others = (values.ETA, values.ETD, values.DELIVERY)
    if day := values.date_in(mail, values.READY, *others):
        asked = _asked_for(mail)
        is_later = asked and max(asked) < day
        action = action.doubted(f"It is later than {max(asked)}, which we asked about") if is_later else action
        return action.carrying(ready_date=day)
    if (found := values.pick_date(mail.text, mail.sent_on, values.READY, *others)) and not found.sure:
        return action.carrying(ready_date=found.value).doubted("The date can be read in more than one way")
    news = values.news_text(mail) or mail.text
    is_today = {one.value for one in find_dates(news, mail.sent_on)} == {mail.sent_on}
    if is_today and not (WORDS.found("not_now", news) or find_vague_dates(mail.text, mail.sent_on)):
        return action.carrying(ready_date=mail.sent_on)
    if any(other > mail.sent_on for other in values.unlabelled_dates(news, mail.sent_on)):
        return action.doubted("It names a date, but not as the ready date")
    return action


def _asked_for(mail: Mail) -> list[date]:
    """The ready dates in the mail that it answers. A cheerful answer may name a later one without calling it late."""
    subject = [] if mail.own_subject else find_dates(mail.subject, mail.sent_on)
    quoted = values.pick_date(mail.quoted[:_QUOTED], mail.sent_on, values.READY, values.ETA, values.DELIVERY)
    return [one.value for one in (*subject, quoted) if one and one.sure] or _due(mail)


def _due(mail: Mail) -> list[date]:
    """Goods that are ready already are that, however late."""
    return [max(line.due_date, mail.sent_on) for line in (mail.anchor.lines if mail.anchor else ()) if line.due_date]


def _delayed(mail: Mail, action: Action) -> Action:
    new = values.new_ready_date(mail)
    if new and values.is_brought_forward(mail, new):
        action = action.doubted("The new date is earlier than the old one")
    if new and mail.anchor and {line.due_date for line in mail.anchor.lines} == {new}:
        action = action.doubted("Its date is the one that was ordered, and so may be the old one")
    return action.carrying(ready_date=new)
