import pytest

from tests.support.papers import doubts, invoice, lines, printed, read, values, workbook

ITEM = ("description", "quantity", "unit_price", "amount")
TABLE = """
Pos  Description              Qty    Unit price      Amount
1    Oak shelf                 10         12.50      125.00
     oiled, 80 cm
2    Total care polish      1,200          0.40      480.00
"""


def test_line_items_are_read_with_their_further_lines_and_boxes():
    reading = read(invoice(f"{TABLE}Total  605.00"))
    assert lines(reading, *ITEM) == [
        ("Oak shelf oiled, 80 cm", "10", "12.50", "125.00"),
        ("Total care polish", "1200", "0.40", "480.00"),
    ]
    assert (reading.lines[1]["amount"].page, reading.lines[1]["amount"].box) == (1, (295, 183, 325, 193))
    assert not doubts(reading)


def test_lines_that_do_not_add_up_go_to_a_person():
    assert "605.00" in doubts(read(invoice(f"{TABLE}Total  650.00")))["lines_add_up"]
    assert "lines_add_up" in doubts(read(invoice(f"{TABLE}Net  700.00\nVAT 10%  70.00\nTotal  770.00")))


def test_a_table_goes_on_over_pages_and_what_is_carried_forward_is_not_counted():
    first = f"!INVOICE\nInvoice no: 7\n{TABLE}     Carried forward                                 605.00"
    second = """
        Pos  Description              Qty    Unit price      Amount
             Brought forward                                 605.00
        3    Brass hook                 5          1.00        5.00
                                                 Total       610.00"""
    reading = read(printed(first, second))
    assert [line["amount"].page for line in reading.lines] == [1, 1, 2]
    assert (values(reading, "total"), reading.fields["total"].page, doubts(reading)) == ("610.00", 2, {})


def test_headings_over_two_lines_and_a_discount_column_are_understood():
    body = """
        Item          Quantity    Unit      Disc.      Line
                                  price                total
        Cork mat      4 pcs       25.00     10%        90.00
        Total                                          90.00"""
    assert lines(read(invoice(body)), *ITEM, "discount") == [("Cork mat", "4", "25.00", "90.00", "10%")]


def test_items_under_headings_in_an_unknown_language_are_found_by_their_arithmetic():
    body = "Nimike  Määrä  Hinta  Yhteensä\nKuppi  3  2,50  7,50\nLautanen  2  4,00  8,00\nTotal  15,50"
    assert lines(read(invoice(body)), *ITEM) == [("Kuppi", "3", "2.50", "7.50"), ("Lautanen", "2", "4.00", "8.00")]


def test_a_table_of_taxes_holds_no_items():
    reading = read(invoice(f"{TABLE}\nRate    Net amount    VAT amount\n20%     605.00        121.00\n\nTotal  726.00"))
    assert (len(reading.lines), values(reading, "net", "tax", "total"), doubts(reading)) == (
        2,
        ("605.00", "121.00", "726.00"),
        {},
    )


def test_only_a_document_with_one_price_has_a_unit_price():
    one = "!QUOTATION\nItem       Qty    Price    Amount\nLamp       500    8.85     4,425.00\nTotal  4,425.00"
    assert values(read(one, "quotation"), "unit_price") == "8.85"
    assert (
        values(read(one.replace("Total", "Tooling                  90.00\nTotal"), "quotation"), "unit_price") is None
    )
    assert values(read(invoice(f"{TABLE}Total  605.00")), "unit_price") is None


def test_a_spreadsheet_with_title_rows_and_gaps_reads_as_a_page_does():
    sheet = """
        Arden Works Ltd|||
        |||
        INVOICE|||
        Invoice no|A-77|Date|2026-03-04
        Currency|EUR||
        |||
        Description|Qty|Unit price|Amount
        Oak shelf|10|12.5|125
        |||
        Hook|1000|0.125|125
        Total|||250"""
    reading = read(workbook(Sheet1=sheet))
    assert (values(reading, "number", "issue_date", "currency", "total"), doubts(reading)) == (
        ("A-77", "2026-03-04", "EUR", "250"),
        {},
    )
    assert lines(reading, "unit_price") == [("12.50",), ("0.125",)]
    assert (reading.fields["total"].page, reading.fields["total"].box) == (1, (4, 11, 4, 11))


