import pytest

from tests.support import files, post
from tests.support.office import causes, names
from tests.support.outlook import tnef, tnef_attribute, tnef_file, tnef_properties

READY = "The goods for PO-26-1002 are ready for collection on 4 March 2026."
OURS = "From: <buying@ours.example>\nSent: 1 March 2026 10:00\nTo: Sales\nSubject: Goods\n\nAre the goods ready?"
AWAY = {"Auto-Submitted": "auto-replied"}
BULK = {"List-Id": "<news.kiln.example>", "Precedence": "bulk"}


def forwarded(author, text=READY):
    head = f"From: <{author}>\nDate: Mon, 2 Mar 2026 at 08:00\nSubject: Goods\nTo: <clerk@ours.example>"
    return f"FYI\n\n---------- Forwarded message ---------\n{head}\n\n{text}\n"


def winmail(text, *more):
    return tnef(tnef_attribute(0x69003, tnef_properties({0x1000: text})), *more)


def to_our_order(text):
    return post.mail("Re: order", text, reply_to="order-1001@ours.example")


def test_a_footer_does_not_reject_an_order(office):
    footer = "NOTICE: No order is accepted or binding on the company unless a director has approved it."
    mail = to_our_order(f"We confirm your order as sent.\n\nWith compliments from all of us\nAnn Potter\n\n{footer}")
    assert names(office.process(mail)) == ["order.confirmed"]


def test_an_order_that_comes_back_signed_is_not_a_rejected_one(office):
    result = office.process(to_our_order("We return your order, signed and stamped."))
    assert [each["name"] for each in (*result["actions"], *result["proposed"])] in ([], ["order.confirmed"])


def test_an_action_that_rests_on_what_may_be_a_footer_is_only_proposed(office):
    result = office.process(to_our_order("Noted.\n\nRegards\nAnn\n\nWe confirm every order with a smile at the kiln."))
    assert (result["state"], result["actions"]) == ("review", [])


def test_a_standing_rule_in_a_mail_with_no_sign_off_is_not_published(office):
    for rule in (
        "We cannot accept orders by telephone.",
        "We are unable to accept the order where credit is exceeded.",
        "Your order is cancelled automatically after 30 days without payment.",
        "Goods are ready for collection at our warehouse on weekdays.",
    ):
        assert names(office.process(to_our_order(f"Hi Tom,\n\nNoted.\n\n{rule}"))) == []
    assert names(office.process(to_our_order("Hi Tom,\n\nNoted.\n\nWe confirm your order as sent."))) == [
        "order.confirmed"
    ]


def test_news_and_accounts_under_a_footer_count(office):
    footer = "Regards\nAnn\n\nThis e-mail is confidential."
    assert names(office.process(post.mail("Goods", f"Hello again.\n\n{footer}\n\nP.S. {READY}"))) == ["goods.ready"]
    office.configure('[source]\ntrusted_forwarders = ["ours.example"]')
    text = forwarded(post.SUPPLIER, f"{READY}\n\n{footer} Wir haben eine neue Bankverbindung.")
    assert "bank_details" in causes(office.process(post.mail("Fwd", text, sender="clerk@ours.example")))


@pytest.mark.parametrize(
    ("top", "inside", "state"),
    [
        ("Thank you!", "", "done"),
        ("Thank you!", " Not yet.", "review"),
        ("Thank you!", "\nThey slip to 20 March.", "review"),
        (f"{READY} See my comments in red.", "\nOnly half of them.", "review"),
    ],
)
def test_a_mail_with_an_answer_in_its_history_neither_closes_nor_publishes(office, top, inside, state):
    result = office.process(post.mail("Re: Goods", f"{top}\n\n{OURS}{inside}", reply_to="ready-1002@ours.example"))
    assert (result["state"], result["actions"]) == (state, [])


def test_nor_does_one_that_is_attached_close(office):
    attached = post.mail("Re: PO-26-1002", f"Thank you!\n\n{OURS}\nThey slip to 20 March.")
    assert office.process(post.mail("PO-26-1002", "", files={"a.eml": attached}))["state"] == "review"


def test_the_body_in_a_winmail_dat_is_its_senders_news(office):
    assert names(office.process(post.mail("Goods", "", files={"winmail.dat": winmail(READY)}))) == ["goods.ready"]
    stranger = post.mail("Goods", "", sender="a@x.example", files={"winmail.dat": winmail(READY)})
    assert "sender" in causes(office.process(stranger))


def test_a_mail_embedded_in_a_winmail_dat_is_not_its_senders(office):
    office.configure(post.RULES)
    embedded = tnef_file(b"Goods", b"", {0x3701: (0x0D, bytes(16) + winmail(READY))})
    result = office.process(post.mail("Goods", "", files={"winmail.dat": winmail("FYI", embedded)}))
    assert (result["proposed"][0]["name"], causes(result)) == ("goods.ready", ["sender"])


def test_a_mail_forwarded_within_an_attached_one_is_its_own_authors(office):
    def passed_on(author, through="agent@ours.example"):
        attached = post.mail("Fwd: Goods", forwarded(author), sender=through)
        return office.process(post.mail("FYI", "Attached.", sender="clerk@ours.example", files={"a.eml": attached}))

    office.configure(f'[source]\ntrusted_forwarders = ["ours.example"]\n{post.RULES}')
    assert "sender" in causes(passed_on("a@x.example", through=post.SUPPLIER))
    assert "sender" in causes(passed_on(post.SUPPLIER, through="a@x.example"))
    assert names(passed_on(post.SUPPLIER)) == ["goods.ready"]


@pytest.mark.parametrize("headers", [AWAY, BULK], ids=["automatic", "bulk"])
@pytest.mark.parametrize(
    "attached",
    [
        {"a.pdf": post.pdf(["Kiln Works", "Two crates left the yard with the wrong lids"])},
        {"a.txt": b"Two crates left the yard with the wrong lids"},
        {"a.pdf": files.truncated_pdf()},
        {"winmail.dat": winmail("", tnef_file(b"a.txt", b"x" * 900))[:-600]},
    ],
    ids=["unknown", "text", "unreadable", "wrapper cut short"],
)
def test_noise_with_a_file_that_nobody_has_identified_stays_open(office, headers, attached):
    result = office.process(post.mail("Out of office", "I am away. Unsubscribe here.", headers=headers, files=attached))
    assert result["state"] == "review"
    assert result["disposition"] != "no_action_needed"


def test_an_automatic_reply_closes_with_a_known_document_or_our_own_mail_but_not_anothers(office):
    def away(attached):
        return office.process(post.mail("Automatic reply: order", "I am away.", headers=AWAY, files=attached))

    statement = post.pdf([["Kiln Works", "", "", "STATEMENT OF ACCOUNT"], "Statement date: 2 March 2026"])
    assert away({"a.pdf": statement})["disposition"] == "no_action_needed"
    assert away({"a.eml": post.mail(sender="buying@ours.example")})["disposition"] == "no_action_needed"
    assert away({"a.eml": post.mail("Goods", READY)})["state"] == "review"
