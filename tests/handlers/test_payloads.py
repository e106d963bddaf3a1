"""Every mail here was sent on Wednesday 4 March 2026."""

import pytest

from tests.support.meaning import completed


def usd(total):
    return {"total": total, "currency": "USD"}


@pytest.mark.parametrize(
    ("name", "text", "payload"),
    [
        (
            "quote.received",
            "Last week we said USD 4.50, now USD 4.10/pc, total USD 8,200. Valid for 30 days.",
            {"unit_price": "4.10", **usd("8200"), "valid_until": "2026-04-03"},
        ),
        (
            "quote.received",
            "Item\tQty\tUnit price\tAmount\nJar\t300\t$2.00\t$600",
            {"unit_price": "2.00", **usd("600")},
        ),
        ("order.confirmed", "We confirm your order of 2 March and ship on 20 March.", {"ship_date": "2026-03-20"}),
        ("order.confirmed", "We confirm your order, and will ship by 20 March.", {"ship_date": "2026-03-20"}),
        ("order.confirmed", "We confirm your order. It will be shipped by 20 March.", {"ship_date": "2026-03-20"}),
        ("freight.quoted", "Total charges: USD 1,640.", usd("1640")),
        ("goods.ready", "Die Ware ist ab Montag abholbereit.", {"ready_date": "2026-03-09"}),
        ("goods.delayed", "The ready date moves from 13 March to 27 March.", {"ready_date": "2026-03-27"}),
        ("goods.delayed", "Production is delayed by a fortnight to 27 March.", {"ready_date": "2026-03-27"}),
        (
            "freight.quoted",
            "Ocean freight USD 1,800, THC USD 210, total USD 2,010. Good until the end of March.",
            {**usd("2010"), "valid_until": "2026-03-31"},
        ),
        (
            "shipment.booked",
            "Booking no: KL448120\nCut-off 10 March\nETD Ningbo 13 March\nETA Hamburg 12 April",
            {"booking_number": "KL448120", "etd": "2026-03-13", "eta": "2026-04-12"},
        ),
        ("shipment.departed", "Le navire est parti hier. Arrivée prévue le 9 avril.", {"eta": "2026-04-09"}),
        ("shipment.delayed", "Box\tPrevious ETA\tRevised ETA\nAB1\t13 March\t20 March", {"eta": "2026-03-20"}),
        ("shipment.delayed", "Rolled. Was 13 March, now 20 March.", {"eta": "2026-03-20"}),
        (
            "customs.duty_raised",
            "On a value of $40,000 the duty is $1,200. Pay within seven days of today.",
            {**usd("1200"), "due_date": "2026-03-11"},
        ),
        ("customs.duty_raised", "Duty $1,200 and VAT $3,000 make $4,200 to pay.", usd("4200")),
        ("lab.failed", "The sample failed. Report No. TR-26-118.", {"report_number": "TR-26-118"}),
        ("freight.quoted", "USD 900 all in. Good for 14 days from today.", {**usd("900"), "valid_until": "2026-03-18"}),
        (
            "shipment.booked",
            "From\tBusan\tTo\tGenoa\nETD\t13 March\tETA\t12 April",
            {"etd": "2026-03-13", "eta": "2026-04-12"},
        ),
        ("escrow.released", "Held in escrow $9,000\nFee $50\nPaid out $8,950\nClosing balance $0.00", usd("8950")),
        ("escrow.opened", "The escrow for USD 9,000 is open.", usd("9000")),
        ("escrow.funded", "We received $9,000. After our fee of $50, we hold $8,950 in escrow.", usd("8950")),
        (
            "escrow.consent_requested",
            "Please consent to the release of USD 3,000 from escrow by Friday.",
            {**usd("3000"), "due_date": "2026-03-06"},
        ),
        ("escrow.released", "We released USD 3,000 from escrow. USD 6,000 remains.", usd("3000")),
    ],
)
def test_a_payload_has_the_values_that_the_mail_states(name, text, payload):
    assert completed(name, text).payload == payload


@pytest.mark.parametrize(
    ("name", "field", "text"),
    [
        ("goods.ready", "ready_date", "Goods are ready. Please collect by 20 March."),
        ("goods.ready", "ready_date", "Goods are ready for collection until Friday."),
        ("goods.delayed", "ready_date", "The 13 March ready date has slipped."),
        ("goods.delayed", "ready_date", "Production is delayed, I will confirm the new ready date by Friday."),
        ("goods.delayed", "ready_date", "Production is delayed as the resin only comes on 13 March."),
        ("shipment.delayed", "eta", "The ETA of 13 March can no longer be met."),
        ("shipment.delayed", "eta", "Rolled. New ETD 13 March, ETA to follow."),
        ("shipment.delayed", "eta", "Vessel delayed. ETA Singapore 13 March, ETA Felixstowe 2 April."),
        ("shipment.departed", "eta", "Vessel sailed, arriving Singapore on 10 March for transhipment."),
        ("shipment.departed", "eta", "Vessel sailed. Payment due 20 March."),
        ("shipment.departed", "eta", "Vessel sailed. ETA 04/05/2026."),
        ("shipment.booked", "eta", "Booking confirmed. ETD/ETA 13 Mar/12 Apr"),
        ("order.confirmed", "ship_date", "We confirm the order. Samples ship on 10 March."),
        ("quote.received", "unit_price", "USD 4.10/pc for 1000, USD 3.80/pc for 5000."),
        ("quote.received", "unit_price", "Price EUR 85.00 per 100 pcs."),
        ("quote.received", "valid_until", "USD 4.10/pc, valid for 30 days after sample approval."),
        ("freight.quoted", "total", "Freight USD 4.10/kg, pickup USD 240."),
        ("freight.quoted", "total", "For cargo worth USD 50,000 the freight is 4.10 per kg."),
        ("customs.duty_raised", "total", "Total duty GBP 1,200. VAT GBP 3,000. Payable now."),
        ("customs.duty_raised", "total", "Duty GBP 1,200 and VAT 3,000.00 are payable."),
        ("escrow.released", "total", "We released USD 10,000 from escrow, less our 1% fee."),
        ("escrow.released", "total", "We released 30% of the USD 10,000 in escrow."),
        ("lab.passed", "report_number", "Passed. This report replaces report R-1001."),
    ],
)
def test_a_value_that_may_mean_something_else_is_left_out(name, field, text):
    assert field not in completed(name, text).payload


def test_a_ready_date_that_can_be_read_two_ways_goes_to_a_person():
    action = completed("goods.ready", "The goods will be ready next Friday.")
    assert action.payload == {"ready_date": "2026-03-13"}
    assert "more than one way" in action.doubt


def test_goods_are_not_called_ready_now_when_the_mail_names_a_later_day():
    assert "names a date" in completed("goods.ready", "No delay, 20 March it is.").doubt


@pytest.mark.parametrize(
    ("name", "text", "field"),
    [
        ("goods.ready", "The goods are ready, please pay the balance by 20 March.", "ready_date"),
        ("order.confirmed", "We confirm your order. Shipment after 20 March.", "ship_date"),
        ("shipment.delayed", "The vessel is delayed by five days from the ETA of 20 March.", "eta"),
        ("quote.received", "We can reduce our price by USD 0.30 per piece.", "unit_price"),
        ("quote.received", "Our price is USD 4.10 per 12 pieces.", "unit_price"),
        ("escrow.released", "30% of USD 10,000 was released from escrow to the seller.", "total"),
    ],
)
def test_a_bound_a_difference_or_a_base_is_not_the_value(name, text, field):
    assert field not in completed(name, text).payload
