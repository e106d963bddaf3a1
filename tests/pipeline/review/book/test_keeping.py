import json
from datetime import date

import pytest
from click.testing import CliRunner
from sqlalchemy import delete, select

from models.book import book_changes, book_editions, points, record_states
from models.decisions import events
from models.records import records
from ops.cli import postroom
from pipeline.admin.care import erasure, purging
from pipeline.admin.care.senders import Correspondent
from pipeline.core.errors import SetupError
from pipeline.decisions.withdrawing import withdraw
from pipeline.review.book import attention
from pipeline.review.book.attention import Wanted
from pipeline.review.deciding.verdict import Entry, Submission
from pipeline.review.states import VerdictKind
from tests.support import billing, post

SENT = "message_id,template,reference,to,sent_at\n"
AWAY = {"Auto-Submitted": "auto-replied"}
REPAIRS = """
from handlers.kit import ActionSpec, Deadline, Handler, State

class Visits(Handler):
    category, description = "visits", "A fitter writes."
    actions = (ActionSpec("visit.booked", "A visit is booked"),)

    def deadlines(self, history):
        for ready in history.own("goods.ready"):
            yield Deadline("due", ready.date_in("ready_date"), "Book the fitter", ready)

    def state(self, history):
        return State(stage="to_fit", promised=history.record.attribute("fitting") or None) if history.events else None
"""


@pytest.fixture
def desk(desk):
    desk.configure(post.RULES)
    return desk


def may(day):
    return date(2026, 5, day)


def listed(desk, day, **wanted):
    assert desk.runtime.keeper.catch_up()
    return desk.call(attention.open_points, Wanted(may(day), **wanted))


def open_on(desk, *days):
    return [sorted(f"{each.kind} {each.reference} {each.party}" for each in listed(desk, day)) for day in days]


def state(desk, reference):
    assert desk.runtime.keeper.catch_up()
    return desk.office.query(select(record_states).join(records).where(records.c.reference == reference))[0]


def ready(desk, day, on, order="PO-26-1003", **options):
    return desk.receive(post.on(day, order, f"The goods will be ready for collection on {on} May 2026.", **options))


def test_each_recipient_is_unanswered_from_the_third_working_day_until_it_answers(desk, office):
    office.import_records("kind,reference,parties\norder,PO-26-3001,kiln.example;loom.example")
    office.import_sent(
        SENT + "ask@x,readiness_request,PO-26-3001,sales@kiln.example;a@loom.example,2026-05-07\n"
        "again@x,readiness_request,PO-26-3001,a@loom.example,2026-05-13\n"
        "thanks@x,,PO-26-3001,a@loom.example,2026-05-07"
    )
    desk.receive(post.on(8, "Out of office", "I am away.", sender="a@loom.example", reply_to="ask@x", headers=AWAY))
    answer = ready(desk, 14, 14, "PO-26-3001")
    kiln, loom = "unanswered PO-26-3001 sales@kiln.example", "unanswered PO-26-3001 a@loom.example"
    expected = [[], [loom, kiln], [loom], [loom]]
    assert open_on(desk, 11, 12, 14, 25) == expected
    assert listed(desk, 14)[0].summary.endswith("of 7 May 2026. Only an automatic reply came")
    desk.call(purging.purge, [answer], "Purged")
    assert open_on(desk, 11, 12, 14, 25) == expected
    desk.configure(post.RULES + "[attention]\nholidays = [2026-05-11]")
    assert open_on(desk, 12, 13) == [[], [loom, kiln]]
    erasure.erase(
        office.engine, desk.runtime.blobs, Correspondent.parse("a@loom.example"), [], by="ann", unfinished=False
    )
    assert "a@loom" not in str(office.query(select(points)))
    assert open_on(desk, 13) == [[kiln]]


def test_closing_a_point_hides_no_later_request_and_one_answer_clears_both(desk, office):
    office.import_sent(SENT + "ask@x,readiness_request,PO-26-1003,sales@kiln.example,2026-05-04")
    desk.call(attention.set_aside, listed(desk, 7)[0].id, by="ann", today=may(8))
    office.import_sent(SENT + "again@x,readiness_request,PO-26-1003,sales@kiln.example,2026-05-18")
    ready(desk, 26, 26)
    found = [[(each.message_id, each.date.day) for each in listed(desk, day)] for day in (7, 20, 21, 26)]
    assert found == [[("ask@x", 7)], [], [("again@x", 7)], []]


