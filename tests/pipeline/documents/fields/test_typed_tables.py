from datetime import date

import pytest

from pipeline.core.settings.documents import DocumentSettings
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.documents.fields import Context, lines_in_text
from pipeline.mail.body.html import render_html

COLUMNS = ("code", "description", "quantity", "unit_price", "amount")
ITEMS = [("S-10", "Oak shelf", "10", "12.50", "125.00"), ("H-20", "Brass hook", "5", "1.00", "5.00")]


def found(text, *columns):
    lines = lines_in_text(
        text, Context(date(2026, 3, 2), None, {"PO-71"}.__contains__), DocumentSettings().habits_of(None)
    )
    return [tuple(line.get(name) for name in columns or COLUMNS) for line in lines]


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("|")) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def html(*rows):
    markup = table("<p>Thank you for your order.</p>", table(*rows), "<p>Call us on 0100 200 300</p>")
    return render_html(markup, IngestionSettings()).text


@pytest.mark.parametrize(
    "text",
    [
        "Code\tItem\tQty\tPrice\tTotal\nS-10\tOak shelf\t10\t12.50\t125.00\nH-20\tBrass hook\t5\t1.00\t5.00",
        "| Code | Item | Qty | Price | Total |\n|---|---|--:|--:|--:|\n"
        "| S-10 | Oak shelf | 10 | 12.50 | 125.00 |\n| H-20 | Brass hook | 5 | 1.00 | 5.00 |\n| | Total | | | 130.00 |",
        "LN PRODUCT  DESCRIPTION    QTY UM   PRICE    VALUE\n--------------------------------------------------\n"
        "01 S-10     Oak shelf       10 EA   12.50   125.00\n02 H-20     Brass hook       5 EA    1.00     5.00",
        html(
            "Item|Qty|Price|Total", "Oak shelf<br>SKU: S-10|10|£12.50|£125.00", "Brass hook<br>SKU: H-20|5|£1.00|£5.00"
        ),
        html(
            "Item|Qty|Price|Total",
            "S-10<br>Oak shelf|10|12.50|125.00",
            "H-20<br>Brass hook|5|1.00|5.00",
            "Total|130.00",
        ),
        html(
            "Code|Item|Qty|Unit<br>price|Line<br>total",
            "S-10|Oak<br>shelf|10|12.50|125.00",
            "H-20|Brass hook|5|1.00|5.00",
        ),
        html(
            "|Code|Item|Qty|Price|Total",
            "|S-10|Oak shelf|10|12.50|125.00",
            "|H-20|Brass hook|5|1.00|5.00",
            "||||VAT|26.00",
        ),
        html(
            "Item|Qty|Price|Total",
            f"{table('Oak shelf', 'SKU: S-10')}|10|12.50|125.00",
            f"{table('Brass hook', 'SKU: H-20')}|5|1.00|5.00",
        ),
    ],
)
def test_a_table_reads_the_same_however_it_is_typed(text):
    assert found(f"Dear Ann,\n\n{text}\n\nWe deliver on 20 March. Order value 130.00") == ITEMS


def test_a_row_keeps_its_columns_when_its_first_cell_is_empty():
    text = html("Code|Item|Qty|Price|Total", "S-10|Oak shelf|10|12.50|125.00", "|Carriage|1|8.00|8.00")
    assert found(text) == [ITEMS[0], (None, "Carriage", "1", "8.00", "8.00")]


def test_days_and_orders_are_read_as_in_a_document():
    text = html("Item|Qty|Delivery", "Your order PO-71", "Oak shelf|10|9 Apr", "Brass hook|5|04/05/2026")
    assert found(text, "description", "order_reference", "delivery_date", "unclear_date") == [
        ("Oak shelf", "PO-71", "2026-04-09", None),
        ("Brass hook", "PO-71", None, "04/05/2026"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "We have 10 shelves at 12.50, which makes 125.00.  The price is net.",
        "Invoice no\tDate\tAmount\nA-17\t2 March 2026\t125.00",
        "Ann Lee | Sales | Product support | 0100 200 300",
    ],
)
def test_what_is_no_table_of_items_gives_no_lines(text):
    assert found(text) == []
