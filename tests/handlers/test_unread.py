"""Every mail here was sent on Wednesday 4 March 2026."""

from datetime import date

import pytest

from handlers.kit import Action, ActionSpec, Handler, find_dates
from handlers.kit.testing import action_of, document, mail
from tests.support.meaning import completed, published, understand

DELAYS = {"goods.delayed": ("Production is delayed.", "ready_date"), "shipment.delayed": ("The box is delayed.", "eta")}


@pytest.mark.parametrize("name", DELAYS)
@pytest.mark.parametrize(
    "text",
    [
        "The new delivery date is 12 April 2026.",
        "Rescheduled Delivery Date: April 12, 2026",
        "Original Delivery Date: 20 March 2026\nRescheduled Delivery Date: 12 April 2026",
        "Scheduled Delivery Date: 03/20/2026\nRescheduled Delivery Date: 04/12/2026",
        "Previous delivery date:\n20 March\nRevised delivery date:\n12 April",
        "Item\tOld delivery date\tNew delivery date\nMugs\t20 March\t12 April",
        "We will now deliver on Sunday, 12 April instead of 20 March.",
        "Delivery has moved from 20 March to 12 April.",
        "Your delivery has been rescheduled to Sunday, April 12.",
        "Updated delivery: 2026-04-12",
        "You can count on 12 April.",
        "It'll be 12 April.",
        "Bound copies exist on 12 April rather than 20 March.",
        "Your date of 20 March is replaced by 12 April.",
        "Neuer Liefertermin: 12.04.2026",
        "La nouvelle date de livraison est le 12 avril 2026.",
        "La nueva fecha de entrega es el 12 de abril de 2026.",
        "La nuova data di consegna è il 12 aprile.",
        "De nieuwe leverdatum is 12 april.",
        "A nova data de entrega é 12 de abril.",
        "新的交货日期是4月12日。",
    ],
)
def test_a_delay_carries_its_new_delivery_date(name, text):
    news, field = DELAYS[name]
    action = completed(name, f"{news}\n{text}")
    assert (action.payload, action.doubt) == ({field: "2026-04-12"}, None)


@pytest.mark.parametrize("name", DELAYS)
@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("The new delivery date is 11/12/2026.", "11/12/2026"),
        ("The new delivery date is 04/05/2026.", "04/05/2026"),
        ("New delivery date: 31 April 2026", "31 April 2026"),
        ("New delivery date: 12 Nisan 2026", "12 Nisan 2026"),
        ("New delivery date: 20260412", "20260412"),
        ("New delivery: 12-14 April", "12-14 April"),
        ("We hope to hand it over by the twelfth of April.", "twelfth of April"),
        ("Because of the holiday we now say 12 April.", "12 April"),
        ("Delivery in week 15.", "week 15"),
        ("Think mid-April.", "mid-April"),
        ("Nothing moves until after Easter.", "after Easter"),
        ("It slips to next month.", "to next month"),
        ("We now know that delivery on 12 April will be hard.", "12 April"),
        ("We have rescheduled the 12 April delivery.", "12 April"),
    ],
)
def test_a_delay_whose_date_was_not_read_goes_to_a_person(name, text, written):
    news, field = DELAYS[name]
    action = completed(name, f"{news} {text}")
    assert field not in action.payload
    assert f"“{written}”" in action.doubt


@pytest.mark.parametrize("name", DELAYS)
@pytest.mark.parametrize(
    "text",
    [
        "",
        "We have no new date yet.",
        "It will take about two weeks longer.",
        "It is stopped for 10 days.",
        "The storm hit us on 2 March, and we only heard today.",
        "I will confirm the new date by Friday.",
        "The original date of 20 March no longer holds.",
        "Payment is due on 20 March as before.",
    ],
)
def test_a_delay_that_names_no_date_still_publishes(name, text):
    action = completed(name, f"{DELAYS[name][0]} {text}")
    assert (action.payload, action.doubt) == ({}, None)


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("shipment.departed", "Vessel sailed. ETA 04/05/2026.", "04/05/2026"),
        ("shipment.booked", "Booking confirmed. ETD 13 March, ETA 2 April. More likely 5 April.", "13 March"),
        ("shipment.booked", "Confirmed: booking KL448120 and booking KL448121.", "KL448120"),
        ("order.confirmed", "We confirm your order. Shipment after 20 March.", "20 March"),
        ("quote.received", "USD 4.10/pc for 1000, USD 3.80/pc for 5000.", "USD 4.10"),
        ("quote.received", "USD 4.10/pc, valid until 04/05/2026.", "04/05/2026"),
        ("freight.quoted", "Freight USD 1,800, pickup USD 240.", "USD 1,800"),
        ("customs.duty_raised", "Duty of GBP 1,200 is payable by 04/05/2026.", "04/05/2026"),
        ("escrow.released", "We released USD 10,000 from escrow, less our 1% fee.", "USD 10,000"),
        ("escrow.funded", "The escrow is funded with 9,000.00.", "9,000.00"),
    ],
)
def test_so_does_any_action_whose_value_was_not_read(name, text, written):
    assert f"“{written}”" in completed(name, text).doubt


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shipment.departed", "Vessel sailed on 3 March. Payment due 20 March. Speak on Friday."),
        ("shipment.delayed", "Rolled. New ETD 13 March, ETA to follow."),
        ("shipment.booked", "Booking confirmed. Cut-off 10 March, ETD 13 March."),
        ("order.confirmed", "We confirm your order of 2 March, and ship within 30 days of the deposit."),
        ("order.confirmed", "We confirm your order. Please pay the deposit by 10 March."),
        ("goods.ready", "The goods are ready. Please collect by 20 March."),
        ("quote.received", "USD 4.10/pc, tooling USD 300, shipment on 20 April."),
        ("quote.received", "Jars USD 4.00/pc, lids USD 1.00/pc, total USD 500."),
    ],
)
def test_a_value_that_is_plainly_something_else_holds_nothing(name, text):
    assert completed(name, text).doubt is None


