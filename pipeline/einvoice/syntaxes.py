"""Where each syntax keeps each field. Paths have no namespaces, and the first that holds a value wins."""

from collections.abc import Mapping
from dataclasses import dataclass

Paths = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Syntax:
    name: str
    fields: Paths
    #: The paths to the line items, and each field's path inside one.
    lines: tuple[str, ...]
    line_fields: Paths
    accounts: tuple[str, ...]
    taxes: tuple[str, ...]


_SELLER = "AccountingSupplierParty/Party"
UBL = Syntax(
    "UBL",
    fields={
        "type_code": ("InvoiceTypeCode", "CreditNoteTypeCode"),
        "number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
        "currency": ("DocumentCurrencyCode", "PricingCurrencyCode"),
        "subtotal": ("MonetaryTotal/LineExtensionAmount",),
        "net": ("MonetaryTotal/TaxExclusiveAmount",),
        "total": ("MonetaryTotal/TaxInclusiveAmount", "MonetaryTotal/PayableAmount"),
        "amount_due": ("MonetaryTotal/PayableAmount",),
        "charges": ("MonetaryTotal/ChargeTotalAmount",),
        "allowances": ("MonetaryTotal/AllowanceTotalAmount",),
        "rounding": ("MonetaryTotal/PayableRoundingAmount",),
        "order_reference": ("OrderReference/ID",),
        "invoice_number": ("BillingReference/InvoiceDocumentReference/ID",),
        "issuer": (f"{_SELLER}/PartyLegalEntity/RegistrationName", f"{_SELLER}/PartyName/Name"),
        "issuer_tax_id": (
            f"{_SELLER}/PartyTaxScheme/TaxScheme[ID='VAT']/../CompanyID",
            f"{_SELLER}/PartyTaxScheme/CompanyID",
        ),
        "supplier_code": (f"{_SELLER}/PartyIdentification/ID",),
        "customer_code": ("AccountingCustomerParty/Party/PartyIdentification/ID",),
    },
    lines=("InvoiceLine", "CreditNoteLine", "OrderLine/LineItem", "QuotationLine/LineItem"),
    line_fields={
        "code": ("Item/SellersItemIdentification/ID",),
        "description": ("Item/Name", "Item/Description"),
        "quantity": ("InvoicedQuantity", "CreditedQuantity", "Quantity"),
        "unit_price": ("Price/PriceAmount",),
        "amount": ("LineExtensionAmount",),
    },
    accounts=("PaymentMeans/PayeeFinancialAccount/ID",),
    taxes=("TaxTotal/TaxAmount",),
)


def _cross_industry(name: str, header: str, trade: str, part: str, sums: str, line: str) -> Syntax:
    """ZUGFeRD 1 is a draft of CII, with the same tree under longer names."""
    agreement, settlement = f"{trade}/Applicable{part}TradeAgreement", f"{trade}/Applicable{part}TradeSettlement"
    seller, totals = f"{agreement}/SellerTradeParty", f"{settlement}/{sums}"
    account = f"{settlement}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount"
    return Syntax(
        name,
        fields={
            "type_code": (f"{header}/TypeCode",),
            "number": (f"{header}/ID",),
            "issue_date": (f"{header}/IssueDateTime/DateTimeString", f"{header}/IssueDateTime"),
            "due_date": (f"{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",),
            "currency": (f"{settlement}/InvoiceCurrencyCode",),
            "subtotal": (f"{totals}/LineTotalAmount",),
            "net": (f"{totals}/TaxBasisTotalAmount",),
            "total": (f"{totals}/GrandTotalAmount",),
            "amount_due": (f"{totals}/DuePayableAmount",),
            "charges": (f"{totals}/ChargeTotalAmount",),
            "allowances": (f"{totals}/AllowanceTotalAmount",),
            "rounding": (f"{totals}/RoundingAmount",),
            "order_reference": (
                f"{agreement}/BuyerOrderReferencedDocument/IssuerAssignedID",
                f"{agreement}/BuyerOrderReferencedDocument/ID",
            ),
            "invoice_number": (f"{settlement}/InvoiceReferencedDocument/IssuerAssignedID",),
            "issuer": (f"{seller}/Name",),
            "issuer_tax_id": (
                f"{seller}/SpecifiedTaxRegistration/ID[@schemeID='VA']",
                f"{seller}/SpecifiedTaxRegistration/ID",
            ),
            "supplier_code": (f"{seller}/ID",),
            "customer_code": (f"{agreement}/BuyerTradeParty/ID",),
        },
        lines=(f"{trade}/IncludedSupplyChainTradeLineItem",),
        line_fields={
            "code": ("SpecifiedTradeProduct/SellerAssignedID",),
            "description": ("SpecifiedTradeProduct/Name",),
            "quantity": (f"Specified{line}TradeDelivery/BilledQuantity",),
            "unit_price": (f"Specified{line}TradeAgreement/NetPriceProductTradePrice/ChargeAmount",),
            "amount": (f"Specified{line}TradeSettlement/*/LineTotalAmount",),
            "role": ("AssociatedDocumentLineDocument/LineStatusReasonCode",),
        },
        accounts=(f"{account}/IBANID", f"{account}/ProprietaryID"),
        taxes=(f"{totals}/TaxTotalAmount",),
    )


CII = _cross_industry(
    "CII", "ExchangedDocument", "SupplyChainTradeTransaction", "Header",
    "SpecifiedTradeSettlementHeaderMonetarySummation", "Line",
)  # fmt: skip
ZUGFERD_1 = _cross_industry(
    "ZUGFeRD 1", "HeaderExchangedDocument", "SpecifiedSupplyChainTradeTransaction", "SupplyChain",
    "SpecifiedTradeSettlementMonetarySummation", "SupplyChain",
)  # fmt: skip

#: By root element: its syntax, and its type unless the type code says another.
ROOTS = {
    "Invoice": (UBL, "invoice"),
    "CreditNote": (UBL, "credit_note"),
    "Order": (UBL, "purchase_order"),
    "Quotation": (UBL, "quotation"),
    "CrossIndustryInvoice": (CII, "invoice"),
    "CrossIndustryDocument": (ZUGFERD_1, "invoice"),
}
#: UNTDID 1001.
TYPE_CODES = {
    "invoice": "71 80 82 84 102 218 219 326 331 380 382 383 384 385 386 387 388 389 390 393 394 395 553 575 623 780 "
    "817 870 875 876 877 935",
    "credit_note": "81 83 261 262 296 308 381 396 420 458 532",
    "proforma_invoice": "325",
    "purchase_order": "220",
    "quotation": "310",
    "other": "130 751",
}
#: Codes for a bill that the buyer wrote to itself.
SELF_BILLED = ("261", "389")
