"""A reminder: drafting it, editing it, and the ways in which it leaves."""

import re

from sqlalchemy import Connection
from starlette.responses import Response

from models.base import AnyRow
from models.states import ReminderState as State
from ops.console.pages.files import as_download
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.core import audit
from pipeline.decisions.delivery.files import safe_name
from pipeline.records.anchoring.family import Families
from pipeline.review.accounts import Role
from pipeline.review.book.attention import open_point
from pipeline.review.chasing import posting, reminders
from pipeline.review.states import Refused, Stale

pages = Pages()

_TYPED = ("recipients", "subject", "body")


@pages.post("/reminders", Role.REVIEWER)
def draft(visit: Visit) -> Response:
    made = visit.runtime.chaser.draft(visit.name, visit.text("point"), after=visit.number("after"))
    return visit.go(f"/reminders/{made}")


@pages.get("/reminders/{number}", Role.VIEWER)
def reminder_page(visit: Visit) -> Response:
    return _show(visit)


@pages.post("/reminders/{number}", Role.REVIEWER)
def act(visit: Visit) -> Response:
    chaser, how = visit.runtime.chaser, visit.text("how")
    which = (visit.name, _number(visit), visit.number("version"))
    here, typed = f"/reminders/{which[1]}", {name: visit.text(name) for name in _TYPED}
    try:
        if how == "discard":
            chaser.discard(*which)
            return visit.go("/attention", "The draft is discarded.")
        if how in ("went", "stayed"):
            chaser.settle(*which, went=how == "went")
        elif how in ("send", "take"):
            leave = chaser.send if how == "send" else chaser.take
            leave(*which, reminders.wording_of(**typed), checked=bool(visit.text("checked")))
        else:
            chaser.save(*which, reminders.wording_of(**typed))
            return visit.go(here, "Saved. Nothing is sent.")
    except Stale as cause:
        with visit.runtime.reading() as connection:
            now = _find(connection, visit)
        if typed["body"] and now.state == State.DRAFT and now.changed_by != visit.name:
            fault = f"Nothing was done, since {now.changed_by} has changed this draft. Yours is below."
            return _show(visit, typed=typed, fault=fault)
        return visit.go(here, str(cause))
    except Refused as cause:
        return _show(visit, typed=typed, fault=str(cause))
    return visit.go(f"{here}?fetch=yes" if how == "take" else here)


@pages.get("/reminders/{number}/draft", Role.REVIEWER)
def download(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        reminder = _find(connection, visit)
        if reminder.state != State.TAKEN or reminder.changed_by != visit.name:
            raise Refused("Only whoever took a reminder can download it, and only until it is known to have gone.")
        audit.record(connection, visit.name, "reminder.downloaded", reminder=reminder.id)
    name = f"{safe_name(reminder.subject, 60)}.eml"
    return Response(posting.mail_of(reminder, as_draft=True), media_type="message/rfc822", headers=as_download(name))


def _number(visit: Visit) -> int:
    if not re.fullmatch("[0-9]{1,15}", visit.part("number")):
        raise Missing
    return int(visit.part("number"))


def _find(connection: Connection, visit: Visit) -> AnyRow:
    if reminder := reminders.find(connection, _number(visit)):
        return reminder
    raise Missing


def _show(visit: Visit, *, typed: dict[str, str] | None = None, fault: str = "") -> Response:
    settings = visit.runtime.settings
    visit.runtime.keeper.catch_up(seconds=2)
    with visit.runtime.reading() as connection:
        reminder = _find(connection, visit)
        shown = {
            "record": Families.load(connection, [reminder.record_id])[reminder.record_id],
            "point": open_point(connection, reminder.point_id, settings.attention.today()),
            "others": [each for each in reminders.in_brief(connection, [reminder.record_id]) if each.id != reminder.id],
            "restore": reminders.unseen_span(connection, reminder),
        }
    state = State(reminder.state)
    stored = {"recipients": ", ".join(reminder.recipients), "subject": reminder.subject, "body": reminder.body}
    response = visit.show(
        "reminder.html",
        status=409 if fault else 200,
        reminder=reminder,
        state=state,
        typed=typed or stored,
        fault=fault,
        smtp=settings.smtp,
        cleared=reminders.CLEARED,
        **shown,
    )
    if state is State.SENDING:
        response.headers["refresh"] = "3"
    elif state is State.TAKEN and reminder.changed_by == visit.name and visit.text("fetch"):
        response.headers["refresh"] = f"0; url=/reminders/{reminder.id}/draft"
    return response
