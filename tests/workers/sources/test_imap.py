"""Against a real Dovecot."""

import json
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime

import pytest
from sqlalchemy import select

from models.sources import refresh_tokens, sources
from pipeline.core.errors import SetupError
from tests.support import post
from tests.support.authority import CLIENT_ID, CLIENT_SECRET, Authority
from tests.support.dovecot import ACCENTED_PASSWORD, ACCENTED_USER, PASSWORD, Dovecot
from tests.support.home import eventually
from tests.support.office import names, reference
from tests.support.sourcing import (
    barred,
    commit_barred,
    fetch,
    fetch_once,
    home_of,
    id_of,
    notes,
    receipts_of,
    running,
    states,
    subjects,
)
from workers.sources.checks import check_sources
from workers.sources.serving import sources_of

INBOX = "imap:buying/INBOX"


@pytest.fixture(scope="module")
def authority():
    with Authority() as server:
        yield server


@pytest.fixture(scope="module")
def dovecot(authority):
    with Dovecot(f"{authority.url}/introspect") as server:
        yield server


@pytest.fixture
def user():
    return uuid.uuid4().hex


def table(dovecot, user, name="buying", **options):
    """It polls so rarely that, within a test, only IDLE can bring a mail."""
    values = {"host": "127.0.0.1", "port": dovecot.port, "ca_file": str(dovecot.ca_file), "user": user}
    values |= {"password": PASSWORD, "poll_seconds": 1000, **options}
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items() if value is not None)
    return f"[imap.{name}]\n{''.join(lines)}"


@contextmanager
def set_to(dovecot, setting):
    dovecot.stop()
    dovecot.start(setting)
    yield
    dovecot.stop()
    dovecot.start()


def test_each_mail_is_one_item_through_kills_a_restart_and_a_new_uidvalidity(office, dovecot, user):
    office.configure(table(dovecot, user))
    home, mails = home_of(office), notes(32)
    with home.start("listen", "imap") as listener:
        eventually(lambda: (state := states(office).get(INBOX)) and state.fetched_at)
        dovecot.deliver(user, mails[0])
        eventually(lambda: subjects(office) == ["Note 000"])
        with commit_barred(office, mails[10]) as reached:
            dovecot.deliver(user, *mails[1:30])
            reached()
            listener.kill()
    assert len(subjects(office)) == 10

    with ExitStack() as later:
        with commit_barred(office, mails[20]) as reached:
            listener = later.enter_context(home.start("listen", "imap"))
            reached()
            reached_cursor = later.enter_context(barred(office, select(sources).with_for_update()))
        reached_cursor()
        listener.kill()
    assert len(subjects(office)) == 21

    with home.start("listen", "imap") as listener:
        eventually(lambda: len(subjects(office)) == 30)
        dovecot.stop()
        eventually(lambda: states(office)[INBOX].failing_since)
        dovecot.start()
        dovecot.deliver(user, mails[30])
        eventually(lambda: len(subjects(office)) == 31)
        assert len(receipts_of(office)) == 32, "only the mail whose cursor was cut off is read twice"

        dovecot.stop()
        # With fewer mails, the new one gets a UID that the old cursor has passed.
        for path in dovecot.files(user)[:5]:
            path.unlink()
        dovecot.renumber(user)
        dovecot.start()
        dovecot.deliver(user, mails[31])
        eventually(lambda: len(receipts_of(office)) == 32 + 27)
        eventually(lambda: not states(office)[INBOX].failing_since)
    assert listener.returncode == 0
    assert len({receipt.source.split(";")[1] for receipt in receipts_of(office)}) == 2
    assert sorted(job.item_id for job in office.jobs()) == sorted(map(id_of, mails))
    assert PASSWORD not in home.log.read_text()


def test_the_seen_flag_is_neither_relied_on_nor_set(office, dovecot, user):
    read, unread = notes(2)
    dovecot.deliver(user, read, flags=[b"\\Seen"])
    dovecot.deliver(user, unread)
    office.configure(table(dovecot, user, mailbox="buying@ours.example"))
    assert fetch_once(office, "imap") == fetch_once(office, "imap") == [None]
    assert dovecot.flags(user) == [{b"\\Seen"}, set()]
    assert [(each.item_id, each.mailbox, each.trusted) for each in receipts_of(office)] == [
        (id_of(mail), "buying@ours.example", False) for mail in (read, unread)
    ]


