import ssl
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from sqlalchemy import update

from models.telling import reminders as table
from pipeline.core.settings.smtp import SmtpSettings
from pipeline.records.sent import record_sent
from pipeline.review.book.attention import Wanted, open_points
from pipeline.review.chasing import posting, reminders
from pipeline.review.states import Refused, Stale
from tests.support import post
from tests.support.caring import erase, places_of, restore, take
from tests.support.mail_server import MailServer
from tests.support.reviewing import Desk

ORDER_ID = f"order-{'7' * 90}@ours.example"
SENT = f"message_id,template,reference,to,sent_at\n<{ORDER_ID}>,purchase_order,PO-26-1003,ann@kiln.example,2026-03-02\n"
LINES = "reference,line,code,description,quantity,unit,unit_price\nPO-26-1003,1,MUG-1,Stoneware mug,100,pcs,2.50\n"
FORM = "form.letter"


@pytest.fixture
def desk(empty_office, mail_server):
    desk = Desk(empty_office)
    desk.smtp = (
        f'[smtp]\nhost = "127.0.0.1"\nport = {mail_server.port}\nsecurity = "none"\n'
        'sender = "Einkauf Müller <buying@ours.example>"\n'
    )
    desk.configure(desk.smtp + post.RULES)
    empty_office.import_records()
    empty_office.import_sent(SENT)
    empty_office.import_lines(LINES)
    return desk


def points(desk):
    desk.runtime.keeper.catch_up()
    return desk.call(open_points, Wanted(desk.runtime.settings.attention.today()))


def leave(desk, number, how="send", *, version=None, to="ann@kiln.example", checked=False):
    version = version or desk.call(reminders.find, number).version
    wording = reminders.wording_of(to, "Re: PO-26-1003", "Any news?")
    getattr(desk.runtime.chaser, how)("ann", number, version, wording, checked=checked)
    return desk.call(reminders.find, number)


def test_a_reminder_goes_once_in_its_thread_and_the_reply_clears_the_point(desk, mail_server):
    desk.add_users()
    reviewer, admin = desk.visitor("reviewer"), desk.visitor("admin")
    [point] = points(desk)
    _, form = reviewer.form("/attention", "form:has([formaction='/reminders'])")
    page = reviewer.post("/reminders", data=form).url.path
    assert admin.act("/reminders", point=point.id).url.path == page and not mail_server.mails
    assert not desk.visitor("viewer").page(page).css(FORM)
    typo = reviewer.submit(page, FORM, how="send", recipients="ann@kiln", body="My own words")
    assert "is not a mail address" in typo.text and "My own words" in typo.text

    forms = [(each, *each.form(page, FORM)) for each in (reviewer, reviewer, admin)]
    subject = "Re: Größe\r\nBcc: spy@far.example"
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda each: each[0].post(each[1], data={**each[2], "how": "send", "subject": subject}), forms))
    [mail] = mail_server.mails
    assert (mail.recipients, mail["subject"]) == (["ann@kiln.example"], "Re: Größe Bcc: spy@far.example")
    assert dict(mail.raw_items())["In-Reply-To"] == mail["references"] == f"<{ORDER_ID}>"
    assert mail["from"] == "Einkauf Müller <buying@ours.example>"
    assert "- Line 1: MUG-1 Stoneware mug, 100 pcs" in mail.get_content()
    assert admin.act("/reminders", point=point.id).url.path == page and points(desk) == [point]
    assert "Reminded" in admin.get("/attention").text and "A reminder" in admin.get("/record?reference=PO-26-1003").text
    assert b"reminders/1.eml" in admin.get("/record/bundle?reference=PO-26-1003").content

    second = admin.submit(page, "form[action='/reminders']", after="1").url.path
    reply = post.mail(
        "Re: hello", "We confirm your order.", sender="ann@kiln.example", reply_to=mail["message-id"][1:-1]
    )
    anchor = desk.office.process(reply)["anchor"]
    assert (anchor["reference"], anchor["method"]) == ("PO-26-1003", "in_reply_to") and points(desk) == []
    assert "has cleared" in admin.submit(second, FORM, how="send").text and len(mail_server.mails) == 1
    erase(desk.office, "ann@kiln.example", unfinished=True)
    assert places_of(desk.office, "ann@kiln") == set()


