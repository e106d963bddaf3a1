"""Behind a real Postfix, and line by line."""

import smtplib
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import text

from tests.support import post
from tests.support.home import eventually, free_port
from tests.support.office import causes, names
from tests.support.postfix import NAME, STRANGER, SUPPLIER, UNJUDGED, Postfix
from tests.support.sourcing import commit_barred, home_of, id_of, notes, receipts_of, running, states, subjects
from workers.sources.checks import check_sources
from workers.sources.serving import sources_of


@pytest.fixture(scope="module")
def port():
    return free_port()


@pytest.fixture
def postfix(port):
    with Postfix(port) as server:
        yield server


@contextmanager
def listening(office, port, toml="", **environment):
    office.configure(toml, POSTROOM_LMTP_URL=f"lmtp://127.0.0.1:{port}", **environment)
    with running(*sources_of(office.runtime, "lmtp")):
        yield


def hand_over(port, mail, sender=post.SUPPLIER, to=("buying@ours.example",)):
    """The code of each recipient's answer."""
    with closing(smtplib.LMTP("127.0.0.1", port, "client.example")) as client:
        client.command_encoding = "utf-8"
        client.ehlo()
        # Pipelined, and with the addresses as they are.
        client.send(f"MAIL FROM:<{sender}>\r\n" + "".join(f"RCPT TO:<{each}>\r\n" for each in to))
        assert [client.getreply()[0] for _ in (sender, *to)] == [250] * (1 + len(to))
        codes = [client.data(mail.replace(b"\n", b"\r\n"))[0], *(client.getreply()[0] for _ in to[1:])]
        assert client.noop() == (250, b"OK"), "an answer is left over"
        return codes


def test_every_mail_that_got_a_250_is_there_once_though_the_listener_is_killed(office, postfix, port):
    office.configure(POSTROOM_LMTP_URL=f"lmtp://127.0.0.1:{port}")
    home, mails = home_of(office), notes(200)
    with commit_barred(office, mails[100]) as reached, home.start("listen", "lmtp") as listener:
        eventually(lambda: "lmtp" in states(office))
        postfix.send(*mails[:150])
        reached()
        listener.kill()
        postfix.send(*mails[150:])
    acknowledged = set(eventually(postfix.acknowledged))
    assert acknowledged <= {job.item_id for job in office.jobs()}
    assert id_of(mails[100]) not in acknowledged

    with home.start("listen", "lmtp") as listener:
        eventually(lambda: len(postfix.acknowledged()) == 200)
    assert listener.returncode == 0
    assert sorted(postfix.acknowledged()) == sorted(job.item_id for job in office.jobs()) == sorted(map(id_of, mails))
    assert "status=bounced" not in postfix.log()


@pytest.mark.parametrize("server", [NAME, ""])
def test_an_invoice_with_a_forged_sender_is_held_whatever_header_it_brings(office, postfix, port, server):
    boast = {"Authentication-Results": f"{NAME}; dmarc=pass header.from=kiln.example"}
    ways = [(source, headers) for source in (STRANGER, UNJUDGED) for headers in ({}, boast)]
    forged = [post.invoice_mail(f"KW-600{number}", headers=headers) for number, (_, headers) in enumerate(ways)]
    genuine = post.invoice_mail("KW-7000")
    with listening(office, port, POSTROOM_AUTHSERV_ID=server):
        for mail, (source, _) in zip(forged, ways, strict=True):
            postfix.send(mail, source=source)
        postfix.send(genuine, source=SUPPLIER, to=["buying@ours.example", "accounts@ours.example"])
        eventually(lambda: len(postfix.acknowledged()) == 6)
    office.work()
    for mail in forged:
        result = office.result(id_of(mail))
        assert (result["state"], names(result)) == ("review", [])
        assert "authentication" in causes(result)
    published = [(event["item"], event["authentication"]) for event in office.events()]
    assert published == ([(id_of(genuine), "pass")] if server else [])


