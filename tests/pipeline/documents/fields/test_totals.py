import pytest

from tests.support.papers import doubts, invoice, read, values

SUMS = {
    "net and tax": ("Subtotal  100.00\nVAT 20%  20.00\nTotal  120.00", ("100.00", "20.00", "120.00")),
    "a net that is called the total": (
        "Total  100.00\nVAT 20%  20.00\nAmount due  120.00",
        ("100.00", "20.00", "120.00"),
    ),
    "two rates": ("Net  300.00\nVAT 7%  7.00\nVAT 19%  38.00\nTotal  345.00", ("300.00", "45.00", "345.00")),
    "two equal taxes": (
        "Taxable value  1,000.00\nCGST @ 9%  90.00\nSGST @ 9%  90.00\nGrand total  1,180.00",
        ("1000.00", "180.00", "1180.00"),
    ),
    "a base in the tax's caption": (
        "Net  100.00\nVAT 20% on 100.00  20.00\nTotal  120.00",
        ("100.00", "20.00", "120.00"),
    ),
    "a base beside each tax": (
        "Net total  300.00\nTaxable at 7%   100.00   7.00\nTaxable at 19%  200.00  38.00\nTotal  345.00",
        ("300.00", "45.00", "345.00"),
    ),
    "tax included": ("Total  120.00\nIncludes VAT at 20%  20.00", (None, "20.00", "120.00")),
    "tax included in brackets": ("Total (incl. 20% VAT)  120.00", (None, None, "120.00")),
    "captions above": (
        "Net amount    VAT amount    Total\n100.00        20.00         120.00",
        ("100.00", "20.00", "120.00"),
    ),
    "a table of rates": (
        "Rate     Net       VAT      Gross\n7%       100.00    7.00     107.00\n"
        "19%      200.00    38.00    238.00\nTotal    300.00    45.00    345.00",
        ("300.00", "45.00", "345.00"),
    ),
    "shipping on top": (
        "Subtotal  100.00\nShipping  15.00\nSales tax  8.25\nTotal  123.25",
        ("115.00", "8.25", "123.25"),
    ),
    "freight after the total": ("Total  1,000.00\nFreight  50.00\nAmount payable  1,050.00", (None, None, "1050.00")),
    "a discount": (
        "Subtotal  200.00\nDiscount 10%  (20.00)\nNet  180.00\nTax  18.00\nTotal  198.00",
        ("180.00", "18.00", "198.00"),
    ),
    "a deposit": ("Total  1,000.00\nLess deposit paid  300.00\nBalance due  700.00", (None, None, "1000.00")),
    "paid in full": ("Total  80.00\nPayment received  -80.00\nAmount due  0.00", (None, None, "80.00")),
    "only what was paid": ("Subtotal  50.00\nTax  5.00\nAmount paid  55.00\nBalance  0.00", ("50.00", "5.00", "55.00")),
    "an earlier balance": (
        "Subtotal  100.00\nTax  10.00\nTotal  110.00\nPrevious balance  500.00\nTotal due  610.00",
        ("100.00", "10.00", "110.00"),
    ),
    "a list of payments": (
        "Net total  900.00\nTax  0.00\nTotal  900.00\n\n"
        "Payment     Date          Amount\nTransfer    2026-03-01    250.00\n\nResidual  650.00",
        ("900.00", "0.00", "900.00"),
    ),
    "a discount for paying early": (
        "Netto  100,00\nMwSt. 19%  19,00\nGesamtbetrag  119,00\n2% Skonto  2,38\nZahlbetrag  116,62",
        ("100.00", "19.00", "119.00"),
    ),
    "rounding": ("Subtotal  100.40\nGST 18%  18.07\nRound off  -0.47\nTotal  118.00", ("100.40", "18.07", "118.00")),
    "a second currency": (
        "Net  USD 100.00\nVAT 20%  USD 20.00\nTotal  USD 120.00\nVAT in GBP  15.80\nTotal in GBP  94.80",
        ("100.00", "20.00", "120.00"),
    ),
    "weights and counts": ("Total cartons  1,200\nTotal gross weight  9,800.00\nTotal  450.00", (None, None, "450.00")),
    "a tax that has no known name": ("Subtotal  200.00\nALV 24%  48.00\nTotal  248.00", ("200.00", "48.00", "248.00")),
    "a total before its parts": ("Amount due  $54.00\n\nSubtotal  $50.00\nTax  $4.00", ("50.00", "4.00", "54.00")),
    "leaders": (
        "Subtotal .......... 10.00\nTax ............... 1.00\nTotal ............. 11.00",
        ("10.00", "1.00", "11.00"),
    ),
    "all on one line": ("Net: 100.00 VAT: 20.00 Total: 120.00", ("100.00", "20.00", "120.00")),
    "the currency in a cell of its own": (
        "Net    EUR    100.00\nVAT    EUR     20.00\nTotal  EUR    120.00",
        ("100.00", "20.00", "120.00"),
    ),
    "a total in words too": (
        "Total amount in words: one hundred and twenty only\nTotal  120.00",
        (None, None, "120.00"),
    ),
    "another document's total": ("Original invoice total  5,000.00\nTotal  200.00", (None, None, "200.00")),
    "a VAT number": ("Total  120.00\nVAT 123456789", (None, None, "120.00")),
    "a fee for paying late": (
        "Total  120.00\nA late payment fee of 25.00 is due after 30 days",
        (None, None, "120.00"),
    ),
}
FAULTS = {
    "a total that is not net and tax": ("Net  100.00\nVAT 20%  20.00\nTotal  130.00", "totals_add_up"),
    "a net that does not fit": ("Net  110.00\nVAT 20%  20.00\nTotal  120.00", "totals_add_up"),
    "a step that nothing explains": ("Subtotal  100.00\nTotal  150.00", "totals_add_up"),
    "a tax after the last total": ("Total  100.00\nVAT  20.00", "totals_add_up"),
    "two totals": ("Total  100.00\n\n\nTotal  180.00", "total"),
    "more due than the total": ("Net  100.00\nTax  20.00\nTotal  120.00\nAmount due  920.00", "total"),
    "a total that is net of a deposit": ("Subtotal  1,000.00\nLess deposit  300.00\nTotal  700.00", "amount_due"),
    "a larger sum with no known caption": ("Total  100.00\nÁfa  27.00\nFizetendő  127.00", "total"),
    "a total in each of two currencies": ("Total USD  2,100.00\nTotal GBP  180.00", "total"),
    "only a net": ("Total excl. VAT  100.00\nPlus VAT at 20%", "total"),
    "only a bare amount": ("Amount  100.00", "total"),
    "no total": ("Thank you for your order", "required_fields"),
    "a negative total": ("Total  -100.00", "sign"),
    "a number that reads two ways": ("Total  USD 1.250", "number_format"),
}


