from dataclasses import replace

import pytest

from pipeline.item.content import Content
from tests.support.einvoices import cii, ubl
from tests.support.papers import doubts, invoice, printed, read, values, workbook

GROSS = "Net  1,000.00\nVAT 20%  200.00\nTotal  1,200.00\n"
PARTS = "Subtotal  1,000.00\nVAT 20%  200.00\n"
ITEMS = "Item       Qty    Price    Amount\nShelf        2   500.00  1,000.00\nBracket     20    10.00    200.00\n"
DEPOSIT, WITHHELD = ("1200.00", "900.00", "300.00"), ("1200.00", "1050.00", None)
PAID, UNPAID = ("1200.00", "0.00", "1200.00"), ("1200.00", None, None)

SETTLED = {
    "a deposit": (GROSS + "Less deposit  300.00\nBalance due  900.00", DEPOSIT),
    "a deposit in brackets": (GROSS + "Deposit received 3 Feb 2026  (300.00)\nAmount payable  900.00", DEPOSIT),
    "a deposit invoice": (GROSS + "Less deposit invoice D-17 of 3 February  -300.00\nTo pay  900.00", DEPOSIT),
    "a second total": (GROSS + "Advance paid  -300.00\nGrand total  900.00", DEPOSIT),
    "a total less the deposit": (GROSS + "Deposit  300.00\nTotal less deposit  900.00", DEPOSIT),
    "two payments": (GROSS + "Payment 1 March  100.00\nPayment 2 March  200.00\nBalance  900.00", DEPOSIT),
    "two equal payments": (GROSS + "Payment  -150.00\nPayment  -150.00\nBalance  900.00", DEPOSIT),
    "payments and their sum": (
        GROSS + "Deposit paid  100.00\nPayment received  200.00\nTotal paid  300.00\nBalance due  900.00",
        DEPOSIT,
    ),
    "the balance in the head": ("Balance due  900.00\n\n" + GROSS + "Payments/Credits  -300.00", DEPOSIT),
    "no gross total": (PARTS + "Less deposit  300.00\nTotal due  900.00", DEPOSIT),
    "no gross total, and a bare total": (PARTS + "Deposit paid  -300.00\nTotal  900.00", DEPOSIT),
    "no tax": ("Subtotal  1,200.00\nLess deposit  300.00\nBalance due  900.00", DEPOSIT),
    "only items": (
        ITEMS + "Total                    1,200.00\nPaid to date               300.00\nDue   900.00",
        DEPOSIT,
    ),
    "an outstanding total": (GROSS + "Amount paid  300.00\nTotal outstanding  900.00", DEPOSIT),
    "a row of sums": ("Total        Paid       Balance due\n1,200.00     300.00     900.00", DEPOSIT),
    "a deposit before tax": (
        "Subtotal  1,300.00\nLess deposit  300.00\nNet  1,000.00\nVAT 20%  200.00\nTotal  1,200.00",
        UNPAID,
    ),
    "a deposit before tax, with no net": (
        "Subtotal  1,300.00\nLess deposit  300.00\nVAT 20%  200.00\nTotal  1,200.00",
        UNPAID,
    ),
    "a retention before tax": ("Subtotal  1,100.00\nRetention  -100.00\nVAT 20%  200.00\nTotal  1,200.00", UNPAID),
    "a deduction with no known name": (GROSS + "Voucher  -300.00\nTotal  900.00", ("1200.00", "900.00", None)),
    "a foreign tax": (GROSS + "PPh 23  (150.00)\nJumlah dibayar  1,050.00", WITHHELD),
    "nil due": (GROSS + "Balance due  NIL", PAID),
    "a larger bare balance": (GROSS + "Outstanding balance  3,400.00", UNPAID),
    "terms in shorthand": (GROSS + "Terms: 2/10 net 30\nDiscount  24.00\nNet due  1,176.00", UNPAID),
    "half paid": (GROSS + "Deposit  600.00\nBalance due  600.00", ("1200.00", "600.00", "600.00")),
    "overpaid": (GROSS + "Amount paid  1,300.00\nBalance due  -100.00", ("1200.00", "-100.00", "1300.00")),
    "in credit": (GROSS + "Amount paid  1,300.00\nBalance  100.00 CR", ("1200.00", "-100.00", "1300.00")),
    "nothing paid": (GROSS + "Amount paid  0.00\nBalance due  1,200.00", UNPAID),
    "a payment that is due": (GROSS + "Payment due  1,200.00", UNPAID),
    "a way to pay": (GROSS + "Payment by transfer  1,200.00", UNPAID),
    "prepaid freight": ("Subtotal  1,150.00\nFreight prepaid  50.00\nTotal  1,200.00", UNPAID),
    "withholding": (GROSS + "Withholding tax 15%  -150.00\nNet payable  1,050.00", WITHHELD),
    "TDS": (GROSS + "Less: TDS u/s 194J  150.00\nNet amount  1,050.00", WITHHELD),
    "CIS": (PARTS + "CIS deduction 20%  -150.00\nTotal  1,050.00", WITHHELD),
    "a retention": (GROSS + "Less retention  150.00\nAmount due after retention  1,050.00", WITHHELD),
    "withholding and a deposit": (
        GROSS + "WHT  -150.00\nAdvance received  -300.00\nAmount due  750.00",
        ("1200.00", "750.00", "300.00"),
    ),
    "a balance after each": (
        GROSS + "WHT  -150.00\nNet payable  1,050.00\nAdvance received  -300.00\nBalance due  750.00",
        ("1200.00", "750.00", "300.00"),
    ),
    "German": (
        "Netto  1.000,00\nUSt. 20%  200,00\nBrutto  1.200,00\nabzgl. Anzahlung  300,00\nRestbetrag  900,00",
        DEPOSIT,
    ),
    "a German final invoice": (
        "Netto  1.000,00\nUSt. 20%  200,00\nGesamtbetrag  1.200,00\n"
        "abzüglich 1. Abschlagsrechnung AR-7  -300,00\nNoch zu zahlen  900,00",
        DEPOSIT,
    ),
    "a list of deposit invoices": (
        "Netto  1.000,00\nUSt 20%  200,00\nBrutto  1.200,00\n\nAbzüglich Abschlagsrechnungen\n"
        "Rechnung     Netto      USt    Brutto\nAR-7        250,00    50,00    300,00\n\n"
        "Restbetrag netto  750,00\nUSt 20%  150,00\nZahlbetrag  900,00",
        DEPOSIT,
    ),
    "French": (
        "Total HT  1 000,00\nTVA 20%  200,00\nTotal TTC  1 200,00\nAcompte versé  300,00\nNet à payer  900,00",
        DEPOSIT,
    ),
    "Spanish": (
        "Base imponible  1.000,00\nIVA 20%  200,00\nRetención IRPF 15%  -150,00\nTotal factura  1.050,00",
        WITHHELD,
    ),
    "Spanish, with the tax last": (
        "Base imponible  1.000,00\nIRPF 15%  150,00\nIVA 20%  200,00\nTotal  1.050,00",
        WITHHELD,
    ),
    "a Spanish grid": (
        "Base imponible   % IVA    IVA      % IRPF    IRPF      Total\n"
        "1.000,00         20       200,00   15        150,00    1.050,00",
        WITHHELD,
    ),
    "a table of overdue sums": (
        GROSS + "\nCurrent     1-30 days    31-60 days    Total due\n1,200.00    940.00       0.00          2,140.00",
        UNPAID,
    ),
    "Italian": (
        "Imponibile  1.000,00\nIVA 20%  200,00\nTotale fattura  1.200,00\n"
        "Ritenuta d'acconto  150,00\nNetto a pagare  1.050,00",
        WITHHELD,
    ),
    "Dutch": (
        "Subtotaal  1.000,00\nBTW 20%  200,00\nTotaal  1.200,00\nReeds betaald  300,00\nNog te betalen  900,00",
        DEPOSIT,
    ),
    "Polish": ("Razem  1 200,00\nZapłacono  300,00\nPozostało do zapłaty  900,00", DEPOSIT),
    "Portuguese": ("Total  1.200,00\nRetenção na fonte  150,00\nTotal a pagar  1.050,00", WITHHELD),
    "Swedish": ("Totalt  1 200,00\nAvgår förskott  -300,00\nAtt betala  900,00", DEPOSIT),
    "Turkish": ("Genel toplam  1.200,00\nKDV tevkifatı  150,00\nÖdenecek tutar  1.050,00", WITHHELD),
    "Chinese": ("合计  1,200.00\n已付定金  300.00\n应付余额  900.00", DEPOSIT),
    "Japanese": ("小計  ¥10,000\n消費税  ¥1,000\n源泉徴収税  ¥1,021\nご請求金額  ¥9,979", ("11000", "9979", None)),
    "a balance of nothing": (GROSS + "Balance due  0.00", PAID),
    "all paid": (GROSS + "Paid by Visa ending 4242  1,200.00", PAID),
    "a stamp": (GROSS + "\n!PAID", PAID),
    "a stamp over what was due": (GROSS + "Amount due  1,200.00\n\n!*** PAID ***", PAID),
    "a dated stamp": (GROSS + "\nPaid on 2 March 2026", PAID),
    "a status": ("Status:   Paid\n\n\n" + GROSS, PAID),
    "a sentence": (GROSS + "\nThank you. This invoice has been paid, so no action is needed.", PAID),
    "prepaid in full": (GROSS + "\nPrepaid in full, for your records only.", PAID),
    "paid in full": (GROSS + "\nPaid in full - thank you", PAID),
    "received with thanks": (GROSS + "\nBetrag dankend erhalten.", PAID),
    "a form's answer": (GROSS + "\nPaid    No", UNPAID),
    "retention of title": (GROSS + "\nThe goods remain ours until they are\npaid in full.", UNPAID),
    "a condition": (GROSS + "\nIf this invoice has already been paid, please ignore it.", UNPAID),
    "an earlier balance": (GROSS + "Previous balance  500.00\nTotal due  1,700.00", UNPAID),
    "an earlier balance and a grand total": (GROSS + "Balance b/f  500.00\nGrand total  1,700.00", UNPAID),
    "an earlier balance and no own total": (PARTS + "Arrears  500.00\nTotal  1,700.00", UNPAID),
    "an earlier balance among the items": (
        ITEMS + "Balance brought forward    500.00\nTotal                    1,700.00",
        UNPAID,
    ),
    "a summary of the account": (
        "Previous balance  800.00\nPayments received  -300.00\nNew charges  1,200.00\nAmount due  1,700.00",
        UNPAID,
    ),
    "an earlier balance that was paid": (
        "Previous balance  1,200.00\nPayment received  -1,200.00\nCurrent charges  1,200.00\nAmount due  1,200.00",
        UNPAID,
    ),
    "an earlier balance that was paid, last": (
        GROSS + "Previous balance  500.00\nPayment received  -500.00\nAmount due  1,200.00",
        UNPAID,
    ),
    "a balance forward after payments": (
        "Previous balance  800.00\nPayments  -300.00\nBalance forward  500.00\n\n" + GROSS + "Total due  1,700.00",
        UNPAID,
    ),
    "the account's balance": (GROSS + "\nAccount balance  4,310.00", UNPAID),
    "all that is outstanding": (GROSS + "\nTotal outstanding  4,310.00", UNPAID),
    "a balance with arrears": (GROSS + "\nTotal due including previous balance  4,310.00", UNPAID),
    "a deposit and an earlier balance": (
        GROSS + "Deposit paid  300.00\nPrevious balance  500.00\nTotal due  1,400.00",
        DEPOSIT,
    ),
    "a German account": ("Rechnungsbetrag  1.200,00\nSaldovortrag  500,00\nZu zahlen  1.700,00", UNPAID),
    "a French account": ("Total TTC  1 200,00\nSolde antérieur  500,00\nNet à payer  1 700,00", UNPAID),
    "a Spanish account": ("Total factura  1.200,00\nSaldo anterior  500,00\nTotal a pagar  1.700,00", UNPAID),
    "a cash discount": (GROSS + "2% Skonto  24.00\nZahlbetrag  1,176.00", UNPAID),
    "a discounted sum": (GROSS + "Amount due if paid by 12 March 2026  1,176.00", UNPAID),
    "a discounted total": (GROSS + "Total with early payment discount  1,176.00", UNPAID),
    "sums with and without it": ("Zahlbetrag mit Skonto  1.176,00\nZahlbetrag ohne Skonto  1.200,00", UNPAID),
    "a discount in a sentence": (GROSS + "\n2% discount if paid within 10 days: pay 1,176.00", UNPAID),
    "a discount that only the terms explain": (
        GROSS + "\nZahlbar bis 12.03.2026 mit 2% Skonto\nZahlbetrag  1,176.00",
        UNPAID,
    ),
}
UNSETTLED = {
    "a deposit and no balance": GROSS + "Less deposit  300.00",
    "a bare deposit": GROSS + "Deposit  300.00",
    "withholding and no balance": GROSS + "Withholding tax  150.00",
    "a deposit in a sentence": GROSS + "\nWe have received your deposit of USD 300.00 with thanks.",
    "a deposit before its verb": GROSS + "\nUSD 300.00 has already been paid as a deposit.",
    "a share that was paid": GROSS + "\n30% deposit received with thanks.",
    "sums that disagree": GROSS + "Less deposit  300.00\nBalance due  800.00",
    "a deposit that the balance leaves out": GROSS + "Less deposit  300.00\nBalance due  1,200.00",
    "a balance that nothing explains": GROSS + "Balance due  800.00",
    "a step down to nothing": GROSS + "Voucher  -300.00",
    "an unknown sum on top": GROSS + "Hátralék  2,200.00\nTotal due  3,400.00",
    "an account with less on it": GROSS + "Account balance  500.00",
    "only a deposit that is due": GROSS + "Deposit due (30%)  360.00",
    "instalments": GROSS + "Deposit due now  300.00\nBalance due  900.00",
    "a deposit that is asked for": GROSS + "Deposit 25%  300.00\nAmount due  300.00",
    "a stamp beside a balance": GROSS + "Deposit paid  300.00\nBalance due  900.00\n\n!PAID",
    "an account in credit": GROSS + "Previous balance  -500.00\nTotal due  700.00",
    "a payment for either": GROSS + "Previous balance  500.00\nPayment  -300.00\nTotal due  1,400.00",
    "only the account's balance": "Previous balance  500.00\nTotal due  1,700.00",
}


