"""What a document says, whatever its file format. Validation makes it, and later stages read it."""

from dataclasses import dataclass
from typing import NamedTuple


class Word(NamedTuple):
    """A word and its box, in points from the top left of the page as it reads upright."""

    text: str
    x0: float
    y0: float
    x1: float
    y1: float


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    words: tuple[Word, ...]
    ocr: bool = False
    #: The degrees, clockwise, by which the page as shown was turned to make it read upright.
    rotation: int = 0
    #: The further degrees, clockwise, by which a crooked scan was turned about its centre to level its lines.
    skew: float = 0.0
    #: The places in `words` of those that OCR was unsure of.
    unsure: tuple[int, ...] = ()


@dataclass(frozen=True)
class Sheet:
    """A worksheet, a CSV file or a table. Date cells are in ISO form, and number cells are plain decimals."""

    name: str
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Content:
    #: All the text in reading order, a line per printed line or row, with a form feed between pages.
    #: A tab stands between cells, and for a wide gap in a line.
    text: str
    pages: tuple[Page, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    #: The file itself if it is XML, or the XML files embedded in a PDF: decoded, with no declaration or DTD.
    xml: tuple[str, ...] = ()
    #: The character encoding of a text file.
    encoding: str | None = None
