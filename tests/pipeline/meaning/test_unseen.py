"""What the local model is not shown, or makes little of, even where it is sure."""

import pytest

from handlers.kit.checking import NOTHING, UNCLEAR
from handlers.kit.sentences import sentences
from handlers.kit.testing import document, mail
from pipeline.meaning import weighing
from pipeline.meaning.closing import closing
from pipeline.meaning.odds import Opinion
from pipeline.meaning.support import Gatherer
from tests.support.meaning import HANDLERS, published, understand

GATHERER, NEWS = Gatherer(HANDLERS.values()), "shipment.delivered"


def doubt(message):
    """With every reader sure of the news, in the last sentence that it is shown."""
    supports = GATHERER.supports(message)
    scores = dict.fromkeys((*supports, NOTHING, UNCLEAR), -20.0) | {NEWS: 0.0}
    last = next(reversed(sentences(weighing.text_of(message, supports))), None)
    return weighing.candidates(message, supports, {NEWS: 1.0}, Opinion(scores, scores, {NEWS: 8.0}, last))[0].doubt


@pytest.mark.parametrize("text", ["☐ Delivered", "[ ] Delivered", "Delivered ❌", "Delivered\n❌", "✗\nDelivered"])
def test_news_beside_a_cross_or_an_empty_box_is_held(text):
    assert "crossed out or left unticked" in doubt(mail(text))
    assert not doubt(mail("☑ Delivered"))


@pytest.mark.parametrize("text", ["", "🙂", "..."])
def test_a_subject_that_was_carried_over_is_no_news(text):
    assert doubt(mail(text, subject="Re: Shipment delivered")) == "The mail has no words of its own"
    assert not doubt(mail(text, subject="Shipment delivered"))


@pytest.mark.parametrize(("day", "is_held"), [("28 March", True), ("3 March", False)])
def test_news_in_the_subject_or_in_a_notice_is_held_to_its_date(day, is_held):
    news = f"Shipment delivered on {day}"
    for message in (mail("", subject=news), mail("See the notice.", document("other", text=news))):
        assert ("dated after the mail" in (doubt(message) or "")) is is_held


def test_a_denial_in_armenian_would_go_unseen():
    assert "script" in doubt(mail("Մենք չենք կարող կատարել պատվերը. Delivered"))


@pytest.mark.parametrize(
    ("text", "subject", "closes"),
    [("Thanks!\n🙂", "Re: Order", True), ("Thanks!\n👎", "Re: Order", False), ("Thanks!", "Can you call me?", False)],
)
def test_thanks_stay_open_beside_a_thumbs_down_or_under_a_question(text, subject, closes):
    assert bool(closing(mail(text, subject=subject), {}, 1.0)) is closes


@pytest.mark.parametrize(
    ("note", "notice", "is_held"),
    [
        ("The vessel is delayed and your container was rolled to next week.", "", True),
        ("We hope that you had a pleasant summer. " * 50 + "Customs is holding the goods for examination.", "", True),
        ("", "Customs is holding the goods for examination.", True),
        ("Payment is due within 30 days. Thank you for your order.", "", False),
    ],
    ids=["beside", "far down", "in a notice", "none"],
)
def test_an_invoice_does_not_hide_the_news_in_its_note(note, notice, is_held):
    files = [document("invoice", number="I-1", total="10.00", currency="EUR")]
    files += [document("other", text=notice)] if notice else []
    meaning = understand(mail(note and f"Our invoice is attached. {note}", *files, subject="Invoice"))
    assert published(meaning) == ([] if is_held else ["invoice.received"])
    assert ("can also be read as" in meaning.reason) is is_held
