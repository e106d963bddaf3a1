import pytest

from pipeline.item.content import Content
from tests.support.papers import Model, printed, typed, workbook

QUOTES_AN_INVOICE = "\n\nInvoice no: 4471\nInvoice date: 2 March 2026\nPurchase order: PO-7788\nAmount due  120.00"
UNTITLED = "Invoice no: 4471\nInvoice date: 2 March 2026\nItem    Qty    Amount\nLamp    2      8.00"


@pytest.mark.parametrize(
    ("title", "type"),
    [
        ("TAX INVOICE", "invoice"),
        ("I N V O I C E", "invoice"),
        ("Consulting invoice", "invoice"),
        ("COMMERCIAL INVOICE & PACKING LIST", "invoice"),
        ("Pro-Forma Invoice", "proforma_invoice"),
        ("INVOICE (PRO FORMA)", "proforma_invoice"),
        ("CREDIT MEMO", "credit_note"),
        ("Stornorechnung", "credit_note"),
        ("Facture d'avoir", "credit_note"),
        ("PURCHASE ORDER", "purchase_order"),
        ("Devis", "quotation"),
        ("装 箱 单", "packing_list"),
        ("AIR WAYBILL", "bill_of_lading"),
        ("Certificato di origine", "certificate_of_origin"),
        ("Certificate of Analysis", "lab_report"),
        ("Aangifte ten invoer", "customs_declaration"),
        ("Informe de servicio", "service_report"),
        ("Payment Reminder", "other"),
        ("Mahnung", "other"),
        ("STATEMENT OF ACCOUNT", "other"),
        ("Order Confirmation", "other"),
        ("Remittance advice", "other"),
        ("Request for Quotation", "other"),
    ],
)
def test_the_heading_decides_whatever_is_quoted_and_whatever_the_file_is_called(title, type):
    typing = typed(f"Arden Works Ltd\n\n!{title}{QUOTES_AN_INVOICE}", "invoice.pdf", "Our invoice is attached")
    assert (typing.type, typing.confidence >= 0.95) == (type, True)
    assert title in typing.evidence


def test_a_label_in_the_same_type_size_is_not_a_heading():
    typing = typed("Arden Works       INVOICE\nPurchase Order    PO-7788\nPacking list: PL-1\nInvoice number: 1")
    assert (typing.type, typing.confidence >= 0.95) == ("invoice", True)


def test_an_invoice_with_no_heading_is_known_by_its_labels_and_its_table():
    assert (typed(UNTITLED).type, typed(UNTITLED).confidence >= 0.95) == ("invoice", True)


@pytest.mark.parametrize(
    "text",
    [
        f"A friendly nudge{QUOTES_AN_INVOICE}\nThis sum is overdue.",
        f"A friendly nudge{QUOTES_AN_INVOICE}",
        f"Hello again, this is a reminder that we have not been paid.\n{UNTITLED}",
        f"!INVOICE{QUOTES_AN_INVOICE}\nThis is not a tax invoice.",
        f"!INVOICE{QUOTES_AN_INVOICE}\n\n\nPRO FORMA",
        "!INVOICE          !CREDIT NOTE",
    ],
)
def test_what_may_not_be_an_invoice_goes_to_a_person(text):
    assert typed(text, "invoice.pdf", "See the invoice").confidence < 0.95


def test_a_german_credit_that_the_buyer_wrote_is_not_taken_for_a_credit_note():
    typing = typed("!Gutschrift\nAbrechnung im Gutschriftsverfahren")
    assert (typing.type, typing.confidence < 0.95) == ("invoice", True)


@pytest.mark.parametrize("content", [printed("Tomato soup\nServes four"), Content(""), printed("")])
def test_a_files_name_and_its_mail_alone_type_nothing(content):
    assert typed(content, "invoice.pdf", "Invoice attached").type is None


def test_a_bare_list_of_cartons_and_weights_is_a_packing_list():
    typing = typed(workbook(Sheet1="sku|description|cartons|gross_weight_kg\nL-1|Lamp|20|200"), "packing.csv")
    assert (typing.type, typing.confidence >= 0.95) == ("packing_list", True)


def test_a_heading_with_one_letter_misread_counts_on_a_scan():
    assert typed(printed("!Purchase Ordor\nDate: 2 March 2026", scanned=True)).type == "purchase_order"


def test_a_cover_page_and_an_annex_do_not_change_the_type():
    typing = typed(printed("Dear Ann,\nwith our thanks", f"!INVOICE{QUOTES_AN_INVOICE}", "!DELIVERY NOTE\nLamp  2"))
    assert (typing.type, typing.confidence >= 0.95) == ("invoice", True)


def test_a_model_is_asked_only_when_the_rules_are_unsure():
    model = Model({"type": "quotation", "quote": "INVOICE"})
    assert (typed(f"!INVOICE{QUOTES_AN_INVOICE}", model=model).type, model.asked) == ("invoice", [])


def test_a_models_word_alone_is_a_proposal():
    model = Model({"type": "invoice", "quote": "Számla"})
    typing = typed("!SZÁMLA\nFizetendő 127,00", model=model)
    assert (typing.type, typing.confidence, typing.version, model.asked[0][0]) == (
        "invoice",
        0.7,
        "model",
        "document_type",
    )


def test_a_model_that_agrees_with_the_rules_settles_the_type():
    text = "Invoice no: 4471\nInvoice date: 2 March 2026"
    assert (
        typed(text).confidence < 0.95 <= typed(text, model=Model({"type": "invoice", "quote": "Invoice no"})).confidence
    )


@pytest.mark.parametrize("answer", [("invoice", "Invoice 17"), ("invoice", ""), ("menu", "soup"), ("unknown", "soup")])
def test_an_answer_with_no_true_quote_or_no_known_type_counts_for_nothing(answer):
    assert typed("Tomato soup", model=Model({"type": answer[0], "quote": answer[1]})).type is None
