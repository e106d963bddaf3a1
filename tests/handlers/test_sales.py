"""The sales pack, from the raw mail to the event."""

from itertools import count

import pymupdf
import pytest

from handlers.kit.testing import CannedRouter, action_of, mail
from handlers.sales.sales_order import SalesOrder
from tests.support import post
from tests.support.office import names, reference

CUSTOMERS = "kind,reference,parties,standing\ncustomer,C-1,customer:cafe.example,yes\n"
TOWELS = ("TB-410", "Tea towel", "20", "2.10")
APRONS = ("AP-220", "Apron, navy", "5", "11.50")
BOTH = [TOWELS, APRONS]
LIST = "20 x TB-410 Tea towel @ £2.10\n5 x AP-220 Apron, navy @ £11.50"
_numbers = count(5001)

#: In each, `{n}` is the order's number.
ORDERS = [
    (
        "Order {n}",
        "Three things this week:\n\nTW4 tea towels - 20\nAN2 aprons - 5\n\nThe gate is locked until 8.",
        [("TW4", "tea towels", "20", None), ("AN2", "aprons", "5", None)],
    ),
    (
        "PO {n}",
        "Please supply:\nProduct | Size | Qty\nApron | M | 10\nApron | L | 15",
        [(None, "Apron, Size M", "10", None), (None, "Apron, Size L", "15", None)],
    ),
    (
        "Screws",
        "Put these on PO# {n}\n\n(30) 1/2 x 4 lag screws\n(8) 3/8 hooks",
        [(None, "1/2 x 4 lag screws", "30", None), (None, "3/8 hooks", "8", None)],
    ),
    (
        "PO {n}",
        f"Hi Sam,\n\nPlease supply:\n\n{LIST}\n\nDeliver to Unit 4, Mill Road, Leeds LS1 4AB by 20 May.\n\nThanks,\nJo",
        BOTH,
    ),
    (
        "New order",
        f"Hello,\nWe'd like to order the following, as per your quote Q-8812. Our PO number is {{n}}.\n"
        f"{LIST}\nPlease quote our PO number on the invoice.",
        BOTH,
    ),
    (
        "Order no. {n}",
        "Morning,\n\n- TB-410 Tea towel, qty 20, £2.10 each\n- AP-220 Apron, navy, qty 5, £11.50 each\n\n"
        "Could you confirm the delivery date?",
        BOTH,
    ),
    (
        "Purchase order {n}",
        "1. Tea towel (TB-410) x 20 at 2.10\n2. Apron, navy (AP-220) x 5 at 11.50\n\nTotal: £99.50 ex VAT",
        BOTH,
    ),
    (
        "Order",
        "Order ref: {n}\n\nCode    Description    Qty   Unit price\n-----------------\nTB-410  Tea towel     "
        " 20    2.10\nAP-220  Apron, navy    5     11.50\n\nRequired by Friday.",
        BOTH,
    ),
    (
        "PO #{n}",
        "| Qty | Item | Product | Price (£) | Total |\n|---|---|---|---|---|\n| 20 | TB-410 | Tea towel | "
        "2.10 | 42.00 |\n| 5 | AP-220 | Apron, navy | 11.50 | 57.50 |\n| | | Total | | 99.50 |",
        BOTH,
    ),
    ("Our order {n}", "TB-410\tTea towel\t20\t2.10\t42.00\nAP-220\tApron, navy\t5\t11.50\t57.50", BOTH),
    (
        "Towels",
        "Hi, could you please send us 20 x TB-410 Tea towel at £2.10 each and 5 x\nAP-220 Apron, navy at "
        "£11.50 each? Our order number is {n}. Delivery to the\nusual address please.",
        BOTH,
    ),
    (
        "Order",
        "Please can we order twelve TB-410 tea towels at £2.10 each on PO {n}, for delivery next week.",
        [("TB-410", "tea towels", "12", "2.10")],
    ),
    (
        "PO {n}",
        "Please send:\n3 boxes of nitrile gloves\n2 rolls of blue paper\n\nCheers\nJo",
        [(None, "nitrile gloves", "3", None), (None, "blue paper", "2", None)],
    ),
    (
        "Order {n}",
        "Please process this order.\n\nItem: TB-410\nDescription: Tea towel\nQuantity: 20\nUnit price: "
        "£2.10\n\nItem: AP-220\nDescription: Apron, navy\nQuantity: 5\nUnit price: £11.50",
        BOTH,
    ),
    (
        "PO {n}",
        "Please supply\n1,000 x HB-M8-40 Hex bolt M8 x 40 zinc @ 0.085\n10 off 77120 Drill bit 6.5mm @ 1,20",
        [("HB-M8-40", "Hex bolt M8 x 40 zinc", "1000", "0.085"), ("77120", "Drill bit 6.5mm", "10", "1.20")],
    ),
    (
        "P.O. {n}",
        "Please supply:\nTB-410 - Tea towel - 20 pcs - £2.10 each\nAP-220 - Apron, navy - 5 pcs - £11.50 "
        "each\nIf you have any questions, don't hesitate to call.",
        BOTH,
    ),
    (
        "Order {n}",
        "We need 20 of the Tea towel (code TB-410) at £2.10 each. We need 5 of AP-220 at £11.50 each.",
        [TOWELS, ("AP-220", None, "5", "11.50")],
    ),
    (
        "PO {n}",
        f"I can't believe how busy June was! Please supply:\n\n{LIST}\n\nProject code: 77-410\n\n"
        "If the yard is shut, the driver may use the bell. We are open from 8.\n\n"
        "We reserve the right to cancel late orders.",
        BOTH,
    ),
    (
        "PO {n}",
        "Please supply:\n4 x Extra large gloves\n2 x Double sided tape\n1 x Lids for 8oz tubs",
        [
            (None, "Extra large gloves", "4", None),
            (None, "Double sided tape", "2", None),
            (None, "Lids for 8oz tubs", "1", None),
        ],
    ),
    (
        "Straws",
        "Please send half a dozen boxes of straws at £3.10 a box, along with 2 bags of salt at £4.00 per bag. "
        "Use {n} as our order number.",
        [(None, "straws", "6", "3.10"), (None, "salt", "2", "4.00")],
    ),
]
NO_ORDERS = [
    ("Enquiry, our ref {n}", f"Could you quote for:\n{LIST}"),
    ("Remittance advice", "We have paid:\nPO {n}  INV-2201  99.50\n"),
    ("PO {n}", f"Any update on this order?\n{LIST}"),
    ("PO {n}", f"These arrived damaged:\n{LIST}"),
    ("Draft PO {n}", f"We plan on the following, but don't ship yet.\n{LIST}"),
    ("PO {n}", f"Please supply:\n{LIST}\nand some oven gloves"),
    ("PO {n}", f"Please supply:\n{LIST}\n\nAlso a box of the blue cloths."),
    ("PO {n}", f"Please supply:\n{LIST}\n\nMake the aprons 6."),
    ("PO {n}", f"Please supply:\n- {LIST}\n- oven gloves"),
    ("PO {n}", f"Please supply:\n{LIST}\nTotal: £120.00"),
    ("PO {n}", f"Please supply these if they can be here by Friday:\n{LIST}"),
    ("PO {n}", "Please supply:\n20 x TB-410 Tea towel £42.00"),
    ("PO {n}", "Please supply:\n500 x SC-100 Screw @ £4.20 per 100"),
    ("PO {n}", "Please supply:\n20 or 30 x TB-410 Tea towel"),
    ("PO {n}", "Please supply:\n5 x 10 TB-410 Tea towel"),
    ("PO {n}", "Please supply:\n1.000 x TB-410 Tea towel"),
    ("PO {n}", "Please supply:\nCode | Qty | Second drop\nTB-410 | 20 | 10"),
    ("PO {n}", "Here is what came today:\n4 x TB-410 Tea towel"),
    ("PO {n}", "We have 40 guests on Saturday. Please send what you think we need."),
    ("PO {n}", f"Please supply:\n{LIST}\n\n12 staff start on Monday"),
    ("PO {n}", f"Please supply:\n{LIST}\n\nblue roll\n\n2 x OG-100 Oven glove"),
    ("PO {n}", f"Please supply:\n{LIST}\nBlue roll for the kitchen please."),
    ("PO {n}", "Please supply:\nGloves M x 4, L x 6"),
    ("PO {n}", "Please supply:\n4 x gloves, 2 x masks, blue roll"),
    ("PO {n}", "Please supply:\n18 kg flour x 4"),
    ("PO {n}", "Please supply:\nHex bolt M8 x 40"),
    ("PO {n}", "Please supply:\nCode | Description | Qty\nTB-410 | Tea towel | 20\nAP-220 | Apron | TBC"),
    ("PO {n}", f"Please supply:\n{LIST}\n\nWe need a ladder."),
    ("PO {n}", f"Please supply:\nOven gloves\n{LIST}"),
    ("PO {n}", "Please send 20 x TB-410 Tea towel and a ladder."),
    ("PO {n}", f"Please send drawings of:\n{LIST}"),
    ("PO {n}", "Please supply:\n20 x TB-410 Tea towel @ £2.52 inc VAT"),
    ("PO {n} and PO 7", f"Please supply:\n{LIST}"),
    ("Order", f"Please supply:\n{LIST}"),
    ("PO {n}", f"Please supply:\n{LIST}\n\nThe aprons must not be cotton."),
    ("PO {n}", f"Please supply:\n{LIST}\n\nMy manager hasn't seen it."),
    ("PO {n}", f"Please supply:\n{LIST}\n\nDon't send the driver until I ring."),
    ("PO {n}", f"Please supply:\n{LIST}\n\nThat is, unless the fair is rained off."),
    ("PO {n}", "Please supply:\n2 and a half boxes of straws"),
    ("PO {n}", "Please supply:\nCode | Qty | Price\nSC-100 | 500 | 4.20/box"),
    ("PO {n}", f"Please supply:\n{LIST}\n\nThe fair may be rained off."),
    ("PO {n}", "Please send 6 extra boxes of straws."),
    ("PO {n}", "Please supply:\n3 x half cases of straws"),
    ("Towels", f"Please supply:\n{LIST}\n\nKindly combine them with PO {{n}}."),
    ("Towels", "Can you add 6 boxes of straws to PO {n}?"),
    ("Addition to order {n}", f"Please supply:\n{LIST}"),
    ("PO {n}", f"I forgot these. Please supply:\n{LIST}"),
    ("PO {n}", "Please send 6 more TB-410 tea towels."),
    ("Towels", f"Further to our order {{n}}, please supply:\n{LIST}"),
    ("PO {n}", f"Please put the following on yesterday's order:\n{LIST}"),
    ("PO {n}", f"Please send these with the order we placed on Monday:\n{LIST}"),
    ("Re: Towels", f"Please supply on PO {{n}}:\n{LIST}\n\nOn 1 May 2026, Jo wrote:\n> PO {{n}}: the usual cloths"),
]
CANCELLED, CHANGED = "sales_order.cancelled", "sales_order.changed"
SEQUELS = [
    ("Please cancel PO {n}.", CANCELLED),
    ("Hi Sam,\n\nSorry, we need to cancel our order {n} as the event is not going ahead.\n\nJo", CANCELLED),
    ("Could you please cancel purchase order no. {n} in full? We don't need it any more.", CANCELLED),
    ("Please treat order {n} as cancelled.", CANCELLED),
    ("Our order {n} has been cancelled. Please confirm.", CANCELLED),
    ("On PO {n}, please increase the tea towels from 20 to 30. Everything else stays the same.", CHANGED),
    ("Can you add 2 x AP-221 to order {n}?", CHANGED),
    ("Please cancel line 2 of PO {n}.", CHANGED),
    ("Please change the delivery date on PO {n} to 28 May.", CHANGED),
    ("We no longer need order {n}, please cancel.", CANCELLED),
    ("PO {n}: could we make it 30 towels instead of 20? No other changes.", CHANGED),
    ("Please cancel the aprons on PO {n}. The rest of the order stands.", CHANGED),
    ("Please make the navy aprons 8 on PO {n}.", CHANGED),
    ("Please cancel the apron line on PO {n}.", CHANGED),
    ("Scrap PO {n}, sorry.", CANCELLED),
    ("The fair is off. Can you cancel {n} please? Let me know if there is a charge.", CANCELLED),
    ("Take the aprons off PO {n}, we found some.", CHANGED),
    ("Please push delivery of PO {n} back to Friday.", CHANGED),
    ("PO {n} is all here. Can you move the pallet in our car park?", None),
    ("Please correct the invoice for PO {n}.", None),
    ("Can you deliver PO {n} by Friday? If not, cancel it.", None),
    ("Please do not cancel PO {n}.", None),
    ("If PO {n} is not here by Friday we will have to cancel it.", None),
    ("Is it too late to cancel PO {n}?", None),
    ("Please cancel the aprons on PO {n}.", None),
    ("Please cancel PO {n}, but keep the towels.", None),
    ("About PO {n}. The apron is too dear, please cancel it.", None),
    ("Can you bring 2 copies of the delivery note for PO {n}?", None),
    ("Why was PO {n} cancelled?", None),
    ("Please cancel our other order, PO 9{n}. PO {n} is fine.", None),
    ("Any news on PO {n}? Please update us on the delivery date.", None),
    ("No changes to PO {n}, please go ahead.", None),
    ("Remittance: we have paid invoice 2201 for PO {n}.", None),
]
HEADINGS = ["Code", "Description", "Qty", "Unit price", "Amount"]
ROWS = [[*TOWELS, "42.00"], [*APRONS, "57.50"]]


