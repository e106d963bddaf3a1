from dataclasses import replace

import pytest
from sqlalchemy import select

from models.bills import bills
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Submission, Unseen
from pipeline.review.states import Refused, VerdictKind
from tests.support import post


def renumber(desk, item, number, accepted=(), **changes):
    matter = desk.matter(item)
    entry = entry_of(matter, matter.published[0])
    entry = replace(entry, payload={**entry.payload, "number": number}, **changes)
    desk.decide(item, Submission(VerdictKind.APPROVE, (entry,), accepted=accepted))
    desk.pass_window()


def test_a_resend_is_a_copy_under_every_number_that_its_bill_has_had(desk, office):
    item = desk.receive(post.invoice_mail())
    for number in ("KW-5008", "KW-5009"):
        renumber(desk, item, number)
    for number in ("KW-5001", "KW-5008", "KW-5009"):
        assert office.process(post.invoice_mail(number))["disposition"] == "no_action_needed"
    rows = office.query(select(bills))
    assert {row.event_id for row in rows} == {office.events()[-1]["id"]}
    assert [row.number for row in rows if row.charged_to] == ["KW5009"]


def test_a_resend_is_a_copy_of_a_bill_that_was_renumbered_before_it_was_published(desk, office):
    desk.approve(desk.receive(post.invoice_mail(sender="rep@mailbox.example")), payload={"number": "KW-5009"})
    desk.pass_window()
    office.process(post.invoice_mail())
    assert [event["payload"]["number"] for event in office.events()] == ["KW-5009"]


def test_a_bill_that_is_given_the_number_of_another_supersedes_only_itself(desk, office):
    desk.receive(post.invoice_mail())
    item = desk.receive(post.invoice_mail("KW-5007"))
    with pytest.raises(Refused, match="Another bill was published as KW-5001"):
        renumber(desk, item, "KW-5001")
    with pytest.raises(Unseen) as told:
        renumber(desk, item, "KW-5001", separate=True)
    renumber(desk, item, "KW-5001", tuple(each.key for each in told.value.concerns), separate=True)
    _, second, third = office.events()
    assert third["supersedes"] == second["id"]


def test_the_copy_of_a_handled_bill_waits_for_a_person_who_may_publish_it(desk, office):
    desk.decide(desk.receive(post.invoice_mail(sender="rep@mailbox.example")), VerdictKind.HANDLED)
    desk.pass_window()
    copy = desk.receive(post.invoice_mail())
    assert (office.events(), [hold.cause for hold in desk.matter(copy).warnings]) == ([], ["handled"])
    desk.approve(copy)
    desk.pass_window()
    assert [event["supersedes"] for event in office.events()] == [None]


def test_restoring_a_handled_bill_lifts_its_mark(desk, office):
    batch = desk.decide(desk.receive(post.invoice_mail(sender="rep@mailbox.example")), VerdictKind.HANDLED)
    desk.pass_window()
    desk.undo(batch)
    assert office.process(post.invoice_mail())["disposition"] == "actioned"


def test_a_bill_that_a_later_mail_has_corrected_is_not_superseded_a_second_time(desk, office):
    item = desk.receive(post.invoice_mail())
    desk.approve(desk.receive(post.invoice_mail(total="1300.00")))
    desk.pass_window()
    with pytest.raises(Refused, match="corrected by a later mail"):
        renumber(desk, item, "KW-5009")
    assert len(office.events()) == 2
