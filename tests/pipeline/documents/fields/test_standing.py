import pytest

from pipeline.documents.einvoice import codes
from pipeline.documents.fields import retyped
from pipeline.item.content import Content
from tests.support import post
from tests.support.einvoices import cii, ubl
from tests.support.papers import doubts, invoice, printed, read, typed, values

ALLOWED = """71 80 81 82 83 84 102 130 202 203 204 211 218 219 261 262 295 296 308 325 326 331 380 381 382 383 384 385
386 387 388 389 390 393 394 395 396 420 456 457 458 471 472 473 500 501 502 503 527 532 553 575 623 633 751 780 817 870
875 876 877 935"""
BILLING = (
    "<a:BillingReference><a:InvoiceDocumentReference><b:ID>R-9</b:ID></a:InvoiceDocumentReference></a:BillingReference>"
)
REFERENCED = "<InvoiceReferencedDocument><IssuerAssignedID>R-9</IssuerAssignedID></InvoiceReferencedDocument>"


def xml(text):
    return Content("", xml=(text,))


def referring(code, root="Invoice"):
    return xml(ubl(root, code).replace("<a:OrderReference>", BILLING + "<a:OrderReference>"))


def bill(title, note="", total="120.00"):
    return printed(f"!{title}\n\n{note}\n\nNumber: A-1001\nDate: 2 March 2026\n\n\nTotal  EUR {total}")


def test_every_code_that_en_16931_allows_has_one_meaning():
    assert all((code in codes.PURPOSES) != (code in codes.UNSURE) for code in ALLOWED.split())


@pytest.mark.parametrize(
    ("code", "type", "sure", "self_billed"),
    [
        ("386", "invoice", True, None),
        ("SATIS", "invoice", True, None),
        ("503", "credit_note", True, None),
        ("502", "credit_note", True, "true"),
        ("261", "credit_note", True, "true"),
        *((code, "invoice", True, "true") for code in ("389", "471", "473", "500", "501", "527")),
        ("IADE", "credit_note", False, None),
        *((code, "other", False, None) for code in ("71", "211", "457", "553", "935", "02")),
    ],
)
def test_a_type_code_says_what_is_owed_and_who_wrote_it(code, type, sure, self_billed):
    typing = typed(content := referring(code))
    assert (typing.type, typing.confidence >= 0.95) == (type, sure)
    assert values(read(content, type), "self_billed") == self_billed


def test_a_self_billing_profile_or_root_counts_whatever_the_code():
    profile = "<b:CustomizationID>urn:fdc:peppol.eu:2017:poacc:selfbilling:3.0</b:CustomizationID><b:ID>R-17"
    for text in (ubl().replace("<b:ID>R-17", profile), ubl("SelfBilledInvoice")):
        assert values(read(xml(text)), "self_billed") == "true"


@pytest.mark.parametrize(
    ("title", "note"),
    [
        ("SELF-BILLING INVOICE", ""),
        ("Recipient Created Tax Invoice", ""),
        ("INVOICE", "Self-billed"),
        ("INVOICE", "Raised by the customer on behalf of the supplier"),
        ("INVOICE", "The VAT shown is your output tax due to HMRC"),
        ("Gutschrift", "Abrechnung im Gutschriftsverfahren"),
        ("FACTURE", "Autofacturation"),
        ("AUTOFATTURA", ""),
        ("FACTUUR", "Factuur uitgereikt door afnemer"),
        ("FACTURA", "Facturación por el destinatario"),
        ("FAKTURA VAT", "Samofakturowanie"),
    ],
)
def test_a_printed_bill_that_the_buyer_wrote_says_so(title, note):
    content = bill(title, note)
    assert values(read(content, typed(content).type), "self_billed") == "true"


def test_a_form_that_denies_self_billing_is_an_ordinary_invoice():
    assert values(read(bill("INVOICE", "Self-billing:   No")), "self_billed") is None


@pytest.mark.parametrize(
    "row",
    [
        "Total  -100.00",
        "Total  (100.00)",
        "Total: ($100.00)",
        "Total  100.00-",
        "Total  100,00 €-",
        "Total  100.00 CR",
        "Total  100.00CR",
        "Total  EUR 100.00    CR",
        "Total  −€100.00",
        "Total  € -100.00",
        "Total  -£      100.00",
        "Total  $ (     100.00)",
        "Total  ▲100.00",
        "Total  <100.00>",
    ],
)
def test_an_invoice_with_a_negative_total_is_a_credit_for_a_person_to_see(row):
    reading = read(content := invoice(row))
    typing = retyped(typed(content), reading)
    assert (values(reading, "total"), typing.type, typing.confidence < 0.95) == ("-100.00", "credit_note", True)


def test_a_negative_invoice_is_stored_and_proposed_as_a_credit_note(office):
    result = office.process(post.invoice_mail(total="-1200.00"))
    assert ([each["name"] for each in result["proposed"]], result["actions"]) == (["credit_note.received"], [])
    assert result["documents"][0]["type"] == "credit_note"


@pytest.mark.parametrize("title", ["RETURN INVOICE", "İADE FATURASI", "Facture de retour", "Retourenrechnung"])
def test_a_return_is_no_invoice_and_goes_to_a_person(title):
    typing = typed(bill(title))
    assert (typing.type, typing.confidence < 0.95) == ("credit_note", True)


@pytest.mark.parametrize(
    ("title", "note"),
    [("INVOICE - RETURN", ""), ("INVOICE", "Invoice type   Credit"), ("e-FATURA", "Fatura Tipi:  IADE")],
)
def test_an_invoice_whose_kind_is_a_return_goes_to_a_person(title, note):
    typing = typed(bill(title, note))
    assert (typing.type, typing.confidence < 0.95) == ("credit_note", True)


