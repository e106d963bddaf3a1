"""Documents typed out as text, and the reading of them."""

import re
import textwrap
from datetime import date
from unicodedata import east_asian_width

from pipeline.core.settings.documents import DocumentSettings
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import type_document
from pipeline.documents.fields import Context, read_fields
from pipeline.item.content import Content, Page, Sheet, Word
from pipeline.item.findings import Grade
from tests.support.meaning import HANDLERS

TYPES = DocumentTypes(HANDLERS.values())


class Model:
    """Stands in for the router. It gives one answer, and keeps what it was asked."""

    def __init__(self, answer=None):
        self.answer, self.asked = answer, []

    def ask(self, step, *, instructions, text, schema):
        self.asked.append((step, instructions, text))
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer and schema.model_validate(self.answer)


def page(text, *, scanned=False, smudged=()):
    """Each character is 5 points wide and each line 13 high. Words after a ! are in large type, up to a wide gap."""
    words = []
    for index, line in enumerate(textwrap.dedent(text).strip("\n").splitlines()):
        large = [run.span() for run in re.finditer(r"!\S+(?: \S+)*", line)]
        for word in re.finditer(r"[^\s!]+", line):
            bottom, height = 50 + 13 * index, 16 if any(start <= word.start() < end for start, end in large) else 10
            words.append(Word(word[0], _left(line, word.start()), bottom - height, _left(line, word.end()), bottom))
    unsure = tuple(index for index, word in enumerate(words) if word.text in smudged)
    return Page(595, 842, tuple(words), ocr=scanned, unsure=unsure)


def _left(line, place):
    return 30 + sum(10 if east_asian_width(char) in "WF" else 5 for char in line[:place])


def printed(*texts, xml=(), **options):
    pages = tuple(page(text, **options) for text in texts)
    return Content("\f".join(textwrap.dedent(text).strip("\n") for text in texts), pages, xml=xml)


def workbook(encoding=None, **sheets):
    """Each sheet is lines of cells that are parted by |."""
    made = tuple(
        Sheet(name, tuple(tuple(line.split("|")) for line in textwrap.dedent(text).strip("\n").splitlines()))
        for name, text in sheets.items()
    )
    text = "\f".join("\n".join("\t".join(row) for row in sheet.rows) for sheet in made)
    return Content(text, sheets=made, encoding=encoding)


def invoice(body="Total  USD 120.00", head="Invoice no: A-1001\nInvoice date: 2 March 2026", **options):
    return printed(f"!INVOICE\n\n{textwrap.dedent(head)}\n\n\n\n{textwrap.dedent(body)}", **options)


def typed(content, filename=None, mail_text="", model=None, declared=TYPES):
    content = printed(content) if isinstance(content, str) else content
    return type_document(content, declared, filename=filename, mail_text=mail_text, router=model or Model())


def read(
    content, type="invoice", *, sent_on=None, sender=None, records=(), cover="", model=None, declared=TYPES, **settings
):
    content = printed(content) if isinstance(content, str) else content
    context = Context(date.fromisoformat(sent_on) if sent_on else None, sender, records.__contains__, cover)
    return read_fields(
        content, type, declared, context=context, settings=DocumentSettings(**settings), router=model or Model()
    )


def values(reading, *names):
    """The named fields' texts, with None for one that is missing."""
    found = tuple(reading.fields[name].text if name in reading.fields else None for name in names)
    return found[0] if len(found) == 1 else found


def lines(reading, *names):
    return [tuple(line[name].text if name in line else None for name in names) for line in reading.lines]


def doubts(reading):
    return {finding.control: finding.detail for finding in reading.findings if finding.verdict is Grade.DOUBTED}
