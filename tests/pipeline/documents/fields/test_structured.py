import pytest

from pipeline.item.content import Content
from tests.support.einvoices import IBAN, cii, ubl, zugferd_1
from tests.support.papers import doubts, lines, printed, read, typed, values

FIELDS = {
    "number": "R-17", "issue_date": "2026-03-04", "due_date": "2026-04-03", "currency": "EUR", "net": "100.00",
    "tax": "19.00", "total": "119.00", "amount_due": "69.00", "prepaid": "50.00",
    "iban": IBAN, "order_reference": "PO-7788",
    "issuer": "Nordholz GmbH", "issuer_tax_id": "DE999999999",
}  # fmt: skip
ENVELOPE = '<StandardBusinessDocument xmlns="urn:sbdh"><StandardBusinessDocumentHeader/>{}</StandardBusinessDocument>'
PAGE = f"""
    !Invoice
    Invoice no: R-17
    Invoice date: 4 March 2026
    Item      Qty    Price    Amount
    Shelf       2    50.00    100.00
    Net                       100.00
    VAT 19%                    19.00
    Total EUR                 119.00
    IBAN {IBAN}"""


def xml(*texts):
    return Content("", xml=texts)


@pytest.mark.parametrize("text", [ubl(), cii(), zugferd_1(), ENVELOPE.format(ubl())], ids=["UBL", "CII", "ZF1", "SBD"])
def test_every_syntax_gives_the_same_invoice(text):
    reading = read(xml("<notes/>", text))
    assert ({name: value.text for name, value in reading.fields.items()}, doubts(reading)) == (FIELDS, {})
    assert lines(reading, "description", "quantity", "unit_price", "amount") == [("Shelf", "2", "50.00", "100.00")]


@pytest.mark.parametrize(
    ("text", "type"),
    [
        (ubl(), "invoice"),
        (ubl("CreditNote", "381"), "credit_note"),
        (ubl(code="381"), "credit_note"),
        (cii("381"), "credit_note"),
        (cii("325"), "proforma_invoice"),
        (cii("384"), "invoice"),
    ],
    ids=range(6),
)
def test_the_type_comes_from_the_xml_whatever_the_file_is_called(text, type):
    typing = typed(xml(text), "purchase order.xml")
    assert (typing.type, typing.confidence) == (type, 1.0)


def test_an_unknown_type_code_goes_to_a_person():
    assert typed(xml(cii("999"))).confidence < 0.95


def test_other_xml_with_an_invoice_element_is_no_einvoice():
    assert typed(xml("<Invoice><ID>1</ID></Invoice>")).type is None


@pytest.mark.parametrize(
    ("change", "control"),
    [
        ({"total": "191.00"}, "totals_add_up"),
        ({"line": "90.00"}, "lines_add_up"),
        ({"total": "119,00"}, "xml_values"),
        ({"total": "NaN"}, "xml_values"),
        ({"issued": "2026-02-30"}, "xml_values"),
        ({"account": IBAN[:-1] + "1"}, "iban_check_digits"),
    ],
)
def test_xml_is_checked_as_a_page_is(change, control):
    assert control in doubts(read(xml(ubl(**change))))


def test_an_account_that_is_no_iban_is_kept_as_an_account():
    assert values(read(xml(ubl(account="5402 9681"))), "iban", "account") == (None, "54029681")


def test_xml_that_agrees_with_its_page_is_accepted_and_takes_its_boxes():
    reading = read(printed(PAGE, xml=(cii(),)))
    assert not doubts(reading)
    assert reading.fields["total"].page == reading.lines[0]["amount"].page == 1


@pytest.mark.parametrize(
    "changes",
    [
        {"R-17": "R-18"},
        {"R-17": "R-171"},
        {"4 March": "5 March"},
        {"EUR": "USD"},
        {IBAN: "GB82WEST12345698765432"},
        {f"IBAN {IBAN}": "Bank: Harbour Bank, account no 55667788"},
        {"50.00": "60.00", "100.00": "120.00", "119.00": "142.80", "19.00": "22.80"},
        {"119.00": "191.00"},
    ],
)
def test_where_the_page_and_the_xml_disagree_a_person_decides(changes):
    page = PAGE
    for old, new in changes.items():
        page = page.replace(old, new)
    reading = read(printed(page, xml=(cii(),)))
    assert "xml_matches_page" in doubts(reading)
    assert values(reading, "number", "total") == ("R-17", "119.00")


