"""Reads a document's fields and line items, and checks them before they are believed."""

from pipeline.documents.fields.context import Context
from pipeline.documents.fields.reader import own_number, read_fields, read_lines_only, retyped
from pipeline.documents.fields.typed_tables import lines_in_text

__all__ = ["Context", "lines_in_text", "own_number", "read_fields", "read_lines_only", "retyped"]
