"""The words for where things stand. Their values are stored and printed, so they never change."""

from enum import StrEnum


class Stage(StrEnum):
    """A step of the pipeline, and the name of its queue."""

    INGESTION = "ingestion"
    VALIDATION = "validation"
    CLASSIFICATION = "classification"
    EXTRACTION = "extraction"
    DELIVERY = "delivery"


class Format(StrEnum):
    """How an item's raw bytes are to be opened."""

    EML = "eml"
    MSG = "msg"
    FILE = "file"


class ItemState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    REVIEW = "review"
    FAILED = "failed"


class DocumentState(StrEnum):
    PENDING = "pending"
    DONE = "done"
    REVIEW = "review"
    QUARANTINED = "quarantined"
    FAILED = "failed"
    IGNORED = "ignored"


class JobState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    REVIEW = "review"
    #: It failed, and an operator gave up on it.
    SKIPPED = "skipped"


class DecisionState(StrEnum):
    PUBLISHED = "published"
    PROPOSED = "proposed"
    #: It waits for a person, but has no anchor or is too unsure to be offered.
    ISOLATED = "isolated"
    CLOSED = "closed"
    #: It was published, and a person took it back.
    WITHDRAWN = "withdrawn"


class Disposition(StrEnum):
    ACTIONED = "actioned"
    NO_ACTION_NEEDED = "no_action_needed"
    NO_RULE = "no_rule"
    NO_ANCHOR = "no_anchor"


class Band(StrEnum):
    HIGH = "high"
    MIDDLE = "middle"
    LOW = "low"


class Automatic(StrEnum):
    BOUNCE = "bounce"
    AUTO_REPLY = "auto_reply"


class Authentication(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    UNCHECKED = "unchecked"


class MailProvider(StrEnum):
    """A mail service that is known to check arriving mail, and to keep a sender from writing its verdict."""

    GOOGLE = "google"
    MICROSOFT_365 = "microsoft_365"
    #: On the business's own servers. It marks internal mail, but checks no SPF or DKIM.
    EXCHANGE = "exchange"


class AnchorMethod(StrEnum):
    IN_REPLY_TO = "in_reply_to"
    THREAD = "thread"
    SUBJECT = "subject"
    BODY = "body"
    DOCUMENT = "document"
    PARTY = "party"
    MODEL = "model"
    PERSON = "person"
    BOUNCE = "bounce"


class Outcome(StrEnum):
    """How an attempt at a job ended."""

    DONE = "done"
    RETRY = "retry"
    FAILED = "failed"
    REVIEW = "review"


class VerdictKind(StrEnum):
    APPROVE = "approve"
    #: Nothing follows from the mail.
    SKIP = "skip"
    #: Something did follow, and a person saw to it outside postroom.
    HANDLED = "handled"
    DISCARD = "discard"
    MERGE = "merge"
    #: These two turn a suggestion down, and leave the item waiting.
    KEEP = "keep"
    SEPARATE = "separate"

    @property
    def settles(self) -> bool:
        return self not in (VerdictKind.KEEP, VerdictKind.SEPARATE)


class VerdictState(StrEnum):
    #: In its undo window.
    PENDING = "pending"
    APPLIED = "applied"
    UNDONE = "undone"
    #: Something that the person had not seen came up in the undo window.
    RETURNED = "returned"


class ReminderState(StrEnum):
    DRAFT = "draft"
    SENDING = "sending"
    SENT = "sent"
    #: The sending was cut short, so only a person can find out whether it went.
    UNSURE = "unsure"
    #: A person has it in their own mail program.
    TAKEN = "taken"
