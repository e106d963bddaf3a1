from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import delete, update

from models.decisions import events
from models.items import documents
from models.scopes import Scope
from pipeline.core import audit
from pipeline.decisions.delivery import outbox
from pipeline.ledger.transaction import Transaction
from tests.support import post
from tests.support.home import eventually


def draft(item_id, number, name="goods.ready"):
    anchor = {"kind": "order", "reference": "PO-26-1002", "method": "subject"}
    values = {"name": name, "schema_version": 1, "anchor": anchor, "payload": {}, "authentication": "pass"}
    return {"id": f"evt_{number:032x}", "item_id": item_id, **values}


def publish(office, *drafts):
    with office.runtime.transaction() as transaction:
        outbox.publish(transaction, {}, drafts)


def read(client, **query):
    page = client.get("/api/events", params=query).json()
    return [int(event["id"][4:], 16) for event in page["events"]], page["next"], page["more"]


def test_the_cursor_skips_no_event_whose_transaction_is_overtaken(office, client):
    item_id = office.receive(post.mail())
    with office.engine.connect() as slow, ThreadPoolExecutor() as pool:
        outbox.publish(Transaction(slow), {}, [draft(item_id, 1)])
        quick = pool.submit(publish, office, draft(item_id, 2))
        try:
            eventually(lambda: quick.done() or office.is_lock_awaited())
            early, cursor, _ = read(client)
        finally:
            slow.commit()
    assert early + read(client, after=cursor)[0] == [1, 2]


def test_pages_and_filters_leave_nothing_out(office, client):
    item_id = office.receive(post.mail())
    names = ["goods.ready", "a_b.done", "goods.delayed", "axb.done", "goods.ready", "invoice.received"]
    publish(office, *(draft(item_id, number, name) for number, name in enumerate(names, 1)))
    assert read(client, limit=2, action="goods.*") == ([1, 3], 3, True)
    assert read(client, limit=2, action="goods.*", after=3) == ([5], 6, False)
    assert read(client, action=["a_b.*", "invoice.received"]) == ([2, 6], 6, False)
    office.execute(delete(events).where(events.c.sequence > 4))
    assert read(client, after=6) == ([], 6, False)
    ahead = client.get("/api/events", params={"after": 7})
    assert (ahead.status_code, "restored" in ahead.json()["detail"]) == (409, True)


def test_a_receiver_fetches_its_events_files_and_no_others(office, client, client_with):
    result = office.process(post.invoice_mail(files={"notes.txt": b"Opening hours: nine to five."}))
    assert client.get(f"/api/items/{result['id']}").json() == result
    receiver, [event] = client_with(Scope.EVENTS_READ), office.events()
    assert receiver.get(f"/api/events/{event['id']}").json() == event
    invoice, notes = (document["processing_key"] for document in result["documents"])
    file = receiver.get(f"/api/events/{event['id']}/documents/{invoice}")
    assert (file.content, file.headers["content-type"]) == (post.invoice(), "application/pdf")
    assert file.headers["content-disposition"] == "attachment; filename*=UTF-8''KW-5001.pdf"
    assert "sandbox" in file.headers["content-security-policy"]
    assert receiver.get(f"/api/events/{event['id']}/documents/{notes}").status_code == 404
    assert client.get(f"/api/items/{result['id']}/documents/{notes}").content == b"Opening hours: nine to five."
    with office.engine.connect() as connection:
        logged = audit.entries(connection, act="file.downloaded", about=result["id"])
    assert [row.detail["document"] for row in logged] == [notes, invoice]
    assert len({row.actor for row in logged if row.actor.startswith("token ")}) == 2


def test_a_stopped_file_is_not_handed_out_nor_the_archive_around_it(office, client):
    result = office.process(post.mail(files={"both.zip": post.zipped({"a.txt": "One.", "b.txt": "Two."})}))
    keys = [document["processing_key"] for document in result["documents"]]
    office.execute(update(documents).filter_by(filename="a.txt").values(state="quarantined"))
    assert [client.get(f"/api/items/{result['id']}/documents/{key}").status_code for key in keys] == [409, 409, 200]