def test_what_surely_failed_is_a_draft_again_and_what_may_have_gone_waits_for_a_person(desk, mail_server, monkeypatch):
    chaser = desk.runtime.chaser
    number = chaser.draft("ann", points(desk)[0].id)
    refused = leave(desk, number, to="ann@kiln.example; nobody@kiln.example")
    assert refused.state == "draft" and "refused nobody@kiln.example (550 No such user)" in refused.remark
    mail_server.answer = "452 Full"
    assert "refused the mail (452 Full)" in leave(desk, number).remark and not mail_server.mails
    mail_server.answer = None
    unsure = leave(desk, number)
    assert unsure.state == "unsure" and len(mail_server.mails) == 1
    with pytest.raises(Stale):
        leave(desk, number)
    chaser.settle("bob", number, unsure.version, went=False)
    mail_server.stop()
    assert "cannot be reached" in leave(desk, number).remark

    monkeypatch.setattr(posting, "post", lambda *_: exit(9))
    with pytest.raises(SystemExit):
        leave(desk, number)
    cut_short = desk.call(reminders.find, number)
    with pytest.raises(Stale):
        chaser.settle("bob", number, cut_short.version, went=False)
    desk.office.execute(update(table).values(changed_at=table.c.changed_at - reminders.SENDING_LASTS))
    assert desk.call(reminders.find, number).state == "unsure"
    record_sent(desk.runtime.sent_book, posting.mail_of(cut_short))
    assert desk.call(reminders.find, number).state == "sent"


def test_a_draft_lists_the_lines_that_are_open_now_until_someone_edits_it(desk):
    def drafted(quantity):
        desk.office.import_lines(LINES.replace(",100,", f",{quantity},"))
        return desk.call(reminders.find, desk.runtime.chaser.draft("ann", points(desk)[0].id))

    first, second = drafted(100), drafted(60)
    assert first.id == second.id and "mug, 60 pcs" in second.body
    desk.runtime.chaser.save("ann", first.id, 1, reminders.wording_of("ann@kiln.example", "Mugs", "My own words"))
    assert drafted(20).body == "My own words"


def test_after_a_restore_a_person_is_asked_and_a_draft_that_is_taken_is_not_sent(
    desk, new_office, mail_server, tmp_path
):
    [point] = points(desk)
    take(desk.office, tmp_path / "backup.zip")
    assert leave(desk, desk.runtime.chaser.draft("ann", point.id)).state == "sent"
    restore(new_office, tmp_path / "backup.zip")
    restored = Desk(new_office)
    restored.configure(desk.smtp)
    restored.add_users()
    reviewer = restored.visitor("reviewer")
    page = reviewer.act("/reminders", point=point.id).url.path
    assert "tick the box" in reviewer.submit(page, FORM, how="send").text
    taken = reviewer.submit(page, FORM, how="take", checked="yes")
    draft = message_from_bytes(
        reviewer.get(taken.headers["refresh"].partition("url=")[2]).content, policy=policy.default
    )
    assert (draft["x-unsent"], draft["to"], draft["in-reply-to"]) == ("1", "ann@kiln.example", f"<{ORDER_ID}>")
    with pytest.raises(Stale):
        leave(restored, 1, checked=True)
    assert len(mail_server.mails) == 1
    draft.replace_header("Message-ID", "<new@program.example>")
    record_sent(restored.runtime.sent_book, draft.as_bytes())
    assert "It is in the Sent folder" in reviewer.get(page).text and points(restored) == [point]


@pytest.mark.parametrize(
    "typed", ["", "ann", "a@kiln.example b@kiln.example", "a@kiln.example\nBcc: <b@", "é@kiln.example"]
)
def test_no_recipient_is_guessed_at_or_dropped(typed):
    with pytest.raises(Refused):
        reminders.wording_of(typed, "Subject", "Text")


def test_a_password_goes_only_to_a_server_that_is_trusted(tmp_path):
    issuer, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer.issue_cert("127.0.0.1").configure_cert(context)
    issuer.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = MailServer(
        tls_context=context,
        authenticator=lambda *given: AuthResult(success=given[-1].password == b"right", handled=False),
    )

    def log_in(**settings):
        smtp = SmtpSettings(host="127.0.0.1", port=server.port, user="ann", sender="a@ours.example", **settings)
        with posting.connected(smtp, tmp_path) as connection:
            return connection.noop()[0]

    try:
        assert log_in(password="right", ca_file="ca.pem") == 250
        with pytest.raises(posting.NotSent, match="is not trusted"):
            log_in(password="right")
        with pytest.raises(posting.NotSent, match=r"refused smtp\.user"):
            log_in(password="wrong", ca_file="ca.pem")
    finally:
        server.stop()
