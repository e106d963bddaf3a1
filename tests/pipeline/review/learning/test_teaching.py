from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
from sqlalchemy import update

from models.review import thresholds as stored
from models.states import Band, DecisionState
from pipeline.admin.evaluation import exporting
from pipeline.admin.evaluation.labels import read_labels
from pipeline.core.settings.fleet import DecidingSettings
from pipeline.item.decision import Decision, Ruling
from pipeline.records.reading import read_own
from pipeline.review import inbox
from pipeline.review.deciding import recording, withdrawal
from pipeline.review.deciding.verdict import Entry, Submission, Unseen
from pipeline.review.learning import rules, thresholds
from pipeline.review.learning.calibration import Agreement, recalibrated
from pipeline.review.states import Refused, VerdictKind
from tests.support import post
from tests.support.office import names

_lots = count(1)


def ready():
    return post.mail("PO-26-1002", f"The goods are ready for collection. There are {next(_lots)} pallets.")


def chit(order, sender=post.SUPPLIER):
    """Its question keeps a reader from guessing at some other news."""
    text = f"Green chit stamped at the gatehouse for {order}. Who keeps the rubber stamp?"
    return post.mail(f"Kiln chit {order}", text, sender=sender)


def teach_chit(desk):
    item = desk.receive(chit("PO-26-1001"))
    desk.decide(item, Submission(VerdictKind.APPROVE, (Entry("goods.ready", "PO-26-1001"),)))
    desk.pass_window()
    return item


def threshold(desk):
    return desk.call(thresholds.learnt, desk.runtime.settings.deciding)["goods.ready"].threshold


def test_three_overrides_in_a_row_raise_the_threshold_and_say_so(desk, office):
    toml = f'{post.RULES}[deciding.thresholds]\n"goods.ready" = 0.98'
    desk.configure(toml, POSTROOM_SHADOW="1")
    items = [desk.receive(ready()) for _ in range(3)]
    desk.undo(desk.decide(items[0], VerdictKind.SKIP))
    for item in items:
        desk.approve(item, reference="PO-26-1003")
    desk.pass_window()
    assert "goods.ready now publishes at 1, up from 0.98" in desk.call(inbox.notices)[0]
    desk.configure(toml)
    held = desk.receive(ready())
    assert desk.groups() == {"auto_routable": [held]}
    desk.call(thresholds.reset, "admin", "goods.ready")
    desk.runtime.teaching.expire()
    assert names(office.process(ready())) == ["goods.ready"]


