from datetime import UTC, datetime

import pytest

from pipeline.decisions.withdrawing import withdraw
from pipeline.records.moments import read_moment
from pipeline.review.reports.health import history
from pipeline.review.reports.record_search import find_records
from pipeline.review.reports.timeline import timeline_of
from pipeline.review.states import VerdictKind
from tests.support import post

CONFIRMING = "We confirm your order as sent."
AWAY = {"Auto-Submitted": "auto-replied"}


def timeline(desk, reference):
    return desk.call(timeline_of, desk.call(find_records, reference)[0].id, desk.runtime.handlers)


def progress(desk, reference, name):
    [sent] = [each for each in timeline(desk, reference).moments if each.sent and each.sent.message_id.startswith(name)]
    return [answer.progress for answer in sent.answers]


def send(office, *rows):
    office.import_sent("\n".join(["message_id,template,reference,to,sent_at", *rows]))


def test_each_recipient_owes_an_answer_of_its_own(desk, office):
    office.import_records("kind,reference,parties\norder,PO-26-3001,kiln.example;loom.example;ours.example")
    send(
        office,
        'both@x,purchase_order,PO-26-3001,"Kiln <Sales@kiln.example>, boss@kiln.example; a@loom.example"',
        "loom@x,purchase_order,PO-26-3001,a@loom.example",
        "ask-both@x,approval_request,PO-26-3001,ann@ours.example;bo@ours.example",
        "ask-bo@x,approval_request,PO-26-3001,bo@ours.example",
    )
    desk.receive(post.mail("Re: order", CONFIRMING, reply_to="both@x"))
    desk.receive(post.mail("Re: approval", "Approved, go ahead.", sender="ann@ours.example", reply_to="ask-both@x"))
    desk.receive(post.mail("Out of office", "I am away.", sender="bo@ours.example", reply_to="ask-bo@x", headers=AWAY))
    assert [progress(desk, "PO-26-3001", name) for name in ("both", "loom", "ask-both", "ask-bo@")] == [
        ["answered", "answered", "no_reply"],
        ["no_reply"],
        ["answered", "no_reply"],
        ["automatic_reply"],
    ]


def test_a_reply_that_waits_or_was_handled_is_not_called_unanswered(desk):
    reply = desk.receive(post.mail("Re: order", "Which glaze would you like?", reply_to="order-1001@ours.example"))
    assert progress(desk, "kw 7781", "order") == ["in_review"]
    batch = desk.decide(reply, VerdictKind.SKIP)
    desk.pass_window()
    assert progress(desk, "kw 7781", "order") == ["other_reply"]
    desk.undo(batch)
    desk.decide(reply, VerdictKind.HANDLED)
    desk.pass_window()
    assert progress(desk, "kw 7781", "order") == ["handled"]
    assert [each.reference for each in timeline(desk, "kw 7781").descendants] == ["LOT-26-1001-A", "SH-26-0301"]


def test_a_mail_with_no_template_waits_for_a_persons_reply(desk, office):
    send(office, "plain@x,,PO-26-1003,")
    assert progress(desk, "PO-26-1003", "plain") == ["no_reply"]
    desk.receive(post.mail("Out of office", "I am away.", reply_to="plain@x", headers=AWAY))
    assert progress(desk, "PO-26-1003", "plain") == ["automatic_reply"]
    desk.receive(post.mail("Re: hello", "Thank you, noted.", reply_to="plain@x"))
    assert progress(desk, "PO-26-1003", "plain") == ["replied"]
    assert [each.at.month for each in timeline(desk, "PO-26-1003").moments] == [3, 3, 3]


def test_news_outside_the_thread_answers_only_what_was_asked_before_it(desk, office):
    send(
        office,
        "early@x,readiness_request,PO-26-1003,sales@kiln.example,1 March 2026",
        "late@x,readiness_request,PO-26-1003,sales@kiln.example,2026-03-20",
    )
    send(office, "late@x,readiness_request,PO-26-1003,sales@kiln.example,")
    desk.receive(post.ready_mail("PO-26-1003"))
    assert [progress(desk, "PO-26-1003", name) for name in ("early", "late")] == [["answered"], ["no_reply"]]
    assert [each.at.day for each in timeline(desk, "PO-26-1003").moments] == [20, 2, 1]


def test_a_withdrawn_action_neither_stands_nor_answers(desk, office):
    result = office.process(post.mail("Re: order", CONFIRMING, reply_to="order-1001@ours.example"))
    with desk.runtime.transaction() as transaction:
        withdraw(transaction, desk.runtime.subscribers, result["actions"][0]["id"], by="ann", reason="Misread")
    [action] = [action for each in timeline(desk, "PO-26-1001").moments for action in each.actions]
    assert (action.stands, action.is_withdrawn, action.correction) == (False, True, None)
    assert progress(desk, "PO-26-1001", "order") == ["other_reply"]
    assert (office.result(result["id"])["decided_by"], desk.call(history, 1)[0].automatic) == ("ann", 0)
    desk.add_users()
    shown = desk.visitor("viewer").page("/record?reference=PO-26-1001").css_first(".timeline").text()
    assert "Withdrawn" in shown and "Published" not in shown


def test_a_mail_with_no_date_or_a_wild_one_is_still_listed(desk):
    dates = ["1 Jan 0001 00:00 +1400", "31 Dec 9999 23:59 -1200", "1 Jan 2099 09:00 +0000", "yesterday"]
    ids = [desk.receive(post.mail("PO-26-1003", f"Which glaze, {each}?", date=each)) for each in dates]
    assert max(each.at for each in timeline(desk, "PO-26-1003").moments) <= datetime.now(UTC)
    desk.add_users()
    visitor = desk.visitor("reviewer")
    assert len(visitor.page("/record?reference=PO-26-1003").css(".timeline .subject")) == len(dates)
    assert len(visitor.page("/search?q=glaze").css(".row")) == len(visitor.page("/").css(".row")) == len(dates)
    assert [visitor.get(f"/items/{each}").status_code for each in ids] == [200] * len(dates)


def test_records_are_found_by_any_spelling_of_a_party(desk):
    found = {
        "Loom": ["PO-26-2001"],
        "<Ann@mail.LOOM.example>": ["PO-26-2001"],
        "ann@heirloom.example": [],
        "tide example": ["SH-26-0301"],
        "director@ours.example": ["PO-26-1001", "LOT-26-1001-A", "SH-26-0301"],
        "lot 26": ["LOT-26-1001-A"],
        "100%_": ["PO-26-1001", "LOT-26-1001-A", "PO-26-1002", "PO-26-1003"],
    }
    assert {typed: [row.reference for row in desk.call(find_records, typed)] for typed in found} == found


@pytest.mark.parametrize(
    "typed",
    [
        "2026-03-14",
        "14/03/2026",
        "3/14/26",
        "14.03.2026 00:00",
        "14 Mar 2026",
        "Sat, 14 Mar 2026 01:00:00 +0100",
        "14. März 2026",
        "Sat Mar 14 00:00:00 2026",
        "00:00 14/03/26",
        "20260314000000",
    ],
)
def test_a_sent_mails_date_is_read_however_it_is_spelt(typed):
    assert read_moment(typed) == datetime(2026, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("typed", ["03/04/2026", "March 2026", "14 March", "46095", "soon", "2026-03-14 9:00 IST"])
def test_a_date_that_is_not_whole_or_reads_two_ways_is_refused(typed):
    with pytest.raises(ValueError, match=r"two ways|is not a date"):
        read_moment(typed)
