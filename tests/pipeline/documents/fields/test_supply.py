"""The lines of acknowledgements, despatch notes and invoices, as common ERP packages print them."""

from dataclasses import replace

import pytest

from models.states import DocumentState
from pipeline.core.settings.documents import DocumentSettings
from pipeline.documents.fields import Context
from pipeline.documents.readings import with_reading
from pipeline.item.content import Word
from pipeline.item.dossier import Document
from tests.support.papers import TYPES, Model, doubts, invoice, lines, printed, read, typed, values, workbook

PRICED = ("code", "description", "quantity", "unit_price", "amount")
HEAD = "!ORDER CONFIRMATION\nConfirmation no: 7001\nDate: 2 March 2026\n"


def acknowledged(*pages, head="", sent_on="2026-03-02", **options):
    first, *others = (page.strip("\n") for page in pages)
    return read(printed(f"{HEAD}{head}\n\n\n{first}", *others), "order_acknowledgement", sent_on=sent_on, **options)


def test_notes_under_an_item_go_to_their_columns_also_over_a_page():
    headings = "Item   Material / Description      Quantity     Price   Price unit      Value\n"
    first = f"""{headings}10     4471 020                      400 PC     18.50       100 PC      74.00
       Hex bolt M8x40, box of 50
       Your material no. FX-1001
       Commodity code 73181575, origin DE
       Delivery date: week 12
20     4471 030                       10 PC      2.00         1 PC      20.00
       Wing nut M8


       Carried forward                                                  94.00
                                                                  Page 1 of 2"""
    second = f"""       Brought forward                                                  94.00
{headings}       Delivery date: 27.03.2026
30     4471 050                        3 PC      2.00         1 PC       6.00
       Washer
       Total items                                                     100.00
       Output tax 0.00 %                                                 0.00
       Final amount EUR                                                100.00"""
    reading = acknowledged(first, second)
    assert lines(reading, "position", *PRICED, "unit", "customer_code", "delivery_date") == [
        ("10", "4471 020", "Hex bolt M8x40, box of 50", "400", "0.185", "74.00", "PC", "FX-1001", "2026-03-20"),
        ("20", "4471 030", "Wing nut M8", "10", "2.00", "20.00", "PC", None, "2026-03-27"),
        ("30", "4471 050", "Washer", "3", "2.00", "6.00", "PC", None, None),
    ]
    assert values(reading, "net", "delivery_date") == ("100.00", None)


def test_an_items_price_discount_and_net_value_may_each_have_a_row():
    reading = acknowledged("""
Item   Material   Description      Quantity       Price       Value
10     A-100      Hex bolt           100 PC
                  Gross price                      5.00      500.00
                  Discount 10%                               -50.00
                  Net value                        4.50      450.00
20     A-200      Wing nut            10 PC        2.00       20.00
                  Discount 25%                                -5.00
                  Net total                                  465.00""")
    assert lines(reading, *PRICED, "discount") == [
        ("A-100", "Hex bolt", "100", "4.50", "450.00", "10%"),
        ("A-200", "Wing nut", "10", "2.00", "15.00", "25%"),
    ]
    assert values(reading, "net") == "465.00"


def test_headings_and_items_may_both_take_two_rows():
    reading = acknowledged("""
Line   Part number     Description
       Quantity        Due date          Unit price     Ext price
1      440120          Spur gear 20T
       12 EA           03/20/2026              4.00         48.00
2      440130          Spur gear 30T
       5 EA            04/03/2026              6.00         30.00
                                           Subtotal         78.00""")
    assert lines(reading, *PRICED, "delivery_date") == [
        ("440120", "Spur gear 20T", "12", "4.00", "48.00", "2026-03-20"),
        ("440130", "Spur gear 30T", "5", "6.00", "30.00", "2026-04-03"),
    ]


