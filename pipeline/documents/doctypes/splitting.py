"""Finds the separate documents in one PDF or scan."""

import re
from dataclasses import dataclass, replace

from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes.titles import CLEAR, find_titles
from pipeline.documents.einvoice import find_einvoices
from pipeline.documents.layout import Form, lay_out, phrase_key
from pipeline.item.content import Content, Page

_PAGE_NUMBER = re.compile(r"(\d{1,3})(?:$| ?(?:/|[a-z]{1,3} ) ?\d{1,3}\b)")
_BARE_PAGE_NUMBER = re.compile(r"(?:第 ?)?(\d{1,2}) ?(?:页.*|(?:/|of) ?\d{1,2})")


@dataclass(frozen=True)
class _Head:
    """How a page introduces itself."""

    type: str | None
    number: str | None
    #: The number that is printed on it, as in "Page 2 of 3".
    position: int | None


def split_pages(content: Content, declared: DocumentTypes) -> list[range]:
    """Ranges of pages, counted from 0. Annexes, terms, continuation pages and copies stay with their document."""
    count = len(content.pages)
    if count < 2 or find_einvoices(content.xml):
        return [range(count)]
    starts, current = [0], _head_of(content.pages[0], declared)
    for index in range(1, count):
        head = _head_of(content.pages[index], declared)
        if current.type is None:
            current = head
        elif _starts_another(head, current):
            starts.append(index)
            current = head
    return [range(start, end) for start, end in zip(starts, [*starts[1:], count], strict=True)]


def pages_of(content: Content, pages: range) -> Content:
    """Those pages as a document of their own, whose first page is page 1."""
    if len(pages) == len(content.pages):
        return content
    chosen, texts = content.pages[pages.start : pages.stop], content.text.split("\f")
    if len(texts) < len(content.pages):
        texts = [" ".join(word.text for word in page.words) for page in content.pages]
    return replace(content, text="\f".join(texts[pages.start : pages.stop]), pages=chosen, xml=())


def sheets_of_other_types(content: Content, type: str | None, declared: DocumentTypes) -> set[int]:
    """In a workbook that holds an invoice and its packing list, the numbers of the sheets that are not of this type."""
    if len(content.sheets) < 2:
        return set()
    forms = (Form(lay_out(Content("", sheets=(sheet,)), most_rows=20), declared.labels) for sheet in content.sheets)
    titled = (find_titles(form, declared) for form in forms)
    types = [next((title.type for title in titles if title.strength >= CLEAR - 1), None) for titles in titled]
    return {number for number, own in enumerate(types, 1) if own not in (type, None)} if type in types else set()


def _starts_another(head: _Head, current: _Head) -> bool:
    if head.type is None or head.type == "other":
        return False
    if head.type == current.type:
        return None not in (head.number, current.number) and head.number != current.number
    # Whoever merged the files may have numbered the pages through, but then this one has a number of its own.
    return (head.position or 1) == 1 or head.number not in (None, current.number)


def _head_of(page: Page, declared: DocumentTypes) -> _Head:
    form = Form(lay_out(Content("", pages=(page,))), declared.labels)
    titles = find_titles(form, declared)
    if not titles or titles[0].type == "annex":
        return _Head(None, None, None)
    type = titles[0].type
    own = form.labels(f"number:{type}")
    labels = [*own, *form.labels_in(titles[0].cell)[:1], *form.labels("number", "any_number")]
    number = next((found for label in labels if form.leads(label) and (found := form.identifier_of(label))), None)
    # Every document quotes an order, so that label makes no heading the surer.
    backed = number is not None and bool(own) and not declared.uses(type, "order")
    if titles[0].strength < (CLEAR - 1.5 if backed else CLEAR):
        return _Head(None, None, None)
    return _Head(type, phrase_key(number.text) if number else None, _position(form))


def _position(form: Form) -> int | None:
    for label in form.labels("page"):
        if match := form.value_of(label, lambda place: _PAGE_NUMBER.match(place.text.lower()), below=False):
            return int(match[1])
    rows = form.layout.rows
    margins = (cell for row in (*rows[:2], *rows[-2:]) for cell in row)
    return next((int(match[1]) for cell in margins if (match := _BARE_PAGE_NUMBER.fullmatch(cell.folded))), None)
