import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.documents.doctypes import split_pages
from pipeline.documents.fields.check_digits import is_container, is_iban
from pipeline.item.content import Content
from tests.support.papers import TYPES, doubts, invoice, printed, read, typed, values, workbook

IBAN, SECOND = "GB82WEST12345698765432", "DE89370400440532013000"


@pytest.mark.parametrize(
    "written",
    [
        "IBAN: GB82 WEST 1234 5698 7654 32 BIC WESTGB2L",
        f"Pay to {IBAN}.",
        "IBAN GB82 WEST 1234\n5698 7654 32",
        "IBAN  GB82  WEST  1234  5698  7654  32",
        "iban: gb82 west 1234 5698 7654 32",
    ],
)
def test_an_iban_is_read_however_it_is_grouped(written):
    reading = read(invoice(f"Total  5.00\n\n{written}"))
    assert (values(reading, "iban"), doubts(reading)) == (IBAN, {})


@pytest.mark.parametrize("written", ["GB82 WEST 1234 5698 7654 33", "GB82 WEST 1234 5698 7654"])
def test_an_iban_that_fails_its_check_goes_to_a_person(written):
    assert "iban_check_digits" in doubts(read(invoice(f"Total  5.00\n\nIBAN: {written}")))


@given(st.integers(8, 21), st.integers(1, 9))
def test_any_one_changed_digit_fails_an_ibans_check(place, step):
    assert is_iban(IBAN)
    assert not is_iban(f"{IBAN[:place]}{(int(IBAN[place]) + step) % 10}{IBAN[place + 1 :]}")


def test_every_account_is_given_so_that_an_added_one_shows():
    assert values(read(invoice(f"Total  5.00\n\nIBAN {IBAN}\nIBAN {SECOND}")), "iban", "other_ibans") == (IBAN, SECOND)


@pytest.mark.parametrize(
    "line", ["VAT no NL123456789B01", f"We collect by direct debit from {IBAN}", "IBAN DE89 **** **** 3000"]
)
def test_what_is_not_the_suppliers_account_is_left_out(line):
    reading = read(invoice(f"Total  5.00\n\n{line}"))
    assert (values(reading, "iban"), doubts(reading)) == (None, {})


def test_an_account_number_counts_only_among_bank_details():
    assert (
        values(read(invoice("Total  5.00\n\nBank: Harbour Bank\nA/C No: 0099-2210-7745")), "account") == "009922107745"
    )
    assert values(read(invoice(head="Invoice no: 1\nAccount no: 55667788")), "account") is None


def test_the_issuer_is_not_the_addressee():
    text = """
        !INVOICE
        Bill to:                   From:
        Example Imports Ltd        Arden Works Ltd
        VAT no: GB111111111        VAT no: GB 222 2222 22"""
    assert values(read(text), "issuer", "issuer_tax_id") == ("Arden Works Ltd", "GB222222222")


def test_a_tax_number_that_may_be_either_partys_is_left_out():
    assert values(read(invoice("VAT no: GB111111111\n\n\nVAT no: GB222222222")), "issuer_tax_id") is None


def test_containers_are_listed_and_a_bills_number_is_not_one():
    reading = read("!BILL OF LADING\nB/L no: ABCU1234567\nCSQU 305438-3 / 40HC\nCSQU3054383", "bill_of_lading")
    assert (values(reading, "number", "containers"), doubts(reading)) == (("ABCU1234567", "CSQU3054383"), {})


def test_a_container_with_a_wrong_check_digit_goes_to_a_person():
    assert not is_container("CSQU3054384")
    assert "CSQU3054384" in doubts(read("Container: CSQU3054384", "packing_list"))["container_check_digit"]


TESTS = "Test       Limit     Verdict\nLead       90 ppm    Pass\nCadmium    75 ppm    {}\n\n"


