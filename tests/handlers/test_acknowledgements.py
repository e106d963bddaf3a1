from dataclasses import replace
from datetime import date

import pytest

from handlers.kit import Document, Line, Record
from handlers.kit.payloads import as_published
from tests.support.meaning import completed

TODAY = date(2026, 5, 4)
LINES = tuple(
    Line.of(
        dict(zip(("line", "code", "description", "quantity", "unit", "unit_price"), row, strict=True))
        | {"due_date": "2026-05-20"}
    )
    for row in (
        ("1", "K-100", "Stoneware mug white", "600", "EA", "1.20"),
        ("2", "K-200", "Paper napkin (box 500)", "40", "BOX", "0.95"),
    )
)
ORDER = Record("order", "PO-26-1001", attributes={"currency": "GBP"}, lines=LINES)
MUGS = {"code": "SM35", "description": "White mug, case of 24", "quantity": "25", "unit_price": "28.80"}
NAPKINS = {"description": "Napkins, paper", "quantity": "40", "unit": "box", "unit_price": "0.95"}
CARRIAGE = {"description": "Carriage", "amount": "12.00"}


def paper(*lines, kind="order_acknowledgement", text="", **fields):
    return Document("1", "paper.pdf", "application/pdf", type=kind, text=text, fields=fields, lines=lines, notice=True)


def acknowledged(text, *documents, anchor=ORDER, name="order.confirmed", **more):
    return completed(name, text, *documents, anchor=anchor, sent_on=TODAY, **more)


def changes(action):
    assert (action.name, action.doubt) == ("order.change_requested", None)
    return [" ".join(row.values()) for row in as_published(action.payload)["changes"]]


@pytest.mark.parametrize(
    "document",
    [
        paper(MUGS, NAPKINS, net="758.00", delivery_date="2026-05-20"),
        paper(NAPKINS, MUGS | {"delivery_date": "2026-05-12"}, total="909.60"),
        paper(
            MUGS, NAPKINS, CARRIAGE, net="770.00", text="Payment is due on 30 June 2026. Terms: 30 days end of month."
        ),
        paper(MUGS | {"unit_price": "48.00", "discount": "40%", "amount": "720.00"}, NAPKINS),
        paper(net="758.00"),
    ],
)
def test_an_acknowledgement_of_what_was_ordered_confirms_it(document):
    action = acknowledged("Attached.", document)
    assert (action.name, action.doubt, action.attachments) == ("order.confirmed", None, (document,))


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (paper(MUGS | {"unit_price": "40.32"}, NAPKINS), ["1 unit_price 1.20 1.68"]),
        (paper(MUGS | {"unit_price": "24.00"}, NAPKINS), ["1 unit_price 1.20 1.00"]),
        (paper(MUGS | {"quantity": "20"}, NAPKINS), ["1 quantity 600 480"]),
        (paper(MUGS, NAPKINS | {"delivery_date": "2026-07-01"}), ["2 due_date 2026-05-20 2026-07-01"]),
        (paper(MUGS, NAPKINS, ship_date="2026-05-21"), [f"{at} due_date 2026-05-20 2026-05-21" for at in "12"]),
        (paper(MUGS, net="720.00"), ["2 quantity 40 0"]),
        (paper(MUGS, NAPKINS, {"description": "Gift box", "quantity": "9", "amount": "18.00"}), ["item Gift box"]),
        (paper(MUGS, NAPKINS, CARRIAGE | {"amount": "190.00"}), ["carriage 190.00"]),
        (paper(net="900.00"), ["total 758.00 900.00"]),
    ],
)
def test_one_that_differs_is_a_change_request_though_it_does_not_say_so(document, expected):
    assert changes(acknowledged("Attached.", document)) == expected


