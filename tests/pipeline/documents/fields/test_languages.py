import pytest

from tests.support.papers import doubts, lines, read, typed, values

INVOICES = {
    "German": """
        Nordholz GmbH
        !Rechnung
        Rechnungs-Nr.: 26-0117       Kundennummer: 4410
        Rechnungsdatum: 04.03.2026   Fällig am: 03.04.2026
        Bezeichnung        Menge    Einzelpreis    Gesamtpreis
        Regalbrett           100          12,00       1.200,00
        Nettobetrag                                   1.200,00 €
        zzgl. 20 % USt.                                 240,00 €
        Rechnungsbetrag                               1.440,00 €""",
    "French": """
        Atelier du Lac SARL
        !FACTURE N° 26-0117
        Date : 04/03/2026            Échéance : 03/04/2026
        Désignation        Qté      P.U. HT        Montant HT
        Étagère            100        12,00          1 200,00
        Total HT                                     1 200,00 €
        TVA 20 %                                       240,00 €
        Net à payer TTC                              1 440,00 €""",
    "Spanish": """
        Maderas del Sur S.L.
        !FACTURA
        Nº de factura    Fecha         Vencimiento
        26-0117          04/03/2026    03/04/2026
        Concepto         Cantidad      Precio       Importe
        Estante               100       12,00      1.200,00

        Base imponible    % IVA    Cuota IVA    Total factura
        1.200,00          20       240,00       1.440,00 €""",
    "Italian": """
        Legnami Riva S.r.l.
        !Fattura n. 26-0117 del 04/03/2026
        Descrizione      Q.tà     Prezzo      Importo
        Mensola           100      12,00     1.200,00
        Totale imponibile                  € 1.200,00
        IVA 20%                              € 240,00
        Totale documento                   € 1.440,00
        Scadenza: 03/04/2026""",
    "Dutch": """
        Houthandel Maas B.V.
        !Factuur
        Factuurnummer    26-0117
        Factuurdatum     04-03-2026
        Vervaldatum      03-04-2026
        Aantal   Omschrijving      Prijs       Bedrag
        100      Plank             € 12,00     € 1.200,00
        Totaal excl. btw                       € 1.200,00
        Btw 20%                                € 240,00
        Totaal te betalen                      € 1.440,00""",
    "Chinese": """
        宁波木业有限公司
        !商业发票
        发票号码：26-0117      开票日期：2026年3月4日
        币种：欧元             付款期限：2026年4月3日
        品名        数量       单价        金额
        木板        100        12.00       1,200.00
        不含税金额                         1,200.00
        税额                               240.00
        价税合计                           1,440.00""",
    "Polish": """
        Tartak Las
        !Faktura VAT nr 26-0117
        Data wystawienia: 2026-03-04   Termin płatności: 2026-04-03
        Nazwa      Ilość    Cena netto    Wartość netto
        Półka      100      12,00         1 200,00
        Razem netto   1 200,00 EUR
        VAT 20%         240,00 EUR
        Do zapłaty    1 440,00 EUR""",
}


@pytest.mark.parametrize("language", INVOICES)
def test_an_invoice_is_typed_read_and_accepted(language):
    typing, reading = typed(INVOICES[language]), read(INVOICES[language])
    assert (typing.type, typing.confidence >= 0.95, doubts(reading)) == ("invoice", True, {})
    assert values(reading, "number", "issue_date", "due_date") == ("26-0117", "2026-03-04", "2026-04-03")
    assert values(reading, "currency", "net", "tax", "total") == ("EUR", "1200.00", "240.00", "1440.00")
    assert values(reading, "issuer") == INVOICES[language].split("\n")[1].strip()
    assert lines(reading, "quantity", "unit_price", "amount") == [("100", "12.00", "1200.00")]
