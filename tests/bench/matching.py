"""Times the three-way match of a long invoice that has none of our codes: python -m tests.bench.matching"""

import random
import sys
import time
from decimal import Decimal
from itertools import product

from handlers.kit import Line, Record, testing
from handlers.procurement.supplier_invoice import SupplierInvoice

GOODS = ("hex bolt", "wood screw", "washer", "lock nut", "rivet", "anchor", "hinge", "bracket", "dowel", "clamp")
FINISHES = ("zinc", "brass", "stainless", "galvanised", "nylon")


def seconds_for(size: int, earlier: int) -> float:
    """The invoice has the supplier's own codes, its words in another order, and its lines shuffled."""
    chance = random.Random(size + earlier)
    kinds = chance.sample(list(product(GOODS, FINISHES, range(3, 23), range(25, 125, 5))), size)
    lines, rows = [], []
    for place, (goods, finish, width, length) in enumerate(kinds, 1):
        quantity, price = Decimal(chance.randrange(1, 40) * 10), Decimal(chance.randrange(5, 3000)) / 100
        name = f"{goods} {finish} M{width} x {length}"
        lines.append(Line(str(place), quantity * (earlier + 1), f"OUR-{place:05}", name, "each", price))
        figures = {"quantity": str(quantity), "unit_price": str(price), "amount": str(quantity * price)}
        rows.append({"code": f"Z{place * 7}", "description": f"{finish} {goods} {width}x{length}".upper(), **figures})
    chance.shuffle(rows)
    order, total = Record("order", "PO-1", lines=tuple(lines)), str(sum(Decimal(row["amount"]) for row in rows))
    documents = (testing.document("invoice", lines=rows, total=total),)
    invoice, *before = (
        testing.event("invoice.received", order, {"number": str(each), "total": total}, documents=documents)
        for each in range(earlier + 1)
    )
    started = time.process_time()
    if reasons := testing.check(SupplierInvoice(), invoice, *before):
        raise SystemExit(f"The invoice of {size} lines was held: {reasons[0]}")
    return time.process_time() - started


if __name__ == "__main__":
    for size, earlier in ((200, 0), (200, 4), (2000, 0)):
        seconds = seconds_for(size, earlier)
        each = f"{seconds / size * 1000:.2f} ms a line"
        sys.stdout.write(f"{size:,} lines after {earlier} invoices: {seconds:.2f} CPU seconds, {each}\n")
