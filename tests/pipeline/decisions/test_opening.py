"""A user's handler opens records under standing ones, and publishes lists."""

import uuid
from dataclasses import replace
from itertools import permutations

import pytest
from sqlalchemy import select

from models.jobs import jobs
from models.records import records
from models.states import Stage
from pipeline.core import audit
from pipeline.ledger.runner import run_jobs
from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Submission
from pipeline.review.deciding.withdrawal import take_back
from pipeline.review.states import Refused, VerdictKind
from tests.support import post
from tests.support.office import Office, causes, names, reference
from tests.support.reviewing import Desk

HANDLER = """
import re
from decimal import Decimal

from handlers.kit import ActionSpec, CuedHandler, Opens, Unsure


class Hires(CuedHandler):
    category = "hire"
    description = "A client hires equipment."
    actions = (
        ActionSpec("hire.booked", fields=("number", "lines"), cues="hire booked", opens=Opens("hire")),
        ActionSpec("hire.ended", cues="hire ended"),
    )

    def complete(self, mail, action):
        if action.name == "hire.ended":
            return action if mail.anchor and mail.anchor.kind == "hire" else Unsure("It names no hire")
        rows = re.findall(r"(\\d+) of (\\w+) at (\\S+)", mail.text)
        lines = [{"quantity": int(count), "item": item, "unit_price": Decimal(price)} for count, item, price in rows]
        return action.carrying(number=re.search(r"Ref: (.+)", mail.text)[1], lines=lines)
"""
UNCLASSIFIED = select(jobs).filter_by(stage="classification", state="queued")
CLIENTS = "kind,reference,parties,standing\nclient,C-1,one.example;uno.example,yes\nclient,C-2,two.example,yes\n"
LINES = [
    {"quantity": "2", "item": "ladder", "unit_price": "4.125"},
    {"quantity": "1", "item": "hoist", "unit_price": "90"},
]


def set_up(office):
    (office.home / "handlers").mkdir()
    (office.home / "handlers" / "hires.py").write_text(HANDLER)
    office.import_records(CLIENTS)
    desk = Desk(office)
    desk.configure(POSTROOM_PACKS="none")
    return desk


@pytest.fixture
def desk(office):
    return set_up(office)


def booked(number="H-77", sender="a@one.example", day=1, **options):
    text = f"The hire is booked.\n\nRef: {number}\n2 of ladder at 4.125\n1 of hoist at 90\n"
    return post.on(day, "Equipment", text, sender=sender, **options)


def ended(subject="Equipment", sender="a@one.example", day=2, **options):
    return post.on(day, subject, "The hire has ended.", sender=sender, **options)


def told(office):
    return [(event["name"], reference(event)) for event in office.events()]


def hires(office):
    return [row.reference for row in office.query(select(records).filter_by(kind="hire").order_by(records.c.id))]


def test_an_action_opens_its_record_once_and_another_database_gives_the_same(desk, office, new_database, tmp_path):
    [action] = office.process(booked("PO-771"))["actions"]
    assert action["anchor"] == {"kind": "hire", "reference": "C-1:PO-771", "method": "party"}
    assert action["payload"] == {"number": "PO-771", "lines": LINES}
    for copy in (booked("PO-771", day=2), booked("771", "b@uno.example", day=3)):
        assert office.process(copy)["disposition"] == "no_action_needed"
    assert hires(office) == ["C-1:PO-771"]
    (tmp_path / "other").mkdir()
    restored = Office(tmp_path / "other", new_database())
    set_up(restored)
    assert restored.process(booked("PO-771"))["actions"] == [action]
    restored.close()


@pytest.mark.parametrize("number", ["H-77", "PO-26-1002", "PO-26-9999", "KW-7781"])
def test_a_partys_number_is_its_own_and_leaves_our_references_alone(desk, office, number):
    for sender in ("a@one.example", "a@two.example"):
        office.process(booked(number, sender))
    for sender in ("a@two.example", "a@one.example"):
        office.process(ended(f"About {number.lower()}", sender))
    one, two = f"C-1:{number}", f"C-2:{number}"
    assert told(office) == [("hire.booked", one), ("hire.booked", two), ("hire.ended", two), ("hire.ended", one)]
    ours = {"PO-26-1002": "PO-26-1002", "KW-7781": "PO-26-1001"}.get(number)
    assert reference(office.process(post.mail(f"About {number}"))) == ours


@pytest.mark.parametrize("by_thread", [False, True])
def test_later_mail_finds_the_record_in_whatever_order_workers_run(desk, office, by_thread):
    orders = [*permutations((0, 1)), "together", "late"]
    for place, order in enumerate(orders):
        number, parent = f"H-8{place}", f"hire-{place}@one.example"
        # With one date, neither waits for the other's turn.
        later = ended(reply_to=parent, day=1) if by_thread else ended(number, day=1)
        if order == "late":
            office.process(later)
        items = [office.receive(booked(number, message_id=parent)), office.receive(later)]
        while office.work(until=Stage.EXTRACTION) or office.query(UNCLASSIFIED):
            office.hurry()
        if order == "together":
            run_jobs(
                office.runtime.ledger,
                Stage.EXTRACTION,
                [job.id for job in office.due()],
                uuid.uuid4().hex,
                office.runtime.step,
            )
        for index in order if isinstance(order, tuple) else ():
            office.work(item=items[index])
        office.work()
        assert told(office)[2 * place :] == [("hire.booked", f"C-1:{number}"), ("hire.ended", f"C-1:{number}")], order


