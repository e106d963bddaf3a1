from dataclasses import replace
from decimal import Decimal

import pytest

from handlers.kit import Line, Record, Tolerances, testing
from handlers.procurement.order_confirmation import OrderConfirmation
from handlers.procurement.supplier_invoice import SupplierInvoice

MUGS = Line("1", Decimal(100), "MG-10", "Stoneware mug", "each", Decimal("4.00"))
BOWLS = Line("2", Decimal(50), "BW-20", "Cereal bowl", "each", Decimal("6.00"))
JUGS = Line("1", Decimal(20), "JG-30", "Milk jug", "each", Decimal("10.00"))
CREDIT = "credit_note.received"


def order(*lines, reference="PO-1", **attributes):
    return Record("order", reference, None, {"currency": "EUR", **attributes}, lines or (MUGS, BOWLS))


def row(description, quantity, price, **more):
    amount = f"{Decimal(quantity) * Decimal(price):.2f}"
    return {"description": description, "quantity": str(quantity), "unit_price": price, "amount": amount, **more}


def mugs(quantity=100, price="4.00", **more):
    return row("Stoneware mug", quantity, price, **more)


def bowls(quantity=50, price="6.00", **more):
    return row("Cereal bowl", quantity, price, **more)


def paper(rows, net=None, **fields):
    net = Decimal(net or sum(Decimal(each["amount"]) for each in rows))
    sums = {"net": f"{net:.2f}", "tax": f"{net / 5:.2f}", "total": f"{net * 6 / 5:.2f}"}
    return testing.document("invoice", lines=rows, **{"number": "7", "currency": "EUR", **sums, **fields})


def bill(*rows, on=None, name="invoice.received", roles=frozenset(), **fields):
    document = paper(rows, **fields)
    payload = {each: document.fields[each] for each in ("number", "total", "currency")}
    return testing.event(name, on or order(), payload, documents=(document,), roles=roles)


def held(invoice, *earlier, **tolerances):
    handler = SupplierInvoice()
    handler.tolerances = Tolerances(**{name: Decimal(value) for name, value in tolerances.items()})
    return " | ".join(f"{each.cause}: {each}" for each in testing.check(handler, invoice, *earlier))


@pytest.mark.parametrize(
    "invoice",
    [
        bill(mugs(), bowls()),
        bill(mugs(40)),
        bill(mugs(60), mugs(40)),
        bill(mugs(price="3.60")),
        bill(mugs(price="4.02")),
        bill(mugs(), mugs(5, "0.00")),
        bill(row("Stoneware mug, box of 10", 10, "40.00", unit="box")),
        bill(mugs(), row("Carriage", 1, "18.00")),
        bill(mugs(), net="418.00", carriage="18.00"),
        bill(mugs(), net="410.00", subtotal="400.00", carriage="18.00"),
        bill(mugs(), net="390.00", subtotal="400.00", carriage="18.00"),
        bill(mugs(), carriage="18.00", tax="83.60", total="501.60"),
        bill(mugs(price="4.80"), bowls(price="7.20"), net="700.00"),
        bill(mugs(price="5.00"), net="400.00", subtotal="500.00"),
        bill(mugs(), bowls(), net="490.00", prepaid="210.00"),
        bill(net="700.00"),
        bill(row("Sea freight Ningbo to Hamburg", 1, "900.00"), roles=frozenset({"forwarder"})),
    ],
)
def test_an_invoice_within_its_order_goes_on(invoice):
    assert held(invoice) == ""


