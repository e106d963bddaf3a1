import pytest

from pipeline.review.masking import MASK, masked


@pytest.mark.parametrize(
    "text",
    [
        "IBAN: gb82 west 1234 5698 7654 32",
        "pay de89370400440532013000",
        "GB82-WEST-1234-5698-7654-32",
        "fr14.2004.1010.0505.0001.3m02.606",
        "Account number:\n3192 6819",
        "Account No.\n012-345678-001",
        "Konto 532-013-000",
        "Sort code 20-00-00 Acct 31926819",
        "Sort code: 20.00.00",
        "Beneficiary account number (USD payments only): 004-123456-838",
        "Bank\tAccount\tCurrency\nHarbour Bank\t004-123456-838\tUSD",
        "ACCOUNT-532-013-000",
        "账号:004-123456-838",
    ],
)
def test_an_account_is_hidden_however_it_is_written(text):
    shown = masked(text)
    assert MASK in shown
    assert not any(map(str.isdigit, shown))


@pytest.mark.parametrize(
    "text",
    [
        "Your account: invoice KW-5001 for PO-26-1001, USD 12000.00, is due on 2026-03-04 (04.03.2026).",
        "PO26-1001 and PO26-1002 are ready. Call 020 7946 0000.",
    ],
)
def test_references_amounts_and_dates_stay(text):
    assert masked(text) == text
