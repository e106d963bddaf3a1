from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.papers import doubts, invoice, read, values


@pytest.mark.parametrize(
    ("written", "total", "currency"),
    [
        ("$1,234.50", "1234.50", "USD"),
        ("1.234,50 €", "1234.50", "EUR"),
        ("1 234,50 EUR", "1234.50", "EUR"),
        ("CHF 1'234.50", "1234.50", "CHF"),
        ("CHF 1’234.–", "1234", "CHF"),
        ("Rs. 1,23,456.00", "123456.00", "INR"),
        ("₹1,23,456/-", "123456", "INR"),
        ("JPY 1,424,000", "1424000", "JPY"),
        ("USD1,250", "1250", "USD"),
        ("US$ 99.5", "99.50", "USD"),
        ("£12", "12", "GBP"),
        ("€ 45,-", "45", "EUR"),
        ("KWD 12.345", "12.345", "KWD"),
        ("$ 80.00 CAD", "80.00", "CAD"),
        ("RMB ８８.００", "88.00", "CNY"),
        ("R$ 1.000,00", "1000.00", "BRL"),
        ("HK$2,000.00", "2000.00", "HKD"),
        ("***1,500.00 USD", "1500.00", "USD"),
    ],
)
def test_amounts_are_read_as_each_country_writes_them(written, total, currency):
    reading = read(invoice(f"Total  {written}"))
    assert (values(reading, "total", "currency"), doubts(reading)) == ((total, currency), {})


@given(st.integers(1, 10**11), st.sampled_from([",.", ".,", " ,", "'.", " ."]))
def test_any_amount_with_cents_is_read_in_any_style(cents, marks):
    amount = Decimal(cents).scaleb(-2)
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert values(read(invoice(f"Total  EUR {written}")), "total") == f"{amount:.2f}"


def test_the_other_numbers_settle_one_that_reads_two_ways():
    reading = read(invoice("Price per box  12,50\nTotal  EUR 1.250"))
    assert (values(reading, "total"), doubts(reading)) == ("1250", {})


def test_the_senders_habit_settles_it_when_nothing_else_does():
    settings = {"senders": {"@Mill.example": {"decimal_mark": ","}}}
    reading = read(invoice("Total  EUR 1.250"), sender="ann@mill.example", **settings)
    assert (values(reading, "total"), doubts(reading)) == ("1250", {})
    assert "number_format" in doubts(read(invoice("Total  EUR 1.250"), sender="bo@other.example", **settings))


@pytest.mark.parametrize(
    ("note", "currency"),
    [
        ("", "USD"),
        ("All amounts are in NZD", "NZD"),
        ("ABN 11 222 333 444", "AUD"),
        ("GST/HST no. 123456789RT0001", "CAD"),
    ],
)
def test_a_bare_dollar_is_american_unless_the_document_says_otherwise(note, currency):
    assert values(read(invoice(f"Total  $50.00\n\n\n{note}")), "currency") == currency


@pytest.mark.parametrize("body", ["Total  ¥5,000", "Total  50.00\n\nPay in USD or EUR"])
def test_a_currency_that_may_be_either_of_two_goes_to_a_person(body):
    reading = read(invoice(body))
    assert values(reading, "currency") is None
    assert "currency" in doubts(reading)


def test_an_items_code_names_no_currency():
    assert values(read(invoice("BBD 100452  Brake disc\n\nTotal  $50.00")), "currency") == "USD"


def test_the_currency_of_the_total_beats_others_on_the_page():
    assert values(read(invoice("Total USD  50.00\n\nShare capital 10,000.00 EUR")), "currency") == "USD"


def test_no_currency_is_made_up_but_one_can_be_set():
    assert values(read(invoice("Total  50.00")), "currency") is None
    assert values(read(invoice("Total  50.00"), currency="GBP"), "currency") == "GBP"
