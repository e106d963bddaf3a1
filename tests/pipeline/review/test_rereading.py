from dataclasses import replace

import pymupdf
import pytest
from sqlalchemy import select

from models.review import clearances
from pipeline.review import rereading
from pipeline.review.deciding.verdict import Entry, Submission, Unseen
from pipeline.review.rereading import Remedy
from pipeline.review.states import Refused, VerdictKind
from tests.support import post
from tests.support.office import names

SECRET = "sésame ouvre-toi"


def check(desk, item, remedy, password=""):
    rereading.check_again(
        desk.runtime.ledger, desk.runtime.policy, desk.runtime.sealer, "reviewer", item, None, remedy, password
    )
    desk.office.work()
    return desk.office.result(item)


def test_a_password_unlocks_a_file_and_is_never_stored_in_clear(desk, office, capsys):
    locked = pymupdf.open(stream=post.invoice()).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw=SECRET)
    item = desk.receive(post.mail("Invoice", "Our invoice for PO-26-1001 is attached.", files={"a.pdf": locked}))
    assert check(desk, item, Remedy.PASSWORD, "a wrong one")["documents"][0]["state"] == "quarantined"
    assert desk.groups() == {"extract": [item]}
    assert names(check(desk, item, Remedy.PASSWORD, SECRET)) == ["invoice.received"]
    assert desk.groups() == {}
    assert "ouvre" not in f"{office.query(select(clearances))}{office.story(item)}{capsys.readouterr()}"


def test_a_password_opens_only_under_the_key_that_sealed_it(desk):
    sealed = desk.runtime.sealer.seal(SECRET)
    assert desk.runtime.sealer.unseal(sealed) == SECRET
    desk.configure(POSTROOM_SECRET_KEY="k" * 32)
    assert desk.runtime.sealer.unseal(sealed) is None


def test_a_release_lifts_a_policy_but_frees_no_program(desk):
    desk.configure('[validation.sensitive]\nbank_account = "quarantine"')
    held = desk.receive(post.invoice_mail(iban=post.IBAN))
    assert desk.office.result(held)["documents"][0]["state"] == "quarantined"
    assert names(check(desk, held, Remedy.RELEASE)) == ["invoice.received"]
    program = desk.receive(post.mail("PO-26-1001", files={"run.sh": b"#!/bin/sh\necho hello\n"}))
    with pytest.raises(Refused, match="would not help"):
        check(desk, program, Remedy.RELEASE)


def test_a_locked_invoice_beside_an_approved_one_is_warned_of_and_can_be_published_later(desk, office):
    desk.configure(POSTROOM_SHADOW="1")
    locked = pymupdf.open(stream=post.invoice("KW-5002")).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    item = desk.receive(post.invoice_mail(files={"second.pdf": locked}))
    with pytest.raises(Unseen, match=r"second\.pdf has not been read") as told:
        desk.approve(item)
    desk.approve(item, payload={"total": "1250.00"}, accepted=tuple(each.key for each in told.value.concerns))
    with pytest.raises(Refused, match="decided it already"):
        check(desk, item, Remedy.PASSWORD, "pw")
    desk.pass_window()
    check(desk, item, Remedy.PASSWORD, "a wrong one")
    desk.add_users()
    reviewer = desk.visitor("reviewer")
    reviewer.submit(f"/items/{item}", "form.remedy", password="pw")
    office.work()
    assert desk.groups() == {"check": [item]}
    reviewer.submit(f"/items/{item}", "#decision", kind="approve")
    desk.pass_window()
    published = [(each["payload"]["number"], each["payload"]["total"], each["supersedes"]) for each in office.events()]
    assert published == [("KW-5001", "1250.00", None), ("KW-5002", "1200.00", None)]
    assert (desk.groups(), desk.matter(item).documents[0].fields["total"]) == ({}, "1250.00")


def test_a_late_reading_keeps_the_record_that_a_person_gave(desk):
    locked = pymupdf.open(stream=post.invoice("KW-5002")).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    item = desk.receive(post.mail("News", "The goods are ready.", files={"a.pdf": locked}))
    submission = Submission(VerdictKind.APPROVE, (Entry("goods.ready", "PO-26-1002"),))
    with pytest.raises(Unseen) as told:
        desk.decide(item, submission)
    desk.decide(item, replace(submission, accepted=tuple(each.key for each in told.value.concerns)))
    desk.pass_window()
    assert check(desk, item, Remedy.PASSWORD, "pw")["actions"][0]["anchor"]["reference"] == "PO-26-1002"
    assert desk.office.story(item)["classification"]["reference"] == "PO-26-1002"
    assert list(desk.groups().values()) == [[item]]


def approved_while_locked(desk, page, text, entry):
    locked = pymupdf.open(stream=post.pdf(page)).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    item, submission = (
        desk.receive(post.mail("PO-26-1001", text, files={"a.pdf": locked})),
        Submission(VerdictKind.APPROVE, (entry,)),
    )
    with pytest.raises(Unseen) as told:
        desk.decide(item, submission)
    desk.decide(item, replace(submission, accepted=tuple(each.key for each in told.value.concerns)))
    desk.pass_window()
    check(desk, item, Remedy.PASSWORD, "pw")
    desk.clerk.follow()
    return item


def test_what_an_unlocked_file_adds_to_approved_news_is_offered_as_its_correction(desk, office):
    page = post.invoice_page("Q-77", title="QUOTATION", label="Quotation")
    item = approved_while_locked(desk, page, "Our quotation is attached.", Entry("quote.received", "PO-26-1001"))
    desk.approve(item)
    desk.pass_window()
    first, second = office.events()
    assert (second["supersedes"], second["payload"]["total"]) == (first["id"], "1200.00")


def test_an_unlocked_bill_with_another_number_than_was_typed_is_not_published_unasked(desk):
    typed = Entry("invoice.received", "PO-26-1001", {"number": "March", "total": "1000"})
    item = approved_while_locked(desk, post.invoice_page(), "Our invoice is attached.", typed)
    with pytest.raises(Unseen, match="has published March with no file"):
        desk.approve(item)
