from sqlalchemy import select

from models.items import items, receipts
from models.records import records
from models.scopes import Scope
from tests.support import post
from tests.support.office import causes, names, reference

ORDER = {"kind": "Order", "reference": "PO-26-3001", "parties": ["Supplier: Kiln.example"]}


def stored(office, name):
    return office.query(select(records).filter_by(reference=name))[0]


def test_a_record_that_arrives_after_its_mail_makes_it_publish(office, client):
    accepted = client.post("/api/mail", content=post.ready_mail("PO-26-3001")).json()
    office.work()
    answer = client.post("/api/records", json={"records": [ORDER, ORDER]})
    assert answer.json() == {"added": 1, "updated": 0, "unchanged": 0, "rematched": 1}
    office.work()
    assert names(client.get(f"/api/items/{accepted['id']}").json()) == ["goods.ready"]


def test_a_key_that_is_left_out_keeps_its_value_and_an_empty_one_clears_it(office, client):
    lot = {"kind": "lot", "reference": "LOT-26-1001-A"}
    client.post("/api/records", json={"records": [lot | {"attributes": {"buyer": "ann"}}]})
    kept = stored(office, lot["reference"])
    assert (bool(kept.parent_id), kept.parties, kept.attributes) == (True, ["lab:assay.example"], {"buyer": "ann"})
    client.post("/api/records", json={"records": [lot | {"parent": None, "parties": [], "attributes": {"buyer": ""}}]})
    cleared = stored(office, lot["reference"])
    assert (cleared.parent_id, cleared.parties, cleared.attributes) == (None, [], {})


WRONG = [
    ({"parent": "PO-0"}, "", "its parent 'PO-0'"),
    ({"parent": "X-1"}, "", "its own ancestor"),
    ({"reference": "po-26-3001"}, "", "it repeats records.0"),
    ({"reference": "--"}, ".reference", "no letter or digit"),
    ({"parties": ["Kiln Ltd"]}, ".parties.0", "not a mail domain"),
    ({"party": "kiln.example"}, ".party", "not permitted"),
    ({"kind": "a\x00b"}, ".kind", "pattern"),
]


def test_one_wrong_record_is_named_and_none_is_stored(office, client):
    before = office.query(select(records))
    for change, place, message in WRONG:
        answer = client.post("/api/records", json={"records": [ORDER, {"kind": "lot", "reference": "X-1"} | change]})
        [fault] = answer.json()["faults"]
        assert (answer.status_code, fault["at"], message in fault["message"]) == (422, f"body.records.1{place}", True)
    assert office.query(select(records)) == before


def test_lines_and_their_receipts_are_taken(office, client):
    mug = {"reference": "PO-26-1001", "line": 1, "code": "MUG", "quantity": 1.25, "due_date": "2026-03-04"}
    assert client.post("/api/lines", json={"lines": [mug]}).json()["added"] == 1
    receipt = {"reference": "PO-26-1001", "code": "MUG", "received": "1"}
    refused = client.post("/api/lines", json={"lines": [receipt, receipt | {"reference": "A-0"}]}).json()
    assert refused["detail"].startswith("body.lines.1: no record")
    assert client.post("/api/lines", json={"lines": [{"reference": "PO-26-1001", "received": 1}]}).status_code == 422
    assert client.post("/api/lines", json={"lines": [receipt]}).json()["updated"] == 1
    kept = {"line": "1", "code": "MUG", "quantity": "1.25", "due_date": "2026-03-04", "received": "1"}
    assert stored(office, "PO-26-1001").lines == [kept]


def test_an_exports_columns_are_proposed_and_once_accepted_are_known(office, client):
    export = b"PO No.,Vendor e-mail,Total\nPO-26-3001,ann@kiln.example,90.00\n"
    asked = client.post("/api/records/table", content=export)
    assert (asked.status_code, asked.json()["kind"]) == (409, "order")
    assert [each["use"] for each in asked.json()["columns"]] == ["reference", "domains:supplier", "amount"]
    accepted = client.post("/api/records/table?accept=true&column=Total=ignore", content=export)
    assert accepted.json()["counts"]["added"] == 1
    record = stored(office, "PO-26-3001")
    assert (record.parties, record.attributes) == (["supplier:kiln.example"], {})
    assert client.post("/api/records/table", content=export).json()["counts"]["unchanged"] == 1
    assert (
        client.post("/api/records/table", content=export + b"A-1,Kiln Ltd,\n").json()["faults"][0]["at"]
        == "body.line.3"
    )