def test_mail_that_comes_between_a_fetch_and_the_idle_is_not_missed(office, dovecot, user):
    office.configure(table(dovecot, user))
    [source] = sources_of(office.runtime, "imap")
    for number, mail in enumerate(notes(3)):
        fetch(source)
        dovecot.deliver(user, mail)
        if number == 1:
            # Now the server tells of it in passing, and will not do so again.
            source._session.client.noop()
        source.wait(threading.Event())
    fetch(source)
    source.close()
    assert len(subjects(office)) == 3


def test_the_backlog_starts_at_a_date_which_can_be_moved_back(office, dovecot, user):
    for day, mail in enumerate(notes(3), 1):
        dovecot.deliver(user, mail, msg_time=datetime(2026, 3, day, 12, tzinfo=UTC))
    office.configure(table(dovecot, user, since="2026-03-02", move_to="Stored"))
    fetch_once(office, "imap")
    assert subjects(office) == ["Note 001", "Note 002"]
    assert len(dovecot.flags(user)) == 1, "what was not read is not moved"
    office.configure(table(dovecot, user, since="2026-03-01"))
    fetch_once(office, "imap")
    assert len(subjects(office)) == 3


def test_a_broken_mailbox_or_folder_stops_no_other(office, dovecot, user):
    first, second, third = notes(3)
    dovecot.deliver(user, first)
    dovecot.deliver(user, second, folder='Aufträge "2026"')
    dovecot.deliver(ACCENTED_USER, third)
    office.configure(
        table(dovecot, user, folders=["Missing", "INBOX", 'Aufträge "2026"'])
        + table(dovecot, ACCENTED_USER, "lab", password=ACCENTED_PASSWORD, security="starttls", port=dovecot.plain_port)
        + table(dovecot, user, "locked", password="wrong-s3cret")
    )
    with running(*sources_of(office.runtime, "imap")):
        eventually(lambda: all(state.fetched_at or state.error for state in states(office).values()))
    assert len(subjects(office)) == 3
    errors = {name: state.error for name, state in states(office).items() if state.failing_since}
    assert errors.keys() == {"imap:buying/Missing", "imap:locked/INBOX"}
    assert 'Aufträge "2026"' in errors["imap:buying/Missing"]
    assert "Check user and password" in errors["imap:locked/INBOX"]


def test_two_copies_share_a_folder_and_download_each_mail_once(office, dovecot, user):
    dovecot.deliver(user, *notes(60))
    office.configure(table(dovecot, user, move_to="Stored"))
    with running(*sources_of(office.runtime, "imap"), *sources_of(office.runtime, "imap")):
        eventually(lambda: not dovecot.flags(user))
    assert len(receipts_of(office)) == len(subjects(office)) == len(dovecot.flags(user, "Stored")) == 60


@pytest.mark.parametrize("capability", ["MOVE", "UIDPLUS"])
def test_a_copy_leaves_alone_the_mail_that_another_is_moving(office, dovecot, user, capability):
    dovecot.deliver(user, *notes(3))
    office.configure(table(dovecot, user))
    fetch_once(office, "imap")
    office.configure(table(dovecot, user, move_to="Stored"))
    [first], [second] = sources_of(office.runtime, "imap"), sources_of(office.runtime, "imap")
    with set_to(dovecot, f"imap_capability = IMAP4rev1 {capability}"), ThreadPoolExecutor() as pool:
        with first.bookmark.turn(), closing(first):
            late = pool.submit(fetch, second)
            eventually(lambda: late.done() or office.is_lock_awaited())
            assert len(dovecot.flags(user)) == 3
            assert first._open().move([1, 2, 3], "Stored") is None
        with closing(second):
            assert late.result() is None
    assert (len(dovecot.flags(user)), len(dovecot.flags(user, "Stored"))) == (0, 3)


