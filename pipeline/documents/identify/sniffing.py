"""A first look at a file's leading bytes. It parses nothing, so it is safe on any file and outside the sandbox."""

import re
from dataclasses import replace

import filetype

from pipeline.core.charsets import decode_text, wide_charset
from pipeline.documents.identify import kinds
from pipeline.documents.identify.kinds import FileKind
from pipeline.item.message import File

HEAD_BYTES = 8192

#: By filetype's name for each.
_BY_LIBRARY = {"png": kinds.PNG, "apng": kinds.PNG, "jpg": kinds.JPEG, "webp": kinds.WEBP, "jpx": kinds.JP2}
_BY_LIBRARY |= {"7z": kinds.SEVEN_ZIP, "gz": kinds.GZIP, "xz": kinds.XZ, "rar": kinds.RAR}
_PKCS7 = rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
#: What it does not know in every form, such as BigTIFF, or also finds in a text that starts `MZ-100`, `BMW` or `GIFT`.
_SIGNATURES = [
    (re.compile(pattern, re.DOTALL), kind)
    for pattern, kind in (
        (rb"%PDF-", kinds.PDF),
        (rb"GIF8[79]a", kinds.GIF),
        (rb"II[*+]\0|MM\0[*+]", kinds.TIFF),
        (rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\0\0\0", kinds.BMP),
        (rb"....ftypavi[fs]", kinds.AVIF),
        (rb"....ftyp(?:hei[cxms]|hev[cx]|m[is]f1)", kinds.HEIC),
        (rb"(?:PK00|PK\x07\x08)?PK(?:\x03\x04|\x05\x06)", kinds.ZIP),
        (rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", kinds.OLE),
        (rb"BZh[1-9]1AY&SY", kinds.BZIP2),
        (rb".{257}ustar[\0 ]|.{100}(?:[0-7 ]{6}[0-7 \0]{2}){3}[0-7 ]{11}[ \0][0-7 ]{11}[ \0].{8}[05\0]\0", kinds.TAR),
        (rb"\x78\x9f\x3e\x22", kinds.TNEF),
        (rb"MZ.{0,62}[\0-\x08\x90]", kinds.EXE),
        (rb"\x7fELF", kinds.ELF),
        (rb"\xfe\xed\xfa[\xce\xcf]|[\xce\xcf]\xfa\xed\xfe|\xca\xfe\xba\xbe", kinds.MACH_O),
        (rb"L\0\0\0\x01\x14\x02\0", kinds.SHORTCUT),
        (rb"#! ?/|(?i:@echo off)", kinds.SCRIPT),
        (rb"\s*\{\\rtf", kinds.RTF),
        (_PKCS7 + rb"\x02", kinds.SIGNED),
        (_PKCS7 + rb"[\x03\x06]|\x30.{1,5}\x06\x0b\x2a\x86\x48\x86\xf7\x0d\x01\x09\x10\x01\x17", kinds.SMIME),
        (rb"\s*-----BEGIN PGP MESSAGE-----|(?:\x85[\0-\x04].|\x84.)\x03|\x8c\x0d\x04", kinds.PGP),
        (rb"\x76\xe8\x04\x60\xc4\x11\xe3\x86", kinds.RIGHTS_MANAGED),
        (rb"\s*JVBERi0[A-Za-z0-9+/\s]{64}", kinds.BASE64),
    )
]
_LATE_PDF = re.compile(rb"%PDF-\d\.\d(?=.{0,2048}?\d\s+\d+\s+obj)", re.DOTALL)
_BINARY = re.compile(rb"[\0-\x08\x0e-\x19]")
_HEADER_BLOCK = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:>?From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
#: A note that someone typed can start with From, To and Subject, but never has these.
_MAIL_HEADER = re.compile(rb"^(?:received|message-id|mime-version|return-path|delivered-to):", re.I | re.M)
_SENDER = re.compile(rb"^from:", re.I | re.M)
_ENCRYPTED_LABELS = {
    "application/pkcs7-mime": kinds.SMIME,
    "application/x-pkcs7-mime": kinds.SMIME,
    "application/pgp-encrypted": kinds.PGP,
}


def sniff(file: File) -> FileKind:
    """Zip, OLE and text stand here for all the formats that are built on them."""
    head = file.data[:HEAD_BYTES]
    if not head:
        return kinds.EMPTY
    for signature, kind in _SIGNATURES:
        if signature.match(head):
            return kind
    found = filetype.guess(head)
    if found and found.extension in _BY_LIBRARY:
        return _BY_LIBRARY[found.extension]
    if _is_mail(head, file):
        return kinds.EML
    if _LATE_PDF.search(head):
        return kinds.PDF
    if encrypted := _ENCRYPTED_LABELS.get(file.declared_type or ""):
        return encrypted
    text = decode_text(head, wide).encode() if (wide := wide_charset(head)) else head
    if len(_BINARY.findall(text)) <= 2 + len(head) // 100:
        return kinds.TEXT
    # Here its guess only words the refusal, so it must never pass for a type that we read.
    is_named = found and all(found.mime != kind.media_type for kind in kinds.KNOWN)
    return replace(kinds.UNKNOWN, name=f"of type {found.mime}", media_type=found.mime) if is_named else kinds.UNKNOWN


def pdf_start(data: bytes) -> int:
    """Printers and web servers put bytes of their own before the header, and every viewer lets them."""
    return max(data.find(b"%PDF-", 0, HEAD_BYTES), 0)


def extension(file: File) -> str:
    # Windows drops trailing dots and spaces when it saves a file.
    _, dot, suffix = (file.filename or "").rstrip(". ").rpartition(".")
    return suffix.strip().lower() if dot else ""


def _is_mail(head: bytes, file: File) -> bool:
    headers = _HEADER_BLOCK.match(head)
    if _LATE_PDF.search(head) and not (headers and _SENDER.search(headers[0])):
        return False
    if file.declared_type in ("message/rfc822", "message/global"):
        return True
    return headers is not None and (extension(file) == "eml" or _MAIL_HEADER.search(headers[0]) is not None)