@pytest.mark.parametrize(
    ("invoice", "reason"),
    [
        (bill(mugs(price="4.10")), "“Stoneware mug” is billed at 4.10, and was ordered at 4.00 on PO-1"),
        (bill(mugs(price="1.20")), "“Stoneware mug” is billed at 1.20, and was ordered at 4.00 on PO-1"),
        (bill(mugs(60), mugs(41)), "It bills 101 of “Stoneware mug”, and PO-1 is for 100"),
        (bill(row("Office chair", 2, "90.00")), "“Office chair” for 180.00 is not on PO-1"),
        (bill(row("Becher", 100, "4.00")), "“Becher” may be line 1 of PO-1, “Stoneware mug”. Confirm it"),
        (bill(mugs(), row("Carriage", 1, "26.00")), "It charges 26.00 for carriage, and PO-1 allows 25.00"),
        (bill(mugs(), net="460.00", carriage="60.00"), "It charges 60.00 for carriage, and PO-1 allows 25.00"),
        (bill(row("Carriage", 1, "9.00")), "It charges 9.00 for carriage, and PO-1 allows 0.00"),
        (bill(mugs(), currency="USD"), "PO-1 is in EUR, and the invoice is not"),
        (bill(mugs(), net="410.00"), "Its lines add up to 400.00, and it asks 410.00 before tax"),
        (bill(mugs(), net="430.00", subtotal="400.00", carriage="18.00"), "Its lines add up to 400.00, and it asks"),
        (bill(mugs(), total="600.00"), "Its lines add up to 400.00, and it asks 520.00 before tax"),
        (bill(mugs(), tax="800.00", total="1200.00"), "It asks 1200.00, which is more than tax adds to 400.00"),
        (bill(mugs(), on=order(status="Cancelled")), "PO-1 is cancelled"),
        (bill(mugs(), on=Record("order", "PO-1", None, {"Status": "VOID"})), "PO-1 is cancelled"),
        (bill(net="400.00"), "None of its lines could be read. It asks 400.00, and 700.00 is open to bill on PO-1"),
    ],
)
def test_an_invoice_that_departs_from_its_order_is_held(invoice, reason):
    found = held(invoice)
    assert found.startswith(f"order_total: {reason}") and "|" not in found


def test_tolerances_are_the_handlers():
    invoice = bill(mugs(105, "4.10"), row("Packing", 1, "60.00"))
    assert held(invoice).count("order_total") == 3
    assert held(invoice, price_percent=3, quantity_percent=5, carriage_amount=60) == ""


def test_carriage_that_was_ordered_is_allowed_once():
    on = order(MUGS, Line("2", Decimal(1), "", "Freight", "", Decimal(200), received=Decimal()))
    first, second = (bill(mugs(50), row("Carriage", 1, "200.00"), on=on) for _ in range(2))
    assert held(first) == ""
    assert "It charges 200.00 for carriage" in held(second, first)


def test_only_a_wait_for_goods_has_that_cause():
    on = order(replace(MUGS, received=Decimal(60)), BOWLS)
    assert held(bill(mugs(60), bowls(), on=on)) == ""
    assert held(bill(mugs(70), on=on)) == "goods: It bills 70 of “Stoneware mug”, and PO-1 has received 60"
    assert held(bill(mugs(30), on=on), bill(mugs(40), on=on)).startswith(
        "goods: It bills 30 of “Stoneware mug” after 40"
    )
    assert held(bill(mugs(110), on=on)).startswith("order_total")
    assert held(bill(net="700.00", on=on)).startswith("goods")
    assert held(bill(net="540.00", on=on)) == ""


def test_earlier_invoices_count_less_the_goods_that_credit_notes_gave_back():
    first, again = bill(mugs()), bill(mugs(20))
    assert "It bills 20 of “Stoneware mug” after 100 billed before" in held(again, first)
    for returned in (mugs(20), mugs(-20), mugs(20, "-4.00")):
        assert held(again, first, bill(returned, name=CREDIT, net="80.00")) == ""
    assert "after 100" in held(again, first, bill(mugs(100, "0.80"), name=CREDIT))
    assert "after 100" in held(again, first, bill(net="80.00", name=CREDIT))
    assert held(bill(mugs()), first, bill(net="400.00", name=CREDIT)) == ""
    assert held(again, bill(mugs(), roles=frozenset({"lab"}))) == ""


def test_an_earlier_invoice_without_lines_counts_as_money():
    unread = bill(net="400.00")
    assert held(bill(bowls()), unread) == held(bill(net="300.00"), unread) == ""
    assert held(bill(mugs()), unread) == "order_total: With it, 800.00 is billed before tax on PO-1 of 700.00"
    on = order(MUGS, replace(BOWLS, received=Decimal(10)))
    assert held(bill(mugs(), on=on), bill(net="100.00", on=on)).startswith("goods")


