from decimal import Decimal

import pytest

from handlers.kit import Document, Money
from handlers.procurement._statement import balance_of

ITEMS = "Date\tRef\tAmount\tBalance\n02.03.2026\tA-17\t1,200.00\t1,200.00\n09.03.2026\tC-4\t-150.50\t1,049.50\n"


@pytest.mark.parametrize(
    ("text", "total", "currency"),
    [
        (
            f"Currency\tGBP\n{ITEMS}Current\t30 days\tOlder\tAmount due\n1,000.00\t49.50\t0.00\t1,049.50",
            "1049.50",
            "GBP",
        ),
        (f"{ITEMS}Balance due\tCurrent\tOverdue\n€1,049.50\t€1,000.00\t€49.50", "1049.50", "EUR"),
        (f"Opening balance\t0.00\n{ITEMS}Total overdue\t49.50\nTotal CHF\t1,049.50", "1049.50", "CHF"),
        ("R-1\t1.200,00\nR-2\t300,25\nGesamtsaldo\t1.500,25 EUR", "1500.25", "EUR"),
        ("Closing balance: USD 812.40", "812.40", "USD"),
        (f"{ITEMS}Total\t1,200.99", None, None),
        (ITEMS, None, None),
        ("Balance due\t£150.50 CR", None, None),
        ("Balance due\tUSD 10.00\nBalance due\tEUR 10.00", None, None),
    ],
)
def test_the_balance_of_a_statement(text, total, currency):
    balance = balance_of(Document("1", "statement.pdf", "application/pdf", text=text))
    assert balance == (total and Money(Decimal(total), currency))
