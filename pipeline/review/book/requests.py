"""How each mail that we sent stands with each of its recipients."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cache
from operator import attrgetter

from handlers.kit import Handler
from models.base import AnyRow
from models.states import Automatic, ItemState
from pipeline.item.parties import Party, addresses_in, mark_of, party_named_by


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

    @property
    def is_heard(self) -> bool:
        """Whether the next move is ours, so that the recipient is not to be chased."""
        return self is Progress.IN_REVIEW or not self.is_open


_RANKS = {progress: place for place, progress in enumerate(Progress)}
_DATED, _ARRIVED = attrgetter("dated"), attrgetter("received_at")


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
    #: The names of those that wait for a person.
    offers: Collection[str]
    is_handled: bool
    #: Once it has been purged, hashes of its author's address and domains are all that is left of its headers.
    marks: Collection[str]


@dataclass(frozen=True)
class Answer:
    #: Empty if the mail names none.
    recipient: str
    progress: Progress
    #: The mail that took it furthest.
    item_id: str | None
    #: The date of the first mail that answers, or that a person has yet to read.
    heard_at: datetime | None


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
        # A reminder asks nothing new, and a reply to it is a reply to what it follows up.
        ours = {each.message_id: each.reminds or each.message_id for each in sent}
        #: The nearest mail of ours in each mail's thread.
        self._asked = {mail.id: next((ours[each] for each in mail.ancestors if each in ours), None) for mail in mails}
        for mail in mails:
            self._replies[self._asked[mail.id]].append(mail)
            for writer in mail.marks or {mark_of(mail.sender), mark_of(self._party(mail.sender))}:
                self._by_writer[writer].append(mail)
        self._alike = Counter((each.record_id, each.template) for each in sent if not each.reminds)
        self._on_topic = cache(self._find_on_topic)

    def handler_of(self, sent: AnyRow) -> Handler | None:
        return None if sent.reminds else self._handlers.get(sent.template)

    def recipients_of(self, sent: AnyRow) -> list[str]:
        return addresses_in(sent.recipients)

    def date_of(self, sent: AnyRow) -> datetime:
        """Its own, or else the latest that it can be."""
        bounds: list[datetime] = [sent.recorded_at, *(mail.dated for mail in self._replies[sent.message_id])]
        return sent.sent_at or min(bounds)

    def answers_to(self, sent: AnyRow) -> list[Answer]:
        if sent.reminds not in (None, sent.message_id):
            return []
        handler, recipients = self.handler_of(sent), self.recipients_of(sent) or [""]
        answers = []
        for recipient in recipients:
            found = [(_progress(mail, handler), mail) for mail in self._from(recipient, recipients, sent, handler)]
            progress, best = max(found, key=lambda each: _RANKS[each[0]], default=(Progress.NO_REPLY, None))
            heard_at = min((mail.dated for each, mail in found if each.is_heard), default=None)
            answers.append(Answer(recipient, progress, best.id if best else None, heard_at))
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
            yield from self._following(recipient if is_personal else party, sent)

    def _following(self, writer: str, sent: AnyRow) -> Iterator[Received]:
        """Of a writer's mail on the request's topic, the first of each kind that follows it."""
        for by_date, by_arrival in self._on_topic(writer, sent.record_id, sent.template):
            if sent.sent_at:
                yield from by_date[(place := bisect_left(by_date, sent.sent_at, key=_DATED)) : place + 1]
            elif self._alike[sent.record_id, sent.template] == 1:
                yield by_date[0]
            else:
                # With no date of its own, it may well be later than the mail that a reply is to.
                yield from by_arrival[(place := bisect_left(by_arrival, sent.recorded_at, key=_ARRIVED)) : place + 1]

    def _find_on_topic(self, writer: str, record_id: int, template: str) -> list[tuple[list[Received], list[Received]]]:
        """For each kind of progress: all such mail by date, and that in no thread of ours by its arrival."""
        handler, kinds = self._handlers[template], defaultdict(list)
        for mail in self._by_writer[mark_of(writer)]:
            if _is_about(mail, record_id, handler):
                kinds[_progress(mail, handler)].append(mail)
        return [
            (sorted(mails, key=_DATED), sorted((one for one in mails if self._asked[one.id] is None), key=_ARRIVED))
            for mails in kinds.values()
        ]

    def _party(self, address: str) -> str:
        return party_named_by(address, self._parties)


def _is_about(mail: Received, record_id: int, handler: Handler) -> bool:
    is_on_topic = mail.category == handler.category or _has_answer({*mail.actions, *mail.offers}, handler)
    return is_on_topic and record_id in mail.record_ids and not mail.automatic


def _has_answer(names: Collection[str], handler: Handler) -> bool:
    return any(name in names for name in (*(action.name for action in handler.actions), *handler.answered_by))


def _progress(mail: Received, handler: Handler | None) -> Progress:
    if handler and _has_answer(mail.actions, handler):
        return Progress.ANSWERED
    if mail.automatic:
        return Progress.BOUNCED if mail.automatic == Automatic.BOUNCE else Progress.AUTOMATIC_REPLY
    # Whether a person saw to it goes with the mail, and the request must not open again for that.
    if mail.is_handled or mail.marks:
        return Progress.HANDLED
    if mail.state != ItemState.DONE:
        return Progress.IN_REVIEW
    return Progress.OTHER_REPLY if handler else Progress.REPLIED