@pytest.mark.parametrize("case", SUMS)
def test_the_gross_total_is_found_and_accepted(case):
    body, expected = SUMS[case]
    reading = read(invoice(body))
    assert (values(reading, "net", "tax", "total"), doubts(reading)) == (expected, {})


@pytest.mark.parametrize("case", FAULTS)
def test_sums_that_do_not_hold_go_to_a_person(case):
    body, control = FAULTS[case]
    assert control in doubts(read(invoice(body)))


def test_what_is_left_to_pay_is_kept_apart_from_the_total():
    reading = read(invoice(SUMS["a deposit"][0]))
    assert values(reading, "total", "amount_due") == ("1000.00", "700.00")


def test_a_credit_note_keeps_its_sign_and_is_accepted():
    reading = read("!CREDIT NOTE\nCredit note no: C-9\nNet  -50.00\nVAT  -10.00\nTotal  -60.00", "credit_note")
    assert (values(reading, "net", "tax", "total"), doubts(reading)) == (("-50.00", "-10.00", "-60.00"), {})


def test_a_scanned_total_needs_something_to_confirm_it():
    assert "total" in doubts(read(invoice("Total  120.00", scanned=True)))
    assert not doubts(read(invoice("Net  100.00\nVAT  20.00\nTotal  120.00", scanned=True)))