def test_a_reply_that_waits_is_not_chased_unless_a_person_finds_no_answer_in_it(desk, office):
    office.import_sent(SENT + "ask@x,purchase_order,PO-26-1003,sales@kiln.example,2026-05-04")
    reply = desk.receive(post.on(5, "Re: order", "Which glaze would you like?", reply_to="ask@x"))
    assert listed(desk, 8) == []
    desk.decide(reply, VerdictKind.SKIP)
    desk.pass_window()
    assert [each.message_id for each in listed(desk, 8)] == ["ask@x"]
    office.import_lines("reference,code,quantity,received\nPO-26-1003,MUG,5,5")
    assert listed(desk, 8) == []


def test_a_request_with_no_date_counts_from_the_last_day_that_it_can_have(desk, office):
    ready(desk, 4, 4)
    office.import_sent(SENT + "answered@x,purchase_order,PO-26-1003,sales@kiln.example,")
    desk.receive(post.on(4, "Out of office", "I am away.", reply_to="ready-1002@ours.example", headers=AWAY))
    assert open_on(desk, 6, 7) == [[], ["unanswered PO-26-1002 sales@kiln.example"]]
    much_later = desk.call(attention.open_points, Wanted(date(2150, 1, 1)))
    assert {each.reference for each in much_later} == {"PO-26-1001", "PO-26-1002"}


def test_corrections_and_withdrawals_count_as_if_the_mistake_had_not_been_made(desk):
    ready(desk, 4, 10)
    second = ready(desk, 14, 20)
    late = ["late PO-26-1003 sales@kiln.example"]
    assert (open_on(desk, 10, 11, 14, 21), state(desk, "PO-26-1003").promised) == ([[], late, [], late], may(20))
    [offer] = desk.matter(second).published
    entry = Entry("goods.ready", "PO-26-1002", {"ready_date": "2026-05-25"}, offer.id)
    desk.decide(second, Submission(VerdictKind.APPROVE, (entry,), reason="Misread"))
    desk.pass_window()
    assert (open_on(desk, 14, 21), state(desk, "PO-26-1002").promised) == ([late, late], may(25))
    with desk.runtime.transaction() as transaction:
        withdraw(transaction, desk.runtime.subscribers, desk.office.events()[0]["id"], by="ann", reason="Misread")
    assert (open_on(desk, 11, 21), state(desk, "PO-26-1003").stage) == ([[], []], None)


def test_an_invoice_is_due_for_a_week_by_its_terms_and_by_a_later_mails_from_that_day(desk):
    def send(day, total, terms):
        page = post.pdf([*post.invoice_page(total=total), f"Terms: {terms} days net"])
        return desk.receive(post.on(day, "Invoice", "Our invoice for PO-26-1001 is attached.", files={"a.pdf": page}))

    send(1, "1200.00", 75)
    assert [len(listed(desk, day)) for day in (8, 9, 16, 17)] == [0, 1, 1, 0]
    desk.approve(send(12, "1100.00", 90))
    desk.pass_window()
    assert [[each.date.day for each in listed(desk, day)] for day in (11, 12, 24)] == [[16], [], [31]]
    assert listed(desk, 24)[0].summary == "Invoice KW-5001 for USD 1,100.00 falls due, by its terms"


def test_a_shared_invoice_bills_each_order_though_it_is_purged_and_none_once_it_is_erased(desk, office):
    office.import_lines(billing.LINES)
    item = desk.receive(billing.invoice("KW-9", billing.MUGS, billing.JUGS, orders=billing.BOTH))

    def billed():
        return [(row.billed, row.billed_amount) for row in (state(desk, each) for each in billing.BOTH.split(", "))]

    assert billed() == [(2, 200), (1, 480)]
    desk.call(purging.purge, [item], "Purged")
    office.execute(delete(events))
    desk.call(purging.drop_payloads, [item])
    assert billed() == [(2, 200), (1, 480)]
    desk.call(purging.erase, [item])
    assert billed() == [(0, None), (0, None)]


