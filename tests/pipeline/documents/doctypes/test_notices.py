import pytest

from handlers import kit
from pipeline.documents.declared import DocumentTypes
from tests.support.papers import doubts, read, typed, values, workbook

BODY = """
Date: 2 March 2026
Your order no: PO-7731

Description      Qty    Unit price      Amount
Oak shelf         10         12.50      125.00
Net total                               125.00
VAT 20%                                  25.00
Total                               GBP 150.00"""


@pytest.mark.parametrize(
    ("title", "type", "form"),
    [
        ("ORDER ACKNOWLEDGEMENT", "other", "order_acknowledgement"),
        ("Confirmation of purchase order", "other", "order_acknowledgement"),
        ("Sales Order", "other", "order_acknowledgement"),
        ("Auftragsbestätigung Nr. 4410", "other", "order_acknowledgement"),
        ("Conferma d'ordine", "other", "order_acknowledgement"),
        ("ADVICE NOTE", "other", "despatch_note"),
        ("Bon de livraison", "other", "despatch_note"),
        ("GOODS RECEIVED NOTE", "other", None),
        ("Booking confirmation", "other", None),
        ("PURCHASE ORDER", "purchase_order", None),
        ("INVOICE / DELIVERY NOTE", "invoice", None),
    ],
)
def test_a_notice_is_of_the_type_other_and_has_its_form(title, type, form):
    typing = typed(f"!{title}\n{BODY}")
    assert (typing.type, typing.form) == (type, form)
    assert typing.confidence >= 0.95 or type == "invoice"


def test_a_list_of_sales_orders_is_no_acknowledgement():
    assert typed(workbook(Open="Sales Order|Your PO|Item|Qty|Status\n7001|PO-7731|Oak shelf|10|Open")).form is None


def test_a_despatch_note_has_its_own_number_and_not_that_of_the_sales_order():
    reading = read(f"!DELIVERY NOTE\nSales order no: 7001\nDelivery note no: 5520{BODY}", "despatch_note")
    assert values(reading, "number", "order_reference", "net", "total") == ("5520", "PO-7731", "125.00", "150.00")


def test_a_doubtful_number_is_left_out_and_holds_nothing():
    head = "!ORDER CONFIRMATION\nConfirmation no: 7001\nOrder confirmation no: 7002"
    reading = read(head + BODY, "order_acknowledgement")
    assert (values(reading, "number", "net"), doubts(reading)) == ((None, "125.00"), {})


def test_a_handler_declares_a_notice_of_its_own_and_finds_it_among_the_others_too():
    class Tenancy(kit.Handler):
        document_specs = (kit.DocumentSpec("meter_reading", fields=(kit.Field("units", "integer"),), notice=True),)

    declared = DocumentTypes([Tenancy()])
    typing = typed(text := "!METER READING\nUnits: 4410\nRead by: Ann\nFlat: 2", declared=declared)
    assert (typing.type, typing.form) == ("other", "meter_reading")
    assert values(read(text, typing.form, declared=declared), "units") == "4410"
    mail = kit.Mail("", "", None, documents=(kit.Document("1", None, "", type="meter_reading", notice=True),))
    assert mail.documents_of("other") == mail.documents_of("meter_reading") == mail.documents
