from datetime import date

import pytest

from handlers.kit.testing import CannedRouter, action_of, document, mail
from pipeline.meaning import Method
from tests.support.meaning import OWNERS, completed, published, understand, usual_reader

INVOICE = document("invoice", number="A-1", total="120.00", currency="EUR", due_date="2026-04-03")
LADING, PACKING = document("bill_of_lading"), document("packing_list")
TABLE = "Test report\nLead\t90\t12\tcomplies\nNickel\t5\t9\t{0}\nConclusion\nThe samples {1} with the standard."


def test_a_plain_invoice_is_settled_by_its_document_with_no_model():
    message, router = mail("Please find our invoice attached.", INVOICE), CannedRouter(local=True)
    choice = usual_reader().categorise(message, router)
    assert (choice.method, choice.scores, router.asked) == (Method.DOCUMENT, {}, [])
    assert understand(message).actions[0].payload == INVOICE.fields


def test_each_invoice_and_credit_note_is_an_action_of_its_own():
    credit = document("credit_note", number="C-1", total="-20.00", currency="EUR")
    meaning = understand(mail("See attached.", INVOICE, document("invoice", number="A-2", total="5.00"), credit))
    assert published(meaning) == ["invoice.received", "invoice.received", "credit_note.received"]
    assert [action.payload["total"] for action in meaning.actions] == ["120.00", "5.00", "20.00"]


@pytest.mark.parametrize(
    "text", ["This invoice is now overdue.", "Draft for your check.", "Unsere Zahlungserinnerung."]
)
def test_an_invoice_that_is_not_presented_for_payment_is_not_published(text):
    assert published(understand(mail(text, INVOICE))) == []


TYPED = "Invoice no. A-778, total USD 385.00, is due on 20 March."


@pytest.mark.parametrize("more", ["", "Net USD 350.00, tax USD 35.00.", "Overdue accounts attract interest."])
def test_a_bill_that_is_plainly_written_out_in_the_mail_needs_no_document(more):
    action = completed("invoice.received", f"{TYPED} {more}")
    payload = {"number": "A-778", "total": "385.00", "currency": "USD", "due_date": "2026-03-20"}
    assert (action.payload, action.doubt) == (payload, None)


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("VAT is to be added.", "without tax"),
        ("Download it from our portal.", "may not be a new bill"),
        ("It replaces the previous one.", "may not be a new bill"),
        ("We will collect it by direct debit.", "may not be a new bill"),
        ("You have paid USD 100.00.", "other sums"),
        ("We have had USD 100.00, which leaves USD 285.00.", "other sums"),
        ("It is still unpaid.", "may be a reminder"),
    ],
)
def test_any_other_bill_with_no_document_is_only_proposed(more, reason):
    assert reason in completed("invoice.received", f"{TYPED} {more}").doubt


def test_a_typed_bill_is_not_published_beside_a_file_that_may_be_the_bill():
    assert "not recognised" in completed("invoice.received", TYPED, document(None)).doubt


def test_a_reminder_has_its_copy_only_beside_it_and_chases_what_the_mail_says():
    action = completed("payment.reminded", "This one is overdue.", INVOICE, sent_on=date(2026, 4, 20))
    assert (action.payload, action.doubt) == ({"number": "A-1", "total": "120.00", "currency": "EUR"}, None)
    assert (action.document, action.attachments) == (None, (INVOICE,))
    assert completed("payment.reminded", "EUR 20.00 is overdue.", INVOICE).payload["total"] == "20.00"


def test_a_bill_that_may_be_new_is_not_lost_behind_a_reminder_or_a_statement():
    assert "different values for number" in completed("payment.reminded", "Invoice A-700 is overdue.", INVOICE).doubt
    assert "may be a new one" in completed("statement.received", "Our statement is attached.", INVOICE).doubt


@pytest.mark.parametrize(
    ("dates", "is_held"),
    [
        ({}, True),
        ({"issue_date": "2026-02-10", "due_date": "2026-04-03"}, True),
        ({"issue_date": "2026-03-02", "due_date": "2026-03-02"}, True),
        ({"issue_date": "2026-01-05"}, False),
        ({"issue_date": "2026-01-05", "due_date": "2026-02-04"}, False),
    ],
)
def test_an_invoice_is_a_reminders_copy_only_if_it_is_old_enough_to_be_chased(dates, is_held):
    bill = document("invoice", number="A-2", total="5.00", **dates)
    assert bool(completed("payment.reminded", "Your account is overdue. See attached.", bill).doubt) is is_held


