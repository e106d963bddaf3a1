from dataclasses import replace
from datetime import date

import pytest
from sqlalchemy import select, update

from handlers.kit import Mail, Phrases, values
from handlers.procurement._documents import SALES_ORDER
from models.items import items
from models.records import imports
from models.states import Stage
from pipeline.decisions import aliases
from pipeline.decisions.withdrawing import withdraw
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Submission
from pipeline.review.states import VerdictKind
from tests.support import post
from tests.support.office import causes, names, reference
from tests.support.reviewing import Desk

CARRIER = "status@van.example"
RULES = "".join(
    f'[[understanding.rules]]\nname = "{action}"\naction = "{action}"\nphrase = "{phrase}"\n'
    for action, phrase in {
        "order.confirmed": "confirmed",
        "goods.dispatched": "dispatched",
        "shipment.departed": "departed",
        "shipment.delivered": "delivered",
    }.items()
)
SETTINGS = f'[anchoring]\nparties = ["carrier:van.example"]\n{RULES}'
ACCOUNTS = "kind,reference,parties,standing\naccount,KILN,supplier:kiln.example,yes\naccount,VAN,van.example,yes\n"


@pytest.fixture
def desk(office):
    desk = Desk(office)
    desk.configure(SETTINGS)
    return desk


def dispatch(order="PO-26-1002", number="7730 4410 9256", day=4):
    return post.on(day, "Goods", f"We dispatched {order} today. Tracking number: {number}.")


def notice(number="773044109256", news="delivered", day=6, **options):
    return post.on(day, "Your parcel", f"Consignment {number} was {news} today.", sender=CARRIER, **options)


def told(office):
    return [(event["name"], reference(event)) for event in office.events()]


def test_a_chain_of_numbers_is_followed_though_its_mail_arrives_in_reverse(desk, office):
    office.import_records(ACCOUNTS)
    mails = [
        post.on(2, "PO-26-1002", "Confirmed, and entered as SO-004417."),
        dispatch("our order 4417"),
        notice(news="departed", day=5),
        notice("7730 4410 9256", headers={"List-Unsubscribe": "<https://van.example/stop>"}),
    ]
    for mail in reversed(mails):
        office.receive(mail)
    office.work(until=Stage.EXTRACTION)
    # One worker takes them all, and publishes the first in the transaction that decides the others.
    first, *others = office.due()
    office.run(first, beside=others)
    office.work()
    due = ("order.confirmed", "goods.dispatched", "shipment.departed", "shipment.delivered")
    assert told(office) == [(name, "PO-26-1002") for name in due]


def test_a_notice_that_waited_goes_on_and_its_alias_outlives_an_import(desk, office):
    waiting = office.process(notice(headers={"List-Unsubscribe": "<https://van.example/stop>"}))
    assert waiting["disposition"] == "no_anchor"
    editions = office.query(select(imports))
    office.process(dispatch())
    assert names(office.result(waiting["id"])) == ["shipment.delivered"]
    assert office.query(select(imports)) == editions
    office.import_records("kind,reference,aliases\norder,PO-26-1002,KW-9000\n")
    assert reference(office.process(notice(day=7))) == "PO-26-1002"
    assert reference(office.process(post.mail(text="Call us on phone 773044109256"))) is None
    assert reference(office.process(post.mail(text="PO-26-1003 goes with 773044109256"))) == "PO-26-1003"


def test_each_consignment_in_a_notice_has_its_own_news(desk, office):
    office.process(dispatch())
    office.process(dispatch("PO-26-1003", "773044100031"))
    text = "Consignment 773044109256 was delivered today.\nConsignment {} departed today."
    office.process(post.on(6, "News", text.format("773044100031"), sender=CARRIER))
    assert told(office)[2:] == [("shipment.delivered", "PO-26-1002"), ("shipment.departed", "PO-26-1003")]
    text = "Consignment 773044100031 is at the depot.\nConsignment 773044100777 was delivered today."
    assert names(office.process(post.on(7, "News", text, sender=CARRIER))) == []