def test_mail_is_moved_only_once_it_is_stored(office, dovecot, user):
    dovecot.deliver(user, *notes(2))
    office.configure(table(dovecot, user, move_to="Stored"))
    (office.home / "blobs").touch()
    with running(*sources_of(office.runtime, "imap")):
        eventually(lambda: "cannot write" in (states(office)[INBOX].error or ""))
        assert len(dovecot.flags(user)) == 2
        (office.home / "blobs").unlink()
        eventually(lambda: not dovecot.flags(user))
    assert dovecot.flags(user, "Stored") == [set(), set()]
    assert len(subjects(office)) == 2


@pytest.mark.parametrize(
    ("setting", "provider"),
    [
        ("", None),
        ("imap_capability = +X-GM-EXT-1", "google"),
        ("login_greeting = The Microsoft Exchange IMAP4 service is ready.", "exchange"),
    ],
)
def test_a_receipt_says_whose_server_the_mail_came_from(office, dovecot, user, setting, provider):
    office.configure(table(dovecot, user))
    with set_to(dovecot, setting):
        dovecot.deliver(user, *notes(1))
        fetch_once(office, "imap")
    assert [receipt.provider for receipt in receipts_of(office)] == [provider]


def test_a_server_with_no_idle_is_polled_and_one_with_no_move_is_copied_from(office, dovecot, user):
    office.configure(table(dovecot, user, poll_seconds=0.1, move_to="Stored"))
    with set_to(dovecot, "imap_capability = IMAP4rev1 UIDPLUS"), running(*sources_of(office.runtime, "imap")):
        assert "by a poll" in next(check_sources(office.runtime)).detail
        eventually(lambda: states(office)[INBOX].fetched_at)
        dovecot.deliver(user, *notes(2))
        eventually(lambda: not dovecot.flags(user))
        assert len(subjects(office)) == len(dovecot.flags(user, "Stored")) == 2


def test_a_mail_that_the_server_cannot_read_holds_up_no_other_and_is_not_given_up(office, dovecot, user):
    dovecot.deliver(user, *notes(3))
    [broken] = [path for path in dovecot.files(user) if b"Note 001" in path.read_bytes()]
    broken.chmod(0)
    office.configure(table(dovecot, user, poll_seconds=0.1, move_to="Stored"))
    with running(*sources_of(office.runtime, "imap")):
        eventually(lambda: subjects(office) == ["Note 000", "Note 002"])
        eventually(lambda: "UID 2" in (states(office)[INBOX].error or ""))
        eventually(lambda: len(dovecot.flags(user)) == 1)
        dovecot.files(user)[0].chmod(0o600)
        eventually(lambda: len(subjects(office)) == 3)
        eventually(lambda: not states(office)[INBOX].failing_since and not dovecot.flags(user))


def test_a_download_that_is_cut_short_is_not_stored(office, dovecot, user):
    mail = post.mail("Long", "A line of the mail.\n" * 10_000)
    dovecot.deliver(user, mail)

    def relay(door):
        with door.accept()[0] as client, socket.create_connection(("127.0.0.1", dovecot.plain_port)) as server:
            threading.Thread(target=lambda: [server.sendall(line) for line in client.makefile("rb")]).start()
            while b"A line" not in (data := server.recv(1000)):
                client.sendall(data)
            client.sendall(data)
            client.shutdown(socket.SHUT_RDWR)

    with socket.create_server(("127.0.0.1", 0)) as door:
        threading.Thread(target=relay, args=[door]).start()
        office.configure(table(dovecot, user, security="none", port=door.getsockname()[1]))
        with pytest.raises(SetupError, match="cannot reach"):
            fetch_once(office, "imap")
    assert subjects(office) == []
    office.configure(table(dovecot, user))
    assert fetch_once(office, "imap") == [None]
    assert [receipt.item_id for receipt in receipts_of(office)] == [id_of(mail)]