@pytest.mark.parametrize(
    ("document", "doubt"),
    [
        (paper(MUGS, net="758.00"), "come to 720"),
        (paper(MUGS, text="K-200 napkins"), "may be there"),
        (paper(MUGS | {"description": "White mug, case of 24 - discontinued"}, NAPKINS), "not to be had"),
        (
            paper({"description": "Stoneware bowl white", "quantity": "600", "unit_price": "1.20"}, NAPKINS),
            "not be line 1",
        ),
        (paper(MUGS, NAPKINS, MUGS, NAPKINS), "twice"),
        (paper(MUGS | {"unit_price": "2880.00"}, NAPKINS), "another unit"),
        (paper(MUGS, NAPKINS, text="This order is on credit hold."), "not be accepted yet"),
        (paper(MUGS, NAPKINS, currency="EUR"), "in EUR"),
        (paper(MUGS, NAPKINS, text="We cannot make it before 30 June 2026."), "30 June 2026"),
        (paper(MUGS, NAPKINS | {"outstanding": "10"}), "back order"),
        (paper(MUGS, {"description": "Straws", "quantity": "7", "amount": "5.00"}), "could not be matched"),
    ],
)
def test_what_may_have_been_misread_goes_to_a_person(document, doubt):
    assert doubt in acknowledged("Attached.", document).doubt


@pytest.mark.parametrize(
    "text",
    [
        "So that's 600 of the white mugs at £1.20 and 40 boxes of napkins at 95p, with you on 20 May.",
        "Confirmed, £758.00 plus VAT of £151.60, on 2 pallets.",
        "We confirm the 600 pcs and will deliver on 15 May.",
        "Confirmed, delivery 20 May between 9.00 and 12.00. Carriage £12.00. Our reference is 30877. HRB 70418",
        "Confirmed. Total £909.60 inc VAT. Free delivery on orders over £250.",
    ],
)
def test_sentences_that_restate_the_order_confirm_it(text):
    action = acknowledged(text)
    assert (action.name, action.doubt) == ("order.confirmed", None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Booked in: 600 white mugs at £1.35 each and 40 boxes of napkins at £0.95.", ["1 unit_price 1.20 1.35"]),
        ("We confirm 500 mugs at GBP 120.00 per 100 and 40 boxes of napkins @ 0.95.", ["1 quantity 600 500"]),
        ("Order confirmed, delivery 1 July.", [f"{at} due_date 2026-05-20 2026-07-01" for at in "12"]),
    ],
)
def test_sentences_are_compared_too(text, expected):
    assert changes(acknowledged(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Confirmed at £1.35.",
        "Confirmed, total £909.60.",
        "We confirm 500 pcs.",
        "We confirm 600 white mugs at £1.20.",
        "Confirmed for mid-July.",
        "Confirmed, 500 mugs and 40 boxes of napkins.",
        "Confirmed: K-100 x 500.",
        "Confirmed. Mugs at £0.95, napkins at £1.20.",
        "Confirmed, plus 5% energy surcharge.",
        "Confirmed, £758.00 plus £120.00 carriage, total £878.00.",
        "Confirmed. Lead time 8 weeks.",
        "Bestätigt, Liefertermin KW 28.",
        "Confirmed. I am on leave until 1 June.",
        "Confirmed: 600 white mugs at £14.40 per dozen and 40 boxes of napkins at £0.95.",
        "Status: Confirmed\nDue date: 1 July 2026",
        "Line: 1\nStatus: Confirmed",
    ],
)
def test_figures_that_cannot_be_compared_go_to_a_person(text):
    assert acknowledged(text).doubt


def test_with_no_lines_the_amount_and_our_own_mail_are_compared():
    bare = replace(ORDER, lines=())
    priced, text = replace(bare, attributes={"Amount": "720.00", "currency": "GBP"}), "We confirm 600 mugs at £{}."
    assert acknowledged(text.format("1.20"), anchor=priced).doubt is None
    assert changes(acknowledged(text.format("1.50"), anchor=priced)) == ["total 720.00 900.00"]
    quoted = "> Please supply:\n> 1. Stoneware mug - 600 EA @ GBP 1.20\n"
    assert acknowledged(text.format("1.20"), anchor=bare, quoted=quoted).doubt is None
    assert changes(acknowledged(text.format("1.50"), anchor=bare, quoted=quoted)) == ["1 unit_price 1.20 1.50"]
    assert "no lines or amount" in acknowledged(text.format("1.20"), anchor=bare).doubt
    assert "no lines or amount" in acknowledged("Attached.", paper(MUGS), anchor=bare).doubt
    assert acknowledged("We confirm 3,200 trays.", anchor=bare, quoted="> We order 5,000 trays.").doubt
    assert acknowledged("Confirmed, shipping 1 July.", anchor=bare).doubt is None


