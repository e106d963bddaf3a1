"""Where each syntax keeps each field. Paths have no namespaces, and the first that holds a value wins."""

from collections.abc import Mapping
from dataclasses import dataclass

from pipeline.documents.purposes import Purpose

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
    #: Amounts that may be given several times, and then count together.
    summed: Paths
    #: The paths to the terms of payment, and each field's path inside one.
    terms: tuple[str, ...]
    term_fields: Paths
    notes: tuple[str, ...]
    #: The paths to the charges and allowances on the whole document, and each field's path inside one.
    charges: tuple[str, ...]
    charge_fields: Paths


_SELLER = "AccountingSupplierParty/Party"
UBL = Syntax(
    "UBL",
    fields={
        "type_code": ("InvoiceTypeCode", "CreditNoteTypeCode"),
        "profile": ("CustomizationID",),
        "number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate"),
        "currency": ("DocumentCurrencyCode", "PricingCurrencyCode"),
        "subtotal": ("MonetaryTotal/LineExtensionAmount",),
        "net": ("MonetaryTotal/TaxExclusiveAmount",),
        "total": ("MonetaryTotal/TaxInclusiveAmount", "MonetaryTotal/PayableAmount"),
        "amount_due": ("MonetaryTotal/PayableAmount",),
        "prepaid": ("MonetaryTotal/PrepaidAmount",),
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
        "customer_code": ("Item/BuyersItemIdentification/ID",),
        "description": ("Item/Name", "Item/Description"),
        "quantity": ("InvoicedQuantity", "CreditedQuantity", "Quantity"),
        "unit_price": ("Price/PriceAmount",),
        "price_base": ("Price/BaseQuantity",),
        "amount": ("LineExtensionAmount",),
    },
    accounts=("PaymentMeans/PayeeFinancialAccount/ID", "PayeeParty/FinancialAccount/ID"),
    taxes=("TaxTotal/TaxAmount",),
    summed={"withheld": ("WithholdingTaxTotal/TaxAmount",), "payments": ("PrepaidPayment/PaidAmount",)},
    notes=("Note",),
    charges=("AllowanceCharge",),
    charge_fields={
        "is_charge": ("ChargeIndicator",),
        "code": ("AllowanceChargeReasonCode",),
        "reason": ("AllowanceChargeReason",),
        "amount": ("Amount",),
    },
    terms=("PaymentTerms",),
    term_fields={
        "due_date": ("PaymentDueDate", "InstallmentDueDate"),
        "text": ("Note",),
        "discount": ("SettlementDiscountPercent", "SettlementDiscountAmount"),
        "discount_until": ("SettlementPeriod/EndDate",),
        "discount_days": ("SettlementPeriod/DurationMeasure",),
    },
)


def _cross_industry(name: str, header: str, trade: str, part: str, sums: str, line: str) -> Syntax:
    """ZUGFeRD 1 is a draft of CII, with the same tree under longer names."""
    agreement, settlement = f"{trade}/Applicable{part}TradeAgreement", f"{trade}/Applicable{part}TradeSettlement"
    seller, totals = f"{agreement}/SellerTradeParty", f"{settlement}/{sums}"
    account = f"{settlement}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount"
    discount = "ApplicableTradePaymentDiscountTerms"
    return Syntax(
        name,
        fields={
            "type_code": (f"{header}/TypeCode",),
            "number": (f"{header}/ID",),
            "issue_date": (f"{header}/IssueDateTime/DateTimeString", f"{header}/IssueDateTime"),
            "currency": (f"{settlement}/InvoiceCurrencyCode",),
            "subtotal": (f"{totals}/LineTotalAmount",),
            "net": (f"{totals}/TaxBasisTotalAmount",),
            "total": (f"{totals}/GrandTotalAmount",),
            "amount_due": (f"{totals}/DuePayableAmount",),
            "prepaid": (f"{totals}/TotalPrepaidAmount",),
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
            "customer_code": ("SpecifiedTradeProduct/BuyerAssignedID",),
            "description": ("SpecifiedTradeProduct/Name",),
            "quantity": (f"Specified{line}TradeDelivery/BilledQuantity",),
            "unit_price": (f"Specified{line}TradeAgreement/NetPriceProductTradePrice/ChargeAmount",),
            "price_base": (f"Specified{line}TradeAgreement/NetPriceProductTradePrice/BasisQuantity",),
            "amount": (f"Specified{line}TradeSettlement/*/LineTotalAmount",),
            "role": ("AssociatedDocumentLineDocument/LineStatusReasonCode",),
        },
        accounts=(f"{account}/IBANID", f"{account}/ProprietaryID"),
        taxes=(f"{totals}/TaxTotalAmount",),
        summed={"payments": (f"{settlement}/SpecifiedAdvancePayment/PaidAmount",)},
        notes=(f"{header}/IncludedNote/Content", f"{header}/Name"),
        charges=(f"{settlement}/SpecifiedTradeAllowanceCharge", f"{settlement}/SpecifiedLogisticsServiceCharge"),
        charge_fields={
            "is_charge": ("ChargeIndicator/Indicator", "ChargeIndicator"),
            "code": ("ReasonCode",),
            "reason": ("Reason",),
            "amount": ("ActualAmount",),
            "carriage": ("AppliedAmount",),
        },
        terms=(f"{settlement}/SpecifiedTradePaymentTerms",),
        term_fields={
            "due_date": ("DueDateDateTime/DateTimeString",),
            "text": ("Description",),
            "discount": (f"{discount}/CalculationPercent", f"{discount}/ActualDiscountAmount"),
            "discount_days": (f"{discount}/BasisPeriodMeasure",),
        },
    )


CII = _cross_industry(
    "CII", "ExchangedDocument", "SupplyChainTradeTransaction", "Header",
    "SpecifiedTradeSettlementHeaderMonetarySummation", "Line",
)  # fmt: skip
ZUGFERD_1 = _cross_industry(
    "ZUGFeRD 1", "HeaderExchangedDocument", "SpecifiedSupplyChainTradeTransaction", "SupplyChain",
    "SpecifiedTradeSettlementMonetarySummation", "SupplyChain",
)  # fmt: skip

#: By root element: its syntax, and its purpose unless the type code says another.
ROOTS = {
    "Invoice": (UBL, Purpose.DEMAND),
    "CreditNote": (UBL, Purpose.CREDIT),
    "SelfBilledInvoice": (UBL, Purpose.DEMAND),
    "SelfBilledCreditNote": (UBL, Purpose.CREDIT),
    "Order": (UBL, Purpose.ORDER),
    "Quotation": (UBL, Purpose.OFFER),
    "CrossIndustryInvoice": (CII, Purpose.DEMAND),
    "CrossIndustryDocument": (ZUGFERD_1, Purpose.DEMAND),
}
