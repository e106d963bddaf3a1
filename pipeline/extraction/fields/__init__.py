"""Reads a document's fields and line items, and checks them before they are believed."""

from pipeline.extraction.fields.context import Context
from pipeline.extraction.fields.reader import read_fields, retyped

__all__ = ["Context", "read_fields", "retyped"]
