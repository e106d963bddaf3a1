import pytest

from pipeline.core.errors import Retryable
from tests.support.papers import Model, doubts, invoice, read, values

HUNGARIAN = """
    Sorszám: HU-2026/41
    Kelt: 2026-03-04
    Adóalap      100,00 EUR
    Áfa           27,00 EUR
    Fizetendő    127,00 EUR"""
RIGHT = {"number": "HU-2026/41", "issue_date": "2026-03-04", "total": "127,00", "net": "100.00", "tax": "27,00"}


def model(**fields):
    return Model({"fields": [{"name": name, "value": value} for name, value in fields.items()]})


def test_a_model_is_not_asked_when_nothing_is_missing():
    asked = model(total="1.00")
    assert values(read(invoice(), model=asked), "total") == "120.00"
    assert not asked.asked


def test_what_a_model_points_at_is_read_from_the_page_and_accepted_once_confirmed():
    reading = read(HUNGARIAN, model=model(**RIGHT), cover="HU-2026-41.pdf")
    assert values(reading, "number", "issue_date", "net", "total") == ("HU-2026/41", "2026-03-04", "100.00", "127.00")
    assert (reading.fields["total"].page, reading.version, doubts(reading)) == (1, "layout-2+model", {})


@pytest.mark.parametrize("answer", [RIGHT, {"number": "HU-2026/41", "total": "100,00"}])
def test_a_models_word_alone_goes_to_a_person(answer):
    assert "model" in doubts(read(HUNGARIAN, model=model(**answer)))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("total", "999.00"),
        ("total", "7,00"),
        ("total", "127,0"),
        ("total", "Kelt"),
        ("number", "HU-2026"),
        ("number", "41"),
        ("number", ":"),
        ("issue_date", "2026-03-05"),
    ],
)
def test_a_value_that_is_not_in_the_document_is_left_out(name, value):
    assert values(read(HUNGARIAN, model=model(**{name: value})), name) is None


def test_a_model_cannot_change_a_field_or_add_one_that_it_was_not_asked_for():
    asked = model(total="5.00", iban="5.00", number="K-9")
    reading = read("Kód K-9\nFee  5.00\nTotal  USD 120.00", model=asked)
    assert values(reading, "total", "iban", "number") == ("120.00", None, "K-9")
    step, instructions, text = asked.asked[0]
    assert (step, "K-9" in instructions, "K-9" in text) == ("fields", False, True)


def test_an_outage_of_the_model_is_not_swallowed():
    with pytest.raises(Retryable):
        read(HUNGARIAN, model=Model(Retryable("provider_down", "The provider did not answer")))


def test_a_due_date_that_a_model_takes_for_the_date_of_issue_is_not_confirmed():
    content = invoice(head="Invoice no: A-1001\nDue date: 2 April 2026")
    assert "model" in doubts(read(content, model=model(issue_date="2 April 2026")))