def test_a_deposit_counts_until_it_is_deducted():
    deposit = bill(row("Deposit of 30%", 1, "210.00"))
    assert "is not on PO-1" in held(deposit)
    assert "910.00 is billed" in held(bill(mugs(), bowls()), deposit)
    assert held(bill(mugs(), bowls(), prepaid="252.00"), deposit) == ""
    assert held(bill(mugs(), bowls(), row("Less deposit invoiced", 1, "-210.00")), deposit) == ""


def test_lines_for_the_same_goods_are_pooled_and_keep_their_prices():
    on = order(MUGS, replace(MUGS, number="2", unit_price=Decimal("4.50")))
    dear = bill(mugs(price="4.50"), on=on)
    assert held(dear, bill(mugs(), on=on)) == ""
    assert held(dear, replace(dear)) == "order_total: With it, 900.00 is billed for “Stoneware mug”, of 850.00"
    assert held(bill(mugs(200), on=order(MUGS, replace(MUGS, number="2")))) == ""


def test_an_amount_beside_lines_limits_the_net():
    assert held(bill(mugs(), bowls(), on=order(amount="700"))) == ""
    assert "700.00 is billed before tax on PO-1 of 630" in held(bill(mugs(), bowls(), on=order(amount="630")))
    assert "480.00 is billed" in held(bill(mugs(), on=order(replace(MUGS, unit_price=None), amount="450")))


def shared(*rows, orders=None, **fields):
    orders = orders or (order(), order(JUGS, replace(MUGS, number="2", quantity=Decimal(30)), reference="PO-2"))
    document = replace(paper(rows, **fields), records=orders)
    action = testing.action_of(SupplierInvoice(), testing.mail("Our invoice is attached.", document))
    events = [testing.event(action.name, on, action.payload, documents=(document,), records=orders) for on in orders]
    return action, events


def test_lines_go_to_the_order_that_they_name_or_that_has_their_goods():
    action, events = shared(
        bowls(), row("Milk jug", 20, "10.00"), mugs(25, order_reference="po 2"), row("Carriage", 1, "10.00")
    )
    assert action.payload["orders"] == [{"reference": "PO-1", "net": "305.00"}, {"reference": "PO-2", "net": "305.00"}]
    assert [action.doubt, *map(held, events)] == [None, "", ""]
    later = bill(mugs(10), on=events[1].record)
    assert "after 25 billed before" in held(later, events[1])
    assert held(bill(mugs()), events[0]) == ""


@pytest.mark.parametrize(
    ("rows", "doubt"),
    [
        ([bowls(), mugs(25)], "“Stoneware mug” cannot be told to one of them"),
        ([bowls()], "It names PO-2 too, and bills nothing for that"),
        ([], "its lines do not tell each one's share"),
    ],
)
def test_a_person_gives_the_shares_that_the_lines_do_not(rows, doubt):
    action, _ = shared(*rows, net=None if rows else "500.00")
    assert doubt in action.doubt and action.payload["orders"] == [{"reference": "PO-1"}, {"reference": "PO-2"}]


def test_a_share_counts_against_an_amount_with_its_tax():
    orders = [Record("order", name, None, {"currency": "EUR", "amount": "400"}) for name in ("PO-1", "PO-2")]
    _, events = shared(bowls(order_reference="PO-1"), mugs(order_reference="PO-2"), orders=tuple(orders))
    assert list(map(held, events)) == ["", "order_total: With it, EUR 480.00 is billed on PO-2 of 400"]
    mistyped = replace(events[0], payload={**events[0].payload, "orders": [{"reference": "PO-1", "net": "30"}]})
    assert "shares add up to 30.00, and it asks 700.00" in held(mistyped)


def test_an_acknowledgement_is_laid_beside_its_order_from_its_lines_or_its_changes():
    def marks(payload, *documents):
        action = testing.event("order.change_requested", order(), payload, documents=documents)
        return [(each.line.number, *each.differs) for each in OrderConfirmation().compare(action, order(), ()).rows]

    assert marks({}, paper([mugs(price="4.40")])) == [("1", "price"), ("2", "quantity")]
    assert marks({"changes": [{"line": "2", "field": "quantity", "ordered": "50", "stated": "40"}]}) == [
        ("2", "quantity")
    ]


