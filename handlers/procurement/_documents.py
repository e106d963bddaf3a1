"""The types of document that the pack reads. `documents/` has their purposes, and their words by language."""

from handlers.kit import Craft, DocumentSpec, Field, Lexicon, OwnNumber

_PAPER: tuple[Craft, ...] = ("number", "dates", "references", "issuer", "containers", "items")
_NUMBER, _DATE, _ORDER = Field("number", "reference"), Field("issue_date", "date"), Field("order_reference")
_TERMS = (Field("due_date", "date"), Field("currency", "currency"), Field("net", "amount"), Field("tax", "amount"))
_PLAIN = (_NUMBER, _DATE, _ORDER)
_PRICED = (_NUMBER, _DATE, *_TERMS, Field("total", "amount"), Field("iban", "iban"), _ORDER)
_BILLED = (
    Field("number", "reference", required=True),
    _DATE,
    *_TERMS,
    Field("total", "amount", required=True),
    Field("iban", "iban"),
    _ORDER,
)
_SUPPLIED = (
    *_PLAIN,
    Field("currency", "currency"),
    *(Field(name, "amount") for name in ("net", "total")),
    Field("delivery_date", "date"),
    Field("ship_date", "date"),
)
_ALL = (
    *("invoice", "proforma_invoice", "credit_note", "purchase_order", "quotation", "packing_list", "bill_of_lading"),
    *("certificate_of_origin", "lab_report", "customs_declaration", "service_report", "other"),
)

INVOICE = DocumentSpec(
    "invoice",
    fields=_BILLED,
    meaning="It asks for payment for goods or services.",
    uses=(*_PAPER, "seller", "bill", "stamps"),
    quoted_by=_ALL,
)
PROFORMA_INVOICE = DocumentSpec("proforma_invoice", fields=_PRICED, uses=(*_PAPER, "seller"), quoted_by=())
CREDIT_NOTE = DocumentSpec("credit_note", fields=_BILLED, uses=(*_PAPER, "seller", "bill", "stamps"), quoted_by=())
PURCHASE_ORDER = DocumentSpec("purchase_order", fields=_PRICED, uses=(*_PAPER, "order"), quoted_by=_ALL)
ORDER_ACKNOWLEDGEMENT = DocumentSpec(
    "order_acknowledgement", fields=_SUPPLIED, uses=(*_PAPER, "seller", "supply"), notice=True
)
DESPATCH_NOTE = DocumentSpec("despatch_note", fields=_SUPPLIED, uses=(*_PAPER, "supply"), notice=True)
QUOTATION = DocumentSpec(
    "quotation",
    fields=_PRICED,
    uses=(*_PAPER, "seller"),
    quoted_by=("invoice", "proforma_invoice", "purchase_order", "other"),
)
PACKING_LIST = DocumentSpec(
    "packing_list",
    fields=_PLAIN,
    uses=(*_PAPER, "seller", "packing"),
    quoted_by=("invoice", "bill_of_lading", "certificate_of_origin", "customs_declaration"),
)
BILL_OF_LADING = DocumentSpec(
    "bill_of_lading",
    fields=_PLAIN,
    meaning="An air or sea waybill is one too.",
    uses=(*_PAPER, "third_party", "carriage"),
    quoted_by=("invoice", "packing_list", "certificate_of_origin", "customs_declaration", "other"),
)
CERTIFICATE_OF_ORIGIN = DocumentSpec(
    "certificate_of_origin", fields=_PLAIN, uses=(*_PAPER, "third_party"), quoted_by=()
)
LAB_REPORT = DocumentSpec("lab_report", fields=_PLAIN, uses=(*_PAPER, "verdict", "stamps"), quoted_by=())
CUSTOMS_DECLARATION = DocumentSpec(
    "customs_declaration", fields=_PRICED, uses=(*_PAPER, "third_party", "duties"), quoted_by=()
)
SERVICE_REPORT = DocumentSpec("service_report", fields=_PLAIN, uses=_PAPER, quoted_by=())

#: Where a supplier gives its own number for our order.
SALES_ORDER = OwnNumber(Lexicon(__file__, "sales_order")["number"], (ORDER_ACKNOWLEDGEMENT.name,))