@pytest.mark.parametrize("case", SETTLED)
def test_the_total_stays_gross_and_what_is_left_to_pay_is_given(case):
    body, expected = SETTLED[case]
    reading = read(invoice(body))
    assert (values(reading, "total", "amount_due", "prepaid"), doubts(reading)) == (expected, {})


@pytest.mark.parametrize("case", UNSETTLED)
def test_an_amount_due_that_cannot_be_established_goes_to_a_person(case):
    assert {"amount_due", "total", "totals_add_up"} & doubts(read(invoice(UNSETTLED[case]))).keys()


def test_a_stamp_counts_where_it_falls_across_other_words():
    page = invoice("Shelving for the long wall PAID\n\n" + GROSS).pages[0]
    words = tuple(word._replace(y0=word.y0 - 9, y1=word.y1 + 9) if word.text == "PAID" else word for word in page.words)
    assert values(read(Content("", (replace(page, words=words),))), "amount_due") == "0.00"


def test_a_statements_total_is_the_accounts_balance():
    text = "!STATEMENT\n\nOpening balance  500.00\nInvoice A-17  1,200.00\nClosing balance  1,700.00"
    assert values(read(text, "other"), "total", "amount_due") == ("1700.00", None)


def test_a_spreadsheet_gives_its_amount_due():
    sheet = workbook(Invoice="INVOICE\nInvoice no|A-1\nTotal|1200\nDeposit paid|-300\nBalance due|900")
    assert values(read(sheet), "total", "amount_due", "prepaid") == ("1200", "900", "300")


