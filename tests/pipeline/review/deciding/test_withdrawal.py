from dataclasses import replace

import pytest

from pipeline.review import handling
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Entry, Submission, Unseen
from pipeline.review.deciding.withdrawal import take_back
from pipeline.review.states import Refused, VerdictKind
from tests.support import post


def withdraw(desk, item, event, reason="Wrong"):
    return take_back(
        desk.runtime.ledger,
        desk.runtime.policy,
        desk.runtime.subscribers,
        "reviewer",
        item,
        event["id"],
        reason,
        seen=desk.matter(item).seen,
    )


def test_only_an_action_that_stands_is_withdrawn_with_a_reason_by_whoever_may_decide(desk, office):
    desk.add_users()
    item, other = desk.receive(post.invoice_mail()), desk.receive(post.ready_mail())
    event, others = office.events()
    with pytest.raises(Refused, match="Say why"):
        withdraw(desk, item, event, " ")
    with pytest.raises(Refused, match="no longer stands"):
        withdraw(desk, item, others)
    desk.call(handling.claim, "admin", other)
    with pytest.raises(Refused, match="admin has claimed it"):
        withdraw(desk, other, others)
    desk.approve(desk.receive(post.invoice_mail(total="1300.00")))
    desk.pass_window()
    with pytest.raises(Refused, match="has been corrected"):
        withdraw(desk, item, event)
    assert len(office.events()) == 3
    assert "See the mail that corrected it" in desk.visitor("reviewer").page(f"/items/{item}").text()


@pytest.mark.parametrize("mail", [post.invoice_mail, post.ready_mail])
def test_a_withdrawn_correction_leaves_nothing_standing_and_can_be_published_again(desk, office, mail):
    item = desk.receive(mail())
    [offer] = desk.matter(item).published
    desk.decide(item, Submission(VerdictKind.APPROVE, (Entry(offer.name, "PO-26-1003", offer.payload, offer.id),)))
    with pytest.raises(Refused, match="decided it already"):
        withdraw(desk, item, office.events()[0])
    desk.pass_window()
    withdraw(desk, item, office.events()[1])
    matter = desk.matter(item)
    assert (matter.published, office.result(item)["disposition"]) == ([], "no_action_needed")
    again = Submission(VerdictKind.APPROVE, (entry_of(matter, *matter.withdrawn),))
    try:
        desk.decide(item, again)
    except Unseen as told:
        desk.decide(item, replace(again, accepted=tuple(concern.key for concern in told.concerns)))
    desk.pass_window()
    *_, last = events = office.events()
    assert (last["name"], last["supersedes"], len({event["id"] for event in events})) == (offer.name, None, 4)
    assert (desk.matter(item).withdrawn, office.result(item)["disposition"]) == ([], "actioned")
