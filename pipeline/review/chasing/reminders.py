"""A reminder's life. It stops being a draft, in a commit, before it leaves postroom."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import getaddresses, parseaddr
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, case, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.records import imports, sent_mails
from models.states import ReminderState as State
from models.telling import reminders, restores
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.core.settings.attention import AttentionSettings
from pipeline.core.settings.smtp import SmtpSettings
from pipeline.core.settings.values import is_address
from pipeline.item.parties import ascii_domain
from pipeline.review.book.attention import Point, open_point
from pipeline.review.book.keeping import Keeper
from pipeline.review.chasing import posting
from pipeline.review.chasing.drafting import CHASED, LONGEST_SUBJECT, Wording, draft_for
from pipeline.review.states import Refused, Stale

MOST_RECIPIENTS = 10
LONGEST_BODY = 500_000
#: Longer than a talk with the mail server can last. After it, whoever was sending has died.
SENDING_LASTS = timedelta(seconds=posting.TIMEOUT_SECONDS * (MOST_RECIPIENTS + 10))
#: For so long after a restore, a reminder that the old home sent would still be fresh.
RESTORE_MATTERS = timedelta(days=30)
CLEARED = "Its point has cleared since it was drafted, so there is nothing to remind them of."

_IS_ABANDONED = (reminders.c.state == State.SENDING.value) & (reminders.c.changed_at < func.now() - SENDING_LASTS)
_STATE = case((_IS_ABANDONED, State.UNSURE.value), else_=reminders.c.state).label("state")
_REMINDERS = select(*(column for column in reminders.c if column.name != "state"), _STATE)


def wording_of(recipients: str, subject: str, body: str) -> Wording:
    """From what a person typed."""
    typed = getaddresses([re.sub(r"[;\r\n]+", ",", recipients).strip(", ")])
    addresses = []
    for name, address in typed:
        user, at, domain = address.rpartition("@")
        if is_address(address := user + at + ascii_domain(domain.lower())):
            addresses.append(address)
        elif name or address:
            raise Refused(f"“{(address or name)[:80]}” is not a mail address.")
    # Python's parser drops what it cannot read, and nobody must be left out unawares.
    if not addresses or len(addresses) != re.sub(r'"[^"]*"', "", recipients).count("@"):
        raise Refused("Give the addresses that it goes to, with commas between them.")
    if len(addresses) > MOST_RECIPIENTS:
        raise Refused(f"A reminder goes to at most {MOST_RECIPIENTS} addresses.")
    subject = " ".join("".join(each if each.isprintable() else " " for each in subject).split())
    # The mail library would decode these, and what they hide could end the header.
    subject = subject.replace("=?", "= ?")
    if not subject or not body.strip():
        raise Refused("A reminder needs a subject and a text.")
    if len(subject) > LONGEST_SUBJECT + 10 or len(body) > LONGEST_BODY:
        raise Refused(f"A subject has at most {LONGEST_SUBJECT} characters, and a text {LONGEST_BODY:,}.")
    return Wording(list(dict.fromkeys(addresses)), subject, body.replace("\r\n", "\n"))


def find(connection: Connection, reminder_id: int) -> AnyRow | None:
    return connection.execute(_REMINDERS.filter_by(id=reminder_id)).first()


def of_records(connection: Connection, record_ids: Collection[int]) -> Sequence[AnyRow]:
    """Oldest first."""
    return connection.execute(_REMINDERS.where(among(reminders.c.record_id, record_ids)).order_by("id")).all()


def of_point(connection: Connection, point_id: str) -> Sequence[AnyRow]:
    return connection.execute(_REMINDERS.filter_by(point_id=point_id).order_by(reminders.c.round)).all()


def in_brief(connection: Connection, record_ids: Collection[int]) -> Sequence[AnyRow]:
    """Oldest first, and without their words."""
    chosen = select(*reminders.c["id", "point_id", "message_id", "sent_at"], _STATE)
    return connection.execute(chosen.where(among(reminders.c.record_id, record_ids)).order_by("id")).all()


def unseen_span(connection: Connection, reminder: AnyRow) -> AnyRow | None:
    """The restore that may have lost the record of this reminder, or of another for its point."""
    last = connection.execute(select(restores).order_by(restores.c.id.desc()).limit(1)).first()
    if last is None:
        return None
    own = of_point(connection, reminder.point_id)
    if any(each.sent_at and each.sent_at > last.restored_at for each in own):
        return None
    is_fresh = datetime.now(UTC) - last.restored_at < RESTORE_MATTERS
    return last if is_fresh or reminder.changed_at < last.restored_at else None


@dataclass(frozen=True)
class Chaser:
    engine: Engine
    keeper: Keeper
    smtp: SmtpSettings
    attention: AttentionSettings
    home: Path

    def draft(self, by: str, point_id: str, *, after: int = 0) -> int:
        """The point's last reminder. A new one is made only if there is none, or `after` is the last and has gone."""
        self.keeper.catch_up()
        with self.engine.begin() as connection:
            earlier = of_point(connection, point_id)
            point = open_point(connection, point_id, self.attention.today())
            name, address = parseaddr(self.smtp.sender or "")
            if earlier and not (earlier[-1].id == after and earlier[-1].state == State.SENT):
                if point and earlier[-1].version == 1:
                    # Nobody has edited it, and some of the lines that it lists may have come since.
                    untouched = update(reminders).filter_by(id=earlier[-1].id, version=1)
                    connection.execute(untouched.values(body=draft_for(connection, point, (), name)[0].body))
                return int(earlier[-1].id)
            if point is None or point.kind not in CHASED:
                raise Refused("There is nothing to remind anyone of. The news may have come.")
            wording, thread = draft_for(connection, point, earlier, name)
            place = {"point_id": point_id, "round": earlier[-1].round + 1 if earlier else 1}
            message_id = f"reminder-{secrets.token_hex(12)}@{address.rpartition('@')[2] or 'postroom.invalid'}"
            new = insert(reminders).values(
                **place,
                **vars(wording),
                record_id=point.record_id,
                state=State.DRAFT.value,
                message_id=message_id,
                thread=thread,
                changed_by=by,
            )
            if made := connection.scalar(new.on_conflict_do_nothing().returning(reminders.c.id)):
                audit.record(connection, by, "reminder.drafted", reminder=made, reference=point.reference)
            return int(connection.execute(select(reminders.c.id).filter_by(**place)).scalar_one())

    def save(self, by: str, reminder_id: int, version: int, wording: Wording) -> None:
        with self.engine.begin() as connection:
            _hold(connection, reminder_id, version, State.DRAFT)
            _change(connection, by, reminder_id, "edited", **vars(wording))

    def discard(self, by: str, reminder_id: int, version: int) -> None:
        with self.engine.begin() as connection:
            _hold(connection, reminder_id, version, State.DRAFT)
            connection.execute(delete(reminders).filter_by(id=reminder_id))
            audit.record(connection, by, "reminder.discarded", reminder=reminder_id)

    def take(self, by: str, reminder_id: int, version: int, wording: Wording, *, checked: bool) -> None:
        """To a person's own mail program. From then on postroom will not send it."""
        self._release(by, reminder_id, version, wording, checked, State.TAKEN)

    def send(self, by: str, reminder_id: int, version: int, wording: Wording, *, checked: bool) -> None:
        """Its state then says how it went. Nothing ever tries again by itself."""
        if not self.smtp.host:
            raise Refused("No mail server is set. Take it to your mail program, or have [smtp] set up.")
        reminder = self._release(by, reminder_id, version, wording, checked, State.SENDING)
        ending: dict[str, Any]
        try:
            posting.post(self.smtp, self.home, reminder)
            act, ending = "sent", {"state": State.SENT.value}
        except posting.NotSent as cause:
            act, ending = (
                "not_sent",
                {"state": State.DRAFT.value, "sent_at": None, "remark": f"It was not sent: {cause}."},
            )
        except posting.Unsure:
            act, ending = "unsure", {"state": State.UNSURE.value}
        with self.engine.begin() as connection:
            now = connection.execute(_REMINDERS.filter_by(id=reminder_id).with_for_update()).first()
            # That it went is true whatever has been said since.
            if now and (now.version == reminder.version or act == "sent"):
                _change(connection, by, reminder_id, act, **ending)

    def settle(self, by: str, reminder_id: int, version: int, *, went: bool) -> None:
        """A person's word on what postroom cannot know."""
        with self.engine.begin() as connection:
            _hold(connection, reminder_id, version, State.UNSURE, State.TAKEN)
            if went:
                _change(connection, by, reminder_id, "confirmed", state=State.SENT.value, remark=f"{by} says it went.")
            else:
                remark = f"{by} says it did not go."
                _change(connection, by, reminder_id, "denied", state=State.DRAFT.value, sent_at=None, remark=remark)

    def _release(self, by: str, reminder_id: int, version: int, wording: Wording, checked: bool, to: State) -> AnyRow:
        self.keeper.catch_up()
        with self.engine.begin() as connection:
            reminder = _hold(connection, reminder_id, version, State.DRAFT)
            if (point := open_point(connection, reminder.point_id, self.attention.today())) is None:
                raise Refused(CLEARED)
            if not checked and unseen_span(connection, reminder):
                raise Refused("First check that no such reminder went before the restore, and tick the box.")
            leaving = {"state": to.value, "sender": self.smtp.sender, "sent_at": func.now(), "remark": None}
            reminder = _change(connection, by, reminder_id, to.value, **vars(wording), **leaving)
            _await_reply(connection, reminder, point)
            return reminder


