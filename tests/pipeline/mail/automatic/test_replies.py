import pytest

from models.states import Automatic
from tests.support.mails import attachment, multipart, opened, part, text


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "Auto-Replied (vacation)"},
        {"X_Autoreply": "yes"},
        {"Precedence": "auto_reply"},
        {"Subject": "Automatic reply: Lot 7"},
        {"Subject": "[EXT] Réponse automatique : Lot 7"},
        {"Subject": "自动回复：Lot 7"},
        {"Subject": "AUTO: Mei Lin is out of the office (returning 9 March)"},
        {"Subject": "Out of office: Lot 7"},
        {"In_Reply_To": "<a@b>", "Return_Path": "<>", "X_MS_Exchange_Inbox_Rules_Loop": "mei@mill.example"},
    ],
)
def test_an_automatic_reply_is_known_by_its_headers_or_subject(headers):
    assert opened("Try Sam.", **headers).automatic is Automatic.AUTO_REPLY


@pytest.mark.parametrize(
    "body",
    [
        "Thank you for your email. I am out of the office until 9 March. For urgent matters, contact Sam.",
        "Hello,\n\nI'm on annual leave, back on Monday.\n\nKind regards\nMei",
        "Ich bin bis 09.03. nicht im Büro. Ihre E-Mail wird nicht weitergeleitet.",
    ],
)
def test_a_note_of_absence_is_known_by_its_words_alone(body):
    assert opened(body, Subject="Re: Lot 7").automatic is Automatic.AUTO_REPLY


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        ("Re: Lot 7", "I am on leave, approved."),
        ("Re: Lot 7", "I'm away until Monday, so hold the shipment until then."),
        ("Re: Lot 7", "I am out of the office. The vessel sailed yesterday."),
        ("Out of office next week", "The goods are ready."),
        ("Absence of certificate", "We cannot go on without it."),
        ("RE: Automatic reply: Lot 7", "Welcome back."),
        ("Read: new terms", "They apply from May."),
    ],
)
def test_a_person_with_news_writes_ordinary_mail(subject, body):
    assert opened(body, Subject=subject).automatic is None


def test_a_machines_notice_is_ordinary_mail():
    headers = {"Auto_Submitted": "auto-generated", "Precedence": "bulk", "X_Auto_Response_Suppress": "All"}
    for body in ("Your container has arrived.", "Our offices will be closed on Monday."):
        message = opened(body, **headers)
        assert (message.automatic, message.bulk) == (None, False)


def test_a_systems_answer_that_carries_a_document_is_ordinary_mail():
    assert opened(multipart(text("Enclosed."), attachment()), Auto_Submitted="auto-replied").automatic is None


def test_a_read_receipt_is_an_automatic_reply():
    notice = part("Disposition: displayed", Content_Type="message/disposition-notification")
    standard = multipart(text("Seen."), notice, subtype="report; report-type=disposition-notification")
    assert opened(standard).automatic is Automatic.AUTO_REPLY
    assert opened("Your message was read on Monday.", Subject="Read: Lot 7").automatic is Automatic.AUTO_REPLY


def test_list_headers_mark_bulk_mail_unless_it_is_meant_for_us():
    listed = {"List_Unsubscribe": "<https://mill.example/u>"}
    assert opened(**listed).bulk
    assert opened("News. Unsubscribe here.", Precedence="bulk").bulk
    assert not opened(**listed, X_Google_Group_Id="1").bulk
    assert not opened(**listed, In_Reply_To="<a@b>").bulk
    assert not opened(multipart(text("Your invoice."), attachment()), **listed).bulk
