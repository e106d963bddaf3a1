"""Recognises a bounce, and the mail that came back."""

import re

from pipeline.item.message import Message
from pipeline.mail.fields import read_id
from pipeline.mail.letter import Letter
from pipeline.mail.vocabulary import bounces as words
from pipeline.mail.vocabulary import replies

_READ = 3000
_RETURNED_ID = re.compile(
    r"^[> \t]{0,10}(?:x-)?(?:original-)?message-id:\s{0,20}(<[^<>]{1,900}>|\S{1,900})", re.I | re.M
)
_RETURNED_TYPES = ("message/", "text/rfc822-headers", "text/plain")


def reported_actions(letter: Letter) -> set[str] | None:
    """What a standard delivery report says became of the mail, or None if it is not such a report."""
    reports = [each for each in letter.attachments if (each.declared_type or "").endswith("delivery-status")]
    content_type = letter.headers.raw("content-type").lower()
    message_class = letter.headers.raw("x-message-class").lower()
    if message_class.startswith("report.") and message_class.endswith((".ndr", ".dr")):
        return {"failed" if message_class.endswith(".ndr") else "delivered"}
    if not reports and not re.search(r'report-type="?(?:delivery-status|feedback-report)', content_type):
        return None
    actions = (re.findall(rb"(?im)^action: *([a-z]+)", each.data[:100_000]) for each in reports)
    return {action.decode().lower() for each in actions for action in each}


def is_bounce(message: Message, letter: Letter, text: str) -> bool:
    """It takes two signs, since a carrier also writes of failed deliveries and a person may mention a bounce."""
    headers, subject = letter.headers, message.subject
    if (actions := reported_actions(letter)) is not None:
        return not actions or bool(actions - {"delivered", "relayed", "expanded", "deliverable"})
    if replies.SUBJECT.match(subject):
        return False
    author = headers.text("from")[:400]
    if "x-failed-recipients" in headers or words.DAEMON.search(author):
        return True
    no_return_path = "return-path" in headers and "@" not in headers.raw("return-path")
    by_server = no_return_path or words.DAEMON.search(headers.raw("return-path"))
    by_postmaster = "from" in headers and words.POSTMASTER.search(author)
    is_submitted = headers.raw("auto-submitted").lower() not in ("", "no")
    by_robot = is_submitted or "x-mlserver" in headers or words.ROBOT.search(author)
    vague = words.VAGUE_SUBJECT.match(subject)
    plain = words.SUBJECT.search(subject) and not re.match(r"\w{1,4} ?:", subject)
    if (plain and (by_server or by_postmaster or by_robot)) or (by_postmaster and vague):
        return True
    # A scanner or an ERP may send its documents as the postmaster, or with no sender at all.
    if by_postmaster and by_server and not message.has_documents:
        return True
    if not (by_server or by_postmaster or by_robot or vague or plain):
        return False
    # A server that answers by rule may be telling of an absence, in words much like these.
    if not (by_postmaster or vague or plain) and replies.ABSENT.search(message.text[:_READ]):
        return False
    return bool(words.BODY.search(" ".join(text[:_READ].split())))


def passes_on_a_bounce(message: Message, text: str) -> bool:
    """A colleague forwarded a bounce inline."""
    if not message.forwards:
        return False
    forward = message.forwards[0]
    if forward.sender:
        return bool(words.DAEMON.search(forward.sender))
    return bool(words.SUBJECT.search(forward.subject) and words.DAEMON.search(text[:_READ]))


def bounced_id(message: Message, letter: Letter, text: str) -> str | None:
    copies = [each.data for each in letter.attachments if (each.declared_type or "").startswith(_RETURNED_TYPES)]
    for copy in (*(data[:100_000].decode("ascii", "ignore") for data in copies), text):
        for found in _RETURNED_ID.finditer(copy):
            if (returned := read_id(found[1].replace("\0", ""))) and returned != message.message_id:
                return returned
    named = read_id(letter.headers.raw("x-original-message-id") or letter.headers.raw("original-message-id"))
    return named or message.in_reply_to or next(reversed(message.references), None)