def test_an_american_invoice_bills_what_was_shipped_and_has_its_freight_among_the_sums():
    body = """
Ordered   Shipped   B/O   Item no.    Description            Price   UM    Extension
    500       500     0   THN-12      Wire 12 AWG black     142.00   M         71.00
    200       100   100   EMT-050     Conduit 1/2 in         61.00   C         61.00
     10              10   BX-44       Square box              2.10   EA
                                                     Subtotal                 132.00
                                                     Freight                   12.50
                                                     Sales tax                 10.56
                                                     Total USD                155.06"""
    reading = read(invoice(body))
    assert lines(reading, "code", "ordered", "quantity", "outstanding", "unit_price", "amount") == [
        ("THN-12", "500", "500", "0", "0.142", "71.00"),
        ("EMT-050", "200", "100", "100", "0.61", "61.00"),
        ("BX-44", "10", "0", "10", "2.10", None),
    ]
    assert (values(reading, "carriage", "net", "total"), doubts(reading)) == (("12.50", "144.50", "155.06"), {})


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("Code    Goods        No. off     Each      Total", "K-10    Door stop         40     1.50      60.00"),
        (
            "Code    Details     Qty    List   Disc %   Nett    Value",
            "K-10    Door stop    40    2.00     25.0   1.50    60.00",
        ),
        ("Item    Hardware      Taken     Sell      Amount", "K-10    Door stop        40     1.50       60.00"),
        ("No.     Description   Metres   £ per 100m   Value", "K-10    Door stop         40       150.00   60.00"),
        (
            "Ref     Product      Qty    Price       Net      Gross",
            "K-10    Door stop     40     1.50     60.00      72.00",
        ),
        ("Product               Quantity    Rate          £", "[K-10] Door stop            40    1.50      60.00"),
        ("Description     Number   Net price    Amount", "Door stop           40        1.50     60.00\nArt. K-10"),
        ("Quantity   Item          Rate    Amount", "      40   K-10          1.50     60.00\n           Door stop"),
        ("Description          Qty    Price   Amount", "Door stop\nSKU: K-10             40     1.50    60.00"),
        (
            "Codice   Descrizione    Q.tà   Prezzo   Importo\nCode     Description     Qty    Price    Amount",
            "K-10     Door stop        40     1,50     60,00",
        ),
    ],
)
def test_what_a_column_holds_counts_for_more_than_its_heading(headings, row):
    assert (
        lines(acknowledged(f"{headings}\n{row}\n{row}"), *PRICED) == [("K-10", "Door stop", "40", "1.50", "60.00")] * 2
    )


def test_columns_that_nearly_touch_are_told_apart():
    content = printed(
        f"{HEAD}\nQuantity Product   Details        Price Per   Amount\n"
        "     300 410-22    Copper pipe    84.00 100   252.00"
    )
    narrowed = {"Product", "410-22", "Per", "100"}
    # A space is 2 points wide here, and the gap between those columns is 5.
    words = [
        Word(word.text, word.x0 - (3 if word.text not in narrowed else 0), word.y0, word.x1, word.y1)
        for word in content.pages[0].words
    ]
    reading = read(replace(content, pages=(replace(content.pages[0], words=tuple(words)),)), "order_acknowledgement")
    assert lines(reading, *PRICED) == [("410-22", "Copper pipe", "300", "0.84", "252.00")]


def test_a_sum_of_the_goods_is_no_item_whatever_it_is_called():
    body = """
Description     Qty    Price    Amount
Oak shelf        10    12.50    125.00
Brass hook        5     1.00      5.00
                       Wares    130.00
                    Carriage      8.00
                     VAT 20%     27.60
                   Total GBP    165.60"""
    reading = read(invoice(body))
    assert (len(reading.lines), values(reading, "carriage", "net"), doubts(reading)) == (2, ("8.00", "138.00"), {})


def test_a_charge_that_is_no_carriage_is_not_given_as_that():
    body = (
        "Item    Qty   Price   Amount\nShelf    10   12.50   125.00\nSubtotal   125.00\nTooling   9.00\nTotal   134.00"
    )
    assert values(read(invoice(body)), "carriage", "total") == (None, "134.00")


def test_an_acknowledgement_keeps_a_net_that_its_lines_do_not_make():
    reading = acknowledged(
        "Item     Qty   Price   Amount\nShelf     10   12.50   125.00\nNet total              150.00"
    )
    assert (values(reading, "net"), doubts(reading)) == ("150.00", {})


def test_the_confirmed_quantity_counts_though_the_amount_is_for_the_ordered_one():
    table = "Item     Ordered   Confirmed   Price   Amount\nShelf         10           6   12.50   125.00"
    assert lines(acknowledged(table), "ordered", "quantity") == [("10", "6")]


