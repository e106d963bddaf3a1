"""Every mail here was sent on Wednesday 4 March 2026. Its news is between « and », as a model would quote it."""

import re

import pytest

from handlers.kit import Suggestion
from handlers.kit.testing import action_of, mail, record
from tests.support.meaning import OWNERS, completed

TODAY, PART = {"ship_date": "2026-03-04"}, {"partial": "true"}


def read(name, marked):
    suggestion = Suggestion(name, re.search("«(.*)»", marked, re.DOTALL)[1])
    more = {"suggestion": suggestion, "anchor": record("K-2041877"), "roles": frozenset(OWNERS[name].actions[0].roles)}
    return action_of(OWNERS[name], mail(re.sub("[«»]", "", marked), **more))


def gbp(total, **more):
    return {"total": total, "currency": "GBP", **more}


@pytest.mark.parametrize(
    ("name", "text", "payload"),
    [
        (
            "goods.dispatched",
            "«The lids went by courier on Monday, tracking 7741 0092 3318, with you Friday.»",
            {"ship_date": "2026-03-02", "eta": "2026-03-06", "tracking_number": "7741 0092 3318"},
        ),
        (
            "goods.dispatched",
            "«Dispatched 02/03/2026, ref FL882041, expected 9 March.»",
            {"ship_date": "2026-03-02", "eta": "2026-03-09", "tracking_number": "FL882041"},
        ),
        ("goods.dispatched", "«Our van left at nine with K-2041877.» Invoice to follow.", TODAY),
        ("goods.dispatched", "«We delivered the lids to your forwarder today.» Please pay the remaining 70%.", TODAY),
        ("goods.dispatched", "«Shipped today, part no. 8812345678.» The balance is due on 20 March.", TODAY),
        ("goods.dispatched", "«Your order of 2 March has been dispatched.»", {}),
        ("goods.dispatched", "«We shipped 400 today.» The other 600 will ship next month.", TODAY | PART),
        ("goods.dispatched", "«Wir haben heute 200 von 500 Stück versandt.»", TODAY | PART),
        ("goods.dispatched", "«Shipped today.»\nItem | Ordered | Shipped\nBolt | 9 | 9\nNut | 20 | 15", TODAY | PART),
        ("goods.dispatched", "«Shipped today.»\nItem | Ordered | Shipped | Back order\nBolt | 9 | 9 | 0", TODAY),
        ("shipment.delivered", "«Your package was delivered.»\nPackage 1 of 6", PART),
        ("shipment.delivered", "«Delivered: parcel 2/3.»", PART),
        ("shipment.delivered", "«Four of the six crates are in your yard.»", PART),
        ("shipment.delivered", "«One of your parcels has been delivered.»", PART),
        ("shipment.delivered", "«6 of 6 pieces delivered.» Page 1 of 2", {}),
        ("goods.ready", "Our lorry is off the road until Friday. «The lids are boxed.»", {}),
        ("goods.ready", "«The lids are boxed and yours from today.»", {"ready_date": "2026-03-04"}),
        ("goods.delayed", "«They'll be done Wednesday 18th instead of tomorrow.»", {"ready_date": "2026-03-18"}),
        ("goods.delayed", "«We won't make the 2nd, it is now the 13th.»", {"ready_date": "2026-03-13"}),
        ("goods.delayed", "«The bowls won't be done till the 23rd.»", {"ready_date": "2026-03-23"}),
        ("goods.ready", "«The last 200 bikes were boxed today.»", {"ready_date": "2026-03-04"}),
        ("customs.duty_raised", "«Duty of £90 is payable not later than the 28th.»", gbp("90", due_date="2026-03-28")),
        ("shipment.delayed", "«The ETA is put back from Tuesday to Friday.»", {"eta": "2026-03-06"}),
        (
            "shipment.booked",
            "«You are on the 19 March vessel under NGB5520917.» Cancel within 7 days of departure.",
            {"booking_number": "NGB5520917", "etd": "2026-03-19"},
        ),
        ("shipment.booked", "«Space is held for container MSKU1234567, under contract SC-1234567.»", {}),
        ("customs.duty_raised", "Our estimate was £900. «The duty has come out at £1,040.»", gbp("1040")),
        ("escrow.released", "You paid in £90,000 in January. «We have sent the seller £9,000.»", gbp("9000")),
        ("escrow.funded", "«Se acreditaron los USD 54.000.»", {"total": "54000", "currency": "USD"}),
        ("payment.reminded", "«We have not had the £450 for invoice 7712.»", gbp("450", number="7712")),
        (
            "payment.reminded",
            "Thanks for paying invoice 2281. «But 2240 for £318 is late.»",
            gbp("318", number="2240"),
        ),
        (
            "payment.reminded",
            "«This is still unpaid.»\n\nInvoice no.  Dated       Amount\n===========  ==========  ======\n"
            "5530917      2026-01-12  £450",
            gbp("450", number="5530917"),
        ),
        ("payment.reminded", "«Invoices 4411 and 4412, total £900, are overdue.»", gbp("900")),
        ("statement.received", "«Open: 771 (£300), 785 (£300) and 802 (£948), making £1,548.»", gbp("1548")),
        ("statement.received", "«Opening balance £1,500, payment £1,000, balance £500.»", gbp("500")),
        ("quote.received", "«200 sets at £12 a set, making £2,400.»", gbp("2400", unit_price="12")),
        ("quote.received", "«C'est 84 € HT le mètre.»", {"unit_price": "84", "currency": "EUR"}),
        (
            "freight.quoted",
            "«Your 1x40HC is £1,800 per container, through 19 March.»",
            gbp("1800", valid_until="2026-03-19"),
        ),
        ("lab.passed", "The first lot failed. «N 20.2 and P 10.1 are within tolerance.»", {}),
    ],
)
def test_the_news_has_its_own_values(name, text, payload):
    action = read(name, text)
    assert (action.payload, action.doubt) == (payload, None)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("shipment.delivered", "«Package 6 of 6 was delivered.»"),
        ("shipment.delivered", "«Your parcel was delivered.» This shipment has 6 parcels."),
        ("shipment.delivered", "«Delivered; 2 of the 20 cartons had torn wrap.»"),
        ("goods.dispatched", "«We shipped the chairs today.» The tables will be ready later."),
        ("goods.dispatched", "«We sent 400 today, leaving 600 open.»"),
        ("goods.dispatched", "«Shipped today except item 4.»"),
        ("goods.dispatched", "«We glazed them yesterday and our truck is bringing them.»"),
        ("freight.quoted", "«£1,800 per container.»"),
    ],
)
def test_what_may_be_only_a_part_or_another_days_goes_to_a_person(name, text):
    assert read(name, text).doubt


