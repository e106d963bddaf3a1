from datetime import timedelta
from itertools import permutations

import pytest
from sqlalchemy import func, update

from models.decisions import classifications
from models.records import sent_mails
from models.states import Stage
from tests.support import post
from tests.support.office import causes, names, reference

READY = "The goods are ready for collection on 4 March 2026."
NAMED = {
    "PO-26-1002": "PO-26-1002",
    "see po 26 1002.": "PO-26-1002",
    "PO26/1002": "PO-26-1002",
    "ＰＯ－２６－１００２": "PO-26-1002",
    "订单PO-26-1002已收到": "PO-26-1002",
    "our KW-7781": "PO-26-1001",
    "PO-26-1001, LOT-26-1001-A": "LOT-26-1001-A",
    "PO-26-1O02": None,
    "PO-26-10021": None,
    "XPO-26-1002": None,
    "PO-26-1002-7": None,
    "PO-26-1002 and PO-26-2001": None,
    "Thanks.\n\nOn Monday, Buying <buying@ours.example> wrote:\n> About PO-26-1002": None,
}


def test_a_reference_matches_in_any_spelling_but_never_changed_or_inside_another(office):
    assert {text: reference(office.process(post.mail(text=text))) for text in NAMED} == NAMED


def test_the_method_and_the_evidence_are_stored(office):
    mails = {
        ("in_reply_to", "ready-1002@ours.example"): post.mail(reply_to="ready-1002@ours.example"),
        ("subject", "po 26-1002"): post.mail("po 26-1002"),
        ("body", "PO-26-1002"): post.mail(text="About PO-26-1002"),
        ("document", "PO-26-1002"): post.mail(files={"scan.pdf": post.invoice(order="PO-26-1002")}),
    }
    for expected, mail in mails.items():
        anchor = office.story(office.process(mail)["id"])["classification"]["anchoring"]["anchor"]
        assert (anchor["method"], anchor["evidence"]) == expected


def test_an_alias_on_two_records_is_ignored(office):
    office.import_records("kind,reference,aliases\norder,PO-26-1003,KW-7781\n")
    assert office.process(post.mail(text="KW-7781"))["disposition"] == "no_anchor"


def test_a_reply_that_names_an_unrelated_record_goes_to_a_person(office):
    result = office.process(post.ready_mail("PO-26-1003", reply_to="ready-1002@ours.example"))
    assert (result["state"], result["actions"]) == ("review", [])
    assert "anchor" in causes(result)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_thread_anchors_whatever_the_order_of_arrival(office, order):
    thread = [
        post.mail("PO-26-1002", "Which glaze do you want?", message_id="first@kiln.example"),
        post.mail("Re: glaze", "Or the blue one?", message_id="second@kiln.example", reply_to="first@kiln.example"),
        post.mail("Re: glaze", READY, reply_to="second@kiln.example"),
    ]
    ids = {place: office.process(thread[place])["id"] for place in order}
    assert [reference(office.result(ids[place])) for place in range(3)] == ["PO-26-1002"] * 3
    assert [(event["name"], event["anchor"]["method"]) for event in office.events()] == [("goods.ready", "thread")]


def test_a_reply_waits_for_its_stored_parent_but_not_for_ever(office):
    office.receive(post.mail("PO-26-1002", message_id="parent@kiln.example"))
    reply = office.receive(post.mail("Re: glaze", READY, reply_to="parent@kiln.example"))
    office.work(item=reply)
    assert "waits for an earlier mail" in office.jobs(stage="classification")[0].summary
    office.configure("[anchoring]\nancestor_wait_seconds = 0")
    office.hurry()
    office.work(item=reply)
    assert office.result(reply)["disposition"] == "no_anchor"
    office.work()
    assert names(office.result(reply)) == ["goods.ready"]


def test_the_providers_thread_id_links_mail_that_has_no_references(office):
    office.process(post.mail("PO-26-1002", "Which glaze?"), thread_id="t1")
    assert reference(office.process(post.mail("Glaze", READY), thread_id="t1")) == "PO-26-1002"


def test_a_providers_thread_in_which_we_wrote_about_several_records_is_in_doubt(office):
    office.execute(update(sent_mails).values(thread_id="t1"))
    assert "anchor" in causes(office.process(post.mail("Re: status", READY), thread_id="t1"))


@pytest.mark.parametrize("order", ["PO-26-3000", "JOB/77/B12"])
def test_a_mail_is_matched_again_when_its_record_arrives(office, order):
    item_id = office.process(post.ready_mail(order))["id"]
    assert office.import_records(f"kind,reference\norder,{order}\n").rematched == 1
    office.work()
    assert names(office.result(item_id)) == ["goods.ready"]


def test_a_reply_is_matched_again_when_our_mail_is_recorded(office):
    item_id = office.process(post.mail("Re: status", READY, reply_to="late@ours.example"))["id"]
    office.import_sent("message_id,reference\nlate@ours.example,PO-26-1003\n")
    office.work()
    assert reference(office.result(item_id)) == "PO-26-1003"


def test_a_record_that_arrives_during_the_search_is_not_missed(office):
    def overtaken(job):
        result = office.runtime.step(job)
        office.import_records("kind,reference\norder,PO-26-3000\n")
        return result

    item_id = office.receive(post.ready_mail("PO-26-3000"))
    office.work(until=Stage.CLASSIFICATION)
    office.run(office.due()[0], overtaken)
    office.work()
    assert reference(office.result(item_id)) == "PO-26-3000"


def test_a_match_that_comes_days_late_only_proposes(office):
    item_id = office.process(post.ready_mail("PO-26-3000"))["id"]
    office.execute(update(classifications).values(first_classified_at=func.now() - timedelta(days=3)))
    office.import_records("kind,reference\norder,PO-26-3000\n")
    office.work()
    assert causes(office.result(item_id)) == ["anchor"]
    assert office.events() == []


def test_a_mail_that_is_matched_again_is_not_decided_on_its_old_anchor(office):
    item_id = office.receive(post.ready_mail("PO-26-1002", reply_to="late@ours.example"))
    office.work(until=Stage.EXTRACTION)
    [extraction] = office.due()
    office.import_sent("message_id,reference\nlate@ours.example,PO-26-1003\n")
    office.run(extraction)
    office.work()
    assert (office.result(item_id)["state"], office.events()) == ("review", [])