@pytest.mark.parametrize(
    ("text", "result"),
    [
        (TESTS.format("Pass"), "pass"),
        (TESTS.format("Fail"), "fail"),
        (TESTS.format("Fail") + "Overall result: FAIL", "fail"),
        ("Conclusion: The sample does not comply with the standard.", "fail"),
        ("Conclusion: The sample complies with the standard.", "pass"),
        ("Conclusion: The sample complies with the limit for lead but\nfails the limit for cadmium.", "fail"),
        ("Test requested    Conclusion\nLead              PASS\nPhthalates        FAIL", "fail"),
        (TESTS.format("does not comply"), "fail"),
        (TESTS.format("Pass") + "Drop       No failure    Pass", "pass"),
        (TESTS.format("N/A"), "pass"),
        (TESTS.format("Pass") + "Overall result: PASS\nWe are not liable for any failure of the goods.", "pass"),
        ("Gesamtergebnis: nicht bestanden", "fail"),
        ("Conclusion : NON CONFORME", "fail"),
        ("检测结论：不合格", "fail"),
        ("P = Pass, F = Fail\nLead  12 ppm", None),
    ],
)
def test_a_lab_reports_result_is_read(text, result):
    reading = read(text, "lab_report")
    assert (values(reading, "result"), doubts(reading)) == (result, {})


@pytest.mark.parametrize(
    "text",
    [
        TESTS.format("Fail") + "Overall result: PASS",
        TESTS.format("Pending"),
        TESTS.format("Too high"),
        TESTS.format("Pass") + "In our opinion the samples do not meet the standard.",
        "Conclusion: complies, except for the label",
    ],
)
def test_a_result_that_is_open_or_at_odds_goes_to_a_person(text):
    reading = read(text, "lab_report")
    assert (values(reading, "result"), list(doubts(reading))) == (None, ["result"])


@pytest.mark.parametrize("mark", ["DRAFT", "*** CANCELLED ***", "Value for customs purposes only"])
def test_an_invoice_that_is_not_for_payment_goes_to_a_person(mark):
    assert "final" in doubts(read(invoice(f"Total  5.00\n\n{mark}")))


def test_plain_text_is_read_with_no_boxes():
    reading = read(
        Content(
            "INVOICE\nInvoice no:\tA-1\nItem\tQty\tPrice\tAmount\nOak shelf, oiled\t2\t4.00\t8.00\nTotal\t\t\t$8.00"
        )
    )
    assert (values(reading, "number", "total"), len(reading.lines), reading.fields["total"].box) == (
        ("A-1", "8.00"),
        1,
        None,
    )


def test_each_sheet_of_a_workbook_is_not_mixed_into_the_invoice():
    book = workbook(CI="INVOICE\nNo.|CI-1\nTotal|USD 50.00", PL="PACKING LIST\nNo.|PL-1\nTotal|1200")
    reading = read(book)
    assert (values(reading, "number", "total"), doubts(reading)) == (("CI-1", "50.00"), {})


PIECES = st.sampled_from(
    [
        "Invoice",
        "no",
        "#",
        "Date",
        "Total",
        "VAT",
        "20%",
        "Net",
        "Qty",
        "Amount",
        "Description",
        ":",
        "-",
        "(",
        ")",
        "/",
        "1",
        "0",
        "0.00",
        "1.250",
        "12,50",
        "31/02/2026",
        "1/2/26",
        "€",
        "$",
        "IBAN",
        "DE89",
        "PO",
        "From",
        "Bill to",
        "Result",
        "not",
        "Pass",
        "Page",
        "合计",
        "٣",
        "²",
        "İ",
        "ß",
        "\xad",
        "....",
        "\n",
        "\n",
        "\n",
        " ",
        "  ",
    ]
)


@given(st.lists(PIECES, max_size=60).map(" ".join), st.sampled_from(list(TYPES)), st.booleans())
def test_any_jumble_of_words_is_read_and_each_value_lies_on_its_page(text, type, scanned):
    content = printed(text, text, scanned=scanned)
    assert [page for part in split_pages(content, TYPES) for page in part] == [0, 1]
    assert typed(content).type in (None, *TYPES)
    for value in read(content, type).fields.values():
        assert value.page in (1, 2)
        assert value.box[0] <= value.box[2]
