"""Handlers' own checks against their records: the manual's, and the invoice handler's."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from sqlalchemy import delete, event

from models.decisions import events
from models.states import Stage
from pipeline.admin.care import purging
from pipeline.decisions import history
from pipeline.review.deciding.verdict import Unseen
from pipeline.review.deciding.withdrawal import take_back
from tests.pipeline.decisions.test_corrections import with_deposit
from tests.support import post
from tests.support.office import causes, names
from tests.support.reviewing import Desk

MANUAL = (Path(__file__).parents[3] / "docs" / "handlers.md").read_text("utf-8")
HANDLER, TEST = re.findall(r"```python\n(.*?)```", MANUAL.partition("### Keys and checks")[2], re.DOTALL)[:2]
RECORDS = """kind,reference,parent,parties,budget,amount,currency
order,PO-26-3001,,kiln.example,1000,1000,USD
lot,LOT-26-301,PO-26-3001,,1000,,
shipment,SH-26-3001,PO-26-3001,tide.example,,,
"""


def install(office, source=HANDLER):
    (office.home / "handlers").mkdir()
    (office.home / "handlers" / "drawdown.py").write_text(source)
    office.import_records(RECORDS)
    return Desk(office)


@pytest.fixture
def desk(office):
    return install(office)


def drawdown(number, total, on="PO-26-3001"):
    return post.mail(on, f"We request drawdown DD-{number}01, total: USD {total}.00")


def reasons(result):
    return [(hold["cause"], hold["detail"]) for hold in result["proposed"][0]["holds"]]


def test_the_manuals_test_passes(tmp_path):
    (tmp_path / "drawdown.py").write_text(HANDLER)
    script = f"import sys; sys.path.append({str(tmp_path)!r})\n{TEST}\ntest_drawdowns_stay_within_the_budget()"
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[3])


def test_a_check_sees_the_events_that_stand_on_its_record_and_below(desk, office):
    # With the local model, a withdrawal also holds all mail of like wording.
    desk.configure('models.steps.default = "stub"')
    item = office.process(drawdown(1, 600, "LOT-26-301"))["id"]
    assert office.process(drawdown(1, 600, "LOT-26-301"))["disposition"] == "no_action_needed"
    assert reasons(office.process(drawdown(2, 500))) == [("check", "With it, 1100.00 is drawn from PO-26-3001")]
    take_back(
        office.runtime.ledger,
        office.runtime.policy,
        office.runtime.subscribers,
        "ann",
        item,
        office.events()[0]["id"],
        "A mistake",
        seen=desk.matter(item).seen,
    )
    assert names(office.process(drawdown(3, 900)))
    correction = office.process(drawdown(3, 800))
    assert causes(correction) == ["correction"]
    desk.approve(correction["id"])
    desk.pass_window()
    assert names(office.process(drawdown(4, 200)))
    assert causes(office.process(drawdown(5, 1))) == ["check"]


@pytest.mark.parametrize("in_one_batch", [False, True])
def test_actions_that_are_decided_at_once_see_each_other(desk, office, in_one_batch):
    for number in range(1, 5):
        office.receive(drawdown(number, 400))
    office.work(until=Stage.EXTRACTION)
    if in_one_batch:
        office.run(office.due()[0], beside=office.due()[1:])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(office.run, office.due()))
    office.work()
    assert len(office.events()) == 2


def test_waiting_actions_show_it_beforehand_and_a_person_must_have_seen_it(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    first, second = (desk.receive(drawdown(number, 600)) for number in (1, 2))
    over = "With it, 1200.00 is drawn from PO-26-3001"
    assert [[hold.detail for hold in desk.matter(item).warnings] for item in (first, second)] == [
        [],
        [f"{over}, counting the mail that waits before it"],
    ]
    desk.approve(first)
    desk.approve(second)
    desk.pass_window()
    assert len(office.events()) == 1
    assert [hold.detail for hold in desk.matter(second).warnings] == [over]
    with pytest.raises(Unseen, match=over) as told:
        desk.approve(second)
    desk.approve(second, accepted=tuple(each.key for each in told.value.concerns))
    desk.pass_window()
    assert len(office.events()) == 2


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("def check(self, action, *_): raise KeyError(action.payload['number'])", "KeyError"),
        ("def check(self, action, *_): action.payload['total'] = '1'", "TypeError"),
        ("def check(self, *_): return [False]", "not a sentence"),
        ("def scope(self, action): return 'elsewhere'", "its scope is neither"),
    ],
)
def test_a_check_that_fails_holds_the_action_and_quotes_nothing(office, capfd, fault, told):
    install(office, f"{HANDLER}\n    {fault}\n")
    result = office.process(drawdown(1, 5))
    [(cause, detail)] = reasons(result)
    assert (result["state"], cause, office.events()) == ("review", "check", [])
    assert told in detail and "DD-101" not in detail + "".join(capfd.readouterr())


def test_an_action_that_is_not_checked_reads_no_history(office):
    statements = []
    event.listen(office.engine, "before_cursor_execute", lambda *given: statements.append(given[2]))
    assert names(office.process(post.ready_mail())) and names(office.process(post.invoice_mail()))
    assert not any("AS later" in each for each in statements)
    office.import_records(RECORDS)
    assert names(office.process(post.invoice_mail("A-1", "PO-26-3001", "5.00")))
    assert any("AS later" in each for each in statements)


def test_an_event_names_its_author_its_record_and_its_documents(desk, office):
    office.process(post.invoice_mail("A-1", "LOT-26-301", "5.00"))
    office.process(post.invoice_mail("T-1", "SH-26-3001", "990.00", sender="a@tide.example"))
    office.process(post.invoice_mail("A-2", "PO-26-3001", "995.00"))
    order = desk.matter(office.events()[-1]["item"]).record_id
    found = desk.call(history.standing, order, office.runtime.actions).values()
    assert [(each.sender, each.documents[0].fields["number"], len(each.party_to)) for each in found] == [
        ("sales@kiln.example", "A-1", 2),
        ("a@tide.example", "T-1", 1),
        ("sales@kiln.example", "A-2", 1),
    ]


@pytest.mark.parametrize("gone", ["mail", "events", "both", "erased", "corrections erased"])
def test_an_orders_total_stays_right_when_its_mail_and_events_are_gone(office, gone):
    desk = Desk(office)
    office.import_records("kind,reference,amount,currency\norder,PO-26-1001,1100,USD\n")
    items = [
        office.process(with_deposit(*each))["id"] for each in (("A-1", 300, 0), ("B-2", 900, 300), ("B-2", 1000, 300))
    ]
    desk.approve(items[-1])
    desk.pass_window()
    assert len(office.events()) == 3
    if gone in ("events", "both"):
        office.execute(delete(events))
    if gone in ("mail", "both"):
        desk.call(purging.purge, items, "Purged")
    if gone.endswith("erased"):
        desk.call(purging.erase, items if gone == "erased" else items[-1:])
    over = "With it, USD 1101.00 is billed on PO-26-1001 of 1100"
    assert reasons(office.process(with_deposit("C-3", 101, 0))) == [("order_total", over)]
    assert names(office.process(with_deposit("D-4", 100, 0)))
