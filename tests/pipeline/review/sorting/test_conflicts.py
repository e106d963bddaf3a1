import pytest

from pipeline.review.deciding import recording
from pipeline.review.states import Refused, VerdictKind
from pipeline.review.triage.tasks import Group
from tests.support import post


@pytest.fixture
def shadow(desk):
    desk.configure(POSTROOM_SHADOW="1")
    return desk


def warnings(desk, item):
    return " ".join(hold.detail for hold in desk.matter(item).warnings)


def apply_all(desk):
    batch = recording.decide_all(desk.runtime.recorder, "reviewer", as_of=desk.inbox().as_of, group=Group.AUTO_ROUTABLE)
    desk.pass_window()
    return batch.size


def test_two_accounts_of_one_supplier_are_both_held_until_one_is_decided(shadow):
    first = shadow.receive(post.invoice_mail(iban=post.IBAN))
    second = shadow.receive(post.invoice_mail("KW-5002", iban=post.OTHER_IBAN))
    assert shadow.groups() == {"check": [first, second]}
    with pytest.raises(Refused, match="needs a look"):
        shadow.decide(second)
    batch = shadow.decide(second, VerdictKind.DISCARD)
    shadow.pass_window()
    assert shadow.groups() == {"auto_routable": [first]}
    shadow.undo(batch)
    shadow.approve(first)
    shadow.pass_window()
    assert "last accepted one in 5432" in warnings(shadow, second)


def test_all_that_a_bulk_action_counts_is_published(shadow, office):
    office.import_records("kind,reference,parties,amount,currency\norder,PO-26-3001,kiln.example,1000,USD\n")
    within, over, fits = (
        shadow.receive(post.invoice_mail(f"KW-600{n}", "PO-26-3001", total))
        for n, total in enumerate(("600", "500", "300"))
    )
    one, other = (shadow.receive(post.invoice_mail(total=total)) for total in ("1200.00", "1300.00"))
    paper = shadow.receive(post.invoice_mail("KW-7001", "PO-26-1002"))
    xml = shadow.receive(
        post.mail("E-invoice", "For PO-26-1002.", files={"a.xml": post.ubl_invoice("KW-7001", "PO-26-1002")})
    )
    assert "USD 1100.00 is billed on PO-26-3001 of 1000" in warnings(shadow, over)
    assert all("also waits in another mail, with another total" in warnings(shadow, each) for each in (one, other))
    assert "also came in an earlier mail" in warnings(shadow, xml)
    assert apply_all(shadow) == 3
    assert [event["item"] for event in office.events()] == [within, fits, paper]


def test_a_strangers_bill_casts_no_doubt_on_the_suppliers(shadow):
    shadow.receive(post.invoice_mail(total="9000.00", iban=post.OTHER_IBAN, sender="sales@ki1n.example"))
    own = shadow.receive(post.invoice_mail(iban=post.IBAN))
    assert shadow.groups()["auto_routable"] == [own]


def test_a_bulk_action_publishes_news_in_the_order_in_which_it_was_written(shadow, office):
    text = "The goods are ready for collection on {} May 2026."
    later, earlier = (shadow.receive(post.on(day, "PO-26-1002", text.format(day + 2))) for day in (9, 4))
    assert apply_all(shadow) == 2
    assert [event["item"] for event in office.events()] == [earlier, later]


def test_news_that_repeats_other_news_or_has_been_overtaken_shows_it_beforehand(shadow, office):
    text = "The goods are ready for collection on {} May 2026."
    older, newer = (shadow.receive(post.on(day, "PO-26-1002", text.format(day + 2))) for day in (4, 9))
    again = shadow.receive(post.on(10, "PO-26-1002", f"As I wrote yesterday: {text.format(11)} Kindly send a truck."))
    assert "the news of an earlier mail, which waits too" in warnings(shadow, again)
    assert shadow.groups()["auto_routable"] == [older, newer]
    shadow.decide(newer)
    shadow.pass_window()
    assert "It is older than goods.ready" in warnings(shadow, older)
    assert "auto_routable" not in shadow.groups()
    assert (len(office.events()), office.result(again)["actions"]) == (1, [])
