"""What the procurement pack waits for, and how it says that a record stands."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from handlers.kit import Document, Event, History, Line, Record
from handlers.procurement._checklist import missing
from handlers.procurement._payments import demands_due, due_by_terms, invoices_due
from handlers.procurement._progress import lateness
from handlers.procurement._standing import state_of

BARE = Record("order", "PO-1")
LOT, SHIPMENT = Record("lot", "LOT-1", BARE), Record("shipment", "SH-1", BARE)


def may(day):
    return date(2026, 5, day)


def order(*lines, **attributes):
    """Each line is its due day and what was received of ten, at 2.50 each."""
    made = (
        Line(str(place), Decimal(10), f"MUG-{place}00", "", "", Decimal("2.50"), may(due), got and Decimal(got))
        for place, (due, got) in enumerate(lines, 1)
    )
    return Record("order", "PO-1", None, {"currency": "EUR", **attributes}, tuple(made))


def told(record, *news, papers=()):
    """Each piece of news is its day, its name and its payload, in which a whole number is a day."""
    return [
        Event(
            name,
            {key: may(value).isoformat() if type(value) is int else value for key, value in dict(*payload).items()},
            record,
            may(day),
            "sales@kiln.example",
            tuple(Document(each, None, "application/pdf", type=each) for each in papers),
            record.line,
        )
        for day, name, *payload in news
    ]


def spans(deadlines):
    return [
        (each.date.day, each.since.day, each.until and each.until.year == 2026 and each.until.day) for each in deadlines
    ]


SHIP, PART = (1, "order.confirmed", {"ship_date": 10}), {"partial": "true"}


@pytest.mark.parametrize(
    ("record", "news", "expected"),
    [
        (BARE, [SHIP], [(10, 11, False)]),
        (BARE, [SHIP, (10, "goods.dispatched")], []),
        (BARE, [SHIP, (14, "goods.dispatched")], [(10, 11, 14)]),
        (BARE, [SHIP, (12, "order.rejected")], [(10, 11, 12)]),
        (BARE, [SHIP, (12, "goods.delayed", {"ready_date": 20})], [(10, 11, 12), (20, 21, False)]),
        (BARE, [SHIP, (5, "goods.delayed")], [(10, 11, False)]),
        (BARE, [SHIP, (5, "goods.ready", {"ready_date": 5})], []),
        (BARE, [SHIP, (5, "goods.dispatched", PART), (7, "shipment.delivered")], [(10, 11, False)]),
        (BARE, [(2, "goods.dispatched", {"eta": 4}), (8, "shipment.delivered")], [(4, 5, 8)]),
        (BARE, [(2, "shipment.departed", {"eta": 9}), (8, "shipment.delayed", {"eta": 19})], [(19, 20, False)]),
        (order((10, 10)), [SHIP], []),
        (order((10, 0)), [(9, "goods.dispatched")], [(10, 11, False)]),
        (order((10, None)), [(9, "goods.dispatched")], []),
        (order((10, 0)), [(13, "shipment.delivered")], [(10, 11, 13)]),
        (order((10, 0)), [(9, "shipment.delivered", PART)], [(10, 11, False)]),
        (order((10, 8)), [(9, "shipment.delivered")], [(10, 11, False)]),
        (order((10, 10), (20, 0)), [], [(20, 21, False)]),
    ],
)
def test_goods_are_late_from_the_day_after_their_date_until_news_clears_it(record, news, expected):
    assert spans(lateness(History(record, told(record, *news)))) == expected


def test_a_supplier_cannot_move_our_due_date_and_a_second_broken_date_is_a_new_point():
    record = order((10, 4), (10, 10))
    first, second = lateness(History(record, told(record, (8, "goods.delayed", {"ready_date": 20}))))
    assert spans([first, second]) == [(10, 11, 21), (10, 21, False)] and first.key != second.key
    assert (first.summary, first.lines) == ("Line 1 has not come in full. Now promised to be ready on 20 May", {"1": 6})


def test_what_is_billed_fills_the_lines_and_clears_those_whose_receipts_are_not_tracked():
    record = order((10, None), (10, None))
    row = {"code": "MUG-100", "quantity": "10", "unit_price": "2.50", "amount": "25.00"}
    paper = Document("", None, "application/pdf", type="invoice", fields={"net": "25.00"}, lines=(row,))
    [invoice] = told(record, (14, "invoice.received", {"total": "30.00", "currency": "EUR"}))
    history = History(record, [replace(invoice, documents=(paper,))])
    assert [(each.since.day, list(each.lines)) for each in lateness(history)] == [(11, ["1", "2"]), (14, ["2"])]
    state = state_of(history)
    assert (state.billed, state.billed_amount, state.lines) == ("part", 25, {"1": {"billed": 10}})
    whole = Record("order", "PO-1", None, {"amount": "30", "currency": "EUR"})
    state = state_of(History(whole, told(whole, (14, "invoice.received", invoice.payload))))
    assert (state.ordered, state.billed) == (30, "all")


def test_instalments_clear_the_lines_that_they_add_up_to_and_the_last_keeps_the_promise():
    def instalment(day, number, code, quantity):
        rows = ({"code": code, "quantity": quantity},)
        note = Document("", None, "application/pdf", type="despatch_note", fields={"number": number}, lines=rows)
        return replace(told(record, (day, "goods.dispatched", PART))[0], documents=(note,))

    record = order((4, None), (12, None))
    notes = [
        (3, "D1", "MUG-100", "10"),
        (8, "D2", "MUG-200", "6"),
        (9, "D2", "MUG-200", "6"),
        (15, "D3", "MUG-200", "4"),
    ]
    history = History(
        record, [*told(record, (1, "order.confirmed", {"ship_date": 20})), *(instalment(*each) for each in notes)]
    )
    [late] = lateness(history)
    assert (spans([late]), late.lines) == ([(12, 13, 15)], {"2": 4})
    state = state_of(history)
    assert (state.stage, state.dispatched, state.promised) == ("dispatched", "all", None)
    record = order((4, None))
    assert spans(lateness(History(record, [instalment(3, "D1", "MUG-100", "10")]))) == [(4, 5, False)]


def test_a_promise_is_its_own_records_point_and_a_shipment_beside_it_keeps_it():
    promised, sailed = told(LOT, (2, "goods.delayed", {"ready_date": 12})), told(SHIPMENT, (15, "shipment.departed"))
    assert spans(lateness(History(LOT, promised, sailed))) == [(12, 13, 15)]
    assert spans(lateness(History(BARE, [*told(BARE, SHIP), *promised, *sailed]))) == []


@pytest.mark.parametrize(
    ("received", "news", "stage", "dispatched"),
    [
        (None, "goods.dispatched", "partly_dispatched", "part"),
        (0, "shipment.delivered", "partly_delivered", "part"),
        (0, "order.rejected", "ordered", "none"),
    ],
)
def test_news_of_one_lot_clears_no_order_that_has_another(received, news, stage, dispatched):
    whole = order((10, received))
    lots = [Record("lot", name, whole) for name in "AB"]
    first, second = told(lots[0], (8, news)), told(lots[1], (14, news))
    state = state_of(History(whole, first, parts=lots))
    assert (state.stage, state.dispatched) == (stage, dispatched)
    assert spans(lateness(History(whole, first + second, parts=lots))) == [(10, 11, 14)]


def test_a_shipment_lacks_each_paper_until_it_comes():
    sailed = told(SHIPMENT, (3, "shipment.departed"))
    some = told(SHIPMENT, (6, "shipment.documents_received"), papers=["bill_of_lading", "packing_list"])
    billed = told(BARE, (9, "invoice.received"), papers=["invoice"])
    found = list(missing(History(SHIPMENT, [*sailed, *some], billed)))
    assert spans(found) == [(3, 3, 6), (3, 6, 9)] and found[1].summary == "It has left without: invoice"
    assert list(missing(History(BARE, told(BARE, (3, "shipment.departed"))))) == []
    own = Record("load", "SH-1", None, {"Checklist": "B/L; Certificate of Origin"})
    events = told(own, (2, "shipment.documents_received"), (3, "shipment.departed"), papers=["bill_of_lading"])
    assert [each.summary for each in missing(History(own, events)) if not each.until] == [
        "It has left without: certificate of origin"
    ]


@pytest.mark.parametrize("news", ["goods.dispatched", "shipment.delivered"])
def test_a_checklist_holds_though_no_carrier_told_of_the_departure(news):
    record = order(checklist="packing list")
    assert spans(missing(History(record, told(record, (3, news))))) == [(3, 3, None)]
    assert all(each.since == each.until for each in missing(History(SHIPMENT, told(SHIPMENT, (3, news)))))


def test_what_is_due_is_cleared_by_its_own_news():
    bill = {"total": "120.00", "currency": "EUR", "due_date": 20}
    news = [(2, "invoice.received", {"number": each, **bill}) for each in "AB"]
    news += [(3, "invoice.received", {"number": "C", **bill, "total": "9.00", "amount_due": "0.00"})]
    events = told(
        BARE, *news, (5, "credit_note.received", bill), (6, "customs.duty_raised", bill), (8, "customs.cleared")
    )
    assert [(each.summary, each.until) for each in invoices_due(History(BARE, events))] == [
        ("Invoice A for EUR 120.00 falls due", may(5)),
        ("Invoice B for EUR 120.00 falls due", None),
    ]
    [duty] = demands_due(History(BARE, events), "customs.duty_raised", "Duty", "customs.cleared")
    assert (duty.date, duty.until) == (may(20), may(8))


def test_an_invoice_with_no_terms_takes_those_of_its_order():
    record = order(payment_terms="14 days")
    events = told(record, (2, "invoice.received", {"number": "A", "total": "5"}))
    assert [each.date for each in invoices_due(History(record, events))] == [may(16)]
    assert [each.date for each in invoices_due(History(record, events, (), lambda _: "Net 7"))] == [may(9)]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("30 days net", "06-03"),
        ("Payment terms\tNet 30", "06-03"),
        ("TERMS\n30 days", "06-03"),
        ("2/10 net 30", "06-03"),
        ("Payable within 10 days with 2% discount, 30 days net", "06-03"),
        ("Zahlbar innerhalb von 14 Tagen ohne Abzug.", "05-18"),
        ("Paiement à 45 jours fin de mois", "07-15"),
        ("Terms: 60 days EOM. Claims must be made within 7 days.", "07-30"),
        ("Payment is due by the end of the month following invoice", "06-30"),
        ("Payment 60 days after B/L date", None),
        ("Payment within 10 days less 2%", None),
        ("Interest is due on sums unpaid after 30 days", None),
        ("Hire of pump, 14 days\t280.00\nNet\t30\nNet 30.00\nTotal net 120", None),
        ("Terms: 30 days net\nPlease pay within 14 days", None),
    ],
)
def test_terms_of_payment_give_a_date_only_if_they_give_one(text, due):
    assert due_by_terms(text, may(4)) == (due and date.fromisoformat(f"2026-{due}"))


@pytest.mark.parametrize(
    ("record", "news", "expected"),
    [
        (order((10, 0)), [], ("ordered", None, "none")),
        (order((10, 0)), [SHIP, (4, "goods.delayed", {"ready_date": 20})], ("delayed", may(20), "none")),
        (order((10, 0)), [SHIP, (4, "goods.dispatched", PART)], ("partly_dispatched", may(10), "part")),
        (order((10, 4)), [(4, "goods.dispatched", {"eta": 6})], ("partly_received", may(6), "all")),
        (order((10, 10)), [SHIP], ("received", None, "all")),
    ],
)
def test_an_orders_state_follows_its_news_and_its_receipts(record, news, expected):
    state = state_of(History(record, told(record, *news)))
    assert (state.stage, state.promised, state.dispatched) == expected
