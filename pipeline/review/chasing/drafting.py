"""Words a reminder for a point, and finds its thread and its recipients."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, exists, select

from models.base import AnyRow
from models.decisions import decisions
from models.items import DATED, items, messages
from models.records import sent_mails
from models.states import DecisionState
from pipeline.core.database import among
from pipeline.core.settings.values import is_address
from pipeline.item.parties import Party, addresses_in
from pipeline.records.anchoring.family import Families
from pipeline.review.book.attention import Point

#: What is due is ours to pay or give, so there is nobody to remind.
CHASED = ("unanswered", "late", "missing")
#: The most ids in References: the first of the thread, and the nearest.
THREAD = 20
LONGEST_SUBJECT = 250
_MESSAGE_ID = re.compile(r"[!-;=?-~]{1,250}")


@dataclass(frozen=True)
class Wording:
    recipients: Sequence[str]
    subject: str
    body: str


def draft_for(
    connection: Connection, point: Point, earlier: Sequence[AnyRow], sender: str
) -> tuple[Wording, list[str]]:
    """With the ids of the mails that it follows, oldest first. `earlier` are the point's reminders that have gone."""
    line = Families.load(connection, [point.record_id]).line(point.record_id)
    party = _party(point.party)
    ours = _our_mail(connection, point, line, party)
    theirs = _their_mail(connection, point, party)
    if ours:
        thread, subject = [ours.message_id], ours.subject or _subject_of_reply(ours.message_id, theirs)
    else:
        thread, subject = ([*(theirs.references or ()), theirs.message_id], theirs.subject) if theirs else ([], None)
    thread = [each for each in dict.fromkeys([*thread, *(row.message_id for row in earlier)]) if _is_an_id(each)]
    subject = " ".join((subject or point.reference).split())[:LONGEST_SUBJECT]
    if thread and not re.match(r"(?i)re ?:", subject):
        subject = f"Re: {subject}"
    known = [each for each in addresses_in(ours.recipients if ours else None) if party and party.covers(each)]
    known = [point.party] if "@" in point.party else known or ([theirs.sender] if theirs else [])
    body = _body(point, ours.sent_at.date() if ours and ours.sent_at else None, sender)
    wording = Wording(earlier[-1].recipients if earlier else [*filter(is_address, known)], subject, body)
    return wording, thread if len(thread) <= THREAD else [thread[0], *thread[1 - THREAD :]]


def _party(name: str) -> Party | None:
    try:
        return Party.parse(name)
    except ValueError:
        return None


def _is_an_id(message_id: str | None) -> bool:
    return bool(_MESSAGE_ID.fullmatch(message_id or ""))


def _our_mail(connection: Connection, point: Point, line: Sequence[int], party: Party | None) -> AnyRow | None:
    """The point's own request, or else the last to that party. A thread with anyone else is not theirs to see."""
    own = select(sent_mails).where(among(sent_mails.c.record_id, line), sent_mails.c.reminds.is_(None))
    nearest = (sent_mails.c.message_id == point.message_id).desc(), (sent_mails.c.record_id == point.record_id).desc()
    for mail in connection.execute(own.order_by(*nearest, sent_mails.c.recorded_at.desc())):
        recipients = addresses_in(mail.recipients)
        is_own, is_theirs = mail.message_id == point.message_id, party and any(map(party.covers, recipients))
        if (is_own and not recipients) or (is_theirs and (is_own or mail.record_id == point.record_id)):
            return mail
    return None


def _their_mail(connection: Connection, point: Point, party: Party | None) -> AnyRow | None:
    """The party's last mail that was believed. Its Reply-To is not used, since nothing has checked that."""
    believed = exists().where(
        decisions.c.item_id == items.c.id,
        decisions.c.record_id == point.record_id,
        decisions.c.state == DecisionState.PUBLISHED.value,
    )
    chosen = select(*items.c["message_id", "subject", "sender"], messages.c.message["references"].label("references"))
    found = connection.execute(chosen.join(messages).where(believed).order_by(DATED.desc()).limit(100))
    return next((mail for mail in found if party and mail.sender and party.covers(mail.sender)), None)


def _subject_of_reply(message_id: str, theirs: AnyRow | None) -> str | None:
    """Gmail and Outlook thread by the subject too, and a table of sent mail gives none."""
    return theirs.subject if theirs and message_id in (theirs.references or ()) else None


def _body(point: Point, asked_on: date | None, sender: str) -> str:
    ours = f"our mail of {_day(asked_on)}" if asked_on else "our mail"
    opening, request = {
        "unanswered": (f"We have not yet had your answer to {ours} about {point.reference}.", "send us your answer"),
        "late": (f"{point.reference} was due on {_day(point.date)}, and has not all come.", "give us a firm date"),
        "missing": (f"We are still waiting for documents for {point.reference}. {point.summary}.", "send them"),
    }[point.kind]
    parts = ["Hello,", opening]
    if point.lines:
        parts.append("\n".join(["These lines are open:", *map(_line, point.lines)]))
    return "\n\n".join([*parts, f"Could you please {request}?", f"Kind regards,\n{sender}".strip()]) + "\n"


def _line(line: Mapping[str, str]) -> str:
    what = " ".join(filter(None, [line.get("code"), line.get("description")]))
    quantity, left = line.get("quantity"), line.get("open")
    amount = f"{left} of {quantity}" if left and quantity and left != quantity else left or quantity
    number = f"Line {line['line']}: " if line.get("line") else ""
    count = f", {amount} {line.get('unit') or ''}" if amount else ""
    return " ".join(f"- {number}{what}{count}".split())


def _day(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
