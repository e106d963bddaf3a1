"""Says what type of document a file is, and where one document ends and the next begins."""

from pipeline.documents.doctypes.choosing import SURE_TYPE, if_declared, type_document
from pipeline.documents.doctypes.splitting import pages_of, sheets_of_other_types, split_pages

__all__ = ["SURE_TYPE", "if_declared", "pages_of", "sheets_of_other_types", "split_pages", "type_document"]
