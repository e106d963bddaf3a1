"""How each mail that we sent stands with each of its recipients."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache

from handlers.kit import Handler
from models.base import AnyRow
from models.states import Automatic, ItemState
from pipeline.item.parties import Party, party_named_by

_ADDRESS = re.compile(r"(?<![^\s<>,;:\"()])[^\s<>,;:\"()@]+@[\w-]+(?:\.[\w-]+)+")


class Progress(StrEnum):
    """From the least to the most."""

    NO_REPLY = "no_reply"
    AUTOMATIC_REPLY = "automatic_reply"
    BOUNCED = "bounced"
    #: Such as "we will answer next week", or next month's invoice.
    OTHER_REPLY = "other_reply"
    IN_REVIEW = "in_review"
    #: Where no handler says what the answer would be, any person's reply is all that can be known.
    REPLIED = "replied"
    HANDLED = "handled"
    ANSWERED = "answered"

    @property
    def is_open(self) -> bool:
        return self not in (Progress.REPLIED, Progress.HANDLED, Progress.ANSWERED)


@dataclass(frozen=True)
class Received:
    """A mail about the record or one under it."""

    id: str
    sender: str
    dated: datetime
    received_at: datetime
    state: str
    category: str | None
    automatic: str | None
    #: The mails that it replies to or returns, nearest first.
    ancestors: Sequence[str]
    #: The records that it is about, and all that those are part of.
    record_ids: Collection[int]
    #: The names of its actions that stand, or that it said again.
    actions: Collection[str]
    is_handled: bool


@dataclass(frozen=True)
class Answer:
    #: Empty if the mail names none.
    recipient: str
    progress: Progress
    #: The mail that took it furthest.
    item_id: str | None


class Requests:
    def __init__(
        self,
        sent: Sequence[AnyRow],
        mails: Sequence[Received],
        handlers: Mapping[str, Handler],
        parties: Sequence[Party],
    ) -> None:
        self._parties = parties
        self._handlers = {template: handler for handler in handlers.values() for template in handler.templates}
        self._replies: dict[str | None, list[Received]] = defaultdict(list)
        self._by_writer: dict[str, list[Received]] = defaultdict(list)
        ours = {each.message_id for each in sent}
        #: The nearest mail of ours in each mail's thread.
        self._asked = {mail.id: next((each for each in mail.ancestors if each in ours), None) for mail in mails}
        for mail in mails:
            self._replies[self._asked[mail.id]].append(mail)
            for writer in {mail.sender, self._party(mail.sender)}:
                self._by_writer[writer].append(mail)
        self._latest = cache(self._find_latest)

    def date_of(self, sent: AnyRow) -> datetime:
        """Its own, or else the latest that it can be."""
        bounds: list[datetime] = [sent.recorded_at, *(mail.dated for mail in self._replies[sent.message_id])]
        return sent.sent_at or min(bounds)

    def answers_to(self, sent: AnyRow) -> list[Answer]:
        handler = self._handlers.get(sent.template)
        recipients = list(dict.fromkeys(_ADDRESS.findall((sent.recipients or "").lower()))) or [""]
        answers = []
        for recipient in recipients:
            found = ((_progress(mail, handler), mail.id) for mail in self._from(recipient, recipients, sent, handler))
            best = max(found, key=lambda each: list(Progress).index(each[0]), default=(Progress.NO_REPLY, None))
            answers.append(Answer(recipient, *best))
        return answers

    def _from(
        self, recipient: str, recipients: Sequence[str], sent: AnyRow, handler: Handler | None
    ) -> Iterator[Received]:
        """The mail that can speak for a recipient. Colleagues answer for each other, but not with an approval."""
        party, is_personal = self._party(recipient), handler is not None and handler.answers_only
        asked = {self._party(each) for each in recipients}
        for mail in self._replies[sent.message_id]:
            is_colleague = self._party(mail.sender) == party and not (is_personal and recipients[1:])
            # A bounce, or a reply from a firm that we did not write to, can only be for the one that we did.
            is_stand_in = len(asked) == 1 and self._party(mail.sender) not in asked
            if mail.sender == recipient or is_colleague or is_stand_in:
                yield mail
        if handler:
            later = self._latest(recipient if is_personal else party, sent.record_id, sent.template)
            yield from (mail for mail in later if self._follows(mail, sent))

    def _find_latest(self, writer: str, record_id: int, template: str) -> list[Received]:
        """Of a writer's mail on a template's topic, the last of each kind. If any follows a request, those do."""
        handler, last = self._handlers[template], {}
        mails = [mail for mail in self._by_writer[writer] if _is_about(mail, record_id, handler)]
        for mail in sorted(mails, key=lambda mail: mail.dated):
            last["dated", _progress(mail, handler)] = mail
        for mail in sorted(mails, key=lambda mail: mail.received_at):
            if self._asked[mail.id] is None:
                last["received", _progress(mail, handler)] = mail
        return list(last.values())

    def _follows(self, mail: Received, sent: AnyRow) -> bool:
        if sent.sent_at:
            return bool(mail.dated >= sent.sent_at)
        # With no date of its own, it may well be later than the mail that a reply is to.
        return bool(mail.received_at >= sent.recorded_at) and self._asked[mail.id] is None

    def _party(self, address: str) -> str:
        return party_named_by(address, self._parties)


def _is_about(mail: Received, record_id: int, handler: Handler) -> bool:
    is_on_topic = mail.category == handler.category or _has_answer(mail, handler)
    return is_on_topic and record_id in mail.record_ids and not mail.automatic


def _has_answer(mail: Received, handler: Handler) -> bool:
    return any(action.name in mail.actions for action in handler.actions)


def _progress(mail: Received, handler: Handler | None) -> Progress:
    if handler and _has_answer(mail, handler):
        return Progress.ANSWERED
    if mail.automatic:
        return Progress.BOUNCED if mail.automatic == Automatic.BOUNCE else Progress.AUTOMATIC_REPLY
    if mail.is_handled:
        return Progress.HANDLED
    if mail.state != ItemState.DONE:
        return Progress.IN_REVIEW
    return Progress.OTHER_REPLY if handler else Progress.REPLIED
