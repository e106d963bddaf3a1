import pytest

from tests.support.papers import doubts, invoice, read, values


def dated(head, body="Total  120.00", **options):
    return read(invoice(body, head=f"Invoice no: A-1001\n{head}"), **options)


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-04", "2026/3/4", "4 March 2026", "March 4, 2026", "4th March, 2026", "04-MAR-26", "04MAR2026",
        "MAR.04,2026", "4. März 2026", "04.03.2026", "4.3.26", "4 mars 2026", "4 de marzo de 2026", "4 marzo 2026",
        "4 maart 2026", "2026年3月4日", "2026년 3월 4일",
        "20260304", "Wednesday, March 4, 2026", "2026-03-04 09:30", "04. 03. 2026",
    ],
)  # fmt: skip
def test_a_date_is_read_in_any_usual_form(written):
    reading = dated(f"Date: {written}")
    assert (values(reading, "issue_date"), doubts(reading)) == ("2026-03-04", {})


@pytest.mark.parametrize(
    ("more", "options", "day"),
    [
        ("Delivered: 27/03/2026", {}, "2026-04-03"),
        ("Delivered: 02/27/2026", {}, "2026-03-04"),
        ("Dates are MM/DD/YYYY", {}, "2026-03-04"),
        ("Due date: 03/05/2026\nTerms: 30 days", {}, "2026-04-03"),
        ("Due date: 04/03/2026\nTerms: net 30", {}, "2026-03-04"),
        ("Currency: GBP", {}, "2026-04-03"),
        ("Currency: USD\n12 Elm St, Dayton, OH 45402", {}, "2026-03-04"),
        ("", {"sent_on": "2026-03-05"}, "2026-03-04"),
        ("", {"sent_on": "2026-04-06"}, "2026-04-03"),
        ("", {"date_order": "month_first"}, "2026-03-04"),
        ("Delivered: 27/03/2026", {"date_order": "month_first"}, "2026-04-03"),
    ],
)
def test_the_order_of_day_and_month_is_settled_by_evidence(more, options, day):
    reading = dated(f"Date: 03/04/2026\n{more}", **options)
    assert (values(reading, "issue_date"), doubts(reading)) == (day, {})


def test_a_date_that_may_start_with_its_year_goes_to_a_person():
    assert "date_format" in doubts(dated("Date: 26/03/04", sent_on="2026-03-05"))
    assert not doubts(dated("Date: 26/03/26", sent_on="2026-03-27"))


def test_a_european_language_puts_the_day_first():
    reading = read("!FACTURE\nFacture n° F-12\nDate de facture : 03/04/2026\nTotal TTC  12,00 €")
    assert values(reading, "issue_date") == "2026-04-03"


@pytest.mark.parametrize("more", ["", "Shipped: 27/03/2026\nOrdered: 02/27/2026"])
def test_a_date_that_stays_ambiguous_goes_to_a_person(more):
    assert "03/04/2026" in doubts(dated(f"Date: 03/04/2026\n{more}"))["date_format"]


@pytest.mark.parametrize(
    "head",
    [
        "Delivery date: 1 March 2026\nDate: 4 March 2026",
        "Order no: 77001 Date: 1 March 2026\nInvoice date: 4 March 2026",
        "Date: 4 March 2026\n\nOrder no: 77001    Date: 1 March 2026",
        "Due date         Invoice date\n3 April 2026     4 March 2026",
        "Due             Invoice\ndate            date\n3 April 2026    4 March 2026",
        "Service date,    1 March 2026\n\nLeeds, 4 March 2026",
    ],
)
def test_other_dates_are_not_taken_for_the_documents_own(head):
    assert values(dated(head), "issue_date") == "2026-03-04"


def test_a_date_that_follows_the_number_is_the_documents_own():
    assert values(read("!Rechnung Nr. 2026-17 vom 04.03.2026\nSumme  12,00 €"), "number", "issue_date") == (
        "2026-17",
        "2026-03-04",
    )


def test_a_date_may_run_on_into_the_next_line_of_a_paragraph():
    head = "Date 4 March 2026; our thanks for the order; Payment due 18\nApril 2026."
    assert values(dated(head), "due_date") == "2026-04-18"


def test_an_invoice_with_only_a_delivery_date_has_no_date_of_issue():
    reading = dated("Delivery date: 1 March 2026")
    assert (values(reading, "issue_date"), doubts(reading)) == (None, {})


@pytest.mark.parametrize(
    "head", ["Date: 4 March 2062", "Date: 4 March 1926", "Date: 4 March 2026\nDue date: 1 March 2026"]
)
def test_an_implausible_date_goes_to_a_person(head):
    assert "plausible_date" in doubts(dated(head, sent_on="2026-03-05"))


def test_a_booking_gives_its_number_and_days():
    text = "!BOOKING CONFIRMATION\nBooking no: NB2603117\nETD            ETA\n18 Mar 2026    25 Apr 2026"
    assert values(read(text, "other"), "booking_number", "etd", "eta") == ("NB2603117", "2026-03-18", "2026-04-25")


def test_a_port_may_stand_between_a_label_and_its_day():
    text = "ETD Ningbo: 18 Mar 2026\nETA Le Havre: 25 Apr 2026"
    assert values(read(text, "other"), "etd", "eta") == ("2026-03-18", "2026-04-25")


def test_a_quotation_gives_the_day_until_which_it_holds():
    text = "!QUOTATION\nDate: 2 March 2026\nThis quotation is valid until 31 March 2026."
    assert values(read(text, "quotation"), "issue_date", "valid_until") == ("2026-03-02", "2026-03-31")


@pytest.mark.parametrize(
    "written",
    [
        *(
            "115/03/04",
            "115.3.4",
            "115-03-04",
            "1150304",
            "115年3月4日",
            "中華民國 115 年 03 月 04 日",
            "ROC 115/03/04",
        ),
        *("令和8年3月4日", "R8.3.4", "R08/03/04", "2569-03-04", "4 March 2569", "4 มีนาคม พ.ศ. 2569", "4 มี.ค. 2569"),
    ],
)
def test_a_year_of_another_calendar_is_converted(written):
    reading = read(invoice(head=f"Invoice no: A-1\nInvoice date: {written}\nDue date: {written}"), sent_on="2026-03-05")
    assert (values(reading, "issue_date", "due_date"), doubts(reading)) == (("2026-03-04", "2026-03-04"), {})


@pytest.mark.parametrize("label", ["Invoice date", "Due date"])
@pytest.mark.parametrize("written", ["1447/09/15", "15/09/1447", "14/03/69", "8年3月4日", "31.02.2026", "2082-11-20"])
def test_a_date_whose_calendar_is_not_known_goes_to_a_person(label, written):
    assert doubts(read(invoice(head=f"Invoice no: A-1\n{label}: {written}"), sent_on="2026-03-05"))


def test_a_japanese_year_without_its_era_goes_to_a_person():
    assert "date_format" in doubts(read(invoice(head="Invoice no: A-1\nDate: 08.03.04"), sent_on="2026-03-05"))