def test_shadow_mode_opens_nothing_until_a_person_approves_and_edits_a_line(desk, office):
    desk.configure(POSTROOM_PACKS="none", POSTROOM_SHADOW="1")
    desk.add_users()
    kept, edited = desk.receive(booked()), desk.receive(booked("H-78"))
    waiting = desk.receive(ended("H-77"))
    assert hires(office) == []
    assert "ladder" in desk.visitor("viewer").page(f"/items/{kept}").css_first("table.listed").text()
    reviewer, field = desk.visitor("reviewer"), "action.0.field.lines"
    reviewer.submit(f"/items/{kept}", "#decision", kind="approve")
    refused = reviewer.submit(f"/items/{edited}", "#decision", kind="approve", **{field: "item|quantity\nsaw"})
    assert "Row 1 of the lines has 1 cells" in refused.text
    reviewer.submit(
        f"/items/{edited}", "#decision", kind="approve", **{field: "Item | unit price\r\n\r\nsaw | 1,50\r\n"}
    )
    desk.pass_window()
    assert [event["payload"]["lines"] for event in office.events()] == [LINES, [{"item": "saw", "unit_price": "1.50"}]]
    assert hires(office) == ["C-1:H-77", "C-1:H-78"]
    assert reference(office.result(waiting)["proposed"][0]) == "C-1:H-77"
    assert (
        "C-1:H-77"
        in reviewer.page(reviewer.page(f"/items/{kept}").css_first("a[href*='H-77']").attributes["href"]).text()
    )


def test_news_of_a_record_whose_opening_was_corrected_or_withdrawn_goes_to_a_person(desk, office):
    item = desk.receive(booked())
    matter = desk.matter(item)
    entry = entry_of(matter, matter.published[0])
    with pytest.raises(Refused, match="standing"):
        desk.decide(item, Submission(VerdictKind.APPROVE, (replace(entry, reference="PO-26-2001"),)))
    desk.decide(item, Submission(VerdictKind.APPROVE, (replace(entry, payload={**entry.payload, "number": "H-99"}),)))
    desk.pass_window()
    first, second = office.events()
    assert (reference(second), second["supersedes"]) == ("C-1:H-99", first["id"])
    runtime, seen = desk.runtime, desk.matter(item).seen
    take_back(runtime.ledger, runtime.policy, runtime.subscribers, "reviewer", item, second["id"], "Wrong", seen=seen)
    for later in (ended("H-77"), ended("H-99"), booked("H-99", day=3)):
        assert "handled" in causes(office.process(later))


def test_an_import_adds_to_an_opened_record_and_one_on_record_is_not_opened_again(desk, office):
    office.process(booked("77120"))
    office.import_records("kind,reference,aliases\nhire,c-1:77120,ERP-4410\n")
    office.import_records("kind,reference,parent,aliases\njob,C177120,,\nhire,OWN-501,C-1,H-55\n")
    assert reference(office.process(post.mail("C177120"))) == "C177120"
    assert reference(office.process(ended("ERP-4410"))["actions"][0]) == "c-1:77120"
    assert causes(office.process(booked("H-55"))) == ["doubt"]


@pytest.mark.parametrize(("sender", "who"), [("a@new.example", "domain"), ("a@btinternet.com", "address")])
def test_a_reviewer_adds_an_unknown_sender_and_the_mail_goes_on(desk, office, sender, who):
    desk.add_users()
    item = desk.receive(booked(sender=sender))
    assert (office.result(item)["state"], hires(office)) == ("review", [])
    path, reviewer, viewer = f"/items/{item}", desk.visitor("reviewer"), desk.visitor("viewer")
    assert viewer.act(f"{path}/sender", kind="client", reference="C-9").status_code == 403
    assert reviewer.page(path).css("#newcomer option")[-1].attributes["value"] == who
    assert "names C-1 already" in reviewer.submit(path, "#newcomer", reference="c 1").text
    if who == "address":
        assert "Anyone can have an address" in reviewer.submit(path, "#newcomer", reference="C-9", who="domain").text
    reviewer.submit(path, "#newcomer", reference="C-9", who=who)
    office.work()
    assert told(office) == [("hire.booked", "C-9:H-77")]
    assert [(row.actor, row.item_id) for row in desk.call(audit.entries, act="record.added")] == [("reviewer", item)]
    assert bool(names(office.process(booked("H-78", f"b{sender}")))) == (who == "domain")


@pytest.mark.parametrize("by_thread", [False, True])
def test_a_mailbox_that_is_bound_to_other_kinds_does_not_find_an_opened_record(desk, office, by_thread):
    desk.configure('[mailboxes."desk@ours.example"]\nkinds = ["client"]', POSTROOM_PACKS="none")
    office.process(booked(message_id="hire@one.example"))
    later = ended(reply_to="hire@one.example") if by_thread else ended("H-77")
    item = office.receive(later, mailbox="desk@ours.example")
    office.work(until=Stage.EXTRACTION)
    office.run(*office.due())
    assert office.query(UNCLASSIFIED) == []
    result = office.result(item)
    assert (result["state"], reference(result), names(result)) == ("review", "C-1", [])
