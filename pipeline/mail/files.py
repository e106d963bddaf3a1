"""Lists a mail's files, and marks those that nobody needs to read."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from pipeline.item.message import File
from pipeline.mail.body.html import Picture
from pipeline.mail.filenames import tidy_filename
from pipeline.mail.letter import Attachment
from pipeline.mail.mime.transfer import decode_base64
from pipeline.mail.pictures import is_logo, picture_size

_BY_TYPE = {
    "application/pkcs7-signature": "signature",
    "application/pgp-signature": "signature",
    "application/pgp-keys": "signature",
    "application/applefile": "resource_fork",
    "message/delivery-status": "report",
    "message/global-delivery-status": "report",
    "message/disposition-notification": "report",
    "message/feedback-report": "report",
    "text/rfc822-headers": "report",
    "text/vcard": "contact_card",
    "text/amp-html": "copy_of_body",
    "text/watch-html": "copy_of_body",
}
_BY_NAME = (
    (re.compile(r".*\.p7s|signature\.asc|openpgp_(?:signature|0x\w+)(?:\.asc)?", re.I), "signature"),
    (re.compile(r".*\.vcf", re.I), "contact_card"),
    (re.compile(r"oledata\.mso|image\d{3}\.[ew]mz", re.I), "filler"),
)
# A label alone must not be enough to have one of these passed over.
_DOCUMENT = (b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"MZ", b"\x7fELF")
_DATA_URI = re.compile(r"data:(image/[\w.+-]{1,40});base64,", re.I)


def list_files(attachments: list[Attachment], pictures: Sequence[Picture]) -> tuple[File, ...]:
    shown = {unquote(each.source[4:]).lower(): each for each in pictures if each.source[:4].lower() == "cid:"}
    entries = [(each, shown.get((each.content_id or each.filename or "").lower())) for each in attachments]
    pasted = [(each, found) for each in pictures if (found := _DATA_URI.match(each.source))]
    for number, (picture, found) in enumerate(pasted, 1):
        data = decode_base64(picture.source[found.end() :].encode(), [])
        entries.append((Attachment(f"0/{number}", None, data, found[1].lower(), inline=True), picture))

    beside_documents = any(not picture_size(each.data) and not _litter(each) for each in attachments)
    return tuple(
        File(
            each.path,
            tidy_filename(each.filename),
            each.data,
            each.declared_type,
            _litter(each) or ("logo" if is_logo(each, picture, beside_documents=beside_documents) else None),
        )
        for each, picture in entries
    )


def _litter(file: Attachment) -> str | None:
    if file.data.startswith(_DOCUMENT):
        return None
    name = (file.filename or "")[-300:]
    if reason := _BY_TYPE.get((file.declared_type or "").replace("/x-", "/")):
        return reason
    # Exchange turns the empty text between Apple Mail's attachments into files.
    is_fragment = re.fullmatch(r"ATT\d{5}\.(?:txt|html?)", name) and len(file.data) < 4096
    if is_fragment and not re.sub(rb"<[^<>]*>|&nbsp;|\s", b"", file.data):
        return "filler"
    return next((reason for pattern, reason in _BY_NAME if pattern.fullmatch(name)), None)
