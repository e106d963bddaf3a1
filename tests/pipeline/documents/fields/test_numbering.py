import pytest

from tests.support.papers import doubts, invoice, printed, read, values


@pytest.mark.parametrize(
    ("head", "number"),
    [
        ("Invoice No.: INV-0042", "INV-0042"),
        ("Invoice #0042", "0042"),
        ("# INV-0042", "INV-0042"),
        ("INV-0042", "INV-0042"),
        ("No. 42/2026", "42/2026"),
        ("Invoice number    FV 12/03/2026", "FV 12/03/2026"),
        ("Invoice number: 2026 / 017", "2026 / 017"),
        ("Invoice no: RE 4471 Date: 2 March 2026", "RE 4471"),
        ("Invoice no: 4471 PO-7788", "4471"),
        ("Invoice no: 4471 (copy)", "4471"),
        ("Customer no    Invoice no    Order no\n100200         4471          7788", "4471"),
        ("Invoice No. & Date\nEXP/25-26/41\ndt. 2 March 2026", "EXP/25-26/41"),
        ("Invoice no / Számlaszám: HU-77", "HU-77"),
        ("发票号码 Invoice No.: CI2603", "CI2603"),
        ("Account no: 5566\nVAT no: GB123456789\nDocument no: 90001234", "90001234"),
        ("No. 88 Harbour Road, Ningbo\nInvoice no: NB-1", "NB-1"),
        ("Replaces invoice no: 4400\nInvoice no: 4471", "4471"),
        ("Please quote the invoice number 4471 with your payment", "4471"),
        ("Invoice no\nAB-1001              3336 LC Zwijndrecht", "AB-1001"),
    ],
)
def test_the_documents_own_number_is_found(head, number):
    reading = read(invoice(head=head), cover="INV-0042.pdf")
    assert (values(reading, "number"), doubts(reading)) == (number, {})


@pytest.mark.parametrize("head", ["No. 88 Harbour Road", "Invoice no: 02.03.2026", "Phone no: 555 0100", "Invoice no:"])
def test_nothing_else_is_taken_for_a_missing_number(head):
    reading = read(invoice(head=head))
    assert values(reading, "number") is None
    assert "required_fields" in doubts(reading)


def test_an_address_beside_the_title_is_not_the_number():
    assert (
        values(read("Invoice     G-212 Mill Lane, Jodhpur\n\nNUMBER\nM/26/455\n\nTotal  5.00"), "number") == "M/26/455"
    )


@pytest.mark.parametrize("head", ["Invoice no: 4471\nInvoice no: 4472", "Reference: 4471"])
def test_a_number_in_doubt_goes_to_a_person(head):
    assert "number" in doubts(read(invoice(head=head)))


def test_a_credit_note_keeps_its_number_apart_from_the_invoices():
    reading = read("!CREDIT NOTE\nInvoice no: 4471\nCredit note no: CN-12\nTotal  5.00", "credit_note")
    assert values(reading, "number", "invoice_number") == ("CN-12", "4471")


def test_a_credit_note_that_gives_only_an_invoices_number_goes_to_a_person_even_if_the_mail_names_it():
    reading = read("!CREDIT NOTE\nInvoice no: 4471\nTotal  5.00", "credit_note", cover="Credit for invoice 4471")
    assert "number" in doubts(reading)


def test_a_scanned_number_that_may_be_misread_needs_the_mail_to_confirm_it():
    scan = invoice(
        "Net  100.00\nVAT  20.00\nTotal  120.00", head="Invoice no: 0ZK20187", scanned=True, smudged=["0ZK20187"]
    )
    assert "number" in doubts(read(scan, cover="Invoice OZK20187"))
    assert not doubts(read(scan, cover="Invoice 0ZK20187"))


@pytest.mark.parametrize(
    ("line", "records", "order"),
    [
        ("Purchase order: PO-7788", (), "PO-7788"),
        ("PO: PO-7788", (), "PO-7788"),
        ("Your ref: PO-7788", ("PO-7788",), "PO-7788"),
        ("Your ref: JS/114", (), None),
        ("Order no: 550012\nYour ref: PO-7788", ("PO-7788",), "PO-7788"),
        ("Free delivery on every order 300 or over", (), None),
    ],
)
def test_the_order_is_read_from_its_label_or_known_from_the_records(line, records, order):
    assert values(read(invoice(head=f"Invoice no: 1\n{line}"), records=records), "order_reference") == order


def test_a_scanned_order_that_is_no_record_is_left_out():
    scan = printed("Order no: 10-2607", scanned=True)
    assert values(read(scan, records=("IO-2607",)), "order_reference") is None


@pytest.mark.parametrize(
    "head",
    [
        "Your order: verbal\nInvoice no: 10484",
        "Your order:   verbal\nInvoice no:   10484",
        "Your order:   VERBAL 10484\nInvoice no:   10484",
        "Your order:   J. Smith\n10484",
        "     Your order  Ann\nDoc no  10484",
        "Your order\n\n10484 Long Road",
        "Your order    Verbal\n10484",
        "Order no: TEL 10484",
        "Your order     Invoice no\nverbal         10484",
        "Your order     Invoice no\n               10484",
        "Your order\nInvoice 10484",
        "Your order     N/A     10484",
        "Ihre Bestellung:   mündlich\nRechnung 10484",
    ],
)
def test_an_order_that_has_no_number_takes_no_other(head):
    assert values(read(invoice(head=head), records=("10484",)), "order_reference") is None


def test_an_order_may_have_the_invoices_number_if_both_say_so():
    reading = read(invoice(head="Invoice no: 10484\nYour order: 10484"), records=("10484",))
    assert values(reading, "number", "order_reference") == ("10484", "10484")
