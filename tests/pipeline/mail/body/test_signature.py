import pytest

from tests.support.mails import opened, text

NEWS = "Dear Sam,\n\nThe goods are not ready."


@pytest.mark.parametrize(
    "signature",
    [
        "Best regards,\nM. Lin\nApproved supplier | Mill Ltd\nTel: +86 574 5550 0100",
        "Kind regards\n\nMei\n\nwww.mill.example",
        "Mit freundlichen Grüßen / Best regards\ni. A. M. Lin",
        "Thanks,\nMei",
        "Regards,\n\nMei Lin\n\nExport Manager\n\n12 Quay Street, Hull\n\nT: 0123",
        "We will never notify you of new bank details by e-mail.",
        "Mei Lin (Ms) | Export\nMill Ltd",
        "-- \nMill Ltd\n\nAll our orders are shipped and delivered on time.",
        "Sent from my Samsung Galaxy smartphone.",
        "Von meinem iPhone gesendet",
        "This e-mail and its attachments are\nconfidential. No order is accepted until it is signed.",
        "Diese E-Mail enthält vertrauliche Informationen.",
    ],
)
def test_a_signature_is_kept_apart(signature):
    message = opened(f"{NEWS}\n\n{signature}\n")
    assert message.text == NEWS
    assert message.signature.split() == signature.split()


@pytest.mark.parametrize(
    "afterthought",
    [
        "P.S. Price is up",
        "One more thing, we cannot ship before the holiday.",
        "Our ref: PO-2026-0142",
        "IBAN DE00 1234 5678",
        "Mugs\tUSD 1.20",
        "Status: cancelled",
        "Order cancelled",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_news_under_the_signature_stays_in_the_text(afterthought, gap):
    message = opened(f"{NEWS}\n\nBest regards\nMei Lin{gap}{afterthought}")
    assert (message.text, message.signature) == (f"{NEWS}\n\n{afterthought}", "Best regards\nMei Lin")


@pytest.mark.parametrize(
    "body",
    [
        "Thanks",
        "Hi Sam,\n\nThanks.\nApproved",
        "Got the samples.\nThanks\nApproved",
        "Noted.\n\nMei will confirm tomorrow",
        "Sent from my phone so briefly: approved",
        "Hello,\n\nWe will deliver it to your registered office.",
        "Hello,\n\nThis email is to confirm your order, whose terms are confidential.",
        "Ask this person:\nMei Lin",
    ],
)
def test_what_only_resembles_a_signature_stays(body):
    assert opened(body).text == body


def test_news_of_the_matter_stays_even_under_the_delimiter():
    notice = "NOTICE: your shipment is delayed"
    assert opened(f"{NEWS}\n\n-- \nMill Ltd\n\n{notice}").text == f"{NEWS}\n\n{notice}"


def test_two_dashes_as_a_divider_hide_nothing():
    assert "we cannot ship it" in opened("First, the price.\n--\nSecond, we cannot ship it this week.").text


def test_a_gateways_banner_is_not_the_senders_text():
    banner = "CAUTION: This email originated from outside the company. Do not click links or open attachments."
    assert opened(f"{banner}\nApproved.").text == "Approved."


def test_an_answer_under_the_phones_own_line_stays():
    assert opened("Sent from my iPhone\n\n> Approve?\n\nYes").text == "Yes"


def test_the_delimiter_survives_in_html():
    markup = "<div>Not ready.</div>-- <br><div>Mill Ltd</div><br><div>All our orders are shipped on time.</div>"
    assert opened(text(markup, "html")).text == "Not ready."
