"""One invoice, written in each syntax: 2 shelves at 50.00, with 19.00 of tax."""

IBAN = "DE89370400440532013000"


def ubl(root="Invoice", code="380", total="119.00", line="100.00", issued="2026-03-04", account=IBAN):
    kind = "CreditNote" if root == "CreditNote" else "Invoice"
    quantity = "CreditedQuantity" if root == "CreditNote" else "InvoicedQuantity"
    return f"""<{root} xmlns="urn:oasis:names:specification:ubl:schema:xsd:{root}-2" xmlns:a="urn:a" xmlns:b="urn:b">
      <b:ID>R-17</b:ID><b:IssueDate>{issued}</b:IssueDate><b:DueDate>2026-04-03</b:DueDate>
      <b:{kind}TypeCode>{code}</b:{kind}TypeCode><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
      <a:OrderReference><b:ID>PO-7788</b:ID></a:OrderReference>
      <a:AccountingSupplierParty><a:Party>
        <a:PartyTaxScheme><b:CompanyID>11/22</b:CompanyID><a:TaxScheme><b:ID>FC</b:ID></a:TaxScheme></a:PartyTaxScheme>
        <a:PartyTaxScheme><b:CompanyID>DE 999999999</b:CompanyID><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme>
        </a:PartyTaxScheme>
        <a:PartyLegalEntity><b:RegistrationName>Nordholz GmbH</b:RegistrationName></a:PartyLegalEntity>
      </a:Party></a:AccountingSupplierParty>
      <a:PaymentMeans><a:PayeeFinancialAccount><b:ID>{account}</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>
      <a:TaxTotal><b:TaxAmount currencyID="GBP">16.15</b:TaxAmount></a:TaxTotal>
      <a:TaxTotal><b:TaxAmount currencyID="EUR">19.00</b:TaxAmount></a:TaxTotal>
      <a:LegalMonetaryTotal>
        <b:TaxExclusiveAmount>100.00</b:TaxExclusiveAmount><b:TaxInclusiveAmount>{total}</b:TaxInclusiveAmount>
        <b:PrepaidAmount>50.00</b:PrepaidAmount><b:PayableAmount>69.00</b:PayableAmount>
      </a:LegalMonetaryTotal>
      <a:{kind}Line><b:ID>1</b:ID><b:{quantity}>2</b:{quantity}><b:LineExtensionAmount>{line}</b:LineExtensionAmount>
        <a:Item><b:Name>Shelf</b:Name></a:Item><a:Price><b:PriceAmount>50.00</b:PriceAmount></a:Price>
      </a:{kind}Line></{root}>"""


def cii(code="380"):
    return f"""<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
      <r:ExchangedDocument><ID>R-17</ID><TypeCode>{code}</TypeCode>
        <IssueDateTime><DateTimeString format="102">20260304</DateTimeString></IssueDateTime></r:ExchangedDocument>
      <r:SupplyChainTradeTransaction>
        <IncludedSupplyChainTradeLineItem><SpecifiedTradeProduct><Name>Shelf</Name></SpecifiedTradeProduct>
          <SpecifiedLineTradeAgreement><NetPriceProductTradePrice><ChargeAmount>50.00</ChargeAmount>
          </NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
          <SpecifiedLineTradeDelivery><BilledQuantity>2</BilledQuantity></SpecifiedLineTradeDelivery>
          <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
            <LineTotalAmount>100.00</LineTotalAmount>
          </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
        </IncludedSupplyChainTradeLineItem>
        <ApplicableHeaderTradeAgreement>
          <SellerTradeParty><Name>Nordholz GmbH</Name>
            <SpecifiedTaxRegistration><ID schemeID="FC">11/22</ID></SpecifiedTaxRegistration>
            <SpecifiedTaxRegistration><ID schemeID="VA">DE999999999</ID></SpecifiedTaxRegistration></SellerTradeParty>
          <BuyerOrderReferencedDocument><IssuerAssignedID>PO-7788</IssuerAssignedID></BuyerOrderReferencedDocument>
        </ApplicableHeaderTradeAgreement>
        <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
          <SpecifiedTradeSettlementPaymentMeans><PayeePartyCreditorFinancialAccount><IBANID>{IBAN}</IBANID>
          </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
          <SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260403</DateTimeString></DueDateDateTime>
          </SpecifiedTradePaymentTerms>
          <SpecifiedTradeSettlementHeaderMonetarySummation><TaxBasisTotalAmount>100.00</TaxBasisTotalAmount>
            <TaxTotalAmount currencyID="EUR">19.00</TaxTotalAmount><GrandTotalAmount>119.00</GrandTotalAmount>
            <TotalPrepaidAmount>50.00</TotalPrepaidAmount>
            <DuePayableAmount>69.00</DuePayableAmount></SpecifiedTradeSettlementHeaderMonetarySummation>
        </ApplicableHeaderTradeSettlement>
      </r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""


def zugferd_1():
    text = cii()
    for new, old in {
        "CrossIndustryInvoice": "CrossIndustryDocument",
        "ExchangedDocument": "HeaderExchangedDocument",
        "SupplyChainTradeTransaction": "SpecifiedSupplyChainTradeTransaction",
        "HeaderTrade": "SupplyChainTrade",
        "LineTrade": "SupplyChainTrade",
        "HeaderMonetary": "Monetary",
        "LineMonetary": "Monetary",
        "IssuerAssignedID": "ID",
    }.items():
        text = text.replace(new, old)
    return text