def test_a_request_to_return_the_invoice_makes_no_return():
    assert typed(invoice("Total  120.00\n\nPlease return invoice with your payment")).type == "invoice"


@pytest.mark.parametrize(
    ("title", "note"),
    [
        ("INVOICE", "This invoice replaces invoice A-0907."),
        ("INVOICE", "Replaces invoice no. A-0907 of 2 February 2026"),
        ("INVOICE", "Supersedes:   A-0907"),
        ("INVOICE", "Cancels and replaces our invoice number A-0907"),
        ("INVOICE", "This invoice supersedes A-0907"),
        ("INVOICE", "Issued in place of invoice #A-0907"),
        ("INVOICE", "Replaces our invoice dated 2 February 2026, no. A-0907"),
        ("INVOICE", "Invoice A-0907 is cancelled and replaced by this invoice."),
        ("INVOICE", "Invoice no. A-0907 is hereby cancelled."),
        ("INVOICE", "Please disregard our invoice A-0907, which was issued in error."),
        ("INVOICE", "This is a corrected version of invoice A-0907."),
        ("INVOICE", "Replaces invoices A-0907 and A-0908"),
        ("CORRECTED INVOICE", "Original invoice no: A-0907"),
        ("INVOICE (REVISED)", "Corrects invoice A-0907"),
        ("Rechnung", "Diese Rechnung ersetzt die Rechnung Nr. A-0907 vom 02.02.2026."),
        ("Korrekturrechnung", "Ersetzt Rechnung A-0907"),
        ("FACTURE", "Annule et remplace la facture n° A-0907"),
        ("Facture rectificative", "Facture d'origine : A-0907"),
        ("FACTURE", "Annule et remplace la facture A-0907"),
        ("FACTURA", "Sustituye a la factura A-0907"),
        ("FATTURA", "Annulla e sostituisce la fattura n. A-0907"),
        ("FACTUUR", "Deze factuur vervangt factuur A-0907"),
        ("FAKTURA", "Ersätter faktura A-0907"),
    ],
)
def test_a_printed_invoice_names_the_one_that_it_replaces(title, note):
    reading = read(content := bill(title, note))
    assert typed(content).type == "invoice"
    assert (values(reading, "number", "replaces"), doubts(reading)) == (("A-1001", "A-0907"), {})


@pytest.mark.parametrize(
    ("title", "note", "type"),
    [
        ("FINAL INVOICE", "Deposit invoice A-0907 was for the first part", "invoice"),
        ("FINAL INVOICE", "Deposit invoice no: A-0907", "invoice"),
        ("INVOICE", "Previous invoice: A-0907", "invoice"),
        ("INVOICE", "This invoice replaces our proforma invoice A-0907", "invoice"),
        ("INVOICE", "Tell us of any error and we will send a corrected invoice.", "invoice"),
        ("INVOICE", "Item      Qty    Price   Amount\nPump        1   120.00   120.00\nReplaces P-0907", "invoice"),
        ("INVOICE", "A revised invoice will follow if the weight differs.", "invoice"),
        ("INVOICE", "Please ignore this invoice if you have paid.", "invoice"),
        ("INVOICE", "If invoice A-1001 is cancelled, a fee applies.", "invoice"),
        ("CREDIT NOTE", "Corrects invoice A-0907", "credit_note"),
    ],
)
def test_a_mere_reference_to_another_document_replaces_nothing(title, note, type):
    reading = read(bill(title, note), type)
    assert (values(reading, "number", "replaces"), doubts(reading)) == (("A-1001", None), {})


@pytest.mark.parametrize(
    "content",
    [bill("REVISED INVOICE"), bill("INVOICE", "Replaces our previous invoice."), xml(ubl(code="384")), xml(cii("472"))],
    ids=range(4),
)
def test_a_correction_that_names_no_invoice_goes_to_a_person(content):
    assert list(doubts(read(content))) == ["replaces"]


@pytest.mark.parametrize(("total", "doubted"), [("120.00", ["sign"]), ("-120.00", [])])
def test_a_correction_is_a_sure_credit_only_by_its_sign(total, doubted):
    assert list(doubts(read(bill("Factura rectificativa", total=total), "credit_note"))) == doubted


def test_only_a_corrected_einvoice_replaces_the_one_that_it_names():
    as_cii = xml(
        cii("384").replace("</ApplicableHeaderTradeSettlement>", REFERENCED + "</ApplicableHeaderTradeSettlement>")
    )
    assert values(read(referring("384")), "replaces") == values(read(as_cii), "replaces") == "R-9"
    assert values(read(referring("380")), "replaces") is None
    assert values(read(referring("381", "CreditNote"), "credit_note"), "replaces") is None


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("Replaces invoice R-8", ("R-8", None)),
        ("Corrected invoice", ("R-9", None)),
        ("Autofacturation", (None, "true")),
    ],
)
def test_what_only_a_note_says_of_an_einvoice_counts(note, expected):
    reading = read(xml(referring("380").xml[0].replace("<b:DueDate>", f"<b:Note>{note}</b:Note><b:DueDate>")))
    assert (values(reading, "replaces", "self_billed"), doubts(reading)) == (expected, {})


def test_what_only_the_page_says_of_an_einvoice_counts():
    page = "!Self-billing invoice\nInvoice no: R-17\nReplaces invoice R-9\n\nTotal  119.00"
    assert values(read(printed(page, xml=(cii(),))), "replaces", "self_billed") == ("R-9", "true")