@pytest.fixture
def send(office):
    office.configure(POSTROOM_PACKS="sales")
    office.import_records(CUSTOMERS)

    def sent(subject, text, n=None, day=1, **options):
        n = n or next(_numbers)
        raw = post.on(day, subject.format(n=n), text.format(n=n), sender="jo@cafe.example", **options)
        return office.process(raw) | {"n": str(n)}

    return sent


def lines(result):
    columns = ("code", "description", "quantity", "unit_price")
    return [tuple(map(line.get, columns)) for action in result["actions"] for line in action["payload"]["lines"]]


def paper(number, title="PURCHASE ORDER", headings=HEADINGS, rows=ROWS, total="99.50", label="PO number"):
    table = [headings, *rows, [], *([["", "", "", "Total GBP", total]] if total else [])]
    head = [
        ["Corner Cafe Ltd", "", "", title],
        [f"{label}: {number}"],
        ["Date: 1 May 2026"],
        ["Supplier: Linen Co"],
        [],
    ]
    with pymupdf.open() as document:
        page = document.new_page()
        for place, row in enumerate([*head, *table, [], ["We may cancel or amend this order if it is late."]]):
            for left, cell in zip((50, 140, 310, 390, 490), row, strict=False):
                page.insert_text((left, 80 + 20 * place), cell, fontsize=10)
        return {f"{number}.pdf": document.tobytes(no_new_id=True)}


