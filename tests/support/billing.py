"""Orders with lines, and invoices for them."""

from decimal import Decimal

from tests.support import post

LINES = """\
reference,line,code,description,quantity,unit,unit_price,received
PO-26-1002,1,MG-10,Stoneware mug,120,each,4.00,
PO-26-1002,2,BW-20,Cereal bowl,50,each,6.00,30
PO-26-1003,1,JG-30,Milk jug,20,each,10.00,
"""
MUGS, BOWLS, JUGS = ("Stoneware mug", 120, "4.00"), ("Cereal bowl", 30, "6.00"), ("Milk jug", 20, "10.00")
BOTH = "PO-26-1003, PO-26-1002"


def invoice(number, *lines, orders="PO-26-1002", **options):
    rows = [[name, str(quantity), price, f"{quantity * Decimal(price):.2f}"] for name, quantity, price in lines]
    net = sum(Decimal(row[3]) for row in rows)
    sums = {"Net": net, "VAT 20%": net / 5, "Total USD": net * 6 / 5}
    page = [*post.invoice_page(number, orders)[:7], *rows, "", *(["", "", name, f"{sums[name]:.2f}"] for name in sums)]
    return post.mail(f"Invoice {number}", "Our invoice is attached.", files={"bill.pdf": post.pdf(page)}, **options)