def test_a_customs_entry_charges_its_duties_and_not_the_value_of_the_goods():
    text = "Customs value  GBP 9,000.00\nDuty  360.00\nImport VAT  1,872.00\nTotal duty and VAT  2,232.00"
    reading = read(text, "customs_declaration")
    assert (values(reading, "total", "currency"), doubts(reading)) == (("2232.00", "GBP"), {})


def test_a_value_has_the_page_and_box_of_its_words():
    total = read(invoice("Total  120.00")).fields["total"]
    assert (total.page, total.box) == (1, (65, 131, 95, 141))


@pytest.mark.parametrize(
    ("row", "control"),
    [
        ("Total  USD 120.00 CR", "sign"),
        ("Total USD   120.00   CR", "sign"),
        ("Total USD   1,200   50", "total"),
        ("Total  USD 1,200. 50", "total"),
        ("Total  USD 1.25 million", "total"),
        ("Total  CNY 12万", "total"),
    ],
)
def test_a_total_that_is_changed_by_what_stands_beside_it_goes_to_a_person(row, control):
    assert list(doubts(read(invoice(row)))) == [control]


@pytest.mark.parametrize(("written", "code"), [("J$ 120.00", "JMD"), ("$120.00 TTD", "TTD"), ("E£ 120.00", "EGP")])
def test_a_lesser_known_dollar_or_pound_is_not_taken_for_the_usual_one(written, code):
    assert values(read(invoice(f"Total  {written}")), "total", "currency") == ("120.00", code)


def test_the_total_is_found_after_more_figures_than_are_kept():
    rows = "".join(f"Call  {place}.25\n" for place in range(400))
    assert values(read(invoice(f"{rows}Total  USD 79,900.00")), "total") == "79900.00"


@pytest.mark.parametrize("caption", ["Charges before VAT", "Gas charges excl. VAT", "Fees ex VAT"])
@pytest.mark.parametrize(("rate", "tax", "total"), [(5, "7.50", "157.50"), (0, "0.00", "150.00")])
def test_charges_before_tax_that_make_the_total_are_the_net_and_no_line(caption, rate, tax, total):
    body = f"""
        Description                 Amount
        Gas used in May             120.00
        Meter rental                 30.00
        {caption:28}150.00
        VAT at {rate}%                     {tax}
        Total                       {total}"""
    reading = read(invoice(body))
    assert (values(reading, "net", "tax", "total"), doubts(reading)) == (("150.00", tax, total), {})
    assert len(reading.lines) == 2


def test_charges_before_tax_that_come_on_top_of_the_goods_are_not_the_net():
    reading = read(invoice("Subtotal  100.00\nDelivery charges excl. VAT  10.00\nVAT 20%  22.00\nTotal  132.00"))
    assert (values(reading, "net", "carriage", "total"), doubts(reading)) == (("110.00", "10.00", "132.00"), {})


@pytest.mark.parametrize("type", ["invoice", "order_acknowledgement"])
@pytest.mark.parametrize("goods", ["Sales balance", "Sales subtotal amount"])
@pytest.mark.parametrize("charges", ["Misc. charges", "Total charges"])
def test_sums_under_a_row_of_headings_give_the_total(type, goods, charges):
    body = f"""
        Item number   Description        Quantity   Unit price     Amount
        A-100         Hinge                    10        12.00     120.00
        A-200         Latch                     4        20.00      80.00


        {goods:>21}   Total discount   {charges}   Sales tax   Round-off      Total
                       200.00            10.00           25.00       43.00        0.00     258.00"""
    reading = read(invoice(body), type)
    assert (values(reading, "total", "tax", "amount_due"), doubts(reading)) == (("258.00", "43.00", None), {})
