"""Walks a mail's MIME tree, and sorts each leaf into body text or a file."""

import re
from dataclasses import dataclass, replace

from pipeline.core.charsets import decode_text
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.body.flowed import unflow
from pipeline.mail.letter import Attachment, Letter, Passage
from pipeline.mail.mime import smime
from pipeline.mail.mime.embedded import PGP_ENCRYPTED, take_embedded
from pipeline.mail.mime.headers import Head, Headers, as_sent, likely_charset, read_head
from pipeline.mail.mime.multipart import Span, split_parts
from pipeline.mail.mime.parameters import read_parameters
from pipeline.mail.mime.transfer import decode_transfer
from pipeline.mail.mime.words import decode_words

_BODY_TYPES = ("text/plain", "text/html", "text", "text/enriched", "text/richtext")
_NOT_TEXT = re.compile(rb"\s{0,8}%PDF-|PK\x03\x04|\x89PNG|\xff\xd8\xff|\xd0\xcf\x11\xe0|GIF8[79]a|\x1f\x8b|II\*\x00")
# A script that writes a blank line too many, or forgets a header, leaves a multipart to be read as plain text.
_MIME_IN_BODY = re.compile(
    rb"\s{0,20}+(?:(?=(?P<header>(?:[\w-]{1,40}:[^\n]{0,1000}\n){0,9}content-type: ?multipart/))"
    rb"|(?=(?:this is a multi-?part[^\n]{0,80}\s{1,8})?--[^\r\n]{1,200}\r?\ncontent-[\w-]{1,40}:))",
    re.I,
)
_MULTIPART = (("content-type", b"multipart/mixed"),)
_META_CHARSET = re.compile(rb"<meta[^>]{0,200}?charset=[\"']?([\w-]{3,30})", re.I)


@dataclass(frozen=True)
class _Place:
    path: tuple[int, ...] = ()
    #: The type of the multipart around it.
    within: str = ""

    def child(self, number: int, within: str) -> "_Place":
        return _Place((*self.path, number), within)

    def __str__(self) -> str:
        return "/".join(map(str, self.path)) or "1"


def read_letter(raw: bytes, limits: IngestionSettings) -> Letter:
    raw = as_sent(raw)
    head, charset = read_head(raw, max_fields=limits.max_headers), likely_charset(raw)
    letter = Letter(Headers.of(head, charset), defects=list(head.defects))
    if "content-type" not in letter.headers and (found := _MIME_IN_BODY.match(raw, head.body_start)):
        letter.defects.append("mime_headers_in_body")
        head = read_head(raw, found.end()) if found["header"] else replace(head, fields=_MULTIPART)
    letter.passages = _Walk(letter, charset, len(raw), limits).entity(raw, head, len(raw), _Place())
    return letter