def test_a_reply_anchors_on_what_the_sent_folder_holds(office, dovecot, user):
    request = post.mail("When will PO-26-1003 be ready?", sender="buying@ours.example", message_id="ask@ours.example")
    dovecot.deliver(user, request, folder="Sent", msg_time=datetime(2026, 2, 20, tzinfo=UTC))
    reply = post.mail(
        "Re: your question", "The goods are ready for collection on 4 March 2026.", reply_to="ask@ours.example"
    )
    dovecot.deliver(user, reply, msg_time=datetime(2026, 3, 2, tzinfo=UTC))
    rule = '[sent.subjects]\nreadiness_request = ["When will * be ready"]'
    office.configure(table(dovecot, user, sent_folder="Sent", since="2026-03-01", move_to="Stored") + rule)
    fetch_once(office, "imap")
    office.work()
    result = office.result(id_of(reply))
    assert (result["anchor"]["reference"], result["anchor"]["method"]) == ("PO-26-1003", "in_reply_to")
    assert names(result) == ["goods.ready"]
    assert subjects(office) == ["Re: your question"]
    assert len(dovecot.flags(user, "Sent")) == 1


def test_oauth_renews_a_revoked_token_and_keeps_each_new_refresh_token(office, dovecot, authority, user):
    (office.home / "token").write_text(authority.consent(user) + "\n")
    oauth = f'token_url = "{authority.url}/token"\nclient_id = "{CLIENT_ID}"\nclient_secret = "{CLIENT_SECRET}"\n'
    office.configure(table(dovecot, user, password=None) + f'[imap.buying.oauth]\n{oauth}refresh_token.file = "token"')
    [source] = sources_of(office.runtime, "imap")
    for mail in notes(2):
        dovecot.deliver(user, mail)
        fetch(source)
        source.close()
        authority.access_tokens.clear()
    # A new process has only the file's token, which is spent.
    dovecot.deliver(user, *notes(1, 2))
    with set_to(dovecot, "auth_mechanisms = oauthbearer"):
        fetch_once(office, "imap")
    assert len(subjects(office)) == 3
    [latest] = authority.refresh_tokens
    assert latest not in str(office.query(select(refresh_tokens)))
    authority.refresh_tokens.clear()
    with pytest.raises(SetupError, match=r"invalid_grant.*Sign in again"):
        fetch_once(office, "imap")


def test_a_check_says_how_to_mend_each_fault_and_takes_no_mail(office, dovecot, user):
    dovecot.deliver(user, *notes(1))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        cases = {
            "sound": ({}, "Mails in the folder: 1. New ones are found by IDLE"),
            "unknown_issuer": ({"ca_file": None}, "is not trusted (unable to get local issuer"),
            "other_name": ({"host": "localhost"}, "is not trusted (Hostname mismatch"),
            "starttls": ({"ca_file": None, "security": "starttls", "port": dovecot.plain_port}, "is not trusted"),
            "plain_port": ({"port": dovecot.plain_port}, "no TLS with 127.0.0.1"),
            "closed_port": ({"port": closed.getsockname()[1]}, "Connection refused"),
            "lost_file": ({"ca_file": "nowhere.pem"}, "nowhere.pem"),
            "no_secret": ({"password": None, "password.env": "UNSET_PASSWORD"}, "UNSET_PASSWORD is not set"),
        }
        office.configure("".join(table(dovecot, user, name, **options) for name, (options, _) in cases.items()))
        checks = {check.name: check for check in check_sources(office.runtime)}
    for name, (_, words) in cases.items():
        check = checks[f"imap:{name}/INBOX"]
        assert (check.ok, words in check.detail) == (name == "sound", True), check
    assert "POSTROOM_AUTHSERV_ID" in checks["sender authentication"].detail
    assert subjects(office) == []


def test_a_bound_mailbox_reaches_only_its_own_kinds_of_record(office, dovecot, user):
    office.configure(
        table(dovecot, user, kinds=["order"]) + table(dovecot, f"{user}-flats", "flats", kinds=["tenancy"])
    )
    office.import_records()
    dovecot.deliver(user, post.ready_mail())
    dovecot.deliver(f"{user}-flats", post.ready_mail())
    fetch_once(office, "imap")
    office.work()
    anchors = {each.source.partition(";")[0]: reference(office.result(each.item_id)) for each in receipts_of(office)}
    assert anchors == {INBOX: "PO-26-1002", "imap:flats/INBOX": None}
