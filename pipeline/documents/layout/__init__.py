"""A document as rows of cells with the labels in them, whether it was printed, scanned, a spreadsheet or plain text."""

from pipeline.documents.layout.building import lay_out
from pipeline.documents.layout.cells import Cell, Layout, Span, fold
from pipeline.documents.layout.form import Form
from pipeline.documents.layout.identifiers import identifier_at
from pipeline.documents.layout.lexicon import (
    TOKEN,
    FieldLabel,
    LabelFinder,
    expand,
    labels_with,
    lexicon,
    phrase_key,
    titled_notices,
    titled_subjects,
)

__all__ = [
    "TOKEN",
    "Cell",
    "FieldLabel",
    "Form",
    "LabelFinder",
    "Layout",
    "Span",
    "expand",
    "fold",
    "identifier_at",
    "labels_with",
    "lay_out",
    "lexicon",
    "phrase_key",
    "titled_notices",
    "titled_subjects",
]