def test_a_typed_order_opens_a_record_and_publishes_its_lines(send):
    results = [(text, send(subject, text), expected) for subject, text, expected in ORDERS]
    assert [
        (text, lines(found), found["reason"]) for text, found, expected in results if lines(found) != expected
    ] == []
    assert all(reference(found) == f"C-1:{found['n']}" for _, found, _ in results)


def test_what_is_no_order_or_may_be_misread_goes_to_a_person(send):
    results = {text: send(subject, text) for subject, text in NO_ORDERS}
    assert [text for text, found in results.items() if found["actions"] or found["state"] != "review"] == []


def test_a_change_or_a_cancellation_finds_its_order_and_nothing_else_publishes(send):
    wrong = []
    for text, expected in SEQUELS:
        n = send("PO {n}", f"Please supply:\n{LIST}")["n"]
        found = send("Hello", text, n, day=2)
        if [(each["name"], reference(each)) for each in found["actions"]] != [(expected, f"C-1:{n}")] * bool(expected):
            wrong.append((text, names(found), found["reason"]))
    assert wrong == []


def test_an_attached_order_is_resent_revised_and_cancelled(send, office):
    files, note = paper("PO-8801"), "Please find our order attached."
    assert lines(send("Our order", note, files=files, message_id="first@cafe.example")) == BOTH
    resent = send("Resend", "Resending in case you did not get it.", day=2, files=files)
    assert resent["disposition"] == "no_action_needed"
    assert send("Late", "Any update on this one?", day=3, files=files)["state"] == "review"
    shorter = paper("PO-8801", rows=ROWS[:1], total="42.00")
    assert "AP-220" in send("Revised order", "Amendment attached.", day=4, files=shorter)["reason"]
    more = (*TOWELS[:2], "30", "2.10")
    revised = paper("PO-8801", rows=[[*more, "63.00"], ROWS[1]], total="120.50")
    assert send("Our order", note, day=4, files=revised)["state"] == "review"
    changed = send("Revised order", "Please see our revised order attached.", day=5, files=revised)
    assert (names(changed), lines(changed)) == ([CHANGED], [more, APRONS])
    send("Re: Our order", "Please cancel this order.", day=6, reply_to="first@cafe.example")
    assert send("PO 8801", "Please add 2 x AP-221.", day=7)["state"] == "review"
    told = [(event["name"], reference(event)) for event in office.events()]
    assert told == [(name, "C-1:PO-8801") for name in ("sales_order.received", CHANGED, CANCELLED)]


