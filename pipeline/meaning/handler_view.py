"""Makes the read-only view of an item that the reader and the handlers get."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType

from handlers import kit
from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Document, Dossier
from pipeline.records.anchoring.family import Families


def mail_of(
    dossier: Dossier, anchoring: Anchoring, families: Families, lines: Iterable[Mapping[str, str]] = ()
) -> kit.Mail:
    message, anchor = dossier.message, anchoring.anchor
    return kit.Mail(
        subject=message.subject or next((forward.subject for forward in dossier.forwards), ""),
        text=dossier.new_text,
        sent_on=dossier.sent_on,
        sender=dossier.author,
        roles=families.standing(anchor.record_id, dossier.author).roles if anchor else frozenset(),
        cover_note=message.text if dossier.forwards else None,
        signature=message.signature,
        quoted=message.quoted,
        headers=message.headers,
        documents=tuple(_document(each, anchoring, families) for each in dossier.attachments),
        anchor=families.view(anchor.record_id) if anchor else None,
        standing=families.view(anchoring.standing.record_id) if anchoring.standing else None,
        template=anchoring.template,
        answers_template=anchoring.answers_template,
        is_reply=bool(message.in_reply_to or message.references),
        bulk=message.bulk,
        lines=tuple(map(MappingProxyType, lines)),
    )


def _document(document: Document, anchoring: Anchoring, families: Families) -> kit.Document:
    anchor = anchoring.of_document(document.id)
    return kit.Document(
        id=document.id,
        filename=document.filename,
        media_type=document.media_type or "application/octet-stream",
        state=document.state.value,
        type=document.form or document.type,
        notice=document.form is not None,
        record=families.view(anchor.record_id) if anchor else None,
        text=document.text,
        fields=MappingProxyType(document.fields),
        lines=tuple(map(MappingProxyType, document.lines)),
        records=tuple(families.view(each.record_id) for each in anchoring.joint.get(document.id, ())),
    )
