from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from handlers.kit import Money, find_amounts, find_dates
from handlers.kit.testing import TODAY


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("2026-03-20", "2026-03-20"),
        ("20th March", "2026-03-20"),
        ("Mar. 20, 2027", "2027-03-20"),
        ("20-MAR-26", "2026-03-20"),
        ("am 20. März", "2026-03-20"),
        ("el 20 de marzo de 2026", "2026-03-20"),
        ("3月20日", "2026-03-20"),
        ("3월 20일에 출고", "2026-03-20"),
        ("2027년 3월 20일", "2027-03-20"),
        ("05.04.2026", "2026-04-05"),
        ("finished 27.03.", "2026-03-27"),
        ("3/20 at the earliest", "2026-03-20"),
        ("by 10/03/2026", "2026-03-10"),
        ("tomorrow", "2026-03-05"),
        ("übermorgen", "2026-03-06"),
        ("on Friday", "2026-03-06"),
        ("next Monday", "2026-03-09"),
        ("Friday next week", "2026-03-13"),
        ("it sailed on Monday", "2026-03-02"),
        ("it will be packed and finished on Monday", "2026-03-09"),
        ("Die Ware ist am Montag fertig geworden.", "2026-03-02"),
        ("Wir haben die Produktion am Montag abgeschlossen.", "2026-03-02"),
        ("Wir haben die Ware am Montag fertig.", "2026-03-09"),
        ("Die Ware wird am Montag fertiggestellt.", "2026-03-09"),
        ("la commande a été terminée lundi", "2026-03-02"),
        ("el buque salió el lunes", "2026-03-02"),
        ("next Friday, the 13th.", "2026-03-13"),
        ("下周五", "2026-03-13"),
        ("done Wednesday 18th", "2026-03-18"),
        ("Friday the 3rd suits us", "2026-04-03"),
        ("consegna martedì 17.", "2026-03-17"),
        ("Friday, 12 pallets", "2026-03-06"),
        ("we sealed the last carton on Monday", "2026-03-02"),
        ("it is expected on Monday", "2026-03-09"),
        ("we'll have it packed on Monday", "2026-03-09"),
        ("the last day of March", "2026-03-31"),
        ("varış 24 Mart", "2026-03-24"),
        ("do 20 marca", "2026-03-20"),
        ("parti hier soir", "2026-03-03"),
    ],
)
def test_a_date_is_read_from_the_day_of_the_mail(text, day):
    assert [(found.value.isoformat(), found.sure) for found in find_dates(text, TODAY)] == [(day, True)]


def test_a_missing_year_may_be_the_next_one():
    assert find_dates("8 January", date(2026, 12, 20))[0].value == date(2027, 1, 8)


def test_another_date_in_the_text_settles_the_order_of_day_and_month():
    assert find_dates("Cut-off 3/30, ETD 4/5", TODAY)[1].value == date(2026, 4, 5)
    assert find_dates("Cut-off 30/3, ETD 4/5", TODAY)[1].value == date(2026, 5, 4)


@pytest.mark.parametrize(
    "text", ["04/05/2026", "next Friday", "10-12 March", "a week on Monday", "Friday week", "in 30 days", "end of May"]
)
def test_a_date_that_people_read_differently_is_not_sure(text):
    assert [found.sure for found in find_dates(text, TODAY)] == [False]


@pytest.mark.parametrize(
    "text", ["31 February", "open 24/7", "1/2 of the lot", "PO-2026-03-11", "USD 12.03.", "at 10.04."]
)
def test_what_only_looks_like_a_date_is_not_one(text):
    assert find_dates(text, TODAY) == ()


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("USD 18,420.50", "18420.50", "USD"),
        ("18.420,50 €", "18420.50", "EUR"),
        ("EUR 18 420,50", "18420.50", "EUR"),
        ("CHF 18'420.50", "18420.50", "CHF"),
        ("₹4,72,000", "472000", "INR"),
        ("5.480,- €", "5480", "EUR"),
        ("USD 1,250 500 pcs", "1250", "USD"),
        ("EUR 1.250 100 Stück", "1250", "EUR"),
        ("EUR 1 250 500", "1250500", "EUR"),
        ("EUR 1.250.500,00", "1250500", "EUR"),
        ("$12k", "12000", "USD"),
        ("$40 (all prices in CAD)", "40", "CAD"),
        ("$40 in Australian dollars", "40", "AUD"),
        ("¥400", "400", None),
        ("5万美元", "50000", "USD"),
    ],
)
def test_a_sum_is_read_with_its_currency(text, amount, currency):
    assert [found.value for found in find_amounts(text)] == [Money(Decimal(amount), currency)]


def test_a_sum_whose_last_group_may_be_a_quantity_is_not_sure():
    assert [found.sure for found in find_amounts("USD 250 500 pcs, or EUR 12 500 in all")] == [False, True]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(alphabet="0123456789/.-, $€月日MarUSD\n", max_size=40))
def test_every_value_lies_inside_its_text(text):
    assert all(0 <= one.start < one.end <= len(text) for one in (*find_dates(text, TODAY), *find_amounts(text)))
