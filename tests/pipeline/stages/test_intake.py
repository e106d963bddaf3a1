import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from models.items import documents, items
from models.states import Stage
from pipeline.core.errors import Retryable
from pipeline.ledger.transaction import Work
from tests.support import post


def test_a_redelivered_mail_is_one_item_with_two_receipts(office):
    original = post.invoice_mail()
    again = b"Received: from relay.example\r\n" + original.replace(b"\n", b"\r\n")
    item_id = office.process(original)["id"]
    assert office.process(again)["id"] == item_id
    assert len(office.story(item_id)["receipts"]) == 2
    assert len(office.events()) == 1


def test_a_reused_message_id_with_other_content_is_another_item(office):
    first, second = (office.receive(post.mail(text=text, message_id="same@kiln.example")) for text in ("One", "Two"))
    assert first != second


def test_the_same_mail_stored_many_times_at_once_has_one_job(office):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(office.receive, [post.mail()] * 6))) == 1
    assert len(office.jobs()) == 1


def test_nothing_is_recorded_when_the_bytes_cannot_be_stored(office):
    (office.home / "blobs").write_text("in the way")
    with pytest.raises(Retryable, match="cannot write"):
        office.receive(post.mail())
    assert office.query(select(items)) == []


def test_a_storage_outage_is_retried(office):
    item_id = office.receive(post.ready_mail())
    shutil.move(office.home / "blobs", office.home / "away")
    office.work()
    assert [job.error_type for job in office.jobs()] == ["storage_unavailable"]
    shutil.move(office.home / "away", office.home / "blobs")
    office.hurry()
    office.work()
    assert office.result(item_id)["state"] == "done"


def test_opening_a_mail_again_skips_the_documents_that_are_done(office):
    item_id = office.process(post.invoice_mail())["id"]
    with office.runtime.transaction() as transaction:
        transaction.enqueue(Stage.INGESTION, [Work(item_id)])
    office.work()
    assert len(office.query(select(documents.c.id))) == len(office.events()) == 1
    assert [job.attempt for job in office.jobs(stage="validation")] == [1]


def test_keys_and_event_ids_never_change(office):
    raw = (
        b"From: sales@kiln.example\nSubject: PO-26-1002 ready\nDate: Mon, 02 Mar 2026 09:00:00 +0000\n"
        b"Message-ID: <fixed@kiln.example>\n\nThe goods are ready for collection on 4 March 2026.\n"
    )
    result, note = office.process(raw), office.process(b"A note", "note.txt")
    found = (result["id"], result["actions"][0]["id"], note["documents"][0]["processing_key"][:24])
    assert found == ("c4636c3c3a436ceeacac17c6", "evt_99e61fbabcf6068af81a066c66c4c596", "609bcca14d959b64a2fd8b51")


def test_no_text_can_fail_a_database_write(office):
    raw = post.mail("=?utf-8?b?YQBi?=", "PO-26-1002 a\x00b", files={"a.txt": b"PO-26-1002 \x00\xed\xa0\x80 x" * 9})
    assert office.process(raw.replace(b"a.txt", b"a\x00\xff.txt"))["state"] in ("done", "review")
    assert office.process(b"text", "\udcff\x00.txt")["state"] == "review"
