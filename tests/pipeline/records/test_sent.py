import pytest
from sqlalchemy import func, select, text, update

from models.records import records, sent_mails
from models.sources import waiting_sent_mails
from pipeline.core.settings.sources import SentSettings
from pipeline.item.message import Message
from pipeline.records import waiting
from pipeline.records.outgoing import template_of
from pipeline.records.sent import record_sent, settle_due
from tests.support import post
from tests.support.office import names, reference

OURS = "out@ours.example"
RULES = SentSettings(
    subjects={
        "rfq": ["RFQ"],
        "freight_rfq": ["RFQ * freight"],
        "Approval request": ["[Approve] *", "请批准"],
        "purchase_order": ["Order"],
        "sample_dispatch": ["order"],
    }
)


def send(office, subject="Hello", words="Hello.", message_id=OURS, **options):
    record_sent(
        office.runtime.sent_book,
        post.mail(subject, words, sender="buying@ours.example", message_id=message_id, **options),
    )


def recorded(office, message_id=OURS):
    found = (
        select(records.c.reference, sent_mails.c.template).join(records).where(sent_mails.c.message_id == message_id)
    )
    return next(map(tuple, office.query(found)), None)


def reasons(office):
    with office.engine.connect() as connection:
        return [row.reason for row in waiting.list_waiting(connection)]


@pytest.mark.parametrize(
    ("subject", "template"),
    [
        ("rfq  for mugs", "rfq"),
        ("RFQ-26-0007", "rfq"),
        ("RFQ for sea freight", "freight_rfq"),
        ("[approve] PO-26-1001", "approval_request"),
        ("请批准订单", "approval_request"),
        ("Re: [Approve] PO-26-1001", None),
        ("RFQs are paused", None),
        ("Order PO-26-1001", None),
    ],
)
def test_the_longest_rule_that_fits_the_start_of_the_subject_names_the_template(subject, template):
    assert template_of(Message(subject=subject), RULES) == template


def test_a_header_names_the_template_before_any_rule():
    message = Message(subject="RFQ for mugs", headers=(("x-postroom-template", " Purchase-Order"),))
    assert template_of(message, RULES) == "purchase_order"


def test_a_sent_mail_is_anchored_by_its_own_references(office):
    cases = {
        "subject": ({"subject": "Order po 26 1002"}, "PO-26-1002"),
        "text": ({"subject": "PO-26-1001", "words": "Please test LOT-26-1001-A."}, "LOT-26-1001-A"),
        "file": ({"files": {"PO-26-1003.pdf": b"%PDF"}}, "PO-26-1003"),
        "header": ({"subject": "PO-26-1002", "headers": {"X-Postroom-Reference": "po-26-1003"}}, "PO-26-1003"),
        "parent": ({"subject": "Any news?", "reply_to": "ready-1002@ours.example"}, "PO-26-1002"),
    }
    for name, (options, expected) in cases.items():
        send(office, message_id=name, **options)
        assert recorded(office, name) == (expected, None), name


def test_a_sent_mail_that_is_not_surely_about_one_record_is_tied_to_none(office):
    send(office, "PO-26-1002 and PO-26-1003")
    send(office, "PO-26-1003", message_id="other", reply_to="ready-1002@ours.example")
    assert (recorded(office), recorded(office, "other")) == (None, None)
    assert reasons(office) == [
        "its text names PO-26-1002 and PO-26-1003",
        "its thread is about PO-26-1002, but it names PO-26-1003",
    ]


@pytest.mark.parametrize("late", ["PO-26-7777", "JOB/4471-X"], ids=["a known shape", "a new shape"])
def test_a_sent_mail_and_its_reply_both_wait_for_their_record(office, late):
    send(office, "Any news?", message_id="reminder", reply_to=OURS)
    send(office, f"When is {late} ready?", headers={"X-Postroom-Template": "readiness_request"})
    reply = office.process(
        post.mail("Re: ready?", "The goods are ready for collection on 4 March 2026.", reply_to=OURS)
    )
    assert (reference(reply), len(reasons(office))) == (None, 2)
    office.import_records(f"kind,reference\norder,{late}\n")
    for _ in range(2):
        settle_due(office.runtime.sent_book)
    office.work()
    result = office.result(reply["id"])
    assert (reference(result), names(result)) == (late, ["goods.ready"])
    assert (recorded(office), recorded(office, "reminder")) == ((late, "readiness_request"), (late, None))
    assert reasons(office) == []


def test_an_import_wakes_only_the_sent_mail_that_names_its_record(office):
    send(office, "PO-26-7777")
    send(office, message_id="named", headers={"X-Postroom-Reference": "PO-26-8888"})
    office.import_records("kind,reference\norder,PO-26-8888\n")
    assert office.query(select(waiting_sent_mails.c.message_id).where(waiting_sent_mails.c.due)) == [("named",)]


def test_what_a_table_says_of_a_sent_mail_stands_whichever_comes_first(office):
    send(office, "PO-26-1003", message_id="ready-1002@ours.example")
    send(office)
    office.import_sent(f"message_id,reference\n{OURS},PO-26-1001\n")
    settle_due(office.runtime.sent_book)
    assert recorded(office, "ready-1002@ours.example") == ("PO-26-1002", "readiness_request")
    assert (recorded(office), reasons(office)) == (("PO-26-1001", None), [])


def test_a_sent_mail_with_nothing_to_know_it_by_is_passed_over(office):
    for raw in (b"", b"Subject: PO-26-1001\n\nNo id.\n", b"\x00\xff" * 50):
        record_sent(office.runtime.sent_book, raw)
    assert (len(office.query(select(sent_mails))), reasons(office)) == (3, [])


def test_a_sent_mail_waits_for_so_many_days_only(office):
    send(office)
    office.execute(update(waiting_sent_mails).values(recorded_at=func.now() - text("interval '10 days'")))
    waiting.expire(office.engine, 11)
    assert reasons(office) == ["it names no known record"]
    waiting.expire(office.engine, 9)
    assert reasons(office) == []