@pytest.mark.parametrize(("result", "name", "other"), [("pass", "passed", "failed"), ("fail", "failed", "passed")])
def test_a_printed_result_names_the_action_and_vetoes_the_other(result, name, other):
    report = document("lab_report", number="TR-118", result=result)
    action = action_of(OWNERS["lab.passed"], mail("See attached.", report))
    assert (action.name, action.doubt) == (f"lab.{name}", None)
    assert completed(f"lab.{other}", "See attached.", report).doubt == "The report says otherwise"


def test_a_set_of_shipping_documents_is_one_action_though_it_holds_an_invoice():
    meaning = understand(mail("Shipping documents attached.", INVOICE, LADING, PACKING))
    assert published(meaning) == ["shipment.documents_received"]
    assert meaning.actions[0].attachments == (INVOICE, LADING, PACKING)


def test_a_packing_list_by_itself_is_not_published_as_a_set_of_shipping_documents():
    assert published(understand(mail("Send the lorry whenever suits. Carton list attached.", PACKING))) == []


def test_an_invoice_for_payment_is_not_lost_in_the_papers_beside_it():
    assert "shipment.documents_received" not in published(
        understand(mail("Our freight invoice is attached for payment, with a copy of the B/L.", INVOICE, LADING))
    )


@pytest.mark.parametrize(
    ("row", "verdict", "name"), [("complies", "comply", "lab.passed"), ("fails", "do not comply", "lab.failed")]
)
def test_a_reports_verdict_gives_the_result(row, verdict, name):
    report = document("lab_report", TABLE.format(row, verdict), number="TR-118")
    (action,) = understand(mail("Test report attached.", report)).actions
    assert (action.name, action.payload, action.doubt) == (name, {"report_number": "TR-118"}, None)


def test_a_mail_cannot_pass_a_sample_that_its_report_fails():
    report = document("lab_report", TABLE.format("fails", "do not comply"))
    assert "lab.passed" not in published(understand(mail("The sample passed all tests.", report)))


@pytest.mark.parametrize(("template", "name"), [("rfq", "quote.received"), ("freight_rfq", "freight.quoted")])
def test_a_quotation_is_for_what_we_asked_about(template, name):
    quotation = document("quotation", total="900.00", currency="USD")
    (action,) = understand(mail("See attached.", quotation, template=template)).actions
    assert (action.name, action.payload) == (name, quotation.fields)


def test_a_total_on_which_mail_and_document_differ_goes_to_a_person():
    entry = document("customs_declaration", total="1300.00", currency="GBP")
    assert "different values for total" in completed("customs.duty_raised", "Duty of £1,200 is due.", entry).doubt


def introduced(note, **fields):
    return completed("invoice.received", note, document("invoice", number="A-2", total="1200.00", **fields))


@pytest.mark.parametrize(
    ("note", "reason"),
    [
        ("This replaces invoice A-1, which had a wrong price.", "may replace another"),
        ("Our corrected invoice is attached.", "may replace another"),
        ("It supersedes the previous one.", "may replace another"),
        ("Here is the self-billed invoice.", "may be self-billed"),
        ("Please deduct your deposit of USD 300.00.", "Less may be left"),
        ("It is for USD 1,200.00. After your deposit of USD 300.00, USD 900.00 remains.", "Less may be left"),
    ],
)
def test_what_only_the_covering_note_says_of_an_invoice_holds_it(note, reason):
    assert reason in introduced(note).doubt


@pytest.mark.parametrize(
    ("note", "fields"),
    [
        ("Our invoice for the replacement lids is attached. Our bank is Chase.", {}),
        ("The order was USD 1,500.00 and your deposit USD 300.00, so this is for USD 1,200.00.", {}),
        ("Our invoice for the deposit is attached.", {}),
        ("We took off your deposit of USD 300.00.", {"amount_due": "900.00"}),
    ],
)
def test_a_covering_note_that_agrees_with_its_invoice_holds_nothing(note, fields):
    assert introduced(note, **fields).doubt is None


def test_a_due_date_is_taken_from_the_covering_note_if_the_invoice_has_none():
    note = "Invoice attached, due on 30 March 2026."
    assert introduced(note).payload["due_date"] == "2026-03-30"
    assert introduced(note, due_date="2026-04-02").payload["due_date"] == "2026-04-02"
    assert "due_date" not in introduced("Invoice attached. The goods are due on 30 March 2026.").payload