@pytest.mark.parametrize(
    ("heading", "written", "expected"),
    [
        ("Delivery", "20 Mar 2026", ("2026-03-20", None, None)),
        ("With you", "9 Apr", ("2026-04-09", None, None)),
        ("Due", "25/03", ("2026-03-25", None, None)),
        ("Confirmed", "20.03.26", ("2026-03-20", None, None)),
        ("Liefertermin", "KW 14/2026", ("2026-04-03", None, None)),
        ("Week", "14", ("2026-04-03", None, None)),
        ("ETA", "w/c 16 March", ("2026-03-20", None, None)),
        ("Est. ship date", "Mar 20", (None, "2026-03-20", None)),
        ("Delivery", "04/05/2026", (None, None, "04/05/2026")),
        ("Delivery", "TBA", (None, None, "TBA")),
        ("Delivery", "ex stock", (None, None, None)),
        ("Order date", "27 Feb 2026", (None, None, None)),
    ],
)
def test_a_lines_day_is_read_or_said_to_be_unclear(heading, written, expected):
    reading = acknowledged(f"Item     Qty   {heading:16}  Price   Amount\nShelf     10   {written:16}  12.50   125.00")
    assert lines(reading, "delivery_date", "ship_date", "unclear_date") == [expected]
    assert (lines(reading, "quantity"), values(reading, "delivery_date")) == ([("10",)], None)


def test_the_promised_day_counts_before_the_requested_one_and_the_last_of_several():
    reading = acknowledged("""
Code    Item     Qty   Requested     Promised      Price   Amount
S-10    Shelf     10   16/03/2026    03/04/2026    12.50   125.00
H-20    Hook      50   16/03/2026    16/03/2026     1.00    50.00
                  20                 24/04/2026""")
    assert lines(reading, "quantity", "delivery_date") == [("10", "2026-04-03"), ("50", "2026-04-24")]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Delivery date: 20 March 2026", ("2026-03-20", None, None)),
        ("Requested delivery date: 13 March 2026\nConfirmed delivery: week 12", ("2026-03-20", None, None)),
        ("Terms     Promised delivery date\nNet 30    20 March 2026", ("2026-03-20", None, None)),
        ("Ship date: 18 March 2026\nDelivery terms: DAP, 30 days", (None, "2026-03-18", None)),
        ("Due date: 13 March 2026", ("2026-03-13", None, None)),
        ("Terms: net 30\nDue date: 1 April 2026", (None, None, None)),
        ("Delivery: mid April", (None, None, "mid April")),
        ("Delivery note date: 1 March 2026", (None, None, None)),
    ],
)
def test_the_days_of_a_whole_document(head, expected):
    reading = acknowledged("Item     Qty   Price   Amount\nShelf     10   12.50   125.00", head=head)
    assert values(reading, "delivery_date", "ship_date", "unclear_date") == expected


HEADINGS, SHELF, HOOK = (
    "Item          Qty   Price   Amount",
    "Shelf          10   12.50   125.00",
    "Hook            5    1.00     5.00",
)


@pytest.mark.parametrize(
    "rows",
    [
        (HEADINGS, "Your order PO-71 of 2 March", SHELF, SHELF, "Delivery 5520 / your order PO-72", HOOK),
        (HEADINGS, SHELF, "Your PO: PO-71", SHELF, "Your PO: PO-71", HOOK, "Your PO: PO-72"),
        ("Your order no. PO-71", HEADINGS, SHELF, SHELF, "", "Your order no. PO-72", HEADINGS, HOOK),
        (HEADINGS, "Order 9001, your ref. PO-71", SHELF, SHELF, "Order 9002, your ref. PO-72", HOOK),
    ],
)
def test_lines_take_their_order_from_a_row_above_or_below(rows):
    reading = read(invoice("\n".join(rows)), records=("PO-71", "PO-72"))
    assert lines(reading, "description", "order_reference") == [
        ("Shelf", "PO-71"),
        ("Shelf", "PO-71"),
        ("Hook", "PO-72"),
    ]


@pytest.mark.parametrize(
    "headings",
    [
        "Code     Description    Ordered   This delivery   To follow",
        "Code     Description        Qty         Shipped     Balance",
        "Artikel  Bezeichnung   Bestellt       Geliefert   Rückstand",
    ],
)
@pytest.mark.parametrize("type", ["despatch_note", "packing_list"])
def test_a_despatch_paper_gives_what_is_sent_and_what_is_to_follow(headings, type):
    table = f"""{headings}
S-10     Oak shelf           10              10           0
H-20     Brass hook          50              20          30
P-30     Peg                 40                          40
         Pallets                              2
         Total quantity                      30
                                    Page 1 of 1"""
    assert lines(read(table, type), "code", "ordered", "quantity", "outstanding") == [
        ("S-10", "10", "10", "0"),
        ("H-20", "50", "20", "30"),
        ("P-30", "40", "0", "40"),
    ]


