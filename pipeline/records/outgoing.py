"""What a mail that we sent says of itself: its template, and the words in which to look for its record."""

import re
from dataclasses import dataclass
from datetime import datetime

from pipeline.core.settings.sources import SentSettings
from pipeline.item.message import Message

#: The most of its new text that is searched, and kept while it waits.
TEXT_LENGTH = 20_000


@dataclass(frozen=True)
class Outgoing:
    message_id: str
    template: str | None
    #: What the sending system says that it is about. Nothing else counts if this is set.
    reference: str
    subject: str
    text: str
    filenames: str
    #: Nearest first.
    ancestors: tuple[str, ...]
    recipients: str | None
    thread_id: str | None
    sent_at: datetime | None


def describe(message: Message, message_id: str, thread_id: str | None, settings: SentSettings) -> Outgoing:
    ancestors = dict.fromkeys([message.in_reply_to, *reversed(message.references)])
    return Outgoing(
        message_id=message_id,
        template=template_of(message, settings),
        reference=_header(message, settings.reference_header),
        subject=message.subject,
        text=message.text[:TEXT_LENGTH],
        filenames="\n\n".join(file.filename for file in message.files if file.filename and not file.ignored),
        ancestors=tuple(each for each in ancestors if each and each != message_id),
        recipients=";".join(message.recipients) or None,
        thread_id=thread_id,
        sent_at=message.sent_at,
    )


def template_of(message: Message, settings: SentSettings) -> str | None:
    """The header's word, or else that of the longest subject rule that fits. Rules that tie name none."""
    if named := _header(message, settings.template_header):
        return template_name(named)
    fits = [
        (len(pattern.replace("*", "")), template_name(template))
        for template, patterns in settings.subjects.items()
        for pattern in patterns
        if _starts_with(message.subject, pattern)
    ]
    best = {template for length, template in fits if length == max(fits)[0]}
    return best.pop() if len(best) == 1 else None


def template_name(text: str) -> str:
    return re.sub(r"[\s-]+", "_", text.strip().lower())


def _starts_with(subject: str, pattern: str) -> bool:
    """From the very start, since our own `Re:` to a request is not that request."""
    pieces = [re.escape(piece) for piece in " ".join(pattern.casefold().split()).split("*")]
    # `RFQ` is not the start of `RFQs are paused`.
    ending = "(?![a-z])" if re.search(r"[a-z]$", pieces[-1]) else ""
    return re.match(".*?".join(pieces) + ending, " ".join(subject.casefold().split())) is not None


def _header(message: Message, name: str) -> str:
    return next((value.strip()[:500] for each, value in message.headers if each == name.lower()), "")
