import pytest

from handlers.kit.testing import document, mail
from tests.support.meaning import by_cues, completed, published, understand

SAILED = "The vessel sailed from Ningbo on Monday."


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ("Your box was not on it.", "comes with a denial"),
        ("However, read on.", "has a “but”"),
        ("Scratch that.", "may be taken back"),
        ("Let me double-check that first.", "called into question"),
        ("Or has it?", "called into question"),
        ("To be confirmed.", "called into question"),
        ("I think so.", "not stated firmly"),
        ("Pending approval by my manager.", "may still need approval"),
        ("Awaiting the director's sign-off.", "may still need approval"),
        ("Two cartons are missing.", "word of trouble"),
        ("The rest goes by air.", "only for a part"),
        ("Your pallets are still in the shed.", "not be the whole story"),
        ("It is going to the factory.", "not be what it seems"),
    ],
)
def test_qualified_news_is_proposed_with_the_words_that_qualify_it(more, reason):
    (action,) = by_cues(mail(f"{SAILED} {more}")).actions
    assert action.name == "box.departed"
    assert reason in action.doubt
    assert more in action.doubt


@pytest.mark.parametrize(
    ("text", "action"),
    [
        (f"{SAILED} Do not hesitate to call.", "box.departed"),
        (f"{SAILED} I think the papers went by courier.", "box.departed"),
        (f"{SAILED} We await your approval of the draft.", "box.departed"),
        (f"{SAILED} There was no rollover, so no worry.", "box.departed"),
        ("The container was delivered to your warehouse today, no damage.", "box.delivered"),
        ("The container was delivered to your warehouse today, 10 of 10 pallets.", "box.delivered"),
        ("The vessel arrived at Rotterdam today. Not cleared yet, so do not send a truck.", "box.arrived"),
        ("Unfortunately the container was rolled, as there was no space.", "box.delayed"),
    ],
)
def test_a_denial_that_the_news_explains_holds_nothing_back(text, action):
    assert published(by_cues(mail(text))) == [action]


def test_an_invoice_is_not_held_for_the_small_talk_around_it():
    message = mail("Invoice attached, but no hurry.", document("invoice", number="A-1", total="9.00"))
    assert published(understand(message)) == ["invoice.received"]


@pytest.mark.parametrize(
    ("action", "text", "field"),
    [
        ("shipment.delayed", "New ETA 16 June. Just heard from the line: 18 June.", "eta"),
        ("shipment.departed", "She sailed, ETA 2 April. More likely 5 April.", "eta"),
        ("freight.quoted", "Total USD 2,400.00. Or rather, USD 2,250.00.", "total"),
    ],
)
def test_a_value_with_an_afterthought_is_left_out(action, text, field):
    assert field in completed(action, text.rpartition(". ")[0]).payload
    assert field not in completed(action, text).payload


def test_a_dollar_sign_that_is_followed_by_its_country_is_that_dollar():
    assert completed("customs.duty_raised", "Droits à payer : 310,50 $ CA.").payload["currency"] == "CAD"


@pytest.mark.parametrize(
    ("text", "more", "reason"),
    [
        ("The vessel sailed on 12 March.", {}, "dated after the mail"),
        ("The vessel sailed on 2 March 2025.", {}, "long before the mail"),
        (f"We will write again when:\n- {SAILED}", {}, "list of what may come"),
        (f"{SAILED} It is big. It is blue. It is fast.\nPS: two cartons are missing.", {}, "word of trouble"),
        (f"This looks wrong.\n\n{SAILED}", {"cover_note": "This looks wrong."}, "word of trouble"),
        ("Any news on this?", {"subject": "Vessel sailed"}, "Only the subject"),
        ("".join(f"Carton {n} is blue.\n" for n in range(90)) + f"{SAILED} Two are missing.", {}, "word of trouble"),
    ],
    ids=["future", "stale", "list", "postscript", "cover note", "subject", "more sentences than the cache holds"],
)
def test_news_is_held_for_its_date_or_its_place_in_the_mail(text, more, reason):
    (action,) = by_cues(mail(text, **more)).actions
    assert (action.name, reason in action.doubt) == ("box.departed", True)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("The container left Busan yesterday, ETA 2 April.", "box.departed"),
        ("The vessel sailed from Ningbo with ETA 2 April.", "box.departed"),
        ("The container was delivered to your warehouse on Monday.", "box.delivered"),
        ("The container was delivered to your warehouse by our driver on Monday.", "box.delivered"),
        ("The container arrived at the port, so please collect it by Friday.", "box.arrived"),
        ("The container arrived at the port with free time until 12 March.", "box.arrived"),
    ],
)
def test_a_bare_weekday_or_another_events_date_holds_nothing_back(text, action):
    assert published(by_cues(mail(text))) == [action]


@pytest.mark.parametrize(
    ("kind", "text", "actions"),
    [
        ("invoice", "The attached invoice was sent in error.", []),
        ("invoice", "Ne payez pas la facture ci-jointe.", []),
        ("invoice", "Please find the attached invoice. The earlier one is cancelled.", ["invoice.received"]),
        ("credit_note", "The attached credit note is withdrawn.", []),
        ("credit_note", "This invoice was wrong, so a credit note is attached.", ["credit_note.received"]),
        ("quotation", "We withdraw the attached quotation.", []),
        ("bill_of_lading", "The attached bill of lading is wrong.", []),
    ],
)
def test_a_document_is_held_only_if_the_mail_takes_that_document_back(kind, text, actions):
    message = mail(text, document(kind, number="A-1", total="9.00"), roles=frozenset({"supplier"}))
    meaning = understand(message)
    assert meaning.actions
    assert published(meaning) == actions


@pytest.mark.parametrize(
    "text",
    [
        "Customs cleared by Friday at the latest.",
        "The container will have been checked by the driver and delivered to your warehouse by Friday.",
        "Customs cleared: [ ]",
        "☐ Vessel sailed",
    ],
)
def test_a_deadline_or_an_empty_box_is_no_news(text):
    assert published(by_cues(mail(text))) == []


@pytest.mark.parametrize("text", ["Thanks. Shipped Today.", "Thanks. Paid.", "Danke. Verschickt."])
@pytest.mark.parametrize("read", [by_cues, understand])
def test_thanks_beside_a_word_of_news_stay_open(read, text):
    assert not read(mail(text, is_reply=True)).nothing_follows


@pytest.mark.parametrize("subject", ["Order on hold, factory flooded", "Please call me about the order"])
@pytest.mark.parametrize("read", [by_cues, understand])
def test_thanks_under_a_subject_that_wants_something_stay_open(read, subject):
    assert not read(mail("Thanks!", subject=subject)).nothing_follows
