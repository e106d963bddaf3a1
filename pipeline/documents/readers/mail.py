"""Opens an attached mail or a winmail.dat, by the same code as the mail that carried it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime

from models.states import Format
from pipeline.core.errors import Permanent
from pipeline.documents.archives.collector import Collector
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control, corrupt
from pipeline.item.findings import Grade
from pipeline.item.message import Forward, Message
from pipeline.mail.losses import describe_losses
from pipeline.mail.opening import open_mail, open_tnef
from pipeline.mail.outlook.wrapped_body import OWN_TYPE


def read_eml(request: Request) -> Readout:
    return _read(request, lambda raw: open_mail(raw, Format.EML, request.mail_limits), is_forward=True)


def read_msg(request: Request) -> Readout:
    return _read(request, lambda raw: open_mail(raw, Format.MSG, request.mail_limits), is_forward=True)


def read_tnef(request: Request) -> Readout:
    is_forward = request.file.declared_type != OWN_TYPE
    reading = _read(request, lambda raw: open_tnef(raw, request.mail_limits), is_forward=is_forward)
    # One that has neither an author nor words is only a wrapper for its files.
    forward = reading.forward
    return (
        reading if forward and (forward.sender or forward.text or forward.forwards) else replace(reading, forward=None)
    )


def _read(request: Request, opener: Callable[[bytes], Message], *, is_forward: bool) -> Readout:
    collector = Collector(request)
    try:
        mail = opener(request.file.data)
    except Permanent as error:
        raise corrupt(f"It cannot be opened: {error.summary}.") from None
    for file in mail.files:
        collector.add_file(file)
    passed_on = (text for forward in mail.forwards for text in (forward.text, forward.signature))
    said = (mail.subject, mail.text, *passed_on, mail.signature, mail.quoted)
    inner = tuple(replace(each, sent_at=_plain(each.sent_at)) for each in mail.forwards)
    forward = Forward(
        mail.sender, mail.subject, mail.text, _plain(mail.sent_at), mail.signature, mail.afterwords, inner, mail.defects
    )
    losses = describe_losses(mail.defects, request.mail_limits)
    doubts = [Control.STRUCTURE.found(Grade.DOUBTED, losses)] if losses else []
    content = Content("\n\n".join(filter(None, said)))
    return replace(collector.reading(*doubts), content=content, forward=forward if is_forward else None)


def _plain(moment: datetime | None) -> datetime | None:
    """Only a plain offset may cross to the worker, whichever class of time zone the date was read with."""
    return moment and datetime.fromisoformat(moment.isoformat())