def test_the_sweeper_wakes_a_notice_that_was_locked_when_its_alias_was_learnt(desk, office):
    waiting = office.process(notice())["id"]
    with office.engine.begin() as connection:
        connection.execute(update(items).filter_by(id=waiting).values(replayed=False))
        office.process(dispatch())
    assert names(office.result(waiting)) == []
    aliases.wake_missed(office.runtime.ledger)
    office.work()
    assert names(office.result(waiting)) == ["shipment.delivered"]


def test_one_consignment_for_two_orders_names_neither_until_one_is_withdrawn(desk, office):
    ids = [office.receive(each) for each in (notice(), dispatch(), dispatch("PO-26-1003", day=5))]
    office.work()
    assert "773044109256 is on several records" in office.result(ids[0])["reason"]
    with office.runtime.transaction() as transaction:
        withdraw(transaction, {}, office.result(ids[1])["actions"][0]["id"], by="ann", reason="A mistake")
    office.work()
    assert told(office)[-1] == ("shipment.delivered", "PO-26-1003")


def test_a_notice_is_proposed_while_its_dispatch_waits_and_published_after_it(desk, office):
    desk.configure(f'[deciding.thresholds]\n"goods.dispatched" = 2\n{SETTINGS}')
    waiting, sent = desk.receive(notice()), desk.receive(dispatch())
    assert (reference(office.result(waiting)), causes(office.result(waiting))) == ("PO-26-1002", ["anchor"])
    desk.approve(sent)
    desk.pass_window()
    assert told(office) == [("goods.dispatched", "PO-26-1002"), ("shipment.delivered", "PO-26-1002")]


def test_a_correction_replaces_the_alias(desk, office):
    sent, waiting = desk.receive(dispatch()), desk.receive(notice("VN 5520 1187"))
    matter = desk.matter(sent)
    entry = replace(entry_of(matter, *matter.published), payload={"tracking_number": "VN55201187"})
    desk.decide(sent, Submission(VerdictKind.APPROVE, (entry,)))
    desk.pass_window()
    assert names(office.result(waiting)) == ["shipment.delivered"]
    assert reference(office.process(notice())) is None


def test_a_suppliers_number_counts_only_in_its_own_mail_and_is_never_a_reference(desk, office):
    paper = post.pdf(["ORDER ACKNOWLEDGEMENT", "Sales order no: 61873", "Your order: PO-26-1002", "Date: 2 May 2026"])
    assert names(office.process(post.on(2, "Your order", "It is confirmed.", files={"ack.pdf": paper})))
    assert names(office.process(post.on(2, "PO-26-2001", "Confirmed as our order 61873.", sender="a@loom.example")))
    office.import_records("kind,reference\norder,550123\n")
    assert names(office.process(post.on(2, "PO-26-1003", "Confirmed. Sales order no. 550123")))
    expected = {
        (post.SUPPLIER, "About SO 61873"): "PO-26-1002",
        ("b@loom.example", "61873 is packed."): "PO-26-2001",
        ("a@other.example", "About our order 61873"): None,
        (post.SUPPLIER, "We hold 61873 mugs."): None,
        (post.SUPPLIER, "About invoice 61873"): None,
        (post.SUPPLIER, "About your purchase order 61873"): None,
        (post.SUPPLIER, "About order 550123"): "550123",
        (post.SUPPLIER, "About sales order 550123"): None,
    }
    assert {key: office.anchor(post.mail(text=key[1], sender=key[0])) for key in expected} == expected


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Our order number is SO-1234.", "SO-1234"),
        ("It has been entered as 88214 and ships on Monday.", "88214"),
        ("We have booked it in under no. 88214.", "88214"),
        ("It is on our system as W88214", "W88214"),
        ("Sales order: 88214", "88214"),
        ("Unsere Auftragsnummer lautet AB-88214.", "AB-88214"),
        ("Thank you for your order 88214.", None),
        ("Our ref: HAR0014", None),
    ],
)
def test_what_a_supplier_calls_its_own_number(text, number):
    mail = Mail("", text, date(2026, 5, 4))
    assert values.numbers_after(mail, Phrases(SALES_ORDER.after)) == {number} - {None}
