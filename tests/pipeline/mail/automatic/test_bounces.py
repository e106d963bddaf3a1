import pytest

from models.states import Automatic
from tests.support.mails import attachment, mail, multipart, opened, part, text

OURS = mail(multipart(text("Our order."), attachment()), Message_ID="<ours@buyer.example>")


def report(action, returned=None):
    status = part(f"Final-Recipient: rfc822; a@b\r\nAction: {action}\r\n", Content_Type="message/delivery-status")
    returned = returned or part(OURS, Content_Type="message/rfc822")
    return multipart(text("A report."), status, returned, subtype="report; report-type=delivery-status")


@pytest.mark.parametrize("action", ["failed", "delayed"])
def test_a_standard_report_names_our_mail_and_its_files_are_not_read(action):
    message = opened(report(action))
    assert (message.automatic, message.bounced_message_id) == (Automatic.BOUNCE, "ours@buyer.example")
    assert [file.ignored for file in message.files] == ["report", "returned_mail"]


def test_a_report_of_success_is_no_bounce():
    assert opened(report("delivered")).automatic is Automatic.AUTO_REPLY


@pytest.mark.parametrize(
    ("content", "headers"),
    [
        (report("failed", part("Message-Id:\r\n <ours@buyer.example>", Content_Type="text/rfc822-headers")), {}),
        ("Sorry.\n\n--- Below is a copy.\n\nMessage-ID: <ours@buyer.example>\n", {}),
        ("Sorry.", {"In_Reply_To": "<ours@buyer.example>"}),
    ],
    ids=["headers only", "copied", "in reply"],
)
def test_the_returned_mail_is_found_wherever_it_is_named(content, headers):
    assert opened(content, From="MAILER-DAEMON@mx.example", **headers).bounced_message_id == "ours@buyer.example"


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ("Sorry.", {"From": "Mail Delivery System <>"}),
        ("Sorry.", {"X_Failed_Recipients": "a@b.example"}),
        ("Sorry.", {"From": "postmaster@mx.example", "Subject": "Unzustellbar: Lot 7"}),
        ("Sorry.", {"From": "no-reply@mx.example", "Subject": "メールエラー通知"}),
        ("Sorry.", {"Return_Path": "<>", "Subject": "Mail delivery failed"}),
        ("550 5.1.1 <a@b>: gone", {"From": "post_master@mx.example", "Subject": "Re: Lot 7"}),
        ("Your message to a@b.example couldn't be delivered.", {"Subject": "Undeliverable: Lot 7"}),
        ("You are not allowed to post to this mailing list.", {"From": "sales-owner@lists.example"}),
        (
            "See below.\n\n--- Forwarded message ---\nFrom: <mailer-daemon@mx.example>\nSubject: Failure\n\nGone.",
            {"Subject": "Fwd: Failure"},
        ),
    ],
)
def test_a_bounce_is_known_without_a_standard_report(body, headers):
    assert opened(body, **headers).automatic is Automatic.BOUNCE


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Delivery failed: parcel 4471", "Your parcel could not be delivered. Recipient address not found."),
        ("Undeliverable shipment", "This message is to tell you that it could not be delivered."),
        ("Delivery Status Notification (Out for delivery)", "It is on the van."),
        ("Island Mail delivery status", "The mail item was not delivered today."),
        ("Returned payment", "Rejected: invalid recipient account."),
    ],
)
def test_a_carriers_or_a_banks_notice_is_ordinary_mail(subject, body):
    robot = {"From": "noreply@carrier.example", "Auto_Submitted": "auto-generated", "Return_Path": "<>"}
    assert opened(body, Subject=subject, **robot).automatic is None


def test_a_person_who_tells_of_a_bounce_writes_ordinary_mail():
    assert opened("My message to Sam could not be delivered (550 5.1.1), so here it is.").automatic is None
    assert opened("Try my other address.", Subject="RE: Undeliverable mail").automatic is None
    attached = part(mail(report("failed")), Content_Type="message/rfc822")
    assert opened(multipart(text("What is this?"), attached)).automatic is None


def test_a_mail_that_says_a_person_sent_it_is_not_taken_for_a_robots():
    assert opened("Your message could not be delivered to Sam.", Auto_Submitted="no").automatic is None


@pytest.mark.parametrize("sender", ["", "postmaster@mill.example", "System Administrator <erp@mill.example>"])
def test_a_machine_with_no_return_path_may_send_a_document(sender):
    message = opened(multipart(text("Scanned."), attachment()), From=sender, Return_Path="<>")
    assert (message.automatic, message.files[0].ignored) == (None, None)