def test_a_document_counts_where_it_calls_the_value_by_its_name():
    notice = document("other", "Printed 20 March 2026\nETA: 04/05/2026")
    assert "04/05/2026" in completed("shipment.departed", "Vessel sailed.", notice).doubt
    assert not completed("shipment.departed", "Vessel sailed.", document("other", "Printed 20 March 2026")).doubt


def test_an_invoice_waits_for_a_due_date_that_only_its_mail_gives_but_not_for_terms():
    bill = document("invoice", number="A-1", total="9.00", currency="USD")
    assert "20 April" in completed("invoice.received", "Please pay by 20 April.", bill).doubt
    assert not completed("invoice.received", "Payment is due within 30 days. We are away on 20 April.", bill).doubt


def handler_with(field, read=lambda mail: None):
    class Mine(Handler):
        category, description = "visit", "An engineer's visit."
        actions = (ActionSpec("visit.booked", fields=(field,)),)

        def resolve(self, mail, router):
            return Action("visit.booked", {field: read(mail)})

    return Mine()


@pytest.mark.parametrize(
    ("field", "text", "held"),
    [
        *((field, "The engineer arrives on 12 April.", True) for field in ("visit_date", "visitDate", "when", "slot")),
        ("inspection_date", "The inspection was on 2 March.", True),
        *((field, "The visit costs EUR 80.", True) for field in ("fee", "amount_due", "callout")),
        ("visit_date", "The visit costs EUR 80.", False),
        ("fee", "The engineer arrives on 12 April.", False),
        ("engineer_name", "On 12 April, for EUR 80.", False),
    ],
)
def test_a_users_own_fields_are_guarded_with_no_word_from_the_handler(field, text, held):
    assert bool(action_of(handler_with(field), mail(text)).doubt) == held


def test_a_date_that_reads_two_ways_is_doubted_however_it_was_read_unless_the_mail_settles_it():
    first = handler_with("day", lambda mail: find_dates(mail.text, mail.sent_on)[0].value)
    for handler in (first, handler_with("day", lambda mail: date(2026, 11, 12))):
        assert "two different days" in action_of(handler, mail("We come on 11/12/2026.")).doubt
    assert not action_of(first, mail("We come on 11/12/2026, as we wrote on 27/02/2026.")).doubt


def test_the_reader_publishes_the_date_or_nothing():
    text = "We are sorry that production is delayed. The new delivery date is {}."
    meaning = understand(mail(text.format("12 January 2027"), template="readiness_request"))
    assert (published(meaning), meaning.actions[0].payload) == (["goods.delayed"], {"ready_date": date(2027, 1, 12)})
    meaning = understand(mail(text.format("11/12/2026"), template="readiness_request"))
    assert (published(meaning), "11/12/2026" in meaning.reason) == ([], True)


@pytest.mark.parametrize(
    ("text", "payload"),
    [
        ("The goods are ready for collection. Visit us at the fair, 12-16 April 2026.", {}),
        ("The goods are ready for collection. We load Mon-Fri 8-16.", {}),
        ("The goods are ready on 9 March. Collection is 8am to 4pm, Monday to Friday.", {"ready_date": "2026-03-09"}),
        ("The goods are ready on 9 March. Can you collect on 11 March?", {"ready_date": "2026-03-09"}),
    ],
)
def test_opening_hours_and_a_day_that_is_only_asked_about_hold_nothing_back(text, payload):
    action = completed("goods.ready", text)
    assert (action.payload, action.doubt) == (payload, None)
