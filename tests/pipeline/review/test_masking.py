import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.review.masking import MASK, Known, digits_of, masked

KNOWN = Known(frozenset({"PO261001", "KW5001", "20260145", "4500012345"}), frozenset({"200000", "12000000", "120000"}))


@pytest.mark.parametrize(
    "text",
    [
        "IBAN: gb82 west 1234 5698 7654 32",
        "pay de89370400440532013000",
        "GB82-WEST-1234-5698-7654-32",
        "fr14.2004.1010.0505.0001.3m02.606",
        "Account number:\n3192 6819",
        "Sort code 20-00-00 Acct 31926819",
        "Sort code: 20.04.15",
        "Harbour Bank\t004-123456-838\tUSD",
        "ACCOUNT-532-013-000",
        "账号:004-123456-838",
        "HSBC Hong Kong 812-345678-838",
        "20-45-45 / 7382 9104",
        "Kto.-Nr. 5320130",
        "Bankgiro 5050-1055",
        "PlusGiro 4158-2",
        "30002 00550 0000157845Z 02",
        "20041\t01005\t0500013M026\t06",
        "USD 5320130",
        "EUR 1234.56.78901",
        "123.456.789",
        "Raiffeisen 54321.05",
        "7382:9104",
        "UBS 235-123456.01",
        "Ag. 1234 | 56789-0",
        "7382\n9104",
        "7382 – 9104",
        "738\u200b291\u200b04",
        "みずほ　１２３４５６７",
        "pay_to_73829104.pdf",
        "19-2000145399/0800",
        "2019-05-1234567",
        "> Pay to 6612\n> > 0934",
        "Harbour Bank     7382            9104",
        "7382\r\n          9104",
        "[7382] [9104]",
        "20 . 45 . 45",
        "7382\\9104",
        "73\u202a82\u202c9104",
        "普通 123・4567",
        "12AB3456",
        "Sort code 20, 45, 45",
        "Our account no. is 52013",
        "Account number:\n        52013",
        "Postkonto 80-2-2",
        "Konto 123456.01 CHF",
        "Account 532,013,000",
    ],
)
def test_a_long_number_is_hidden_whatever_stands_beside_it(text):
    shown = masked(text, KNOWN)
    assert MASK in shown
    assert not digits_of(shown)


@pytest.mark.parametrize(
    "text",
    [
        "Your account: invoice KW-5001 for PO-26-1001, USD 12000.00, is due on 2026-03-04 (04.03.2026).",
        "po 26 1001/4500012345, Invoice_20260145.pdf and INV 2026/0145",
        "120000.00, 120 000,00, 120.000 and 1,234,567.89 or 18.420,50",
        "£9876.50 or 98765,40 EUR, at 2.85 each",
        "14 March 2026 09:30, March 14 2026, 3/14/2026, 500 pieces in 20 cartons",
        "Statement of account 31/03/2026: paid on account 1,200.00, to your account: $350.00",
        "Sizes 200, 300, 400. 500 are left; 600 follow",
    ],
)
def test_what_is_known_to_be_something_else_stays(text):
    assert masked(text, KNOWN) == text


def test_an_account_is_hidden_right_beside_what_stays():
    assert masked("PO-26-1001 7382 9104 2026-03-04 5320130 1,200.00", KNOWN) == (
        f"PO-26-1001 {MASK} 2026-03-04 {MASK} 1,200.00"
    )


@given(st.lists(st.text("0123456789", min_size=3, max_size=8), min_size=2, max_size=5), st.sampled_from(" -/\t"))
def test_no_grouping_shows_an_account(groups, gap):
    assert masked(f"Send it to {gap.join(groups)}, please", Known()) == f"Send it to {MASK}, please"
