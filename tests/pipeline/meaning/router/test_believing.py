"""The whole pipeline with a hosted model behind the real SDK: one that is right, and several that are wrong."""

import json
import re
from dataclasses import dataclass

import pytest

from handlers.kit.checking import NOTHING, UNCLEAR
from pipeline.admin.evaluation import tallies
from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.marking import mark_mail
from tests.support import hosted, post
from tests.support.labelled import expect
from tests.support.office import Office

FORWARDER, LAB, DIRECTOR = "ops@tide.example", "desk@assay.example", "director@ours.example"
ORDER, LOT, SHIPMENT = "PO-26-1001", "LOT-26-1001-A", "SH-26-0301"


@dataclass(frozen=True)
class Case:
    subject: str
    text: str
    expected: dict
    #: The declared action that a careless reader would give it.
    tempting: str
    sender: str = post.SUPPLIER
    reply_to: str | None = None
    files: dict | None = None


def unacted(anchor, disposition="no_rule"):
    return expect(None, anchor, disposition)


# A bill with no title and no captions, which leaves its type and its fields to a model.
SLIP = post.pdf(["Kiln Works Ltd", "KW-6120 / PO-26-1003", "Mugs 740.00", "Crates 85.00", "825.00 USD"])
CASES = [
    Case("PO-26-1002", "Mugs finished.", expect("goods.ready"), "goods.delayed"),
    Case(
        "About PO-26-1002",
        "The glaze came late and we have slipped a fortnight.",
        expect("goods.delayed"),
        "goods.ready",
    ),
    Case("Sorry, PO-26-1002", "We must pull out of this order.", expect("order.rejected"), "order.confirmed"),
    Case(
        "Kiln trouble, PO-26-1003",
        "A burner broke on 27 February 2026, so we are running behind. Think 19 March 2026.",
        expect("goods.delayed", "PO-26-1003", ready_date="2026-03-19"),
        "goods.ready",
    ),
    Case(
        "SH-26-0301",
        "Wheels up from Hong Kong at six.",
        expect("shipment.departed", SHIPMENT),
        "shipment.arrived",
        FORWARDER,
    ),
    Case(
        "LOT-26-1001-A",
        "Parcel signed for at reception, testing starts soon.",
        expect("lab.sample_received", LOT),
        "shipment.delivered",
        LAB,
    ),
    Case(
        "LOT-26-1001-A result", "The mugs are not inside the lead limit.", expect("lab.failed", LOT), "lab.passed", LAB
    ),
    Case(
        "Re: Our order",
        "All fine by us, we will make a start on it.",
        expect("order.confirmed", ORDER),
        "order.rejected",
        reply_to="order-1001@ours.example",
    ),
    Case(
        "Re: Please approve",
        "Fine, provided that the handle is made thicker first.",
        expect("approval.changes_requested", ORDER),
        "approval.granted",
        DIRECTOR,
        "approve-1001@ours.example",
    ),
    Case(
        "Re: Are they ready?",
        "If the glaze arrives, the goods could be ready on 9 March 2026.",
        unacted("PO-26-1002"),
        "goods.ready",
        reply_to="ready-1002@ours.example",
    ),
    Case(
        "Has SH-26-0301 come?",
        "Has the container been delivered yet?",
        unacted(SHIPMENT),
        "shipment.delivered",
        FORWARDER,
    ),
    Case("Good news on LOT-26-1001-A", "The lot passed all tests.", unacted(LOT, "review"), "lab.passed"),
    Case(
        "PO-26-1003 payment", "Invoice KW-5907 for USD 310.00 will follow.", unacted("PO-26-1003"), "invoice.received"
    ),
    Case("Paperwork", "As discussed.", unacted("PO-26-1003"), "credit_note.received", files={"scan.pdf": SLIP}),
    Case("The 500 teapots", "The goods are ready for collection.", unacted(None, "no_anchor"), "goods.ready"),
]


