"""Opens a mail, whatever its format. Attached mails and `winmail.dat` come out as files, to be opened in their turn."""

from dataclasses import replace
from datetime import datetime
from functools import partial

from models.states import Automatic, Format
from pipeline.core.errors import Permanent
from pipeline.core.settings.ingestion import DEFAULT_LIMITS, IngestionSettings
from pipeline.item.message import File, Message
from pipeline.mail import fields
from pipeline.mail.automatic.bounces import bounced_id, is_bounce, passes_on_a_bounce
from pipeline.mail.automatic.replies import is_auto_reply, is_bulk
from pipeline.mail.body.answers import ABOUT_HISTORY
from pipeline.mail.body.choosing import read_body
from pipeline.mail.body.splitting import split_body
from pipeline.mail.files import list_files
from pipeline.mail.letter import Attachment, Letter
from pipeline.mail.mime.headers import Headers
from pipeline.mail.mime.walk import read_letter
from pipeline.mail.mime.writing import write_letter
from pipeline.mail.outlook.mapi import to_letter
from pipeline.mail.outlook.msg import read_msg
from pipeline.mail.outlook.tnef import SIGNATURE, read_tnef
from pipeline.mail.outlook.wrapped_body import merged, unwrap

_MAX_RECIPIENT_HEADERS = 20
_LOST_BODY = ("too_many_rtf_bytes", "too_many_rtf_tokens", "unreadable_body")


def open_mail(raw: bytes, format: Format, limits: IngestionSettings = DEFAULT_LIMITS) -> Message:
    """Raises `Permanent` only when there is nothing to read. What is merely malformed is named in `defects`."""
    if not raw or raw.isspace():
        raise Permanent("empty_mail", "The mail is empty")
    letter = _outlook_letter(raw, limits) if format is Format.MSG else read_letter(raw, limits)
    message = _compose(letter, limits)
    if not (
        message.headers or message.text or message.signature or message.quoted or message.forwards or message.files
    ):
        raise Permanent("empty_mail", "The mail has no header, text or file")
    lacking = [name for name, value in (("no_sender", message.sender), ("no_date", message.sent_at)) if not value]
    return replace(message, defects=(*message.defects, *lacking))


def open_tnef(raw: bytes, limits: IngestionSettings = DEFAULT_LIMITS) -> Message:
    return _compose(to_letter(read_tnef(raw, limits.max_tnef_values), limits), limits, is_wrapped=True)


def open_file(filename: str | None, raw: bytes, limits: IngestionSettings = DEFAULT_LIMITS) -> Message:
    """A file that came without a mail. A `winmail.dat` brings the words of the one that it was saved from."""
    if not raw.startswith(SIGNATURE):
        return Message(files=(File("1", filename, raw),))
    return _compose(Letter(Headers([]), attachments=[Attachment("1", filename, raw)]), limits)


def _outlook_letter(raw: bytes, limits: IngestionSettings) -> Letter:
    mail = read_msg(raw, lambda embedded: write_letter(to_letter(embedded, limits)), limits.max_msg_depth)
    return to_letter(mail, limits)


def _compose(letter: Letter, limits: IngestionSettings, *, is_wrapped: bool = False) -> Message:
    headers = letter.headers
    subject, sender = fields.read_subject(headers), fields.read_sender(headers)
    in_reply_to = fields.read_id(headers.raw("in-reply-to"))
    listed = [*headers.all("to"), *headers.all("cc")][:_MAX_RECIPIENT_HEADERS]
    recipients = (each.address for value in listed for each in fields.read_mailboxes(value))
    shown = read_body(letter.passages, limits)
    split = partial(
        split_body, subject=subject, sender=sender, is_reply=bool(in_reply_to), max_forwards=limits.max_forwards
    )
    body = split(shown)
    if not is_wrapped and (wrapped := unwrap(letter, limits)):
        inside = read_body(wrapped.passages, limits)
        body = merged(body, split(inside))
        letter.defects += [*inside.defects, *(each for each in wrapped.defects if each in _LOST_BODY)]
    sent_at = fields.read_date(headers.raw("date"))
    defects = [*letter.defects, *shown.defects, *body.defects]
    defects += ["broken_date"] if "date" in headers and not sent_at else []
    message = Message(
        subject=subject,
        sender=sender.address,
        sender_name=sender.name,
        recipients=tuple(dict.fromkeys(filter(None, recipients))),
        sent_at=sent_at or _first_received(headers),
        message_id=fields.read_id(headers.raw("message-id")),
        in_reply_to=in_reply_to,
        references=tuple(fields.read_ids(headers.raw("references"))),
        headers=headers.decoded(),
        text=body.text,
        signature=body.signature,
        afterwords=body.afterwords,
        quoted=body.quoted,
        forwards=body.forwards,
        files=list_files(letter.attachments, shown.pictures),
        defects=tuple(dict.fromkeys(defects)),
    )
    message = _mark_automatic(message, letter, shown.text)
    if message.automatic:
        # A program answers nothing inside the mail that it returns.
        return replace(message, defects=tuple(each for each in message.defects if each not in ABOUT_HISTORY))
    return message


def _mark_automatic(message: Message, letter: Letter, text: str) -> Message:
    bounced = is_bounce(message, letter, text)
    if bounced or passes_on_a_bounce(message, text):
        # What a bounce carries is our own mail, whose documents must not be read as if they had been sent to us.
        files = tuple(replace(file, ignored=file.ignored or "returned_mail") for file in message.files)
        return replace(
            message,
            automatic=Automatic.BOUNCE,
            bounced_message_id=bounced_id(message, letter, text),
            files=files if bounced else message.files,
        )
    if is_auto_reply(message, letter):
        return replace(message, automatic=Automatic.AUTO_REPLY)
    return replace(message, bulk=is_bulk(message, letter.headers, text))


def _first_received(headers: Headers) -> datetime | None:
    """When the first server took the mail, which stands in for a date that is missing or impossible."""
    dates = (fields.read_date(value.rpartition(";")[2]) for value in reversed(headers.all("received")))
    return next(filter(None, dates), None)
