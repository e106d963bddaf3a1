"""Whole invoices, laid out in the styles that are common around the world."""

import pytest

from tests.support.papers import doubts, read, typed, values

NAMES = ("number", "issue_date", "currency", "net", "tax", "total")
LAYOUTS = {
    "a subscription": (
        """
        !Invoice
        Invoice number  7F3A21C9-0004
        Date of issue   March 4, 2026
        Date due        March 4, 2026
        Cloudlet, Inc.               Bill to
        12 Pine Street               Example Imports Ltd
        !$24.00 USD due March 4, 2026
        Description                   Qty    Unit price    Amount
        Team plan                       1        $20.00    $20.00
        Mar 4 - Apr 4, 2026
                               Subtotal                    $20.00
                               Total excluding tax         $20.00
                               VAT - UK (20% on $20.00)     $4.00
                               Total                       $24.00
                               Amount due              $24.00 USD""",
        ("7F3A21C9-0004", "2026-03-04", "USD", "20.00", "4.00", "24.00"),
    ),
    "sections with their own subtotals": (
        """
        !Invoice INV/2026/03/0008
        Invoice Date:      Due Date:       Source:
        03/20/2026         04/04/2026      S00021
        Description          Quantity      Unit Price    Taxes       Amount
        Furniture
        Office chair         2.00 Units    70.00         15.00%      $ 140.00
                                                       Subtotal      $ 140.00
        Services
        Assembly             1.00 Hours    60.00         15.00%       $ 60.00
                                                       Subtotal       $ 60.00
                                        Untaxed Amount               $ 200.00
                                        Tax 15%                       $ 30.00
                                        Total                        $ 230.00
                                        Paid on 03/21/2026           $ 100.00
                                        Amount Due                   $ 130.00""",
        ("INV/2026/03/0008", "2026-03-20", "USD", "200.00", "30.00", "230.00"),
    ),
    "an American small business": (
        """
        Dale Plumbing LLC                                INVOICE
        4 Oak Ave, Dayton, OH 45402              Date         Invoice #
                                                 3/4/2026     1042
        Bill To                  P.O. No.     Terms      Project
        Example Imports          7788         Net 30
        Quantity   Description              Rate        Amount
        3          Labor                    85.00       255.00
                   Parts                    40.00        40.00T
                                  Subtotal             $295.00
                                  Sales Tax (7.5%)       $3.00
                                  Total                $298.00
                                  Payments/Credits       $0.00
                                  Balance Due          $298.00""",
        ("1042", "2026-03-04", "USD", "295.00", "3.00", "298.00"),
    ),
    "a tear-off payment advice": (
        """
        !TAX INVOICE                 Invoice Date       Kea Design Limited
        Example Imports              4 Mar 2026         Wellington
                                     Invoice Number     New Zealand
                                     INV-0231
                                     GST Number
                                     111-222-333
        Description       Quantity    Unit Price    GST     Amount NZD
        Logo              1.00        400.00        15%     400.00
                                         Subtotal           400.00
                                         TOTAL GST 15%       60.00
                                         TOTAL NZD          460.00
        Due Date: 20 Mar 2026
        !PAYMENT ADVICE              Invoice Number   INV-0231
                                     Amount Due       460.00
                                     Amount Enclosed""",
        ("INV-0231", "2026-03-04", "NZD", "400.00", "60.00", "460.00"),
    ),
    "a German enterprise system": (
        """
        Nordholz GmbH                  !Rechnung
                                       Nummer/Datum
        Example Imports Ltd            90012345 / 04.03.2026
                                       Lieferscheinnr./Datum
                                       80055512 / 02.03.2026
                                       Auftragsnummer/Datum
                                       30007788 / 20.02.2026
        Pos.   Material    Bezeichnung      Menge    Preis      Wert
        10     4711        Regalbrett       100 ST   12,00      1.200,00
        Summe Positionen                                        1.200,00
        Ausgangssteuer     19,000 %        1.200,00               228,00
        Endbetrag EUR                                           1.428,00
        Bis zum 18.03.2026 erhalten Sie 2,000 % Skonto""",
        ("90012345", "2026-03-04", "EUR", "1200.00", "228.00", "1428.00"),
    ),
    "a marketplace": (
        """
        !Rechnung
                                 Rechnungsdatum
                                 /Lieferdatum       04 März 2026
                                 Rechnungsnummer    DE61AB2CDEUI
                                 Zahlbetrag         29,75 €
        Bestelldatum     02 März 2026
        Bestellnummer    302-1234567-7654321
        Beschreibung    Menge    Stückpreis     USt. %    Stückpreis     Zwischensumme
                                 (ohne USt.)              (inkl. USt.)   (inkl. USt.)
        Kabel           1        20,00 €        19%       23,80 €        23,80 €
        Versandkosten            5,00 €                   5,95 €         5,95 €
                                 Gesamtpreis                             29,75 €
                                 USt. %    Zwischensumme     USt.
                                           (ohne USt.)
                                 19%       25,00 €           4,75 €
                            USt. Gesamt    25,00 €           4,75 €""",
        ("DE61AB2CDEUI", "2026-03-04", "EUR", "25.00", "4.75", "29.75"),
    ),
    "an Indian tax invoice": (
        """
                           !Tax Invoice
        Surya Mills Pvt Ltd          Invoice No.        Dated
        GSTIN/UIN: 29ABCDE1234F1Z5   SM/118/25-26       4-Mar-26
                                     Buyer's Order No.  Dated
        Buyer (Bill to)              7788               20-Feb-26
        Sl   Description of Goods   HSN/SAC   Quantity    Rate     per    Amount
        1    Cotton yarn            5205      100 Nos     100.00   Nos    10,000.00
                          CGST                                               900.00
                          SGST                                               900.00
                          Total               100 Nos                   ₹ 11,800.00
        Amount Chargeable (in words)
        INR Eleven Thousand Eight Hundred Only
        HSN/SAC    Taxable        Central Tax          State Tax         Total
                   Value          Rate   Amount        Rate   Amount     Tax Amount
        5205       10,000.00      9%     900.00        9%     900.00     1,800.00
        Total      10,000.00             900.00               900.00     1,800.00""",
        ("SM/118/25-26", "2026-03-04", "INR", "10000.00", "1800.00", "11800.00"),
    ),
    "a Swiss bill with its payment part": (
        """
        Alpen Druck AG
        Zürich, 4. März 2026
        !Rechnung RE-00417
        Pos.  Beschreibung      Menge    Einzelpreis    Preis in CHF
        1     Broschüren        1.00     1'250.00       1'250.00
              Total                                     1'250.00
              Zzgl. MWST 8.1%                             101.25
              Betrag inkl. MWST                         1'351.25

        Empfangsschein          Zahlteil
        Währung  Betrag         Währung  Betrag
        CHF      1 351.25       CHF      1 351.25""",
        ("RE-00417", "2026-03-04", "CHF", "1250.00", "101.25", "1351.25"),
    ),
    "a Chinese VAT invoice": (
        """
        !电子发票（增值税专用发票）       发票号码：26332000000012345678
                                    开票日期：2026年03月04日
        项目名称     数量     单价       金额        税率     税额
        *灯具*台灯   100      10.00      1000.00     13%      130.00
        合  计                           ¥1000.00             ¥130.00
        价税合计（大写）   壹仟壹佰叁拾圆整    （小写）¥1130.00""",
        ("26332000000012345678", "2026-03-04", "CNY", "1000.00", "130.00", "1130.00"),
    ),
    "an exporter's invoice": (
        """
                NINGBO EASTLIGHT CO., LTD.
                No. 88 Harbour Road, Ningbo    Tel: 86-574-5550100
                !COMMERCIAL INVOICE
        TO: EXAMPLE IMPORTS LTD         INV. NO.: EL26-031
                                        DATE: MAR. 4TH, 2026
                                        S/C NO.: SC26-009
        MARKS    DESCRIPTION OF GOODS    QUANTITY     UNIT PRICE      AMOUNT
                                                      FOB NINGBO
        N/M      DESK LAMP               2000PCS      USD4.50/PC      USD9,000.00
                 SPARE SHADE             100PCS       USD0.80/PC      USD80.00
        TOTAL:                           2100PCS                      USD9,080.00
        LESS 30% DEPOSIT:                                             USD2,724.00
        BALANCE:                                                      USD6,356.00
        TOTAL G.W.: 1,850.00 KGS""",
        ("EL26-031", "2026-03-04", "USD", None, None, "9080.00"),
    ),
    "a Spanish freelancer who has tax withheld": (
        """
        !FACTURA
        Número: 2026-014      Fecha: 04/03/2026
        Concepto                      Importe
        Traducción                    1.000,00 €
        Base imponible                1.000,00 €
        IVA (21%)                       210,00 €
        Retención IRPF (15%)           -150,00 €
        TOTAL                         1.060,00 €""",
        ("2026-014", "2026-03-04", "EUR", "1000.00", "210.00", "1210.00"),
    ),
    "an Italian grid of boxes": (
        """
        Tipo documento     Numero     Data          Pag.
        FATTURA            114/A      04/03/2026    1
        Codice   Descrizione     U.M.   Quantità   Prezzo    Sconto   Importo    IVA
        M-1      Mensola         PZ     10         20,00     10       180,00     22

        Totale merce    Spese trasporto    Totale imponibile    Totale IVA
        180,00          20,00              200,00               44,00
                                           TOTALE FATTURA
                                           EUR 244,00""",
        ("114/A", "2026-03-04", "EUR", "200.00", "44.00", "244.00"),
    ),
    "a utility's summary first": (
        """
        !Your invoice
        Account number      Invoice number     Invoice date
        5566 7788           KI-300412          4 March 2026
        Previous balance                       £80.00
        Payment received - thank you          -£80.00
        Total this period (excl. VAT)         £100.00
        VAT at 5%                               £5.00
        Total charges this period             £105.00
        Total amount due                      £105.00""",
        ("KI-300412", "2026-03-04", "GBP", "100.00", "5.00", "105.00"),
    ),
    "a forwarder's charges in two currencies": (
        """
        !SALES INVOICE  S0041877
        Invoice date   04-Mar-26          Shipment   S00099
        Weight  1,850.00 KG    Volume  12.40 M3
        Description                                  VAT          Charges in GBP
        Ocean freight USD 1,500.00 @ 1.2500          Zero rated   1,200.00
        Delivery                                     20%=60.00      300.00
                                        SUBTOTAL                  1,500.00
                                        ADD VAT                      60.00
                                        TOTAL GBP                 1,560.00""",
        ("S0041877", "2026-03-04", "GBP", "1500.00", "60.00", "1560.00"),
    ),
    "a final invoice after part payments": (
        """
        !Schlussrechnung
        Rechnung Nr. 26-044                  Datum 04.03.2026
        Gesamtleistung netto                 10.000,00 EUR
        Umsatzsteuer 19 %                     1.900,00 EUR
        Gesamtbetrag brutto                  11.900,00 EUR
        abzgl. Abschlagsrechnung Nr. 26-012   5.950,00 EUR
        Verbleibender Betrag                  5.950,00 EUR""",
        ("26-044", "2026-03-04", "EUR", "10000.00", "1900.00", "11900.00"),
    ),
    "a till's narrow slip": (
        """
        Cafe Linde
        RECHNUNG Nr. 5521
        04.03.2026 12:41
        2 x Kaffee        6,00
        1 x Kuchen        5,90
        SUMME EUR        11,90
        Bar              20,00
        Rückgeld          8,10
        MwSt   Netto   Steuer   Brutto
        19%    10,00   1,90     11,90""",
        ("5521", "2026-03-04", "EUR", "10.00", "1.90", "11.90"),
    ),
    "a freelancer's template": (
        """
        Jo Marsh                              !INVOICE
                                              # 17
        Bill To:                   Date:          Mar 4, 2026
        Example Imports            Balance Due:   €1,500.00
        Item               Quantity     Rate       Amount
        Copywriting        20           €75.00     €1,500.00
                                   Subtotal:       €1,500.00
                                   Tax (0%):           €0.00
                                   Total:          €1,500.00""",
        ("17", "2026-03-04", "EUR", "1500.00", "0.00", "1500.00"),
    ),
}


@pytest.mark.parametrize("style", LAYOUTS)
def test_an_invoice_is_typed_read_and_accepted(style):
    text, expected = LAYOUTS[style]
    typing, reading = typed(text), read(text)
    assert (typing.type, typing.confidence >= 0.95, values(reading, *NAMES), doubts(reading)) == (
        "invoice",
        True,
        expected,
        {},
    )


def test_a_notice_is_never_held_up_by_a_value_that_is_left_out():
    reading = read("!ARRIVAL NOTICE\nETA: 03/04/2026\nContainer CSQU3054384\nTotal  5.00\n\n\nTotal  9.00", "other")
    assert (dict(reading.fields), doubts(reading)) == ({}, {})
