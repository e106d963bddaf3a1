from datetime import timedelta

import pytest
from sqlalchemy import func, insert, select, update

from models.accounts import audit_log
from models.jobs import jobs
from models.review import rules
from models.sources import waiting_sent_mails
from pipeline.admin.care.senders import Correspondent
from pipeline.core.errors import SetupError
from pipeline.meaning.router import cache
from pipeline.review import handling
from pipeline.review.learning import editions
from pipeline.review.states import VerdictKind
from tests.support import post
from tests.support.caring import age, blobs, erase, places_of, purge
from tests.support.office import causes, names
from tests.support.reviewing import Desk

MARKER = "quokka"
ANN = f"ann.{MARKER}@kiln.example"
FORWARD = f"""See below.

---------- Forwarded message ---------
From: Ann <{ANN}>
Date: Mon, 2 Mar 2026 at 09:00
Subject: Lunch
To: <bob@ours.example>

The {MARKER} is hungry.
"""


def test_a_marker_in_a_senders_mail_is_in_no_table_and_no_file_after_erasure(office):
    desk = Desk(office)
    scan = post.pdf(post.invoice_page(iban=post.IBAN))
    mails = [
        post.mail(f"Invoice {MARKER}", "Our invoice for PO-26-1001.", sender=ANN, files={f"{MARKER}.pdf": scan}),
        post.mail(MARKER, f"Who feeds the {MARKER}?", sender=ANN, message_id=f"{MARKER}@kiln.example"),
        post.mail("Zoo", "Tickets.", sender=ANN, files={"a.zip": post.zipped({"a.txt": f"A {MARKER} ticket"})}),
        post.mail("Fwd: Lunch", FORWARD, sender="bob@ours.example"),
        post.mail("Look", "Attached.", sender="bob@ours.example", files={"a.eml": post.mail(MARKER, sender=ANN)}),
    ]
    ids = [desk.receive(mail, envelope_from=ANN) for mail in mails[:3]] + [desk.receive(mail) for mail in mails[3:]]
    other = office.process(post.ready_mail())
    desk.call(handling.add_note, "reviewer", ids[1], f"About a {MARKER}")
    desk.decide(ids[1], VerdictKind.SKIP)
    desk.pass_window()
    desk.call(cache.keep, "hash", ids[0], MARKER, office.runtime.settings.models)
    office.import_sent(f"message_id,template,reference,to\n<a@ours.example>,,PO-26-1001,{ANN};bo@kiln.example\n")
    waiting = {"message_id": "b", "mail": {"recipients": ANN}, "reason": "", "keys": [], "due": False}
    office.execute(insert(waiting_sent_mails).values(waiting))
    office.execute(insert(rules).values(name="Hers", definition={"sender": ANN}, author="admin", trial={}))
    assert places_of(office, MARKER) >= {
        *("items", "receipts", "messages", "documents", "events", "search_entries", "gists", "verdicts", "notes"),
        *("model_answers", "sent_mails", "waiting_sent_mails", "rules", "files"),
    }
    learnt = desk.call(editions.current)

    done = erase(office, ANN.upper(), unfinished=True)
    assert (done.items, done.left, done.waiting_files) == (5, [], 0)
    desk.call(cache.keep, "late", ids[0], MARKER, office.runtime.settings.models)
    desk.clerk.follow()
    assert (places_of(office, MARKER), places_of(office, post.IBAN.lower()), len(blobs(office))) == (set(), set(), 1)
    assert places_of(office, "bo@kiln.example") == {"sent_mails"}
    assert desk.call(editions.current).retractions > learnt.retractions
    assert office.result(other["id"]) == other
    assert {row.item_id for row in office.query(select(audit_log).filter_by(act="item.erased"))} == set(ids)

    assert [office.receive(mail, envelope_from=ANN) for mail in mails] == ids
    assert (office.due(), purge(office), places_of(office, MARKER)) == ([], {}, set())
    assert names(office.process(post.invoice_mail())) == []
    assert "bank_details" in causes(office.process(post.invoice_mail("KW-5002", iban=post.OTHER_IBAN)))
    assert [event["item"] for event in office.events()] == [other["id"]]


def test_unfinished_mail_goes_only_on_request_and_never_from_under_a_worker(empty_office):
    office = empty_office
    queued, running = office.receive(post.mail(sender=ANN)), office.receive(post.mail(sender=ANN))
    lease = func.now() + timedelta(hours=1)
    office.execute(update(jobs).filter_by(item_id=running).values(state="running", lease_until=lease))
    assert set(erase(office, ANN).left) == {queued, running}
    assert erase(office, ANN, unfinished=True).left == [running]
    assert (office.result(queued)["reason"], [job.item_id for job in office.jobs()]) == ("Erased", [running])


def test_a_reply_that_quotes_the_sender_goes_only_on_request(empty_office):
    office = empty_office
    quote = f"Agreed.\n\nOn Mon, 2 Mar 2026, Ann <{ANN}> wrote:\n> Feed it."
    office.process(post.mail("Re: Lunch", quote, sender="bob@ours.example"))
    office.process(post.mail("Lunch", f"Ask jo{ANN} or {ANN}.org.", sender="bob@ours.example"))
    assert erase(office, ANN, unfinished=True).items == 0
    assert erase(office, ANN, unfinished=True, mentions=True).items == 1


def test_a_domain_covers_its_subdomains_and_no_lookalike(empty_office):
    senders = ("a@kiln.example", "b@eu.kiln.example", "c@mykiln.example", "d@kiln.example.org", "e@kilnxexample.org")
    ids = [empty_office.receive(post.mail(sender=sender)) for sender in senders]
    erase(empty_office, "@Kiln.example", unfinished=True)
    assert [empty_office.result(each)["from"] for each in ids] == [None, None, *senders[2:]]


def test_erasure_finds_the_events_of_mail_that_retention_has_purged(office):
    office.configure("[retention]\nmail_days = 1")
    office.process(post.ready_mail(sender=ANN))
    age(office, 2)
    assert (purge(office), places_of(office, MARKER), len(office.events())) == ({"mail": 1}, set(), 1)
    assert (erase(office, post.SUPPLIER).items, erase(office, ANN).items, office.events()) == (0, 1, [])


@pytest.mark.parametrize("is_purged", [False, True])
def test_erasure_finds_a_mail_that_is_forwarded_within_an_attached_one(office, is_purged):
    office.configure("[retention]\nmail_days = 1")
    attached = post.mail("Fwd: Goods", FORWARD + "The goods for PO-26-1002 are ready for collection on 4 March 2026.")
    office.process(post.mail("Look", "Attached.", files={"a.eml": attached}))
    if is_purged:
        age(office, 2)
        assert purge(office) == {"mail": 1}
    assert erase(office, ANN, unfinished=True).items == 1


@pytest.mark.parametrize("typed", ["", "ann", "com", "%", "*@kiln.example", "a@b.example,c@d.example", "a\0@b.example"])
def test_what_is_not_one_address_or_domain_is_refused(typed):
    with pytest.raises(SetupError, match="one address"):
        Correspondent.parse(typed)


def test_an_address_may_be_pasted_with_its_name():
    assert Correspondent.parse(f' "Ann Q" <{ANN}> ') == Correspondent.parse(ANN)
