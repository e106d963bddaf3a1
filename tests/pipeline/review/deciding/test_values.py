import pytest

from pipeline.review.deciding.values import value_of
from pipeline.review.states import Refused


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        *(
            ("total", typed, "18420.50")
            for typed in ("18,420.50", "18.420,50", "18\xa0420,50", "£ 18'420.50", "１８４２０.５０")
        ),
        ("total", "1,84,205.00", "184205.00"),
        ("unit_price", "0,125", "0.125"),
        ("unit_price", "1.2550", "1.2550"),
        *(("total", typed, "1234.56") for typed in ("1.234,56", "1,234.56", "1 234,56", "1’234.56", "1234,56 €")),
        *(("total", typed, "6500") for typed in ("6500", "6 500", "6'500", "6500,-", "6.500,-", "6'500.–")),
        *(("total", typed, "1234567") for typed in ("1.234.567", "1,234,567", "12,34,567")),
        ("total", "1,234.567", "1234.567"),
        ("total", "1234.567", "1234.567"),
        *(
            ("due_date", typed, "2026-09-25")
            for typed in (
                *("25/09/2026", "9/25/2026", "25.9.2026", "25. 9. 2026.", "25-09-2026", "2026/9/25", "2026.09.25"),
                *("20260925", "25.09.26", "09/25/26", "25 Sep 2026", "25 Sept. 2026", "25-Sep-26", "25SEP2026"),
                *("25/Sep/2026", "2026-Sep-25", "Friday, September 25th, 2026", "25 de septiembre de 2026"),
                *("2026年9月25日", "September the 25th, 2026", "25 września 2026"),
            )
        ),
        ("due_date", "04/04/2026", "2026-04-04"),
        *(("eta", typed, "2026-03-04") for typed in (" 2026-3-4 ", "4 march 2026", "Mar 4, 2026", "04.03.2026")),
        ("currency", "usd\u200b", "USD"),
        ("iban", "gb82 west 1234 5698 7654 32", "GB82WEST12345698765432"),
        ("number", " INV\x00  7 ", "INV 7"),
    ],
)
def test_a_value_is_read_as_people_type_it(field, typed, value):
    assert value_of(field, typed) == value


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        *(("total", typed, "as 6500 or as 6.5. Type 6500 .* or 6.50 ") for typed in ("6.500", "6,500", "€ 6.500")),
        ("unit_price", "1.255", "Type 1255 .* or 1.2550 "),
        ("due_date", "03/04/2026", "2026-04-03 for 3 April 2026, or 2026-03-04 for 4 March 2026"),
        ("due_date", "25/09/26", "2026-09-25 for .* or 2025-09-26 for"),
        ("total", "-5", "negative"),
        *(("total", typed, "must be an amount") for typed in ("NaN", "1e9", "12 or so", "1,2,3")),
        *(
            ("due_date", typed, "must be a date")
            for typed in ("2026-02-30", "0026-03-04", "126-03-04", "25 Sep", "Sep 2026", "1-5 May 2026", "soon")
        ),
        ("currency", "$", "three-letter"),
        ("iban", "GB82WEST12345698765433", "check digits"),
        ("number", "x" * 501, "longer"),
    ],
)
def test_a_value_in_doubt_is_refused_with_its_cause(field, typed, cause):
    with pytest.raises(Refused, match=cause):
        value_of(field, typed)


@pytest.mark.parametrize(
    ("typed", "currency", "value"),
    [
        ("6.125", "kwd", "6.125"),
        ("1,250.500", "BHD", "1250.500"),
        ("eur 1.200,50", "EUR", "1200.50"),
        ("$12", "CAD", "12"),
    ],
)
def test_an_amount_is_read_in_its_currency(typed, currency, value):
    assert value_of("total", typed, currency=currency) == value


@pytest.mark.parametrize(
    ("typed", "currency"), [("6,125", "KWD"), ("6.125", "JPY"), ("USD 12.00", "EUR"), ("€12", "USD"), ("12 $", "GBP")]
)
def test_a_currency_settles_nothing_else(typed, currency):
    with pytest.raises(Refused):
        value_of("total", typed, currency=currency)
