from datetime import date

from handlers.kit import Action, ActionSpec, CuedHandler, Lexicon, Mail, Resolution, roles, values

WORDS = Lexicon(__file__)


class GoodsReadiness(CuedHandler):
    category = "goods_readiness"
    description = (
        "A supplier says that the goods of an order are ready, firmly confirms the day on which they will be, or says "
        "that production is late. A delay belongs here while the supplier still has the goods, even if it is told as "
        "a new shipping or delivery date. Not a delay of a vessel, a flight or a truck that has the goods, a hope, a "
        "warning of what may happen, a report of progress, or news of samples or materials alone."
    )
    templates = ("readiness_request",)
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

    def complete(self, mail: Mail, action: Action) -> Resolution:
        others = (values.ETA, values.ETD, values.DELIVERY)
        found = values.pick_date(mail.text, mail.sent_on, values.READY, *others)
        if found and not found.sure:
            action = action.doubted("The date can be read in more than one way")
        day = found.value if found else values.date_in(mail, values.READY, *others)
        return _delayed(mail, action, day) if action.name == "goods.delayed" else _ready(mail, action, day)


def _ready(mail: Mail, action: Action, day: date | None) -> Action:
    if day:
        return action.carrying(ready_date=day)
    if any(other > mail.sent_on for other in values.unlabelled_dates(mail.text, mail.sent_on)):
        return action.doubted("It names a date, but not as the ready date")
    return action.unless(WORDS.found("not_yet", action.evidence), "It does not say when")


def _delayed(mail: Mail, action: Action, day: date | None) -> Action:
    new = day if day and day > mail.sent_on else values.new_date(mail)
    # A supplier often calls the day on which its goods are done their shipping or delivery date.
    new = new or values.moved_date(mail, values.SHIP) or values.moved_date(mail, values.DELIVERY)
    if any(each and values.is_brought_forward(mail, each) for each in (day, new)):
        action = action.doubted("The new date is earlier than the old one")
    return action.carrying(ready_date=new)