@pytest.mark.parametrize(
    ("code", "awaited", "come"),
    [
        ("MISC", "Oak desk", "Ball pen"),
        ("TS-1", "Polo shirt red", "Polo shirt blue"),
        ("BT-1", "Safety boot size 9", "Safety boot size 10"),
        ("", "Cable 1.5mm", "Cable 15mm"),
        ("", "Packaging", "Ball pen"),
    ],
)
def test_a_receipt_of_other_goods_pays_for_none(code, awaited, come):
    first = Line("1", Decimal(50), code, awaited, "each", Decimal(5), received=Decimal())
    on = order(first, replace(first, number="2", description=come, received=Decimal(50)))
    assert held(bill(row(come, 50, "5.00"), on=on)) == ""
    assert held(bill(row(awaited, 50, "5.00"), on=on)).startswith("goods")


def test_a_discount_that_was_ordered_must_be_given():
    on = order(MUGS, Line("2", Decimal(1), "", "Agreed discount", "", Decimal(-50)))
    assert held(bill(mugs(), on=on)) == "order_total: With it, 400.00 is billed before tax on PO-1 of 350.00"
    assert held(bill(mugs(), row("Agreed discount", 1, "-50.00"), on=on)) == held(bill(mugs(price="3.50"), on=on)) == ""


def test_a_lot_with_an_amount_is_matched_with_its_orders_lines_too():
    lot = Record("lot", "LOT-1", order(), {"currency": "EUR", "amount": "500"})
    assert held(bill(mugs(), on=lot)) == ""
    assert "is not on PO-1" in held(bill(row("Office chair", 2, "90.00"), on=lot))
    assert held(bill(mugs(), bowls(), on=lot)) == "order_total: With it, EUR 840.00 is billed on LOT-1 of 500"


def test_a_shared_invoice_has_the_carriage_tolerance_once():
    def reasons(*carriage):
        return list(map(held, shared(bowls(30), row("Milk jug", 18, "10.00"), *carriage)[1]))

    assert reasons(row("Carriage", 1, "25.00")) == ["", ""]
    assert reasons(row("Carriage", 1, "25.00", order_reference="PO-2")) == ["", ""]
    over = [f"order_total: This order's share is 20.00 for carriage, and PO-{each} allows 12.50" for each in "12"]
    assert reasons(row("Carriage", 1, "40.00")) == over
    assert reasons(*(row("Carriage", 1, "20.00", order_reference=f"PO-{each}") for each in "12")) == over


def test_a_price_that_the_order_left_open_needs_an_amount_that_covers_it():
    lines = (replace(MUGS, unit_price=None), BOWLS)
    assert "“Stoneware mug” has no price on PO-1" in held(bill(mugs(), on=order(*lines)))
    assert "has no price" in held(bill(mugs(), on=order(*lines, amount="480", currency="")))
    assert held(bill(bowls(), mugs(price="0.00"), on=order(*lines))) == ""
    assert held(bill(mugs(), on=order(*lines, amount="480"))) == ""


def test_an_order_without_a_currency_takes_only_its_very_prices_in_one_currency():
    on = order(currency="")
    first = bill(mugs(), on=on)
    assert held(first) == held(bill(bowls(), on=on), first) == ""
    assert "has no currency, and “Stoneware mug” is not at" in held(bill(mugs(price="3.20"), on=on, currency="GBP"))
    assert "was billed in EUR before, not in GBP" in held(bill(bowls(), on=on, currency="GBP"), first)


def test_a_forwarders_bill_is_not_held_for_the_lines_of_lots():
    on = Record("order", "PO-1", has_lines_below=True)
    assert held(bill(mugs(), on=on)).startswith("order_total: The lines of PO-1 are on the records under it")
    assert held(bill(row("Sea freight", 1, "900.00"), on=on, roles=frozenset({"forwarder"}))) == ""
