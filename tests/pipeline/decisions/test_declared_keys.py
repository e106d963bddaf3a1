"""A user's handler declares a business key, and gets what invoices have."""

from dataclasses import replace

import pytest

from pipeline.review.deciding.prefilling import entry_of
from pipeline.review.deciding.verdict import Submission
from pipeline.review.deciding.withdrawal import take_back
from pipeline.review.states import VerdictKind
from tests.support import post
from tests.support.office import causes, names
from tests.support.reviewing import Desk

HANDLER = """
import re

from handlers.kit import ActionSpec, CuedHandler


class Permits(CuedHandler):
    category = "permit"
    description = "An authority grants a permit."
    actions = (
        ActionSpec(
            "permit.granted", fields=("zone", "code", "weight", "port"), key=("zone", "code"), cues="permit granted"
        ),
    )

    def complete(self, mail, action):
        return action.carrying(**dict(re.findall(r"(\\w+): (\\S+)", mail.text)))
"""


@pytest.fixture
def desk(office):
    (office.home / "handlers").mkdir()
    (office.home / "handlers" / "permits.py").write_text(HANDLER)
    return Desk(office)


def permit(order="PO-26-1001", sender="sales@kiln.example", **values):
    lines = [
        f"{name}: {value}" for name, value in {"zone": "N", "code": "A-7", "weight": "2.5", **values}.items() if value
    ]
    return post.mail(f"About {order}", " ".join(["The permit is granted,", *lines]), sender=sender)


def test_a_copy_closes_however_its_key_and_its_figures_are_written(desk, office):
    assert names(office.process(permit())) == ["permit.granted"]
    copy = office.process(permit(code="a7", weight="2.50", sender="desk@kiln.example"))
    assert (copy["state"], copy["disposition"]) == ("done", "no_action_needed")
    for other in (permit(zone="S"), permit(zone="NA", code="7"), permit("PO-26-2001", "a@loom.example")):
        assert names(office.process(other)) == ["permit.granted"]


@pytest.mark.parametrize("change", [{"weight": "25"}, {"weight": ""}, {"port": "Hull"}, {"order": "PO-26-1002"}])
def test_a_changed_value_goes_to_a_person_and_then_supersedes(desk, office, change):
    office.process(permit())
    changed = office.process(permit(**change))
    assert causes(changed) == ["correction"]
    desk.approve(changed["id"])
    desk.pass_window()
    first, second = office.events()
    assert second["supersedes"] == first["id"] != second["id"]
    assert office.process(permit(**change))["disposition"] == "no_action_needed"


def test_another_party_of_the_record_with_the_same_key_goes_to_a_person_who_may_keep_it_separate(desk, office):
    office.import_records("kind,reference,parties\norder,PO-26-3001,kiln.example;loom.example\n")
    office.process(permit("PO-26-3001"))
    other = office.process(permit("PO-26-3001", "a@loom.example"))
    assert causes(other) == ["correction"]
    matter = desk.matter(other["id"])
    desk.decide(
        matter.id, Submission(VerdictKind.APPROVE, (replace(entry_of(matter, matter.leading[0]), separate=True),))
    )
    desk.pass_window()
    assert [event["supersedes"] for event in office.events()] == [None, None]


def test_an_action_without_its_key_is_not_published(desk, office):
    assert causes(office.process(permit(code=""))) == ["doubt"]


def test_the_resend_of_what_was_handled_or_withdrawn_goes_to_a_person(desk, office):
    # With the local model, a withdrawal also holds all mail of like wording.
    desk.configure('models.steps.default = "stub"')
    desk.decide(desk.receive(permit(sender="rep@mailbox.example")), VerdictKind.HANDLED)
    desk.pass_window()
    item = office.process(permit(zone="S"))["id"]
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
    holds = [office.process(permit(zone=zone))["proposed"][0]["holds"] for zone in "NS"]
    assert [hold["detail"] for [hold] in holds] == [
        "N / A-7 came before, and a person marked it as handled",
        "S / A-7 came before, and a person withdrew it",
    ]


def test_copies_and_versions_that_wait_together_are_shown(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    items = [desk.receive(each) for each in (permit(), permit(), permit(weight="3"))]
    found = [[hold.cause for hold in desk.matter(item).conflicts] for item in items]
    assert found == [["correction"], ["copy"], ["correction"]]
