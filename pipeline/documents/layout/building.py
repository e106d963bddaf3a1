"""Makes the rows and cells of a page's words, of a spreadsheet or of plain text."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from itertools import islice

from pipeline.documents.layout.cells import COLUMN_WIDTH, ROW_HEIGHT, TAB_WIDTH, Cell, Layout, Medium
from pipeline.item.content import Content, Page, Sheet, Word

#: Rows are read up to this many, which is about 150 full pages.
MOST_ROWS = 10_000
_MOST_CELLS_IN_A_ROW, _LONGEST_CELL = 80, 600
_RUN = re.compile(r"[^\s|]+(?: [^\s|]+)*")
_INVISIBLE = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_PLAIN = re.compile(r"[A-Za-z0-9]{1,60}(?:[-.,:/][A-Za-z0-9]{0,60}){0,3}")
_LEADER = re.compile(r"[._…·]{4,}|[-=*]{4,}")

_Row = tuple[int, Medium, list[list[Word]]]


def lay_out(content: Content, *, most_rows: int = MOST_ROWS, without: Container[int] = ()) -> Layout:
    """`without` holds the numbers of sheets to leave out."""
    found = list(islice((row for row in _rows_of(content, without) if row[2]), most_rows + 1))
    rows = [
        [Cell(words, page, index, medium) for words in runs[:_MOST_CELLS_IN_A_ROW]]
        for index, (page, medium, runs) in enumerate(found[:most_rows])
    ]
    doubted = ((number, page.words[index]) for number, page in enumerate(content.pages, 1) for index in page.unsure)
    return Layout(rows, len(found) > most_rows, frozenset((number, word.x0, word.y0) for number, word in doubted))


def _rows_of(content: Content, without: Container[int]) -> Iterator[_Row]:
    if content.pages:
        for number, page in enumerate(content.pages, 1):
            for line in _lines_of(page):
                yield number, "scan" if page.ocr else "print", _runs_of(line, page.ocr)
    elif content.sheets and not _is_mostly_prose(content):
        for number, sheet in enumerate(content.sheets, 1):
            if number not in without:
                yield from _sheet_rows(sheet, number)
    else:
        yield from _text_rows(content.text)


def _is_mostly_prose(content: Content) -> bool:
    """A letter with tables in it has words that are in none of them."""
    if sum(len(sheet.rows) for sheet in content.sheets) > 500:
        return False
    tabled = {
        word for sheet in content.sheets for row in sheet.rows for cell in (*row, sheet.name) for word in cell.split()
    }
    return any(word.isalpha() and word not in tabled for word in content.text.split())


def _tidy(text: str) -> str:
    if not text.isascii():
        # Some PDF writers print every hyphen as a soft one.
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text).replace("\u00ad", "-"))
    return " ".join(_LEADER.sub(" ", text[:_LONGEST_CELL]).split())


def _upright(words: Sequence[Word]) -> Sequence[Word]:
    """Without the small print that runs up a margin, which would end up in every row that it passes."""
    strips = {
        (round(word.x0), round(word.x1))
        for word in words
        if len(word.text) > 3 and word.y1 - word.y0 > 1.7 * (word.x1 - word.x0)
    }
    return [word for word in words if (round(word.x0), round(word.x1)) not in strips] if strips else words


def _lines_of(page: Page) -> Iterator[list[Word]]:
    line: list[Word] = []
    middle = height = 0.0
    for word in sorted(_upright(page.words), key=lambda word: word.y0 + word.y1):
        if not _PLAIN.fullmatch(word.text):
            word = word._replace(text=_tidy(word.text))
            if not word.text or word.text == "|":
                continue
        own_middle, own_height = (word.y0 + word.y1) / 2, word.y1 - word.y0
        # A scan's boxes hug the ink, so a comma's or an "a"'s says little about its line.
        slack = 0.6 * max(height, own_height) if page.ocr else 0.3 * min(height, own_height)
        if line and own_middle - middle > slack:
            yield line
            line = []
        if not line:
            middle, height = own_middle, own_height
        line.append(word)
    if line:
        yield line


def _runs_of(line: Sequence[Word], scanned: bool) -> list[list[Word]]:
    runs: list[list[Word]] = []
    tallest = max(word.y1 - word.y0 for word in line)
    for word in sorted(line, key=lambda word: word.x0):
        if not runs:
            runs.append([word])
            continue
        last = runs[-1][-1]
        if word.text == last.text and word.x0 - last.x0 < 0.3 * (last.x1 - last.x0):
            continue  # Bold type, made by printing twice.
        space = 0.7 * min(word.y1 - word.y0, last.y1 - last.y0)
        if scanned:
            # A typewriter's space is as wide as its letters.
            letter = (word.x1 - word.x0 + last.x1 - last.x0) / (len(word.text) + len(last.text))
            space = max(1.1 * tallest, 1.8 * letter)
        spaced_out = len(word.text) == len(last.text) == 1 and (word.text + last.text).isalpha()
        if word.x0 - last.x1 <= space * (3 if spaced_out else 1) and len(runs[-1]) < 100:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _sheet_rows(sheet: Sheet, number: int) -> Iterator[_Row]:
    for index, row in enumerate(sheet.rows):
        top = index * ROW_HEIGHT
        runs = [
            [Word(text, column * COLUMN_WIDTH, top, (column + 0.9) * COLUMN_WIDTH, top + ROW_HEIGHT)]
            for column, cell in enumerate(row)
            if cell and (text := _tidy(cell))
        ]
        yield number, "sheet", runs


def _text_rows(text: str) -> Iterator[_Row]:
    for index, line in enumerate(text.splitlines()):
        top, runs = index * ROW_HEIGHT, []
        # Tabs stand for a table's columns, however long the words between them are.
        for column, part in enumerate(line.split("\t")):
            for run in _RUN.finditer(part):
                if words := _tidy(run[0]):
                    left = column * TAB_WIDTH + run.start() * 5
                    runs.append([Word(words, left, top, left + min(len(words) * 5, 990), top + ROW_HEIGHT)])
        yield 1, "text", runs
