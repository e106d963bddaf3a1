"""A load of plain mails, each with its own order and a one-page invoice of six lines."""

import random
from decimal import Decimal

from tests.support import post

GOODS = ["Stoneware mug", "Side plate", "Milk jug", "Butter dish", "Egg cup", "Salad bowl", "Teapot", "Oil cruet"]


def order_of(index):
    return f"PO-{300000 + index}"


def records(indexes):
    return "kind,reference,parties\n" + "".join(f"order,{order_of(index)},kiln.example\n" for index in indexes)


def mail(index):
    chance, number, order = random.Random(index), f"KW-{100000 + index}", order_of(index)
    lines = [
        (name, chance.randint(10, 900), Decimal(chance.randint(90, 3000)) / 100) for name in chance.sample(GOODS, 6)
    ]
    page = post.invoice_page(number, order, sum(count * price for _, count, price in lines))
    page[7:8] = [[name, str(count), f"{price:,.2f}", f"{count * price:,.2f}"] for name, count, price in lines]
    text = (
        f"Hello,\n\nOur invoice {number} for your order {order} is attached.\n\nKind regards,\nAccounts, Kiln Works\n"
    )
    files = {f"{number}.pdf": post.pdf(page)}
    return post.mail(f"Invoice {number} for {order}", text, files=files, message_id=f"{number}@kiln.example")
