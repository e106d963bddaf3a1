import pytest

from tests.support.papers import doubts, invoice, read, values

LAYOUTS = (
    "Total {sign}   {amount}",
    "Total ({sign}):   {amount}",
    "Total   {sign}{amount}",
    "Total   {sign}   {amount}",
    "Total   {amount} {sign}",
    "Item      Qty    Price      Amount ({sign})\nPump        1    {amount}     {amount}\n"
    "Total                   {amount}",
)
SIGNS = {
    "US$": "USD", "HK$": "HKD", "HK $": "HKD", "NT$": "TWD", "NTD": "TWD", "S$": "SGD", "A$": "AUD", "CDN$": "CAD",
    "NZ$": "NZD", "R$": "BRL", "RM": "MYR", "Rs.": "INR", "TL": "TRY", "Ft": "HUF", "JP¥": "JPY",
}  # fmt: skip


def totals(sign, amount):
    readings = [read(invoice(layout.format(sign=sign, amount=amount))) for layout in LAYOUTS]
    return {(*values(reading, "total", "currency"), *doubts(reading)) for reading in readings}


@pytest.mark.parametrize("sign", SIGNS)
def test_a_total_is_read_wherever_its_currencys_sign_stands(sign):
    assert totals(sign, "1,250.50") == {("1250.50", SIGNS[sign])}
    assert totals(sign, "52,500") == {("52500", SIGNS[sign])}


@pytest.mark.parametrize(
    ("sign", "code"), [("KD", "KWD"), ("K.D.", "KWD"), ("BD", "BHD"), ("RO", "OMR"), ("LYD", "LYD")]
)
def test_a_dinar_has_three_decimals(sign, code):
    assert totals(sign, "250.500") == {("250.500", code)}
    assert totals(sign, "1,250.500") == {("1250.500", code)}


@pytest.mark.parametrize(
    "line", ["RM 101, Harbour House", "SR 20417", "Kd.-Nr. 1.234", "Cable 12.50 ft", "Pump  120.00 SR"]
)
def test_letters_that_are_something_else_are_no_currency(line):
    reading = read(invoice(f"{line}\nAll amounts in EUR\nTotal  120.00"))
    assert (values(reading, "total", "currency"), doubts(reading)) == (("120.00", "EUR"), {})


def test_a_dinars_comma_is_decimal_where_the_language_writes_it_so():
    reading = read("!FACTURE\nNuméro de facture : F-1\n\nTotal HT  750,000\nTVA  142,500\nTotal TTC  892,500 TND")
    assert (values(reading, "total"), doubts(reading)) == ("892.500", {})
    assert "number_format" in doubts(read(invoice("Total KD  1,250")))


def test_a_dollar_that_is_not_known_is_not_taken_for_the_american_one():
    reading = read(invoice("Total ZW$   120.00"))
    assert (values(reading, "currency"), list(doubts(reading))) == (None, ["currency"])
