import pytest

from handlers.kit import Action, ActionSpec, CuedHandler, Handler, Unsure
from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.meaning import Reader
from tests.support.meaning import HANDLERS, published, understand

ACCEPTED, REFUSED = "warranty.accepted", "warranty.refused"


class Cued(CuedHandler):
    category = "warranty"
    description = "A supplier accepts or refuses our claim under warranty."
    templates = ("claim",)
    actions = (
        ActionSpec(ACCEPTED, cues="warranty claim #? accepted; accept* .. warranty claim"),
        ActionSpec(REFUSED, cues="warranty claim #? refused"),
    )


class Coded(Handler):
    category, description, templates = Cued.category, Cued.description, Cued.templates
    actions = (ActionSpec(ACCEPTED), ActionSpec(REFUSED))

    def __init__(self, quote):
        self.quote = quote

    def resolve(self, mail, router):
        for name, word in ((REFUSED, "refus"), (ACCEPTED, "accept")):
            if word in mail.text:
                return Action(name, evidence=self.quote(mail.text, word))
        return Unsure("No verdict")


def reader_of(handler, **settings):
    return Reader({**HANDLERS, handler.category: handler}, UnderstandingSettings(**settings))


READERS = {
    "cues": reader_of(Cued()),
    "a word": reader_of(Coded(lambda text, word: word)),
    "its topic": reader_of(Coded(lambda text, word: "claim")),
    "a sentence": reader_of(Coded(lambda text, word: next(one for one in text.split(". ") if word in one))),
    "the whole text": reader_of(Coded(lambda text, word: text)),
    "no evidence": reader_of(Coded(lambda text, word: "")),
}
QUALIFIED = [
    "Warranty claim W-12 is accepted. Sorry, my mistake, please ignore.",
    "Warranty claim W-12 is accepted. Regards to all. It is sunny here. We are busy. Oops, wrong customer.",
    "Warranty claim W-12 is refused. Please disregard that.",
    "Warranty claim W-12 is accepted. Bitte ignorieren, das war ein Versehen.",
    "Warranty claim W-12 is accepted if you return the unit.",
    "If the seal is intact, warranty claim W-12 is accepted.",
    "Warranty claim W-12 is accepted, subject to inspection.",
    "Warranty claim W-12 is accepted. This is subject to inspection.",
    "Warranty claim W-12 is accepted. It depends on the serial number.",
    "Warranty claim W-12 is accepted. Provided you send the unit back.",
    "Warranty claim W-12 is accepted, but only for two units.",
    "Is warranty claim W-12 accepted?",
    "The portal says warranty claim W-12 is accepted. Is that right?",
    "Warranty claim W-12 is not accepted.",
    "We cannot accept warranty claim W-12.",
    "Warranty claim W-12 is not refused.",
    "Warranty claim W-12 is accepted. No, it is not.",
    "Warranty claim W-12 was accepted. Unfortunately that has been withdrawn.",
    "Warranty claim W-12 may be accepted.",
    "Warranty claim W-12 will be accepted soon.",
    "I think warranty claim W-12 is accepted.",
    "Apparently warranty claim W-12 is accepted.",
    "Warranty claim W-12 is accepted. Ignore the above.",
    "Warranty claim W-12 is accepted. That is, once we get the unit back.",
]
PLAIN = [
    ("Warranty claim W-12 is accepted.", ACCEPTED),
    ("Dear Ana,\n\nWe accept your warranty claim W-12. If you have any questions, do not hesitate to call.", ACCEPTED),
    ("Warranty claim W-12 is accepted. No further action is needed. Could you send your address?", ACCEPTED),
    ("Unfortunately warranty claim W-12 is refused. The unit was damaged by water, which is not covered.", REFUSED),
]


def read(text, reader, *documents):
    return understand(mail(text, *documents, template="claim"), CannedRouter(), reader)


@pytest.mark.parametrize("written", READERS)
def test_qualified_news_goes_to_a_person_however_the_handler_is_written(written):
    assert [text for text in QUALIFIED if published(read(text, READERS[written]))] == []
    assert "my mistake" in read(QUALIFIED[0], READERS[written]).reason


@pytest.mark.parametrize("written", READERS)
def test_plain_news_still_publishes(written):
    assert [published(read(text, READERS[written])) for text, _ in PLAIN] == [[name] for _, name in PLAIN]


@pytest.mark.parametrize(
    ("name", "plain", "qualified"),
    [
        ("cover.granted", "The goods are insured.", "Are the goods insured?"),
        ("cover.granted", "The goods are insured.", "The goods are insured once you pay."),
        ("cover.granted", "The goods are insured.", "The goods are not insured."),
        ("product.recalled", "Unit X-4 has been recalled.", "Unit X-4 has been recalled. Sorry, false alarm."),
        (
            "heating.failed",
            "No hot water since Monday, the boiler is broken.",
            "No hot water. Never mind, it is fixed.",
        ),
        ("visit.requested", "Could someone come if the rain stops?", "Could someone come? Scratch that."),
    ],
)
def test_an_actions_name_says_what_kind_of_news_it_is(name, plain, qualified):
    class Mine(Coded):
        actions = (ActionSpec(name),)

        def resolve(self, mail, router):
            return Action(name, evidence=mail.text)

    reader = reader_of(Mine(None))
    assert (published(read(plain, reader)), published(read(qualified, reader))) == ([name], [])


def test_a_document_speaks_for_itself_until_it_is_taken_back():
    class Mine(Cued):
        actions = (ActionSpec(ACCEPTED, documents=("service_report",)),)

    reader, report = reader_of(Mine()), document("service_report")
    assert published(read("Here it is, but we have not posted it.", reader, report)) == [ACCEPTED]
    assert published(read("Here it is. Oops, my mistake.", reader, report)) == []


def test_a_rules_phrase_is_checked_too():
    ruled = reader_of(Cued(), rules=[Rule(name="gate", phrase="gate out", action="shipment.departed")])
    assert published(understand(mail("Gate out at six."), CannedRouter(), ruled)) == ["shipment.departed"]
    assert published(understand(mail("Gate out at six. Oops, I misread."), CannedRouter(), ruled)) == []
