"""Reads a document's fields and line items, and checks them before they are believed."""

from pipeline.documents.fields.context import Context
from pipeline.documents.fields.reader import own_number, read_fields, retyped

__all__ = ["Context", "own_number", "read_fields", "retyped"]
