from dataclasses import replace

import pytest
from sqlalchemy import update

from models.decisions import decisions
from pipeline.review import handling, rereading
from pipeline.review.deciding import recording
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Amendment, Entry, Submission, Unseen
from pipeline.review.states import Refused, VerdictKind
from pipeline.review.triage.tasks import Group
from tests.support import post


@pytest.mark.parametrize("title", ["Quotation", "Packing list"])
def test_an_invoice_entered_on_a_retyped_document_has_its_account_checked(desk, title):
    desk.receive(post.invoice_mail(iban=post.IBAN))
    desk.configure(POSTROOM_SHADOW="1")
    file = post.invoice("KW-5002", iban=post.OTHER_IBAN, title=title.upper(), label=title)
    matter = desk.matter(desk.receive(post.mail("PO-26-1001", "Please see attached.", files={"a.pdf": file})))
    payload = {"number": "KW-5002", "total": "1200.00", "currency": "USD"}
    for offer_id in (None, *(offer.id for offer in matter.offers)):
        entry = Entry("invoice.received", "PO-26-1001", payload, offer_id)
        with pytest.raises(Unseen, match="bank account"):
            desk.decide(
                matter.id, Submission(VerdictKind.APPROVE, (entry,), (Amendment(matter.documents[0].id, "invoice"),))
            )


def test_one_mail_gives_the_same_news_of_two_records_and_each_can_be_corrected(desk, office):
    item = desk.receive(post.mail("PO-26-1002, PO-26-1003", "Ring me about the collection."))
    one, two = (Entry("goods.ready", each, {"ready_date": "2026-03-04"}) for each in ("PO-26-1002", "PO-26-1003"))
    for twice in ((one, one), (one, two, two)):
        with pytest.raises(Refused, match="entered twice"):
            desk.decide(item, Submission(VerdictKind.APPROVE, twice))
    desk.decide(item, Submission(VerdictKind.APPROVE, (one, two)))
    desk.pass_window()
    matter = desk.matter(item)
    one, two = (entry_of(matter, offer) for offer in matter.published)
    desk.decide(item, Submission(VerdictKind.APPROVE, (one, replace(two, payload={"ready_date": "2026-03-05"}))))
    desk.pass_window()
    events = office.events()
    assert [(each["anchor"]["reference"], each["supersedes"]) for each in events] == [
        ("PO-26-1002", None),
        ("PO-26-1003", None),
        ("PO-26-1003", events[1]["id"]),
    ]


def test_a_row_that_is_older_than_a_warning_is_accepted_neither_in_bulk_nor_singly(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    first = desk.receive(post.invoice_mail(iban=post.IBAN))
    second = desk.receive(post.invoice_mail("KW-5002", total="900.00", iban=post.OTHER_IBAN))
    desk.approve(first)
    desk.pass_window()
    rereading.read_again(desk.runtime.ledger, desk.runtime.policy, "reviewer", second)
    office.work()
    desk.call(handling.flag, "reviewer", second, on=False)
    as_of = desk.matter(second).item.changed_at
    with pytest.raises(Refused, match="None of them"):
        recording.decide_all(desk.runtime.recorder, "reviewer", as_of=as_of, group=Group.AUTO_ROUTABLE)
    with pytest.raises(Refused, match="needs a look"):
        desk.decide(second)


@pytest.mark.parametrize(
    "change", [{"payload": {"ready_date": "2026-04-03"}}, {"record_id": decisions.c.record_id + 1}]
)
def test_a_row_that_is_older_than_the_values_or_the_record_is_not_accepted(desk, office, change):
    desk.configure(POSTROOM_SHADOW="1")
    item = desk.receive(post.ready_mail())
    office.execute(update(decisions).values(change))
    with pytest.raises(Refused, match="needs a look"):
        desk.decide(item)