@pytest.mark.parametrize(
    ("name", "field", "text"),
    [
        ("goods.delayed", "ready_date", "«We are late, the new motor will be installed on 20 March.»"),
        ("goods.delayed", "ready_date", "«We will miss 15 March; the fabric ships from the mill on 22 March.»"),
        ("goods.delayed", "ready_date", "«The goods that should be ready on 15 March are a week late.»"),
        ("goods.delayed", "ready_date", "«We expect a delay to the order you wanted on 15 March.»"),
        ("goods.delayed", "ready_date", "«Half will be ready on 22 March and the rest on 5 April.»"),
        ("goods.delayed", "ready_date", "Is it all ready for Friday? «No, far from it.»"),
        ("goods.ready", "ready_date", "«Today I can give you week 14.»"),
        ("shipment.delayed", "eta", "«Your container, ETA 20 March, has been rolled.»"),
        ("shipment.delayed", "eta", "«The truck is late and will cross the border on Friday.»"),
        ("shipment.delayed", "eta", "«They travel on Saturday and reach you three days late.»"),
        ("shipment.booked", "etd", "«You are on the vessel, and must be at the terminal on 15 March.»"),
        ("shipment.departed", "eta", "«Sailed today, documents expected on 15 March.»"),
        ("goods.dispatched", "ship_date", "The lids went on 1 March. «The jars are with the carrier.»"),
        ("customs.duty_raised", "total", "The invoice total is £20,000. «Duty of £900 is payable.»"),
        ("customs.duty_raised", "total", "«Duty is £1,200.» VAT is £3,000."),
        ("customs.duty_raised", "total", "«Total duty £3,000, VAT £1,200.»"),
        ("escrow.released", "total", "«We released £10,000.» The seller gets £9,900."),
        ("escrow.released", "total", "«The escrow of £90,000 has paid its first milestone.» Amount: £30,000."),
        ("payment.reminded", "total", "«Invoice 4411 for £900 is overdue.» You paid £400, so £500 is open."),
        ("quote.received", "unit_price", "Our list price is £92 a drum. «For you it is £78.»"),
    ],
)
def test_a_value_near_the_news_that_is_not_its_own_is_never_carried(name, field, text):
    assert field not in read(name, text).payload


@pytest.mark.parametrize(
    ("name", "text", "written"),
    [
        ("goods.ready", "I feared a slip to 26 March. «Count on 16 March: it will all be boxed.»", "16 March"),
        ("shipment.booked", "«You have a slot, leaving Leixões 18 March and in Boston 2 April.»", "18 March"),
    ],
)
def test_a_date_in_the_news_is_never_passed_over_for_another(name, text, written):
    action = read(name, text)
    assert written in (action.doubt or "") or f"2026-03-{written[:2]}" in map(str, action.payload.values())


@pytest.mark.parametrize(
    ("more", "is_doubted"),
    [
        ({"subject": "Re: pallets, still 12 March?"}, True),
        ({"quoted": "Will the lot be ready on 12 March?"}, True),
        ({"quoted": "Will the lot be ready on 20 March?"}, False),
        ({"quoted": "On 2 March 2026, Ana wrote:\nWhen will the lot be ready?"}, False),
    ],
)
def test_goods_that_are_ready_later_than_we_asked_may_be_late(more, is_doubted):
    action = completed("goods.ready", "The lot will be ready on 20 March.", **more)
    assert ("later than 2026-03-12" in (action.doubt or "")) is is_doubted
