"""The only importer of PyMuPDF. Everything that leaves this package is a plain value."""

from pipeline.documents.readers.mupdf.document import Pdf, open_pdf

__all__ = ["Pdf", "open_pdf"]
