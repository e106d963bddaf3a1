"""Reads structured invoices: UBL (Peppol, XRechnung), CII (ZUGFeRD 2, Factur-X) and ZUGFeRD 1."""

from pipeline.documents.einvoice.parsing import EInvoice, find_einvoices

__all__ = ["EInvoice", "find_einvoices"]