def test_an_export_that_repeats_its_number_in_each_row_is_one_invoice_and_one_with_several_is_in_doubt():
    sheet = "Invoice no|Item|Qty|Amount\nA-7701|Shelf|1|5.00\n{}|Hook|2|3.00\n|Total||8.00"
    reading = read(workbook(Sheet1=sheet.format("A-7701")))
    assert (values(reading, "number", "total"), doubts(reading)) == (("A-7701", "8.00"), {})
    assert "number" in doubts(read(workbook(Sheet1=sheet.format("A-7702")), cover="A-7701 and others"))


def test_a_csv_file_with_decimal_commas_has_thousands_marks():
    sheet = "Rechnung Nr.|R-1\nBezeichnung|Menge|Preis|Betrag\nHaken|1.000|1,50|1.500,00\nSumme|||1.500,00"
    assert lines(read(workbook("cp1252", Sheet1=sheet)), *ITEM) == [("Haken", "1000", "1.50", "1500.00")]


def test_a_packing_list_has_lines_and_no_total():
    sheet = "Description|Cartons|Qty|N.W. (kg)|G.W. (kg)\nLamp|20|400|180.5|200\nTotal|20|400|180.5|200"
    reading = read(workbook(Sheet1=sheet), "packing_list")
    assert lines(reading, "description", "packages", "net_weight", "gross_weight") == [("Lamp", "20", "180.5", "200")]
    assert values(reading, "total") is None


@pytest.mark.parametrize(
    "table",
    [
        "Item      Qty    Price per 100    Amount\nScrew     500            12.40     62.00",
        "Item      Qty    Price/1000    Amount\nScrew     500        124.00     62.00",
        "Item      Qty         Price    Amount\nScrew     500     12.40/100     62.00",
        "Item      Qty             Price    Amount\nScrew     500     12.40 per 100     62.00",
        "Item      Qty    Price     Per    Amount\nScrew     500    12.40     100     62.00",
        "Item      Qty    Price     Per    Amount\nScrew     500    12.40       C     62.00",
        "Item      Qty    Price    Per    Discount    Amount\nScrew     500    12.40    100         10%     55.80",
        "Artikel    Menge    Preis     PE    Betrag\nSchraube     500    12,40    100     62,00",
        "Artikel    Menge              Preis    Betrag\nSchraube     500    12,40 €/100 Stk     62,00",
        "Item      Qty    Price    Amount\nScrew     500    12.40     62.00",
        "Item      Qty    Unit price per 100 pcs\nScrew     500                     12.40",
        "Item      Qty    Price    Price unit\nScrew     500    12.40           100",
        "Item      Qty    Price    Per    Amount\nScrew     500    0.124      1     62.00",
    ],
)
def test_a_price_for_many_is_given_for_one(table):
    reading = read(invoice(table))
    assert (lines(reading, "quantity", "unit_price"), values(reading, "unit_price")) == ([("500", "0.124")], "0.124")


@pytest.mark.parametrize("price", ["USD 12.40 per 100 pcs", "USD 124.00/1000", "12.40 EUR per hundred"])
def test_a_labelled_price_for_many_is_given_for_one(price):
    assert values(read(invoice(f"Unit price: {price}"), "quotation"), "unit_price") == "0.124"


@pytest.mark.parametrize(
    "table",
    [
        "Item     Ordered    Shipped    Back order    Price    Amount\n"
        "Shelf        500        200           300     1.00    200.00",
        "Item     Back order qty    Qty    Price    Amount\nShelf               300    200     1.00    200.00",
        "Item     Order    Ship    B/O    Price    Amount\nShelf      500     200    300     1.00    200.00",
        "Item     Qty        Qty        Back     Price    Amount\n         ordered    shipped    order\n"
        "Shelf    500        200        300      1.00     200.00",
    ],
)
def test_what_was_ordered_or_is_on_back_order_is_neither_the_quantity_nor_an_order(table):
    reading = read(invoice(table), records=("300", "500"))
    assert (lines(reading, "quantity", "order_reference"), values(reading, "order_reference")) == (
        [("200", None)],
        None,
    )
