import threading
from datetime import UTC, datetime, timedelta
from http.server import ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from sqlalchemy import func, update

from models.telling import notice_deliveries
from pipeline.admin import deliveries, feed
from pipeline.core.errors import Permanent, Retryable
from pipeline.core.settings.subscribers import AppriseSubscription
from pipeline.review import inbox
from pipeline.review.telling.notifier import Notifier
from pipeline.review.telling.wording import Text, inert
from tests.support import billing, post
from tests.support.authority import Handler
from tests.support.caring import erase, places_of, restore, take
from tests.support.receiver import SECRET
from workers.telling import tell_once

SENT = """\
message_id,template,reference,to,sent_at
<po@ours.example>,purchase_order,PO-26-1003,ann@kiln.example,2026-03-02
"""
SETTINGS = """
[review]
console_url = "https://desk.ours.example/"
[attention]
digest_hour = 0
[subscribers.erp]
kind = "folder"
path = "erp"
actions = ["*", "p*"]
[subscribers.tasks]
kind = "webhook"
actions = ["postroom.review.*", "postroom.attention.*"]
url = "{url}"
secret = "{secret}"
[subscribers.buyers]
kind = "apprise"
url = "mailto://127.0.0.1:{port}?from=postroom@ours.example&to=buyers@ours.example"
"""


def read(office, *actions):
    with office.engine.connect() as connection:
        return list(feed.read_all(connection, after=0, actions=actions))


def backlogs(office):
    with office.engine.connect() as connection:
        return deliveries.backlogs(connection)


def test_each_is_told_once_what_it_asked_for_across_an_outage_restarts_and_a_restore(
    empty_office, new_office, receiver, mail_server, tmp_path
):
    office, settings = empty_office, SETTINGS.format(url=receiver.url, secret=SECRET, port=mail_server.port)
    office.configure(settings)
    (office.home / "erp").mkdir()
    office.import_records()
    office.import_sent(SENT)
    take(office, tmp_path / "backup.zip")
    mails = [
        post.mail("PO-26-1001 <!channel>", f"Our bank details have changed. Please pay to {post.IBAN}."),
        post.invoice_mail("KW-1", sender="sales@ki1n.example"),
        post.invoice_mail("KW-2", "PO-26-1002", "70.00", sender="sales@stranger.example"),
        post.invoice_mail("KW-3", "PO-26-1002", "80.00"),
    ]
    changed, imitated, stranger, _ = (office.process(mail)["id"] for mail in mails)

    mail_server.stop()
    tell_once(office.runtime)
    assert sorted((each["name"], each["item"] or each["payload"]["party"]) for each in receiver.accepted) == [
        ("postroom.attention.unanswered", "ann@kiln.example"),
        *(("postroom.review.needed", item) for item in sorted([changed, imitated, stranger])),
    ]
    assert backlogs(office) == {
        "buyers": deliveries.Backlog(3, 0, "E-Mail: it cannot be reached, or refused the login")
    }
    mail_server.start()
    for _ in range(2):
        office.execute(update(notice_deliveries).values(due_at=func.now()))
        office.configure(settings)
        tell_once(office.runtime)
    assert len(receiver.accepted) == 4 and backlogs(office) == {}
    fraud, digest = mail_server.mails
    assert (fraud["subject"], fraud.get_content_type()) == ("postroom: Suspected fraud in 2 mails", "text/plain")
    assert all(f"https://desk.ours.example/items/{item}" in fraud.get_content() for item in (changed, imitated))
    assert "channel" not in fraud.get_content() and post.IBAN[-4:] not in fraud.get_content()
    assert digest["subject"].endswith(": 3 waiting, 1 unanswered")
    assert "PO-26-1003, ann@kiln.example, 5 Mar 2026" in digest.get_content()

    [action] = read(office)
    assert [path.name for path in (office.home / "erp").iterdir()] == [action.id] and read(office, "*") == [action]
    both = read(office, "*", "postroom.*")
    assert len(both) == 8 and [each.sequence for each in both] == sorted({each.sequence for each in both})

    restore(new_office, tmp_path / "backup.zip")
    new_office.configure(settings)
    for mail in mails[:3]:
        new_office.process(mail)
    tell_once(new_office.runtime)
    assert len(receiver.accepted) == 8 and len({each["id"] for each in receiver.accepted}) == 4
    assert [mail["subject"] for mail in mail_server.mails[2:]] == [fraud["subject"]]

    # Of two days' digests that could not be sent, only the later goes.
    for days in (1, 2):
        office.runtime.make_lookout().look_at_book(datetime.now(UTC) + timedelta(days=days))
    assert backlogs(office) == {"buyers": deliveries.Backlog(1)}
    assert deliveries.drop(office.engine, "buyers", by="test") == 1
    past = deliveries.Past(again=True)
    assert deliveries.send_past(office.engine, office.runtime.subscribers, "tasks", past, by="test") == 4
    erase(office, "ann@kiln.example")
    assert places_of(office, "ann@kiln") == set()


def test_an_invoice_that_waits_for_its_goods_is_told_of_only_once_it_needs_a_person(desk, office):
    def told():
        office.runtime.make_lookout().look_at_mail()
        return [each.item for each in read(office, "postroom.review.*")], desk.call(inbox.count_needing_a_person)

    office.import_lines(billing.LINES)
    office.import_lines("reference,line,received\nPO-26-1003,1,0\n")
    item = desk.receive(billing.invoice("K-1", billing.JUGS, orders="PO-26-1003"))
    assert desk.matter(item).waits_for_goods and told() == ([], 0)
    office.import_lines("reference,line,unit_price,received\nPO-26-1003,1,1.00,20\n")
    office.work()
    assert told() == ([item], 1)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("PO_26/1001#2 ann+po@kiln.example 注文-7", "PO_26/1001#2 ann+po@kiln.example 注文-7"),
        ("<!channel> @everyone <at>Ann</at> #general", "channel everyone at Ann /at general"),
        (
            "[pay](https://far.example) *now* _here_ www.far.example",
            "pay https //far.example now here_ www far.example",
        ),
        ("A\r\nBcc: x\u202e＜b＞", "A Bcc x b"),
    ],
)
def test_what_may_come_from_a_mail_is_plain_words(text, shown):
    assert inert(text) == shown
    assert Text("", f"{inert(text)}\nhttps://ours.example/").as_markdown() == f"{shown} [Open](https://ours.example/)"


def test_a_notifier_names_its_fault_and_never_its_url(tmp_path, mail_server):
    def say(url):
        Notifier(AppriseSubscription(url=url), tmp_path, None, str).say(Text("A title", "Some words"))

    def refuse(_path, _form):
        return 403, b"s3cret"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.owner = SimpleNamespace(post=refuse)
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(Retryable, match=r"^JSON: it answered 403$"):
            say(f"json://127.0.0.1:{server.server_port}/s3cret")
    with pytest.raises(Retryable, match=r"^its url: is not one that Apprise knows[^3]*$"):
        say("s3cret://s3cret")
    with pytest.raises(Permanent, match="some recipients only"):
        say(f"mailto://127.0.0.1:{mail_server.port}?from=a@ours.example&to=b@ours.example,nobody@ours.example")
    assert len(mail_server.mails) == 1
