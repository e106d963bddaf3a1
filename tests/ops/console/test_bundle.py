import hashlib
import io
import json
import os
import tracemalloc
import zipfile

from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import insert, update

from models.decisions import classifications
from models.items import items
from ops.bundle import Bundle
from pipeline.admin.care import erasure, purging
from pipeline.admin.care.senders import Correspondent
from pipeline.admin.evidence import scope_of
from pipeline.core import audit
from pipeline.review.accounts import Role, User
from pipeline.review.deciding.withdrawal import take_back
from tests.support import post

PROGRAM = b"MZ" + bytes(58) + b"\x40\0\0\0PE\0\0" + bytes(200)


def opened(answer):
    with zipfile.ZipFile(io.BytesIO(answer.content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    sums = {path: digest for digest, path in (line.split("  ") for line in files["SHA256SUMS"].decode().splitlines())}
    assert sums == {name: hashlib.sha256(data).hexdigest() for name, data in files.items() if name != "SHA256SUMS"}
    return files, " ".join(LexborHTMLParser(files["index.html"]).body.text().split())


def test_a_bundle_tells_all_of_a_family_within_roles_quarantine_and_erasure(desk, office):
    desk.configure(post.RULES, POSTROOM_SHADOW="1")
    desk.add_users()
    invoice = post.invoice_mail(iban=post.IBAN)
    billed = desk.receive(invoice)
    desk.approve(billed, reason=f"Rang them about {post.IBAN}")
    desk.pass_window()
    [event], runtime = office.events(), desk.runtime
    seen = desk.matter(billed).seen
    take_back(runtime.ledger, runtime.policy, {}, "admin", billed, event["id"], "Billed twice", seen=seen)
    parcel = post.zipped({"../../note.txt": b"The lot is packed.", "setup.exe": PROGRAM})
    desk.receive(post.mail("<script>LOT-26-1001-A</script>", sender="lab@assay.example", files={"all.zip": parcel}))
    sailed = desk.receive(post.mail("SH-26-0301 at sea", "It sailed on 2 March 2026.", sender="ann@tide.example"))
    desk.receive(post.ready_mail("PO-26-1002"))
    path = "/record/bundle?reference=po-26-1001"

    files, index = opened(desk.visitor("reviewer").get(path))
    assert sorted(name.rpartition("/")[2] for name in files if name.startswith("mail/")) == sorted(
        ["original.eml", "1-KW-5001.pdf", "original.eml", "2-note.txt"]
    )
    assert invoice in files.values() and not any(PROGRAM in data or data == parcel for data in files.values())
    assert [json.loads(line) for line in files["events.jsonl"].splitlines()] == office.events()
    for told in (
        "Approved by reviewer",
        "Rang them",
        "Withdrawn by admin",
        "Billed twice",
        "a file in it is quarantined",
    ):
        assert told in index
    assert "PO-26-1002" not in index and "Audit log" not in index and b"<script" not in files["index.html"]
    links = {node.attributes["href"] for node in LexborHTMLParser(files["index.html"]).css("a:not([href^='#'])")}
    assert links == files.keys() - {"index.html", "SHA256SUMS"}
    [made] = desk.call(audit.entries, act="bundle.made")
    assert (made.actor, made.detail["sha256sums"]) == ("reviewer", hashlib.sha256(files["SHA256SUMS"]).hexdigest())

    files, index = opened(desk.visitor("viewer").get(path))
    assert files.keys() == {"index.html", "SHA256SUMS"}
    assert "1200.00" in index and "Rang them about ••••" in index and post.IBAN[4:] not in index

    erasure.erase(office.engine, runtime.blobs, Correspondent.parse("tide.example"), [sailed], by="t", unfinished=True)
    desk.call(purging.purge, [billed], "Purged after its retention period")
    files, index = opened(desk.visitor("admin").get(path))
    assert not any(gone in data for data in files.values() for gone in (b"ann@tide", b"at sea", b"Rang them"))
    assert "Purged" in index and "file.downloaded by reviewer" in index and event["id"] in index


def test_a_bundle_holds_one_file_at_a_time_and_names_one_that_is_lost(office):
    size = 500_000
    item_ids = [office.receive(post.mail("PO-26-1001", f"Note {number}.")) for number in range(10)]
    office.work(until="classification")
    for item_id in item_ids:
        office.execute(insert(classifications).values(item_id=item_id, record_id=1, anchoring={}))
        blob = office.runtime.blobs.put(os.urandom(size))
        office.execute(update(items).filter_by(id=item_id).values(blob=blob))
    office.runtime.blobs.delete(blob)
    with office.runtime.reading() as connection:
        scope = scope_of(connection, "PO-26-1001")
    user = User("ann", Role.ADMIN)
    assert sum(map(len, Bundle(office.runtime, scope, user))) > 9 * size
    tracemalloc.start()
    try:
        made = Bundle(office.runtime, scope, user)
        sum(map(len, made))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (made.included, made.lost) == (9, 1) and peak < 6 * size
