"""Opens an attached mail or a winmail.dat, by the same code as the mail that carried it."""

from collections.abc import Callable
from dataclasses import replace

from models.states import Format
from pipeline.content import Content
from pipeline.errors import Permanent
from pipeline.ingestion.losses import describe_losses
from pipeline.ingestion.message import Forward, Message
from pipeline.ingestion.opening import open_mail, open_tnef
from pipeline.validation.archives.collector import Collector
from pipeline.validation.controls import Control, corrupt
from pipeline.validation.findings import Verdict
from pipeline.validation.request import Reading, Request


def read_eml(request: Request) -> Reading:
    return _read(request, lambda raw: open_mail(raw, Format.EML, request.mail_limits), is_forward=True)


def read_msg(request: Request) -> Reading:
    return _read(request, lambda raw: open_mail(raw, Format.MSG, request.mail_limits), is_forward=True)


def read_tnef(request: Request) -> Reading:
    return _read(request, lambda raw: open_tnef(raw, request.mail_limits), is_forward=False)


def _read(request: Request, opener: Callable[[bytes], Message], *, is_forward: bool) -> Reading:
    collector = Collector(request)
    try:
        mail = opener(request.file.data)
    except Permanent as error:
        raise corrupt(f"It cannot be opened: {error.summary}.") from None
    for file in mail.files:
        collector.add_file(file)
    said = (mail.subject, mail.text, *(forward.text for forward in mail.forwards), mail.signature, mail.quoted)
    # Only a plain offset may cross to the worker, whichever class of time zone the date was read with.
    sent_at = mail.sent_at and mail.sent_at.fromisoformat(mail.sent_at.isoformat())
    forward = Forward(mail.sender, mail.subject, mail.text, sent_at) if is_forward else None
    losses = describe_losses(mail.defects, request.mail_limits)
    doubts = [Control.STRUCTURE.found(Verdict.DOUBTED, losses)] if losses else []
    return replace(collector.reading(*doubts), content=Content("\n\n".join(filter(None, said))), forward=forward)
