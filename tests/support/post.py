"""Ordinary business mail, for the tests of the whole pipeline."""

import io
import zipfile
import zlib
from decimal import Decimal
from email.message import EmailMessage
from itertools import count

import pymupdf

SUPPLIER = "sales@kiln.example"
RECORDS = """\
kind,reference,parent,aliases,parties
order,PO-26-1001,,KW-7781,supplier:kiln.example;approver:director@ours.example
lot,LOT-26-1001-A,PO-26-1001,,lab:assay.example
shipment,SH-26-0301,PO-26-1001,,forwarder:tide.example
order,PO-26-1002,,,supplier:kiln.example
order,PO-26-1003,,,supplier:kiln.example
order,PO-26-2001,,,loom.example
"""
SENT = """\
message_id,template,reference,to
<order-1001@ours.example>,purchase_order,PO-26-1001,sales@kiln.example
<ready-1002@ours.example>,readiness_request,PO-26-1002,sales@kiln.example
<approve-1001@ours.example>,approval_request,PO-26-1001,director@ours.example
"""
#: Settings for a test that is about what follows from news, so that no model's reading of its words has a say.
RULES = "".join(
    f'[[understanding.rules]]\nname = "{action}"\naction = "{action}"\nphrase = "{phrase}"\n'
    for action, phrase in {
        "goods.ready": "goods .. ready",
        "approval.granted": "approved",
        "shipment.departed": "sailed",
        "shipment.delayed": "vessel|shipment delayed",
        "shipment.delivered": "delivered",
        "customs.duty_raised": "import duty",
        "customs.held": "held by|for",
        "customs.cleared": "customs released",
        "escrow.funded": "received your funds",
        "quote.received": "pleased to quote",
    }.items()
)
IBAN, OTHER_IBAN = "GB82WEST12345698765432", "DE89370400440532013000"
_serial = count(1)


def mail(
    subject="Hello",
    text="Hello.",
    *,
    sender=SUPPLIER,
    files=None,
    reply_to=None,
    message_id=None,
    headers=None,
    date="Mon, 02 Mar 2026 09:00:00 +0000",
):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "buying@ours.example", subject
    message["Date"] = date
    message["Message-ID"] = f"<{message_id or f'mail-{next(_serial)}@post.example'}>"
    if reply_to:
        message["In-Reply-To"] = message["References"] = f"<{reply_to}>"
    for name, value in (headers or {}).items():
        message[name] = value
    message.set_content(text)
    for name, data in (files or {}).items():
        subtype = "pdf" if name.endswith(".pdf") else "octet-stream"
        message.add_attachment(data, maintype="application", subtype=subtype, filename=name)
    return message.as_bytes()


def pdf(*pages):
    """Each page is a list of rows, and each row a string or a list of cells."""
    with pymupdf.open() as document:
        for rows in pages:
            shape = document.new_page().new_shape()
            for place, row in enumerate(rows):
                for left, cell in zip((60, 280, 370, 470), [row] if isinstance(row, str) else row, strict=False):
                    shape.insert_text((left, 80 + 20 * place), cell)
            shape.commit()
        return document.tobytes(deflate=True, no_new_id=True)


def invoice_page(
    number="KW-5001", order="PO-26-1001", total="1200.00", *, iban=None, title="INVOICE", label="Invoice", goods=None
):
    total = Decimal(total)
    return [
        ["Kiln Works Ltd", "", "", title],
        "Bill to: Example Imports Ltd",
        f"{label} number: {number}",
        f"{label} date: 2 March 2026",
        f"Your order: {order}" if order else "",
        "",
        ["Description", "Quantity", "Unit price", "Amount"],
        [goods or f"Stoneware mug, glaze {zlib.crc32(number.encode())}", "100", f"{total / 100:,.2f}", f"{total:,.2f}"],
        "",
        ["", "", "Total USD", f"{total:,.2f}"],
        f"IBAN: {iban}" if iban else "",
    ]


def invoice(*values, **options):
    return pdf(invoice_page(*values, **options))


def invoice_mail(number="KW-5001", order="PO-26-1001", total="1200.00", *, iban=None, files=None, **options):
    files = {f"{number}.pdf": invoice(number, order, total, iban=iban), **(files or {})}
    return mail(f"Invoice {number}", f"Please find our invoice for {order} attached.", files=files, **options)


def ubl_invoice(number="KW-5001", order="PO-26-1001", total="1200.00"):
    amount = f'currencyID="USD">{total}'
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<b:ID>{number}</b:ID><b:IssueDate>2026-03-02</b:IssueDate><b:InvoiceTypeCode>380</b:InvoiceTypeCode>
<b:DocumentCurrencyCode>USD</b:DocumentCurrencyCode><a:OrderReference><b:ID>{order}</b:ID></a:OrderReference>
<a:LegalMonetaryTotal><b:TaxExclusiveAmount {amount}</b:TaxExclusiveAmount>
<b:TaxInclusiveAmount {amount}</b:TaxInclusiveAmount><b:PayableAmount {amount}</b:PayableAmount></a:LegalMonetaryTotal>
</Invoice>""".encode()


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for name, data in files.items():
            writer.writestr(name, data)
    return archive.getvalue()


def ready_mail(order="PO-26-1002", **options):
    return mail(f"{order} ready", "The goods are ready for collection on 4 March 2026.", **options)


def ready_mails(number):
    """Each of other goods, so that none repeats another."""
    text = "The goods on packing note N-{:05} are ready for collection on 4 March 2026."
    return [mail("PO-26-1002 ready", text.format(next(_serial))) for _ in range(number)]


def on(day, subject, text, **options):
    """A mail written on that day of May 2026."""
    return mail(subject, text, date=f"{day} May 2026 09:00:00 +0000", **options)