def test_an_attached_order_is_read_whole_or_held(send):
    read = [
        paper("4500771", label="Order no.", headings=["Your ref", "Item", "Qty ordered", "Cost", "Value"]),
        paper("CC/26/114", label="Order number", headings=HEADINGS[:4], rows=BOTH, total=None),
        paper("PO-8812", title="Purchase Order", headings=["Part #", "Description", "Quantity", "Rate", "Total"]),
    ]
    ours = ["Our part", "Description", "Vendor part", "Qty", "Price"]
    read.append(paper("PO-8813", headings=ours, rows=[["Z-991", text, code, *rest] for code, text, *rest in BOTH]))
    placed = [[f"000{n}0", code, text, *rest] for n, (code, text, *rest) in enumerate(BOTH, 1)]
    system = ["Item", "Vendor material", "Short text", "Quantity", "Net price"]
    read.append(paper("4500772", title="Supply Order", label="Purchasing document", headings=system, rows=placed))
    read.append(paper("PO-8814", headings=["Item", "Mat.", "Description", "Qty reqd.", "Unit price"], rows=placed))
    read.append(paper("PO-8815", headings=["Product", "Description", "Ordered", "Cost", "Line total"]))
    hundreds = [[*TOWELS[:3], "210.00 C", "42.00"], ROWS[1]]
    read.append(paper("PO-8816", headings=[*HEADINGS[:3], "Price per", "Extended"], rows=hundreds))
    read.append(paper("PO-8817", headings=["Code", "Désignation", "Quantité", "Prix unitaire", "Montant"]))
    note = "See attached. Please confirm price and availability, and let us know if anything is out of stock."
    results = [send("Order", note, files=files) for files in read]
    assert [lines(found) or found["reason"] for found in results if lines(found) != BOTH] == []
    held = [
        paper("PO-8821", total="140.00"),
        paper("PO-8822", rows=[*ROWS, ["OG-100", "Oven glove", "4", "TBA", ""]]),
        paper("PO-8826", rows=[[*TOWELS, "37.80"], ROWS[1]], total="95.30"),
        paper("PO-8827", headings=["Code", "Description", "Qty", "Cost"], rows=[[*TOWELS[:3], "42.00"]], total=None),
        paper("PO-8823", title="DRAFT PURCHASE ORDER"),
        paper("PO-8824", title="REQUEST FOR QUOTATION"),
    ]
    assert [names(send("Order", "See attached.", files=files)) for files in held] == [[]] * len(held)
    assert not names(send("Order", "See attached. Please also add 2 x AP-221.", files=paper("PO-8825")))


