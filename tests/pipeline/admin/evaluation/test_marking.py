import pytest

from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.marking import mark_mail
from tests.support.labelled import action, expect, result

READY = expect("goods.ready", ready_date="2026-03-04")
RIGHT = action(ready_date="2026-03-04")
INVOICE = expect("invoice.received", number="KW 5001", total="1200.00")
CLOSED = result(state="done", disposition="no_action_needed")
UNMET = {"automated", "automated_or_proposed"}


def marked(expected, got):
    return mark_mail(Label(file="a.eml", expect=expected), got, {"invoice.received": ("number", "total")})


def faults(expected, got):
    return {mark.figure for mark in marked(expected, got).faults}


@pytest.mark.parametrize(
    ("expected", "got", "amiss"),
    [
        (READY, result(RIGHT), set()),
        (READY, result(action()), {"payload_fields"}),
        (READY, result(action(ready_date="2026-04-03")), {"wrong_actions", *UNMET}),
        (READY, result(action("goods.delayed")), {"wrong_actions", *UNMET}),
        (READY, result(RIGHT, RIGHT), {"wrong_actions"}),
        (READY, result(action(anchor="PO-1"), anchor="PO-1"), {"wrong_actions", "wrong_anchors", "anchored", *UNMET}),
        (READY, result(proposed=[RIGHT, action("goods.delayed")]), {"automated"}),
        (READY, result(proposed=[action("goods.delayed"), RIGHT]), {"proposals_right", *UNMET}),
        (READY, CLOSED, {"wrong_closures", *UNMET}),
        (READY, result(state="failed"), {"wrong_routing", *UNMET}),
        (READY, result(state="pending", anchor=None), {"wrong_unsettled", "anchored", *UNMET}),
        ({**READY, "also_ok": ["order.confirmed"]}, result(RIGHT, action("order.confirmed")), set()),
        ({**READY, "anchors": ["po 26 1002"]}, result(RIGHT), set()),
        (INVOICE, result(action("invoice.received", number="kw5001", total="1200")), set()),
        (INVOICE, result(action("invoice.received", number="KW 5001")), {"wrong_actions", *UNMET}),
        (expect(disposition="no_action_needed"), CLOSED, set()),
        (expect(disposition="no_action_needed"), result(), {"noise_closed"}),
        (expect(disposition="review"), result(proposed=[RIGHT]), set()),
        (expect(disposition="review"), result(RIGHT), {"wrong_actions"}),
        (expect(disposition="no_rule"), result(proposed=[RIGHT]), {"proposals_right"}),
        (expect(anchor=None, disposition="no_anchor"), result(), {"wrong_anchors"}),
    ],
)
def test_each_way_of_going_amiss_counts_under_its_own_figure(expected, got, amiss):
    assert faults(expected, got) == amiss


def test_a_fault_says_which_value_is_wrong():
    [error] = marked(READY, result(action(ready_date="2026-04-03"))).errors
    assert error.fault == "goods.ready: its ready_date is 2026-04-03, not 2026-03-04"


def test_several_actions_are_each_met_by_their_own_in_any_order():
    due = [{"name": "invoice.received", "anchors": [f"PO-{n}"], "payload": {"number": n}} for n in "123"]
    third, second, first = (action("invoice.received", f"PO-{n}", number=n) for n in "321")
    mail = marked({"disposition": "actioned", "actions": due}, result(third, first, proposed=[second], anchor=None))
    assert [mark.figure for mark in mail.faults] == ["automated"]


@pytest.mark.parametrize(
    ("state", "kind", "total", "amiss"),
    [
        ("done", "credit_note", "-90.0", set()),
        ("done", "credit_note", "9.00", {"document_fields", "wrong_accepted_values"}),
        ("done", "invoice", "90.00", {"document_types", "wrong_accepted_values"}),
        ("done", "other", None, {"document_types", "document_fields"}),
        ("review", "credit_note", "9.00", {"document_fields", "document_accepted"}),
    ],
)
def test_a_documents_wrong_value_is_an_error_only_if_it_was_accepted(state, kind, total, amiss):
    due = {"filename": "CN 1.pdf", "type": "credit_note", "fields": {"total": "90.00"}}
    read = {"filename": "CN 1.pdf", "state": state, "type": kind, "fields": {"total": total}}
    assert faults({**expect(disposition="no_rule"), "documents": [due]}, result(documents=[read])) == amiss