def test_a_body_that_is_not_sound_json_is_refused_with_its_cause(client):
    as_json = {"content-type": "application/json"}
    assert "Content-Type" in client.post("/api/records", content=b'{"records": []}').json()["detail"]
    assert "not JSON" in client.post("/api/records", content=b"{,", headers=as_json).json()["detail"]
    for body in (b"{", b"\xff", b"[" * 100_000, rb'{"records": [{"\ud800": 1, "kind": "\ud800", "reference": "A"}]}'):
        assert client.post("/api/records", content=body, headers=as_json).status_code in (400, 422)


def test_replies_anchor_by_sent_mail_that_was_described_or_uploaded(office, client):
    described = {"message_id": "<a@ours.example>", "reference": "po-26-1003", "template": "Readiness request"}
    assert client.post("/api/sent", json={"sent": [described]}).json()["added"] == 1
    assert "no record" in client.post("/api/sent", json={"sent": [described | {"reference": "X"}]}).json()["detail"]
    copy = post.mail("Is PO-26-1001 ready?", sender="buying@ours.example", message_id="b@ours.example")
    assert client.post("/api/sent/raw", content=copy).status_code == 204
    assert client.post("/api/sent/raw", content=b"From: a@ours.example\nTo: b@kiln.example\n\nHi").status_code == 422
    replies = [office.process(post.mail("Re:", reply_to=f"{name}@ours.example")) for name in "ab"]
    assert list(map(reference, replies)) == ["PO-26-1003", "PO-26-1001"]


def test_a_mail_that_is_sent_twice_is_one_item_with_two_receipts(office, client):
    mail, envelope = post.ready_mail(), {"mailbox": "buying@ours.example", "envelope_to": ["a@ours.example"]}
    first, second = client.post("/api/mail", content=mail, params=envelope), client.post("/api/mail", content=mail)
    assert (first.status_code, second.status_code) == (201, 200)
    assert second.json() == {"id": first.json()["id"], "duplicate": True}
    assert office.query(select(*receipts.c["source", "mailbox", "envelope_to"]).order_by(receipts.c.id)) == [
        ("api:erp", "buying@ours.example", ["a@ours.example"]),
        ("api:erp", "api", []),
    ]


def test_an_uploaded_invoice_is_held_unless_a_token_that_may_vouches_for_it(office, client, client_with):
    relay, vouched = client_with(Scope.MAIL_WRITE), {"trusted": "true"}
    assert relay.post("/api/mail", content=post.invoice_mail(), params=vouched).status_code == 403
    assert office.query(select(items)) == []
    answers = [
        client.post("/api/mail", content=post.invoice_mail()),
        client.post("/api/mail", content=post.invoice_mail("KW-5002"), params=vouched),
        client.post("/api/files", content=post.invoice("KW-5003"), params={**vouched, "filename": "../scan.pdf"}),
    ]
    office.work()
    held, mail, scan = (office.result(answer.json()["id"]) for answer in answers)
    assert (names(held), bool(causes(held)), names(mail)) == ([], True, ["invoice.received"])
    assert [(each["filename"], each["type"]) for each in scan["documents"]] == [("scan.pdf", "invoice")]


def test_what_cannot_be_taken_is_refused_and_leaves_no_item(office, client_with):
    office.configure("[api]\nmax_size_mb = 0.01")
    client, large = client_with(Scope.MAIL_WRITE), post.mail(text="word " * 4000)
    for status, cause, request in [
        (422, "is empty", {"content": b""}),
        (422, "/api/files", {"content": post.invoice()}),
        (422, "several mails", {"content": (b"From a@b.example Mon Mar  2 09:00:00 2026\n" + post.mail() + b"\n") * 2}),
        (422, "--data-binary", {"files": {"mail": post.mail()}}),
        (413, "api.max_size_mb", {"content": large}),
        (413, "api.max_size_mb", {"content": iter([large])}),
    ]:
        answer = client.post("/api/mail", **request)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    (office.home / "blobs").touch()
    answer = client.post("/api/mail", content=post.mail())
    assert (answer.status_code, answer.headers["retry-after"], office.query(select(items))) == (503, "5", [])


def test_mail_for_a_bound_mailbox_reaches_only_its_own_kinds_of_record(office, client_with):
    office.configure('[mailboxes."flats@ours.example"]\nkinds = ["tenancy"]\n')
    office.import_records()
    client = client_with(*Scope)
    ids = [
        client.post("/api/mail", content=post.ready_mail(), params={"mailbox": mailbox}).json()["id"]
        for mailbox in ("Flats@ours.example", "buying@ours.example")
    ]
    office.work()
    assert [names(office.result(each)) for each in ids] == [[], ["goods.ready"]]