def test_a_mark_outlasts_a_new_import_and_a_book_that_is_made_again(desk, office):
    lines = "reference,line,code,quantity,due_date,received\nPO-26-1002,1,MUG,10,2026-05-04,{}\nPO-26-1002,2,CUP,1,,0"
    office.import_lines(lines.format(0))
    [point] = listed(desk, 5)
    desk.call(attention.set_aside, point.id, by="ann", today=may(6), back_on=may(9))
    office.import_lines(lines.format(4))
    assert [len(listed(desk, day)) for day in (5, 6, 8, 9)] == [1, 0, 0, 1]
    assert [(each["code"], each["open"]) for each in listed(desk, 9)[0].lines] == [("MUG", "6")]
    desk.call(attention.set_aside, point.id, by="ann", today=may(9))
    # As an upgrade leaves it.
    for table in (points, record_states, book_changes, book_editions):
        office.execute(delete(table))
    assert (listed(desk, 30), [each.id for each in listed(desk, 30, set_aside=True)]) == ([], [point.id])
    desk.call(attention.reopen, point.id, by="ann")
    assert len(listed(desk, 30)) == 1
    with pytest.raises(SetupError, match="after today"):
        desk.call(attention.set_aside, point.id, by="ann", today=may(9), back_on=may(9))
    office.import_records("kind,reference,Status\norder,PO-26-1002,Cancelled")
    assert (listed(desk, 30), state(desk, "PO-26-1002").stage) == ([], "closed")
    office.import_records("kind,reference,Status\norder,PO-26-1002,Paid")
    asked = desk.receive(post.on(20, "PO-26-1002", "Which glaze would you like?"))
    assert [each.waiting_id for day in (19, 20) for each in listed(desk, day)] == [None, asked]
    office.import_lines(lines.format(10))
    assert listed(desk, 30) == []


def test_the_command_is_right_with_no_clerk(office):
    office.import_lines("reference,code,quantity,due_date\nPO-26-2001,MUG,10,2026-05-04")

    def run(*options):
        return CliRunner().invoke(postroom, ["attention", "--on", *options], env=office.environment)

    told = {"kind": "late", "reference": "PO-26-2001", "party": "loom.example", "date": "2026-05-04"}
    assert json.loads(run("2026-05-05", "--json").stdout).items() > told.items()
    assert "Line 1 has not been reported sent" in run("2026-05-05").stdout
    assert (run("2026-05-04", "--json").stdout, run("4/5/26").exit_code) == ("", 2)


def test_a_record_follows_its_account_and_the_records_that_are_moved_under_it(desk, office):
    office.import_records("kind,reference,parent,parties,standing\naccount,ACC-1,,one.example,yes\norder,PO-9,ACC-1,,")
    ready(desk, 4, 10, "LOT-26-1001-A")
    assert (state(desk, "PO-9").parties, state(desk, "PO-26-1001").promised) == ("one.example", may(10))
    office.import_records("kind,reference,parent,parties\naccount,ACC-1,,two.example\nlot,LOT-26-1001-A,PO-9,")
    assert [state(desk, each).promised for each in ("PO-9", "PO-26-1001", "ACC-1")] == [may(10), None, None]
    assert state(desk, "PO-9").parties == "two.example"


def test_an_order_is_promised_for_the_latest_date_of_its_lots(desk, office):
    office.import_records("kind,reference,parent\nlot,LOT-26-1001-B,PO-26-1001")
    ready(desk, 4, 20, "LOT-26-1001-B")
    ready(desk, 5, 10, "LOT-26-1001-A")
    assert state(desk, "PO-26-1001").promised == may(20)


def test_a_figure_out_of_range_costs_no_other_record_its_points(desk, office):
    lines = "reference,code,quantity,unit_price,due_date\nPO-26-1002,MUG,1,1,2026-05-04\nPO-26-1003,MUG,{0},{0},"
    office.import_lines(lines.format("9" * 14))
    assert [each.reference for each in listed(desk, 5)] == ["PO-26-1002"]
    assert desk.call(attention.faults) == {"A date or a number is out of range": 1}
    office.import_lines(lines.format(9), replace=True)
    assert (state(desk, "PO-26-1003").ordered, desk.call(attention.faults)) == (81, {})


def test_a_users_handler_sets_deadlines_and_its_fault_is_shown_and_costs_no_other_point(desk, office):
    ready(desk, 4, 20)
    assert open_on(desk, 13) == [[]]
    (office.home / "handlers").mkdir()
    (office.home / "handlers/visits.py").write_text(REPAIRS)
    desk.configure(post.RULES)
    assert (open_on(desk, 13), state(desk, "PO-26-1003").stage) == ([["due PO-26-1003 sales@kiln.example"]], "to_fit")
    office.import_records("kind,reference,fitting\norder,PO-26-1003,soon")
    assert (len(listed(desk, 21)), state(desk, "PO-26-1003").stage) == (1, "ready")
    assert desk.call(attention.faults) == {"The handler visits failed (a state has str where date belongs)": 1}
