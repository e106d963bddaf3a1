"""Invoices against lines, from their arrival to a person's decision."""

import pytest
from sqlalchemy import delete, select

from models.decisions import events
from models.pairings import pairings
from pipeline.admin.care import purging
from pipeline.review.deciding import withdrawal
from pipeline.review.deciding.verdict import Amendment, Unseen
from pipeline.review.states import Refused
from tests.support import billing, post
from tests.support.billing import BOTH, BOWLS, JUGS, MUGS, invoice
from tests.support.office import causes


@pytest.fixture(autouse=True)
def lines(office):
    office.import_lines(billing.LINES)


def reasons(result):
    return " ".join(hold["detail"] for hold in result["proposed"][0]["holds"])


def withdraw(desk, item):
    runtime, matter = desk.runtime, desk.matter(item)
    event_id = matter.published[0].event_id
    withdrawal.take_back(
        runtime.ledger, runtime.policy, runtime.subscribers, "reviewer", item, event_id, "Wrong", seen=matter.seen
    )


def purge(desk, item):
    desk.office.execute(delete(events).filter_by(item_id=item))
    desk.call(purging.purge, [item], "Purged")


def test_one_invoice_for_two_orders_is_one_event_that_counts_on_each_until_it_is_withdrawn(desk, office):
    item = desk.receive(invoice("K-1", JUGS, MUGS, orders=BOTH))
    [event] = office.events()
    shares = [{"reference": "PO-26-1002", "net": "480.00"}, {"reference": "PO-26-1003", "net": "200.00"}]
    assert (event["anchor"]["reference"], event["payload"]["orders"]) == ("PO-26-1002", shares)
    copy = office.process(invoice("K-1", MUGS, JUGS, orders="PO-26-1002, PO-26-1003"))
    assert copy["disposition"] == "no_action_needed"
    assert "after 20 billed before" in reasons(office.process(invoice("K-2", JUGS, orders="PO-26-1003")))
    assert "may repeat or replace K-1" in reasons(office.process(invoice("K-1-R", JUGS, orders="PO-26-1003")))
    desk.add_users()
    assert (
        "Invoice received" in desk.visitor("viewer").page("/record?reference=PO-26-1003").css_first(".standing").text()
    )
    withdraw(desk, item)
    assert office.process(invoice("K-3", JUGS, orders="PO-26-1003"))["disposition"] == "actioned"


def test_an_invoice_goes_on_by_itself_when_its_goods_are_received_on_any_of_its_orders(office):
    office.import_lines("reference,line,received\nPO-26-1003,1,0\n")
    waiting = office.process(invoice("K-1", MUGS, JUGS, orders=BOTH))
    assert causes(waiting) == ["goods"]
    for received, state in ((5, "review"), (20, "done")):
        assert office.import_lines(f"reference,line,received\nPO-26-1003,1,{received}\n").rematched == 1
        office.work()
        assert office.result(waiting["id"])["state"] == state
    assert [event["name"] for event in office.events()] == ["invoice.received"]


def test_a_purged_invoice_counts_on_each_order_by_its_share(desk, office):
    purge(desk, desk.receive(invoice("K-1", ("Milk jug", 15, "10.00"), MUGS, orders=BOTH)))
    over = office.process(invoice("K-2", ("Milk jug", 6, "10.00"), orders="PO-26-1003"))
    assert reasons(over) == "With it, 210.00 is billed before tax on PO-26-1003 of 200.00"
    purge(desk, desk.receive(invoice("K-3", ("Milk jug", 2, "10.00"), orders="PO-26-1003")))
    assert office.process(invoice("K-4", ("Milk jug", 3, "10.00"), orders="PO-26-1003"))["disposition"] == "actioned"


def test_each_order_is_checked_and_must_have_the_sender_as_a_party(office):
    dear = office.process(invoice("K-1", ("Milk jug", 20, "11.00"), MUGS, orders=BOTH))
    assert reasons(dear) == "“Milk jug” is billed at 11.00, and was ordered at 10.00 on PO-26-1003"
    office.import_lines("reference,description,quantity,unit_price\nPO-26-2001,Milk jug,20,10\n")
    foreign = office.process(invoice("K-2", JUGS, MUGS, orders="PO-26-1002, PO-26-2001"))
    assert reasons(foreign) == f"{post.SUPPLIER} is not a party to PO-26-2001"
    assert causes(office.process(invoice("K-3", JUGS, MUGS, orders=f"{BOTH}, PO-26-1999"))) == ["anchor"]


