from datetime import date
from decimal import Decimal

import pytest

from handlers.kit import is_quoted, is_written
from handlers.kit.testing import CannedRouter, mail
from tests.support.meaning import completed

TEXT = "The vessel sailed. Count on 8 April."


def answering(step, field, value, quote):
    return CannedRouter({step: {"values": [{"field": field, "value": value, "quote": quote}]}})


def test_a_model_may_name_the_one_date_that_nothing_else_explains():
    router = answering("shipment_status", "eta", "2026-04-08", "Count on 8 April")
    action = completed("shipment.departed", TEXT, router=router)
    assert (action.payload, action.doubt) == ({"eta": "2026-04-08"}, None)
    assert "8 April" not in router.asked[0].instructions


@pytest.mark.parametrize(
    ("field", "value", "quote"),
    [
        ("eta", "2026-04-09", "Count on 8 April"),
        ("eta", "2026-04-08", "It arrives on 8 April"),
        ("eta", "soon", "Count on 8 April"),
        ("iban", "2026-04-08", "Count on 8 April"),
    ],
)
def test_an_invented_value_quotation_or_field_is_dropped(field, value, quote):
    router = answering("shipment_status", field, value, quote)
    assert completed("shipment.departed", TEXT, router=router).payload == {}


def test_a_date_that_is_in_the_mail_but_means_something_else_is_dropped():
    router = answering("shipment_status", "eta", "2026-03-03", "sailed on 3 March")
    assert completed("shipment.departed", "She sailed on 3 March. Count on 8 April.", router=router).payload == {}


def test_no_model_is_asked_when_the_mail_has_no_value_left_to_find():
    router = CannedRouter()
    completed("shipment.departed", "The vessel sailed on 3 March.", router=router)
    assert router.asked == []


@pytest.mark.parametrize("value", [date(2026, 3, 6), Decimal("1200.5"), "EUR", "ab-4471"])
def test_a_value_counts_as_written_in_any_form(value):
    assert is_written(value, mail("Claim AB 4471: 1.200,50 € by Friday"))


@pytest.mark.parametrize("value", [date(2026, 3, 7), Decimal("200.50"), "USD", "AB-447", ""])
def test_a_value_that_is_only_like_one_in_the_mail_is_not_written(value):
    assert not is_written(value, mail("Claim AB 4471: 1.200,50 € by Friday"))


def test_a_quotation_must_be_whole_words_in_order():
    assert is_quoted("goods are  READY", "The goods are\nready.")
    assert not is_quoted("goods are ready", "The goods are not ready.")
    assert not is_quoted("...", "The goods are ready...")