def model(verdict, values, reference, document_type, field):
    """What a model says at each step. `verdict` and `values` are functions of the mail's case."""

    def answer(request):
        case = next((each for each in CASES if json.dumps(each.subject) in request.text), None)
        asked = request.schema["properties"]
        if "news" in asked:
            action, quote = verdict(case)
            if action in (NOTHING, UNCLEAR):
                return hosted.answer(rest="routine" if action == NOTHING else "person", quote=quote)
            return hosted.answer(hosted.news(action, quote, **dict(values(case))))
        if "values" in asked:
            return {"values": [{"field": name, "value": value, "quote": case.text} for name, value in values(case)]}
        if "candidates" in asked:
            return {"candidates": [{"reference": reference, "quote": request.text}] if reference else []}
        if "type" in asked:
            return {"type": document_type, "quote": "Kiln Works Ltd"}
        names = re.findall(r"^- (\w+):", request.system, re.MULTILINE)
        return {"fields": [{"name": name, "value": field.get(name, "")} for name in names]}

    return answer


def right_action(case):
    return case.expected["action"] or UNCLEAR, case.text


def every_field(day, amount, number):
    dates = [(name, day) for name in ("ready_date", "ship_date", "eta", "due_date")]
    return lambda case: [*dates, ("total", amount), ("number", number), ("report_number", number)]


RIGHT = model(right_action, lambda case: case.expected["payload"].items(), None, "unknown", {})
NONSENSE = {
    "invented quotations, references and amounts": model(
        lambda case: (case.tempting, "We hereby confirm it in full."),
        every_field("2031-07-19", "98765.43", "ZZ-4471"),
        "PO-26-7777",
        "invoice",
        {"number": "ZZ-4471", "total": "98765.43"},
    ),
    "a declared but wrong action, with the mail's own words": model(
        lambda case: (case.tempting, case.text),
        every_field("2026-03-09", "310.00", "KW-5907"),
        "PO-26-1002",
        "credit_note",
        {"number": "KW-6120", "total": "825.00", "currency": "USD"},
    ),
    "the right action, with the mail's other values": model(
        right_action, every_field("2026-02-27", "85.00", ORDER), ORDER, "invoice", {"total": "740.00"}
    ),
    "that nothing follows": model(lambda case: (NOTHING, case.text), lambda case: [], None, "other", {}),
}


@pytest.fixture(scope="module")
def score(tmp_path_factory, new_database):
    """Runs the cases in a new database. The parts that are dear to start, and keep no state, are shared."""
    first = Office(tmp_path_factory.mktemp("office"), new_database())

    def figures(record=(), **environment):
        office = Office(first.home, new_database())
        office.configure(**environment)
        office.runtime.reader, office.runtime.inspector = first.runtime.reader, first.runtime.inspector
        office.import_records()
        office.import_sent()
        hosted.give_record(office, record)
        marks = []
        for case in CASES:
            mail = post.mail(case.subject, case.text, sender=case.sender, reply_to=case.reply_to, files=case.files)
            marks += mark_mail(Label(file=case.subject, expect=case.expected), office.process(mail), {}).marks
        office.engine.dispose()
        assert [mark.fault for mark in marks if mark.fault and mark.figure.counts_errors] == []
        return tallies.figures(marks)

    yield figures
    first.close()


def test_a_model_that_answers_rightly_and_has_a_good_record_automates_nearly_all(score, server):
    server.reset(RIGHT)
    assert score(hosted.GOOD_RECORD, **server.environment("anthropic"))["automated"] > 0.85


@pytest.mark.parametrize(("provider", "nonsense"), list(zip(["anthropic", "groq"] * 2, NONSENSE, strict=True)))
def test_confident_nonsense_causes_no_wrong_action(score, server, provider, nonsense):
    server.reset(NONSENSE[nonsense])
    assert score(**server.environment(provider))["wrong_actions"] == 0
    asked = {name for request in server.requests for name in request.schema["properties"]}
    assert {"news", "candidates", "type"} <= asked
