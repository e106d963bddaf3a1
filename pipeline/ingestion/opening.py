"""Opens a mail, whatever its format. Attached mails and `winmail.dat` come out as files, to be opened in their turn."""

from dataclasses import replace
from datetime import datetime

from models.states import Automatic, Format
from pipeline.errors import Permanent
from pipeline.ingestion import fields
from pipeline.ingestion.automatic.bounces import bounced_id, is_bounce, passes_on_a_bounce
from pipeline.ingestion.automatic.replies import is_auto_reply, is_bulk
from pipeline.ingestion.body.choosing import read_body
from pipeline.ingestion.body.splitting import split_body
from pipeline.ingestion.files import list_files
from pipeline.ingestion.letter import Letter
from pipeline.ingestion.message import Message
from pipeline.ingestion.mime.headers import Headers
from pipeline.ingestion.mime.walk import read_letter
from pipeline.ingestion.mime.writing import write_letter
from pipeline.ingestion.outlook.mapi import to_letter
from pipeline.ingestion.outlook.msg import read_msg
from pipeline.ingestion.outlook.tnef import read_tnef
from pipeline.settings.ingestion import DEFAULT_LIMITS, IngestionSettings

_MAX_RECIPIENT_HEADERS = 20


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
    return _compose(to_letter(read_tnef(raw, limits.max_tnef_values), limits), limits)


def _outlook_letter(raw: bytes, limits: IngestionSettings) -> Letter:
    mail = read_msg(raw, lambda embedded: write_letter(to_letter(embedded, limits)), limits.max_msg_depth)
    return to_letter(mail, limits)


def _compose(letter: Letter, limits: IngestionSettings) -> Message:
    headers = letter.headers
    subject, sender = fields.read_subject(headers), fields.read_sender(headers)
    in_reply_to = fields.read_id(headers.raw("in-reply-to"))
    listed = [*headers.all("to"), *headers.all("cc")][:_MAX_RECIPIENT_HEADERS]
    recipients = (each.address for value in listed for each in fields.read_mailboxes(value))
    shown = read_body(letter.passages, limits)
    body = split_body(
        shown.text, subject=subject, sender=sender, is_reply=bool(in_reply_to), max_forwards=limits.max_forwards
    )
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
        quoted=body.quoted,
        forwards=body.forwards,
        files=list_files(letter.attachments, shown.pictures),
        defects=tuple(dict.fromkeys(defects)),
    )
    return _mark_automatic(message, letter, shown.text)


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
