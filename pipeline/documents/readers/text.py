"""Reads plain text and RTF."""

import re

from pipeline.core.charsets import decode_file
from pipeline.core.raised import with_cents
from pipeline.core.rtf import rtf_text
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import corrupt


def read(request: Request) -> Readout:
    text, encoding = decode_file(request.file.data)
    return Readout(Content(with_cents(text), encoding=encoding))


def read_rtf(request: Request) -> Readout:
    bare = re.sub(rb"\\[\\{}]", b"", request.file.data)
    if bare.count(b"{") > bare.count(b"}") and not bare.rstrip().endswith(b"}"):
        raise corrupt("The RTF document is cut short.")
    return Readout(Content(with_cents(rtf_text(request.file.data)).strip()))
