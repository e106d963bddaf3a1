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
        ("unit_price", "1.250", "1.250"),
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
        ("total", "1,250", "two ways"),
        ("total", "-5", "negative"),
        *(("total", typed, "must be an amount") for typed in ("NaN", "1e9", "12 or so", "1,2,3")),
        *(("due_date", typed, "must be a date") for typed in ("03/04/2026", "2026-02-30", "0026-03-04")),
        ("currency", "$", "three-letter"),
        ("iban", "GB82WEST12345698765433", "check digits"),
        ("number", "x" * 501, "longer"),
    ],
)
def test_a_value_in_doubt_is_refused_with_its_cause(field, typed, cause):
    with pytest.raises(Refused, match=cause):
        value_of(field, typed)