def test_each_recipient_is_answered_and_the_envelope_is_kept(office, port):
    to = ("someone@ours.example", "Buying+mugs@ours.example", '"odd> one"@ours.example', "müller..@ours.example")
    with listening(office, port, '[source]\napproved_mailboxes = ["buying@ours.example"]'):
        assert hand_over(port, post.mail(), sender="", to=to) == [250] * 4
    [receipt] = receipts_of(office)
    assert (receipt.envelope_from, tuple(receipt.envelope_to), receipt.trusted) == ("", to, False)
    assert receipt.mailbox == "buying+mugs@ours.example"


def test_the_bytes_are_stored_as_they_were_sent(office, port):
    mail = b"Subject: Odd\n\n.\n..dots\n\xff\x00\n" + b"x" * 300_000 + b"\n"
    with listening(office, port):
        assert hand_over(port, mail) == [250]
    assert office.runtime.blobs.get(receipts_of(office)[0].blob) == mail.replace(b"\n", b"\r\n")


@pytest.mark.parametrize("body", [b"A line.\n" * 140_000, b"x" * 1_100_000 + b"\n"], ids=["many lines", "one line"])
def test_a_mail_over_the_limit_is_refused_for_each_recipient(office, port, body):
    with listening(office, port, "[lmtp]\nmax_size_mb = 1"):
        assert hand_over(port, b"Subject: Large\n\n" + body, to=["a@ours.example", "b@ours.example"]) == [552, 552]
    assert subjects(office) == []


def test_mail_is_put_off_while_the_blob_store_is_down(office, port):
    (office.home / "blobs").touch()
    with listening(office, port):
        assert hand_over(port, mail := post.mail(), to=["a@ours.example", "b@ours.example"]) == [451, 451]
        assert "cannot write" in states(office)["lmtp"].error
        (office.home / "blobs").unlink()
        assert hand_over(port, mail) == [250]
    assert states(office)["lmtp"].failing_since is None
    assert len(receipts_of(office)) == 1


def test_mail_is_put_off_while_the_database_fails_but_not_for_a_stale_connection(office, port):
    with listening(office, port):
        office.execute(text("ALTER TABLE receipts RENAME TO gone"))
        assert hand_over(port, mail := post.mail()) == [451]
        office.execute(text("ALTER TABLE gone RENAME TO receipts"))
        assert subjects(office) == []
        with office.engine.connect() as killer:
            killer.detach()
            office.query(text("SELECT 1"))
            others = "datname = current_database() AND pid <> pg_backend_pid()"
            killer.execute(text(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE {others}"))
        assert hand_over(port, mail) == [250]


def test_a_client_that_is_not_listed_is_told_to_come_later(office, port):
    with listening(office, port, f'[lmtp]\nclients = ["{SUPPLIER}"]'):
        for source, code in ((SUPPLIER, 220), (STRANGER, 421)):
            with closing(smtplib.LMTP(local_hostname="client.example", source_address=(source, 0))) as client:
                assert client.connect("127.0.0.1", port)[0] == code


def test_a_check_tells_our_own_listener_from_another_program_on_the_port(office, postfix, port):
    with listening(office, port):
        assert "postroom is listening" in next(check_sources(office.runtime)).detail
    assert "free to listen on" in next(check_sources(office.runtime)).detail
    office.configure(POSTROOM_LMTP_URL=f"lmtp://127.0.0.1:{postfix.port}")
    check = next(check_sources(office.runtime))
    assert (check.ok, "already in use. Change POSTROOM_LMTP_URL" in check.detail) == (False, True)


def test_a_recipients_binding_wins_over_the_listeners_setting_by_setting(office, port):
    toml = '[lmtp]\npacks = ["procurement"]\nkinds = ["order"]\n[mailboxes."flats@ours.example"]\nkinds = ["tenancy"]'
    with listening(office, port, toml):
        hand_over(port, post.mail("One"))
        hand_over(port, post.mail("Two"), to=("ann@ours.example", "Flats@ours.example"))
    assert [(each.mailbox, each.binding["packs"], each.binding["kinds"]) for each in receipts_of(office)] == [
        ("buying@ours.example", ["procurement"], ["order"]),
        ("flats@ours.example", ["procurement"], ["tenancy"]),
    ]