def test_clean_confirmations_but_no_bulk_ones_earn_a_lower_threshold_that_an_admin_accepts(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    first, last, unseen = (desk.receive(ready()) for _ in range(3))
    desk.decide(first)
    desk.pass_window()
    office.execute(update(stored).values(confirmations=19))
    recording.decide_all(desk.runtime.recorder, "reviewer", as_of=desk.inbox().as_of, item_ids=[unseen])
    desk.pass_window()
    with pytest.raises(Refused, match="has not earned"):
        desk.call(thresholds.lower, desk.runtime.settings.deciding, "admin", "goods.ready")
    desk.decide(last)
    desk.pass_window()
    assert (threshold(desk).value, threshold(desk).earned) == (0.95, 0.94)
    desk.call(thresholds.lower, desk.runtime.settings.deciding, "admin", "goods.ready")
    assert threshold(desk).value == 0.94


@pytest.mark.parametrize(
    ("read", "band", "agreed", "confidence", "state"),
    [
        (0.99, "high", 20, 0.99, "published"),
        (0.99, "high", 10, 0.745, "proposed"),
        (0.9, "middle", 20, 0.94, "proposed"),
        (0.7, "middle", 0, 0.6, "proposed"),
    ],
)
def test_calibration_may_hold_back_but_never_publishes_or_withdraws(read, band, agreed, confidence, state):
    before = DecisionState.PUBLISHED if band == "high" else DecisionState.PROPOSED
    decision = Decision("mail", "goods.ready", {}, None, (), read, Band(band), "", "", before)
    [after] = recalibrated(
        Ruling((decision,)), {("goods.ready", band): Agreement(agreed, 20)}, DecidingSettings()
    ).decisions
    assert (after.confidence, after.state) == (confidence, state)


def test_the_workers_propose_what_a_reviewer_taught(desk, office):
    assert office.process(chit("PO-26-1003"))["proposed"] == []
    teach_chit(desk)
    result = office.process(chit("PO-26-1002"))
    assert (result["actions"], result["proposed"][0]["name"]) == ([], "goods.ready")


def test_a_kind_that_people_keep_confirming_publishes_alone_until_one_is_withdrawn(desk, office):
    def numbered(number):
        return post.mail("PO-26-1001", f"Green chit {number} stamped at the gatehouse.")

    for number in range(1, 19):
        item = desk.receive(numbered(number))
        assert desk.matter(item).waits
        approval = Submission(VerdictKind.APPROVE, (Entry("goods.ready", "PO-26-1001"),))
        try:
            desk.decide(item, approval)
        except Unseen as told:
            desk.decide(item, replace(approval, accepted=tuple(concern.key for concern in told.concerns)))
        desk.pass_window()
    item = desk.receive(post.mail("PO-26-1002", "Green chit 40 stamped at the gatehouse."))
    [offer] = desk.matter(item).published
    assert offer.name == "goods.ready"
    runtime, seen = desk.runtime, desk.matter(item).seen
    withdrawal.take_back(runtime.ledger, runtime.policy, {}, "reviewer", item, offer.event_id, "Not so", seen=seen)
    runtime.teaching.expire()
    result = office.process(post.mail("PO-26-1003", "Green chit 41 stamped at the gatehouse."))
    assert (result["actions"], result["state"]) == ([], "review")


@pytest.mark.parametrize(("band", "value"), [("middle", 0.95), ("automatic", 0.97)])
def test_turning_down_what_examples_only_proposed_does_not_stop_what_they_publish(desk, band, value):
    offers = {"offers": [{"version": "cues-0 examples"}]}
    for agreed in (True, False, False, False):
        verdict = SimpleNamespace(judged_action="goods.ready", judged_band=band, agreed=agreed, original=offers)
        desk.call(thresholds.learn, desk.runtime.settings.deciding, verdict)
    assert threshold(desk).value == value


def test_a_rule_is_switched_on_only_if_it_agrees_with_history(desk, office):
    teach_chit(desk)
    invoice = desk.receive(post.invoice_mail())
    typed = {"name": "chits", "outcome": "goods.ready", "sender": "kiln.example", "filename": ""}
    assert rules.draft(
        desk.runtime.engine, desk.runtime.handlers, desk.runtime.settings.understanding, "reviewer", **typed, phrase=""
    ).clashes == (invoice,)
    with pytest.raises(Refused, match="wrong on 1 of 2"):
        rules.switch(desk.runtime.engine, desk.runtime.handlers, "admin", "chits", on=True)
    assert (
        rules.draft(
            desk.runtime.engine,
            desk.runtime.handlers,
            desk.runtime.settings.understanding,
            "reviewer",
            **typed,
            phrase="green chit",
        ).objection
        is None
    )
    assert names(office.process(chit("PO-26-1003"))) == []
    rules.switch(desk.runtime.engine, desk.runtime.handlers, "admin", "chits", on=True)
    result = office.process(chit("PO-26-1002"))
    assert names(result) == ["goods.ready"]
    rules.switch(desk.runtime.engine, desk.runtime.handlers, "admin", "chits", on=False)
    assert names(office.process(chit("PO-26-2001", "a@loom.example"))) == names(office.process(chit("KW-7781"))) == []


def test_decisions_export_as_a_set_for_evaluation(desk, tmp_path):
    taught = teach_chit(desk)
    desk.decide(desk.receive(post.mail("PO-26-1002", "Who signs for it?")), VerdictKind.SKIP)
    desk.approve(desk.receive(post.ready_mail(sender="x@else.example")))
    desk.pass_window()
    desk.office.import_lines("reference,code,quantity,unit_price\nPO-26-1003,CLAY,1.125,80.50\n")
    assert exporting.export(desk.runtime.engine, desk.runtime.blobs, desk.runtime.policy, tmp_path / "set") == 3
    labels = read_labels(tmp_path / "set")
    assert [label.expect.disposition for label in labels] == ["actioned", "no_action_needed", "review"]
    assert (labels[0].file, labels[0].expect.due[0].anchors) == (f"inbox/{taught}.eml", ("PO-26-1001",))
    tables = {what: list(read_own(what, tmp_path / f"set/{what}.csv").rows) for what in ("records", "lines", "sent")}
    assert [len(rows) for rows in tables.values()] == [6, 1, 3]
    assert float(tables["lines"][0].cells["quantity"]) == 1.125
