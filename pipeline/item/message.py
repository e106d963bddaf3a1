"""A mail once it is opened, whatever format it came in. All its text is safe to store."""

from dataclasses import dataclass
from datetime import datetime

from models.states import Automatic


@dataclass(frozen=True)
class File:
    """A file found in a mail or in another file."""

    #: Its place in its container, such as `2/1`. The same bytes always give the same paths.
    path: str
    #: A label only, with no folder in it.
    filename: str | None
    data: bytes
    declared_type: str | None = None
    #: Why nobody needs to read it, such as `logo` or `signature`.
    ignored: str | None = None


@dataclass(frozen=True)
class Forward:
    """Someone else's mail that the sender passed on."""

    sender: str | None
    subject: str
    text: str
    sent_at: datetime | None = None
    signature: str = ""
    afterwords: tuple[str, ...] = ()
    #: For an attached mail, those that it forwards inline, outermost first.
    forwards: tuple["Forward", ...] = ()
    #: For an attached mail, as `Message.defects`.
    defects: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    subject: str = ""
    #: The bare address in From, in lower case.
    sender: str | None = None
    sender_name: str = ""
    #: The bare addresses in To and Cc, in lower case.
    recipients: tuple[str, ...] = ()
    #: With the sender's own offset from UTC, since "tomorrow" is read from the sender's date.
    sent_at: datetime | None = None
    #: Message ids have no angle brackets. `references` runs from oldest to newest.
    message_id: str | None = None
    in_reply_to: str | None = None
    references: tuple[str, ...] = ()
    #: Every header in order, unfolded and decoded, with its name in lower case.
    headers: tuple[tuple[str, str], ...] = ()
    #: What the sender wrote this time: no quoted history, signature or forwarded mail.
    text: str = ""
    signature: str = ""
    #: Sentences of `text` that stand where a footer would and name nothing of the matter, so may be small print.
    afterwords: tuple[str, ...] = ()
    quoted: str = ""
    #: Mails forwarded inline, outermost first. An attached mail is one of the `files`.
    forwards: tuple[Forward, ...] = ()
    automatic: Automatic | None = None
    #: Sent to a list of readers, such as a newsletter.
    bulk: bool = False
    #: For a bounce, the id of the mail that came back.
    bounced_message_id: str | None = None
    files: tuple[File, ...] = ()
    #: Short names of what was malformed in it.
    defects: tuple[str, ...] = ()

    @property
    def has_documents(self) -> bool:
        """Files of a kind that a server does not put in a bounce or an automatic reply of its own accord."""
        wrappers = ("message/", "image/", "text/plain", "text/html", "application/ms-tnef")
        return any(not file.ignored and not (file.declared_type or "").startswith(wrappers) for file in self.files)