def test_a_change_that_is_asked_for_in_words_stands_without_figures():
    action = acknowledged("We need £1.35 for the mugs.", name="order.change_requested")
    assert (action.name, action.payload, action.doubt) == ("order.change_requested", {}, None)


@pytest.mark.parametrize(
    ("text", "lines", "partial", "is_doubted"),
    [
        ("Sent today.", (MUGS, NAPKINS), None, False),
        ("Sent today.", (MUGS,), "true", False),
        ("Sent today.", (MUGS, NAPKINS | {"quantity": "15"}), "true", False),
        ("Sent today. This completes your order.", (NAPKINS,), None, False),
        ("The whole order was sent today.", (MUGS,), "true", True),
        ("Sent today.", ({"description": "Straws", "quantity": "7"},), None, True),
        ("The napkins were sent today.", (), None, True),
        ("We sent 200 pcs today.", (), None, True),
        ("The mugs were sent today, napkins next week.", (), None, True),
        ("200 x K-100 and 40 x K-200 shipped.", (), None, True),
        ("Sent today. This completes your order.", (MUGS | {"outstanding": "5"},), "true", True),
        ("Sent today.\n\nK-100   600   200", (), None, True),
        ("The mugs and napkins were sent today.", (), None, False),
        ("Status: Sent\nComplete: No", (), "true", False),
    ],
)
def test_a_dispatch_of_less_than_was_ordered_is_never_the_whole(text, lines, partial, is_doubted):
    papers = [paper(*lines, kind="despatch_note")] if lines else []
    action = acknowledged(text, *papers, name="goods.dispatched")
    assert (action.payload.get("partial"), bool(action.doubt)) == (partial, is_doubted)
    assert list(action.attachments) == papers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It was to be ready on 12 May, and will now be a fortnight later than that.", "2026-05-26"),
        ("It was to be ready on 12 May, and will now be about two weeks later than that.", None),
        ("We had it down to be ready on 12 May, but you should add two weeks to that.", "2026-05-26"),
        ("It was to be ready on 12 May, and will take another week.", None),
        ("It will now be ready on Tuesday of calendar week 23.", "2026-06-02"),
        ("We said ready on 12 May. It will be ten days later.", None),
        ("It will now be ready on 26 May, two weeks later than planned.", "2026-05-26"),
    ],
)
def test_a_delay_that_is_counted_from_the_old_date_never_gives_that_date(text, expected):
    assert acknowledged(text, name="goods.delayed").payload.get("ready_date") == expected


def test_one_for_an_order_whose_lines_are_on_its_lots_goes_to_a_person():
    order = replace(ORDER, lines=(), attributes={"amount": "758.00"})
    document = paper(MUGS, NAPKINS, net="758.00")
    assert acknowledged("Attached.", document, anchor=order).doubt is None
    found = acknowledged("Attached.", document, anchor=replace(order, has_lines_below=True))
    assert "The lines of PO-26-1001 are on the records under it" in found.doubt


@pytest.mark.parametrize(("name", "expected"), [("Parcelwren", "PW40731208"), ("Invoice", None)])
def test_a_number_after_a_carriers_name_is_the_tracking_number(name, expected):
    payload = acknowledged(f"Sent in full on 1 May, {name} PW40731208.", name="goods.dispatched").payload
    assert (payload.get("tracking_number"), payload["ship_date"]) == (expected, "2026-05-01")