def test_a_page_that_says_proforma_puts_its_xmls_type_in_doubt():
    assert typed(printed(PAGE.replace("!Invoice", "!PROFORMA INVOICE"), xml=(cii(),))).confidence < 0.95


@pytest.mark.parametrize(
    "texts", [(cii()[:-30],), (ubl(), ubl(total="1.00")), ('<!DOCTYPE a [<!ENTITY b "c">]>' + cii(),)], ids=range(3)
)
def test_an_unreadable_or_second_einvoice_goes_to_a_person(texts):
    assert "xml_values" in doubts(read(printed(PAGE, xml=texts)))


def test_a_page_that_names_another_of_our_orders_than_its_xml_goes_to_a_person():
    content = printed(f"{PAGE}\n    Order no: PO-9900", xml=(cii(),))
    assert "xml_matches_page" in doubts(read(content, records=("PO-7788", "PO-9900")))
    assert not doubts(read(content, records=("PO-7788",)))


def test_a_credit_note_whose_xml_has_a_negative_total_goes_to_a_person():
    assert "sign" in doubts(read(xml(ubl("CreditNote", "381", total="-119.00")), "credit_note"))


@pytest.mark.parametrize(
    "text",
    [
        ubl().replace("50.00</b:PriceAmount>", "5000.00</b:PriceAmount><b:BaseQuantity>100</b:BaseQuantity>"),
        cii().replace("50.00</ChargeAmount>", "500.00</ChargeAmount><BasisQuantity>10.0000</BasisQuantity>"),
        cii().replace("50.00</ChargeAmount>", "50.00</ChargeAmount><BasisQuantity>2</BasisQuantity>"),
        cii().replace("50.00</ChargeAmount>", "50.00</ChargeAmount><BasisQuantity>0</BasisQuantity>"),
    ],
    ids=range(4),
)
def test_a_price_for_many_is_given_for_one(text):
    assert lines(read(xml(text)), "unit_price", "price_base") == [("50.00", None)]


@pytest.mark.parametrize(
    ("charges", "carriage"),
    [
        ([("true", "FC", "", "12.00")], "12.00"),
        ([("true", "", "Versandkosten", "12.00"), ("true", "PC", "", "3.00"), ("false", "95", "", "5.00")], "15.00"),
        ([("true", "FC", "", "12.00"), ("false", "", "Freight rebate", "2.00")], "10.00"),
        ([("true", "", "Tooling", "12.00")], None),
        ([("false", "", "Freight rebate", "2.00")], None),
    ],
)
def test_charges_on_the_whole_that_are_for_freight_or_packing_are_carriage(charges, carriage):
    in_ubl = """<AllowanceCharge><ChargeIndicator>{}</ChargeIndicator>
        <AllowanceChargeReasonCode>{}</AllowanceChargeReasonCode><AllowanceChargeReason>{}</AllowanceChargeReason>
        <Amount>{}</Amount></AllowanceCharge>"""
    in_cii = """<SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>{}</Indicator></ChargeIndicator>
        <ReasonCode>{}</ReasonCode><Reason>{}</Reason><ActualAmount>{}</ActualAmount></SpecifiedTradeAllowanceCharge>"""
    for text, form, place in ((ubl(), in_ubl, "<a:PaymentMeans>"), (cii(), in_cii, "<SpecifiedTradePaymentTerms>")):
        charged = text.replace(place, "".join(form.format(*each) for each in charges) + place)
        assert values(read(xml(charged)), "carriage") == carriage


def test_a_charge_for_logistics_is_carriage():
    charge = "<SpecifiedLogisticsServiceCharge><AppliedAmount>7.50</AppliedAmount></SpecifiedLogisticsServiceCharge>"
    place = "<SpecifiedTradePaymentTerms>"
    assert values(read(xml(zugferd_1().replace(place, charge + place))), "carriage") == "7.50"