def test_an_acknowledgement_in_a_spreadsheet_has_the_same_columns():
    sheet = """
        Order confirmation||||||
        ||||||
        Item|Your part no|Description|Pack size|Qty|Unit price|Delivery date
        S-10|70012|Oak shelf|6|10|12.5|2026-03-20"""
    reading = read(workbook(Sheet1=sheet), "order_acknowledgement")
    assert lines(reading, "customer_code", *PRICED, "delivery_date") == [
        ("70012", "S-10", "Oak shelf (pack of 6)", "10", "12.50", None, "2026-03-20")
    ]


def test_the_sellers_order_number_is_an_acknowledgements_own():
    head = "!ORDER ACKNOWLEDGEMENT\nOrder no: 88001\nCust O/N: PO-71\n"
    reading = read(head, "order_acknowledgement", records=("PO-71",))
    assert values(reading, "number", "order_reference") == ("88001", "PO-71")


def test_what_a_despatch_note_lists_as_to_follow_is_not_sent():
    table = """
Code     Description         Qty
S-10     Oak shelf            10
         Back order: 5
H-20     Brass hook           20

Items to follow
Code     Description         Qty
P-30     Peg                  40"""
    assert lines(read(table, "despatch_note"), "description", "quantity", "outstanding") == [
        ("Oak shelf", "10", "5"),
        ("Brass hook", "20", None),
        ("Peg", "0", "40"),
    ]


def test_an_item_with_words_in_place_of_figures_is_a_line_all_the_same():
    reading = acknowledged("""
Code     Description     Qty    Price   Per    Discount    Amount
S-10     Oak shelf        24    60.00   Doz       50+10     54.00
S-11     Display stand     1      FOC
S-12     Old shelf       n/a""")
    assert lines(reading, "code", "quantity", "unit_price", "discount") == [
        ("S-10", "24", "5.00", "55"),
        ("S-11", "1", None, None),
        ("S-12", None, None, None),
    ]


def test_the_releases_under_an_item_give_its_last_day():
    reading = acknowledged("""
Line   Part number/Description    Rev    Order qty     Unit price    Ext. price
1      DCD-200                    A         100 EA          12.50      1,250.00
       Frame
       1     3/20/2026     60
       2     4/17/2026     40""")
    assert lines(reading, "code", "description", "quantity", "delivery_date") == [
        ("DCD-200", "Frame", "100", "2026-04-17")
    ]


def test_a_spreadsheet_of_no_known_type_has_lines():
    content = workbook(Sheet1="Your PO|Item|Qty\nPO-71|Oak shelf|10")
    document = Document("1", None, "", None, DocumentState.DONE, content=content, typing=typed(content))
    document = with_reading(document, Context(None, None, bool), TYPES, DocumentSettings(), Model())
    assert (document.type, document.reason) == (None, "document_type")
    assert document.lines == [{"order_reference": "PO-71", "description": "Oak shelf", "quantity": "10"}]


@pytest.mark.parametrize(
    ("headings", "figures", "counts"),
    [
        ("Cases", "8", ("8", "Cases", None, None, None)),
        ("No. of cartons", "8", ("8", "cartons", None, None, None)),
        ("Cases ordered|Cases shipped|Cases to follow", "10|8|2", ("8", "Cases", "10", "2", None)),
        ("Ordered|Cases delivered", "10|8", ("8", "Cases", "10", None, None)),
        ("Cartons|Quantity", "8|96", ("96", None, None, None, "8")),
        ("Pallets|Cases", "1|8", (None, None, None, None, "1")),
    ],
)
def test_packages_are_a_despatch_notes_quantity_where_it_has_no_other(headings, figures, counts):
    rows = (f"Code|Description|{headings}", f"T-10|Paper towels|{figures}", f"T-20|Hand soap|{figures}")
    table = "\n".join("".join(f"{cell:20}" for cell in row.split("|")) for row in rows)
    reading = read(f"!DELIVERY NOTE\nDelivery note no: 771\n\n\n{table}", "despatch_note")
    assert lines(reading, "quantity", "unit", "ordered", "outstanding", "packages") == [counts, counts]


def test_a_spreadsheets_serial_number_is_a_day_only_under_a_heading_of_dates():
    sheet = workbook(Note="Code|Description|Shipped|Delivery date\nT-10|Paper towels|46000|46101")
    assert lines(read(sheet, "despatch_note"), "quantity", "delivery_date") == [("46000", "2026-03-20")]
