import json

import pytest
from pydantic import BaseModel
from sqlalchemy import select

from handlers.kit.sentences import opening
from models.calls import model_answers
from models.decisions import classifications
from pipeline.core.settings.models import ModelSettings
from pipeline.meaning.router.masking import Masks
from pipeline.meaning.router.question import Question
from tests.pipeline.documents.sensitive.test_sensitive_data import CARD, FOUND
from tests.support import hosted, post
from tests.support.providers import REFUSE

KEY = "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQIBADANBg\nkqhkiG9w0BAQ+/==\n-----END PRIVATE KEY-----"
SECRETS = [
    *(
        ("Charge it to {}, please", CARD.replace(" ", gap))
        for gap in ("", " ", "  ", "-", " - ", ".", "–", "\u2009", "\t")
    ),
    ("Use\n{}\nthanks", CARD),
    ("> use {} for it", "4111 1111\r\n> 1111 1111"),
    ("{} 12/29", "４１１１１１１１１１１１１１１１"),
    ("{}/12/29", "5555555555554444"),
    ("{}", "4111\u200b1111\u200b1111\u200b1111"),
    ("{}", "3782 8224 6310 005"),
    ("Mugs for order 1001 {}", CARD),
    ("scan_{}.pdf", "4111111111111111"),
    ("VISA-{}.jpg", "4111111111111111"),
    ("Card number: {}", "4111 1111 1111 1112"),
    ("Kartennummer {}", "6759 6498 2643 8453 128"),
    ("The card for this order: {}", CARD),
    ("CVV {}, thanks", "737"),
    ("My PIN is {}.", "4821"),
    ("ssn_{}.pdf", "078-05-1120"),
    ("ni number {}", "ab123456c"),
    ("Pay to {} by Friday", "gb82 west 1234 5698 7654 32"),
    ("Sort code 40-11-22, account {}", "31926819"),
    ("Acct. no. {}\nRouting: 021000021", "7788-991122"),
    ("Kontonummer: {} bei der Volksbank", "532 013 000"),
    ("The password for invoice 100234 is {}", "x9!kq"),
    ("Please charge the order {}", CARD),
    ("Password - {}", "Secret12"),
    ("The password has been changed to {}", "Secret12"),
    ("Password: {}", "Tr0ub4dor&3"),
    ("Password:\n{}\nBye", "sunshine"),
    ("The password for the zip file is {}.", "sunshine"),
    ('The password is "{}", as ever', "blue horse staple"),
    ("Das Passwort lautet {}", "Geheim!23"),
    ("Contraseña: {}", "verano26"),
    ("密码是{}", "abc12345"),
    ("user ana password {}", "hunter22"),
    ("sftp://ana:{}@files.example/in", "hunter2"),
    ("api_key={}", "9f8e7d6c5b4a"),
    ("Try {} today", "sk-" + "proj-abcdefghijklmnopqrstuvwx"),
    ("Here:\n{}\nBye", KEY),
]
PLAIN = [
    "Order PO-4111111111111111",
    "Tracking number: 378282246310005",
    "Your order no. 4111111111111111 has left",
    "Tracking 9400 4111 1111 1111 1111 00",
    "1Z999AA10123456784, AWB 176-12345675, MSKU4111111, 4500012345",
    "Paid by card: USD 4,111,111.11 on 2026-03-04, invoice 2026000012345",
    "Card payment for order 4500012345678",
    "Total 0.4111111111111111, EAN 4006381333931, tel. +44 20 7946 0958",
    "My password is wrong, and the password reset does not work",
    "Your customer account number is 40012345",
    "500 pin headers, part 40-1234",
]
WRAPPINGS = [str, lambda text: json.dumps({"text": text, "more": 1}, ensure_ascii=False), json.dumps]


class Quote(BaseModel):
    quote: str


@pytest.mark.parametrize(("around", "secret"), SECRETS)
def test_a_secret_is_masked_however_it_is_typed_and_comes_back_in_the_answer(around, secret):
    for wrapped in WRAPPINGS:
        masks = Masks()
        shown = masks.hide(wrapped(around.format(secret)))
        (name,) = {
            f"[{kind}_A]" for kind in ("CARD_NUMBER", "NATIONAL_ID", "CREDENTIAL", "BANK_ACCOUNT") if kind in shown
        }
        assert shown == wrapped(around.format(name))
        assert json.loads(masks.restore(json.dumps(f"so {name}."))) == f"so {secret}."


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in FOUND.items() for text in texts])
def test_all_that_the_control_finds_is_masked(kind, text):
    for wrapped in WRAPPINGS:
        assert f"[{kind.upper()}_A]" in Masks().hide(wrapped(f"Hello\n{text}\nThanks"))


@pytest.mark.parametrize("text", PLAIN)
def test_references_tracking_numbers_and_amounts_are_not(text):
    assert Masks().hide(text) == text


def test_no_cut_leaves_a_part_of_a_card():
    for room in range(1, len(CARD) + 1):
        text = f"{'x' * (999 - room)} {CARD} and more"
        assert "4" not in opening(text, 1000)
        assert "4" not in Question.of("category", "", text, Quote, ModelSettings(max_input_characters=1000)).text


@pytest.mark.parametrize("provider", ["anthropic", "groq"])
def test_neither_sdk_nor_the_cache_gets_the_value_and_the_caller_does(desk, provider):
    desk.configure("", provider)
    desk.server.reset(lambda request: {"colour": request.text})
    for card in (CARD, "5555 5555 5555 4444"):
        assert desk.ask(f"Use {card}.", instructions=f"As for {card}.") == f"Use {card}."
    (request,) = desk.server.requests
    assert request.text == "Use [CARD_NUMBER_A]."
    assert "1111" not in json.dumps(request.body) + str(desk.office.query(select(model_answers.c.answer)))


def test_no_step_shows_a_secret_and_a_quotation_with_one_is_still_believed(office, server):
    def answer(request):
        if "news" not in request.schema["properties"]:
            return REFUSE
        return hosted.answer(hosted.news("goods.ready", json.loads(request.text)["text"].partition("\n")[0]))

    server.reset(answer)
    office.configure("", **server.environment("anthropic"))
    text = f"Mugs finished, so we charged {CARD}.\n\nSSN\n078-05-1120\nPassword: hunter22"
    ready = office.receive(post.mail("PO-26-1002, card 5555555555554444", text))
    forwarded = f"See below.\n\n---------- Forwarded message ---------\nFrom: a@kiln.example\nSubject: 1002\n\n{text}"
    office.receive(post.mail("Fwd: 1002", forwarded, files={"amex_378282246310005.txt": b"A note for you"}))
    office.work()
    sent = json.dumps([request.body for request in server.requests])
    assert len({request.system for request in server.requests}) > 1
    assert "PO-26-1002" in sent
    assert not [secret for secret in ("4111 1", "55555555", "078-05", "hunter22", "37828224") if secret in sent]
    choice = office.query(select(classifications.c.choice).where(classifications.c.item_id == ready))[0].choice
    assert CARD in choice["readings"][0]["news"][0]["quote"]