def test_a_proformas_terms_of_payment_stop_nothing():
    assert not doubts(read(invoice(GROSS + "Deposit 30%  360.00"), "proforma_invoice"))


def settled(prepaid="", payable="119.00", more="", rounding=""):
    amounts = {"PrepaidAmount": prepaid, "PayableRoundingAmount": rounding, "PayableAmount": payable}
    written = "".join(f"<b:{name}>{amount}</b:{name}>" for name, amount in amounts.items() if amount)
    text = ubl().replace("<b:PrepaidAmount>50.00</b:PrepaidAmount><b:PayableAmount>69.00</b:PayableAmount>", written)
    return Content("", xml=(text.replace("<a:LegalMonetaryTotal>", more + "<a:LegalMonetaryTotal>"),))


WITHHOLDING = "<a:WithholdingTaxTotal><b:TaxAmount>15.00</b:TaxAmount></a:WithholdingTaxTotal>"
PAYMENT = "<a:PrepaidPayment><b:PaidAmount>19.00</b:PaidAmount></a:PrepaidPayment>"


@pytest.mark.parametrize(
    ("content", "expected", "doubted"),
    [
        (settled(), (None, None), False),
        (settled("0.00"), (None, None), False),
        (settled("119.00", "0.00"), ("0.00", "119.00"), False),
        (settled("150.00", "-31.00"), ("-31.00", "150.00"), False),
        (settled("50.00", ""), ("69.00", "50.00"), False),
        (settled("50.40", "69.00", rounding="0.40"), ("69.00", "50.40"), False),
        (settled("", "104.00", WITHHOLDING), ("104.00", None), False),
        (settled("50.00", "54.00", WITHHOLDING), ("54.00", "50.00"), False),
        (settled("15.00", "104.00", WITHHOLDING), ("104.00", None), False),
        (settled("", "100.00", PAYMENT), ("100.00", "19.00"), False),
        (settled("", "138.00", PAYMENT), ("138.00", None), False),
        (settled("", "119.00", WITHHOLDING), ("104.00", None), True),
        (settled("50.00", "119.00"), (None, "50.00"), True),
        (settled("", "116.62"), ("116.62", None), True),
    ],
    ids=range(14),
)
def test_an_einvoice_gives_its_amount_due_and_its_sums_must_agree(content, expected, doubted):
    reading = read(content)
    assert (values(reading, "amount_due", "prepaid"), list(doubts(reading))) == (expected, ["amount_due"] * doubted)


@pytest.mark.parametrize(("more", "agrees"), [("Paid  50.00\nDue  69.00", True), ("Paid  119.00\nDue  0.00", False)])
def test_the_page_must_leave_as_much_to_pay_as_its_xml(more, agrees):
    page = f"!Invoice\nInvoice no: R-17\n\nNet  100.00\nVAT  19.00\nTotal  119.00\n{more}"
    assert list(doubts(read(printed(page, xml=(cii(),))))) == ([] if agrees else ["xml_matches_page"])