def _hold(connection: Connection, reminder_id: int, version: int, *states: State) -> AnyRow:
    reminder = connection.execute(_REMINDERS.filter_by(id=reminder_id).with_for_update()).first()
    if reminder is None or reminder.version != version or reminder.state not in states:
        raise Stale("This click did nothing, since the reminder had changed. Here is how it stands.")
    return reminder


def _change(connection: Connection, by: str, reminder_id: int, act: str, **values: Any) -> AnyRow:
    audit.record(connection, by, f"reminder.{act}", reminder=reminder_id)
    stamped = {"version": reminders.c.version + 1, "changed_by": by, "changed_at": func.now()}
    changed = update(reminders).filter_by(id=reminder_id).values(**stamped, **values)
    reminder = connection.execute(changed.returning(reminders)).one()
    if reminder.state == State.DRAFT:
        connection.execute(delete(sent_mails).filter_by(message_id=reminder.message_id))
    return reminder


def _await_reply(connection: Connection, reminder: AnyRow, point: Point) -> None:
    """Before it goes, so that a reply or a bounce anchors whatever becomes of this process."""
    # Any other reminder asks something else than its thread did, so "yes" to it must not read as yes to that.
    repeated = point.message_id if point.kind == "unanswered" else None
    request = connection.execute(select(sent_mails).filter_by(message_id=repeated)).first()
    values = {
        "record_id": reminder.record_id,
        "template": request and request.template,
        "reminds": request.message_id if request else reminder.message_id,
        "recipients": ";".join(reminder.recipients),
        "sent_at": reminder.sent_at,
    }
    statement = insert(sent_mails).values(message_id=reminder.message_id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["message_id"], set_=values))
    connection.execute(insert(imports).values(what="sent", changed=1))