def test_a_person_enters_shares_and_corrects_them(desk, office):
    item = desk.receive(invoice("K-1", ("Tooling", 1, "300.00"), orders="PO-26-1001, PO-26-1003"))
    for typed, refusal in {
        "PO-26-1001|\nPO-26-1003|": "Row 1 of the orders needs its net",
        "PO-26-1001|100\nKW-7781|200": "name PO-26-1001 twice",
        "PO-26-1002|100\nPO-26-1003|200": "must include its record",
        "PO-26-1001|10\nPO-26-1003|200": "shares add up to 210.00",
    }.items():
        with pytest.raises(Refused, match=refusal):
            desk.approve(item, payload={"orders": f"reference|net\n{typed}"})
    desk.approve(item, payload={"orders": "reference|net\nkw 7781|100,00\npo-26-1003|200"})
    desk.pass_window()
    shares = [{"reference": "PO-26-1001", "net": "100.00"}, {"reference": "PO-26-1003", "net": "200"}]
    assert office.events()[0]["payload"]["orders"] == shares
    assert causes(office.process(invoice("K-2", JUGS, orders="PO-26-1003"))) == ["order_total"]
    desk.add_users()
    desk.visitor("reviewer").submit(f"/items/{item}", "#decision", kind="approve", **{"action.0.field.orders": ""})
    desk.pass_window()
    first, second = office.events()
    assert second["supersedes"] == first["id"] and "orders" not in second["payload"]
    assert office.process(invoice("K-3", JUGS, orders="PO-26-1003"))["disposition"] == "actioned"


def test_a_wait_for_goods_asks_nothing_of_anybody(desk, office):
    early = desk.receive(invoice("K-1", ("Cereal bowl", 50, "6.00"), JUGS, orders=BOTH))
    dear = desk.receive(invoice("K-2", ("Cereal bowl", 50, "7.00")))
    assert desk.groups() == {"check": [dear], "goods": [early]} and desk.inbox().count == 1
    office.import_lines(billing.LINES.replace("6.00,30", "6.00,50"))
    office.work()
    assert [event["item"] for event in office.events()] == [early]


def test_a_chosen_line_is_remembered_while_its_action_stands(desk, office):
    def boxes(number, count):
        return office.process(invoice(number, ("Becher", count, "48.00")))

    item = boxes("K-1", 1)["id"]
    [document] = desk.matter(item).documents
    chosen = {**document.lines[0], "order_line": "1"}
    with pytest.raises(Unseen, match=r"billed at 48\.00"):
        desk.approve(item, amendments=(Amendment(document.id, "invoice", lines=(chosen,)),))
    amendments = (Amendment(document.id, "invoice", lines=({**chosen, "pack_size": "12"},)),)
    desk.undo(desk.approve(item, amendments=amendments))
    desk.pass_window()
    assert office.query(select(pairings)) == []
    desk.approve(item, amendments=amendments)
    desk.pass_window()
    assert boxes("K-2", 2)["disposition"] == "actioned"
    assert "It bills 96 of “Stoneware mug” after 36 billed before" in reasons(boxes("K-3", 8))
    office.import_lines("reference,code,quantity,unit_price\nPO-26-2001,MG-10,120,4\n")
    theirs = invoice("L-1", ("Becher", 3, "48.00"), orders="PO-26-2001", sender="sales@loom.example")
    assert "is not on PO-26-2001" in reasons(office.process(theirs))
    withdraw(desk, item)
    assert "is not on PO-26-1002" in reasons(boxes("K-4", 3))


def test_a_name_outlasts_a_purge_and_can_be_forgotten(desk, office):
    item = desk.receive(invoice("K-1", ("Becher", 10, "4.00"), ("Gift wrap", 2, "1.00"), BOWLS))
    desk.add_users()
    visitor, typed = desk.visitor("reviewer"), {"line.0.0.order_line": "1", "line.0.1.remove": "on"}
    page = visitor.page(f"/items/{item}")
    assert [each.text() for each in page.css(".compared .tag")][-1] == "Not ordered"
    shown = {each.attributes["name"]: each.attributes["value"] or "" for each in page.css(".editor input[value]")}
    added = {"line.0.3.description": "Carriage", "line.0.3.amount": "2,00"}
    refused = visitor.submit(f"/items/{item}", "#decision", kind="approve", **shown | {"line.0.2.quantity": "many"})
    assert "Line 3: The quantity is “many”" in refused.text
    visitor.submit(f"/items/{item}", "#decision", kind="approve", **shown | typed | added)
    desk.pass_window()
    lines = office.events()[0]["documents"][0]["fields"]["lines"]
    assert [each["description"] for each in lines] == ["Becher", "Cereal bowl", "Carriage"]
    purge(desk, item)
    record = "/record?reference=PO-26-1002"
    assert "Becher is line 1, Stoneware mug" in visitor.page(record).css_first("#names").text()
    visitor.submit(record, "#names form")
    assert visitor.page(record).css_first("#names") is None


def test_an_invoice_for_an_order_whose_lines_are_under_it_is_held(office):
    assert office.process(invoice("K-1", JUGS, orders="PO-26-1001"))["disposition"] == "actioned"
    office.import_records("kind,reference,parent\nbatch,BAT-26-7001,LOT-26-1001-A\n")
    office.import_lines("reference,description,quantity,unit_price\nBAT-26-7001,Stoneware mug,120,4\n")
    held = office.process(invoice("K-2", BOWLS, orders="PO-26-1001"))
    assert reasons(held) == "The lines of PO-26-1001 are on the records under it, and were not compared"
    assert office.process(invoice("K-3", MUGS, orders="BAT-26-7001"))["disposition"] == "actioned"