class _Walk:
    """Each step returns the body text that it found, and adds files and defects to the letter."""

    def __init__(self, letter: Letter, charset: str | None, size: int, limits: IngestionSettings) -> None:
        self.files, self.defects = letter.attachments, letter.defects
        self.charset, self.limits = charset, limits
        self.parts_left = limits.max_parts
        # Each wrapping that is decoded is one more copy in memory of all that it holds.
        self.bytes_left = 3 * size + 1_000_000

    def entity(self, raw: bytes, head: Head, end: int, place: _Place) -> list[Passage]:
        headers = Headers((name, decode_text(v, self.charset)) for name, v in head.fields if name[:8] == "content-")
        media_type, parameters = read_parameters(headers.raw("content-type"))
        encoding = headers.raw("content-transfer-encoding")
        if len(place.path) > self.limits.max_depth or self.bytes_left < 0:
            self.defects.append("encoded_too_often" if self.bytes_left < 0 else "nested_too_deeply")
            self.files.append(Attachment(str(place), None, raw[head.body_start : end], "application/octet-stream"))
            return []
        if media_type.startswith("multipart"):
            boundary = parameters.get("boundary", "")
            found = self._multipart(raw, (head.body_start, end), media_type, boundary, place)
            if found is not None:
                return found
        data = decode_transfer(raw[head.body_start : end], encoding, self.defects)
        self.bytes_left -= len(data)
        if media_type.startswith("multipart"):
            # The standard forbids encoding a multipart, and it is done all the same.
            found = self._multipart(data, (0, len(data)), media_type, boundary, place) if encoding else None
            self.defects.append("multipart_without_parts" if found is None else "encoded_multipart")
            if found is not None:
                return found
            media_type = ""
        return self._leaf(data, headers, media_type, parameters, place)

    def _part(self, raw: bytes, span: Span, place: _Place) -> list[Passage]:
        start, end = span
        head = read_head(raw, start, end, self.limits.max_part_headers)
        self.defects += ["too_many_part_headers" if each == "too_many_headers" else each for each in head.defects]
        return self.entity(raw, head, end, place)

    def _multipart(self, raw: bytes, body: Span, kind: str, boundary: str, place: _Place) -> list[Passage] | None:
        spans = split_parts(raw, body, boundary, self.parts_left, self.defects)
        if not spans:
            return None
        overflow = spans.pop() if len(spans) > self.parts_left else None
        self.parts_left -= len(spans)
        branches = [self._part(raw, span, place.child(number, kind)) for number, span in enumerate(spans, 1)]
        if overflow:
            path = str(place.child(len(spans) + 1, kind))
            self.files.append(Attachment(path, None, raw[slice(*overflow)], "application/octet-stream"))
        if kind != "multipart/alternative":
            return [passage for branch in branches for passage in branch]
        plains = ["\n".join(passage.plain for passage in branch) for branch in branches]
        htmls = ["".join(passage.html for passage in branch) for branch in branches]
        return [Passage(next(filter(str.strip, plains), ""), next(filter(str.strip, reversed(htmls)), ""))]

    def _leaf(self, data: bytes, headers: Headers, kind: str, parameters: dict[str, str], at: _Place) -> list[Passage]:
        disposition, described = read_parameters(headers.raw("content-disposition"))
        names = (described.get("filename"), parameters.get("name"), parameters.get("filename"), described.get("name"))
        filename = decode_words(next(filter(None, names), "")) or None
        kind = kind or ("message/rfc822" if at.within == "multipart/digest" else "")
        content_id = headers.raw("content-id").strip("<> ") or None
        inline = disposition == "inline" or at.within == "multipart/related" or bool(content_id and not disposition)
        file = Attachment(str(at), filename, data, kind or None, content_id, inline)
        if smime.is_smime(kind, filename):
            return self._unwrap(file, at)
        if at.within == "multipart/encrypted":
            # The first part only states the protocol's version.
            self.files += [replace(file, declared_type=PGP_ENCRYPTED)] if at.path[-1] > 1 else []
            return []
        is_text = (not kind or kind in _BODY_TYPES) and not _is_binary(data, headers)
        if filename or disposition == "attachment" or not is_text:
            self.files.append(file)
            # A body stays the body though its program gave it a name.
            if not (is_text and disposition != "attachment" and set(at.path) <= {1}):
                return []
        return [self._passage(data, kind, parameters, at)]

    def _passage(self, data: bytes, kind: str, parameters: dict[str, str], place: _Place) -> Passage:
        meta = _META_CHARSET.search(data, 0, 4096) if kind == "text/html" else None
        text = decode_text(data, parameters.get("charset") or (meta[1].decode() if meta else None))
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if kind == "text/html":
            return Passage(html=text)
        if kind in ("text/enriched", "text/richtext"):
            return Passage(html=text.replace("<<", "&lt;").replace("\n\n", "<br>"))
        text, files = take_embedded(text, str(place), self.limits.max_parts - len(self.files), self.defects)
        self.files += files
        if parameters.get("format", "").lower() == "flowed":
            text = unflow(text, delete_space=parameters.get("delsp", "").lower() == "yes")
        return Passage(plain=text)

    def _unwrap(self, file: Attachment, place: _Place) -> list[Passage]:
        content = smime.signed_content(file.data)
        if not content:
            self.files.append(replace(file, declared_type=smime.ENCRYPTED if content is None else smime.SIGNATURE))
            return []
        if any(name == "content-type" for name, _ in read_head(content).fields):
            return self._part(content, (0, len(content)), place.child(1, ""))
        # A signed file and not a signed mail, as Italian electronic invoices are.
        name = re.sub(r"(?i)\.p7m$", "", file.filename or "") or None
        self.files.append(Attachment(file.path, name, content))
        return []


def _is_binary(data: bytes, headers: Headers) -> bool:
    if _NOT_TEXT.match(data):
        return True
    sample = data[:1024]
    controls = len(sample) - len(sample.translate(None, bytes([*range(1, 9), *range(16, 27)])))
    return controls * 32 > len(sample) > 32 and not re.search("utf-?(?:16|32)", headers.raw("content-type"), re.I)