def test_a_model_proposes_the_lines_that_were_not_read_and_none_of_its_own_values():
    line = {"code": "TB-410", "description": "tea towels", "quantity": "20", "unit": "", "unit_price": "2.10"}
    router = CannedRouter({"sales_order": {"number": "5001", "lines": [line]}})
    action = action_of(SalesOrder(), mail("The tea towels again, 20 should do.", subject="PO 5001"), router)
    assert [dict(each) for each in action.payload["lines"]] == [{"description": "tea towels", "quantity": "20"}]
    assert action.doubt
    assert not action_of(SalesOrder(), mail(f"Please supply:\n{LIST}", subject="PO 5001"), router).doubt
    assert len(router.asked) == 1


def test_beside_procurement_each_pack_keeps_its_own_mail(send, office):
    office.configure(POSTROOM_PACKS="procurement,sales")
    assert lines(send("PO {n}", f"Please supply:\n{LIST}")) == BOTH
    assert lines(send("Order", "See attached.", files=paper("PO-26-1002"))) == BOTH
    ready = post.mail("Order PO-26-1002", "The goods on your order are ready for collection on 4 March 2026.")
    assert [(each["name"], reference(each)) for each in office.process(ready)["actions"]] == [
        ("goods.ready", "PO-26-1002")
    ]
