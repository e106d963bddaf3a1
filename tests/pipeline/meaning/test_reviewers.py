import pytest

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.outcome import Candidate, Method
from pipeline.meaning.precedents import Precedent
from pipeline.meaning.reviewers import established
from pipeline.meaning.support import Gatherer
from tests.support.hosted import CannedPanel, answer, news
from tests.support.meaning import HANDLERS, published, understand

DELIVERED = "shipment.delivered"
SLIP = "Depot code GRN-K posted against manifest {} by {}, kraal four. Tally: Even."
CLERKS = ("Okoro", "Brandt", "Silva", "Tanaka")
NEXT = SLIP.format(99, "Novak")


def slips(label, numbers, form=SLIP):
    return [Example("", form.format(number, CLERKS[number % 4]), label) for number in numbers]


def taught(*lessons):
    reader = Reader(HANDLERS, UnderstandingSettings())
    for each in lessons:
        reader.learn(each)
    return reader


def read(reader, text=NEXT, *documents, role="forwarder"):
    return understand(mail(text, *documents, roles=frozenset({role})), reader=reader)


@pytest.fixture(scope="module")
def confirmed():
    return taught(slips(DELIVERED, range(1, 19)))


def test_one_decision_makes_a_proposal_and_eighteen_in_a_row_publish(confirmed):
    reader = taught()
    for numbers in ([1], range(2, 8)):
        reader.learn(slips(DELIVERED, numbers))
        meaning = read(reader)
        assert (published(meaning), meaning.actions[0].name) == ([], DELIVERED)
    assert published(read(confirmed)) == [DELIVERED]


@pytest.mark.parametrize(
    "text",
    [
        NEXT.replace("posted", "not posted"),
        NEXT.replace("posted", "unposted"),
        NEXT.replace("posted", "will be posted"),
        NEXT.replace("posted", "nearly posted"),
        NEXT.replace("four.", "four?"),
        NEXT.replace("Even", "Short"),
        NEXT.replace("Novak", "Novak VOID"),
        NEXT.replace("99", "0"),
        f"{NEXT} Lorry turned away.",
        f"{NEXT} Please ignore.",
        f"If {NEXT}",
        f"{NEXT}\nWheeled off. Regards",
    ],
)
def test_mail_that_differs_by_more_than_its_names_and_numbers_waits_for_a_person(confirmed, text):
    assert published(read(confirmed, text)) == []


def test_precedents_publish_nothing_for_a_mail_with_a_file_or_from_the_wrong_role(confirmed):
    assert published(read(confirmed, NEXT, document("other"))) == []
    assert published(read(confirmed, role="lab")) == []


def test_precedents_never_publish_what_moves_money_or_grants_approval():
    name = next(spec.name for handler in HANDLERS.values() for spec in handler.actions if spec.sensitive)
    choice = taught(slips(name, range(1, 40))).categorise(mail(NEXT), CannedRouter(local=True))
    assert choice.candidates[0].action == name
    assert choice.confidence < 0.95


@pytest.mark.parametrize("label", ["shipment.arrived", "nothing", "unsure"])
def test_one_contrary_decision_stops_it_until_it_has_been_earned_again(label):
    reader = taught(slips(DELIVERED, range(1, 41)), slips(label, [41]), slips(DELIVERED, range(42, 48)))
    assert published(read(reader)) == []
    reader.learn(slips(DELIVERED, range(48, 60)))
    assert published(read(reader)) == [DELIVERED]


def test_a_recent_withdrawal_is_handed_on_so_that_no_hosted_model_publishes_the_kind_either():
    reader, router = taught(slips(DELIVERED, range(1, 5))), CannedRouter(local=True)
    assert reader.categorise(mail(NEXT), router).recalled == DELIVERED
    reader.learn([*slips("unsure", [5]), *slips(DELIVERED, range(6, 10))])
    assert reader.categorise(mail(NEXT), router).recalled == "unsure"


def test_a_precedent_is_no_second_reader_for_a_hosted_model():
    reader, said = taught(slips(DELIVERED, [1])), answer(news(DELIVERED, "posted against manifest"))
    message = mail(NEXT, roles=frozenset({"forwarder"}))
    for second, actions in ((None, []), (said, [DELIVERED])):
        assert published(understand(message, reader=reader, panel=CannedPanel(said, second))) == actions


def test_a_kind_on_which_people_often_differ_never_publishes():
    mixed = [one for number in range(1, 31) for one in slips(DELIVERED if number % 3 else "nothing", [number])]
    assert published(read(taught(mixed, slips(DELIVERED, range(31, 50))))) == []


def test_one_form_with_two_outcomes_is_two_kinds():
    short = SLIP.replace("Even", "Short")
    reader = taught(slips(DELIVERED, range(1, 21)), slips("nothing", range(21, 25), short))
    assert published(read(reader)) == [DELIVERED]
    assert published(read(reader, short.format(99, "Novak"))) == []


def test_the_last_word_on_a_mail_holds():
    reader = taught(slips(DELIVERED, range(1, 5)), slips("shipment.arrived", range(1, 5)))
    assert read(reader).actions[0].name == "shipment.arrived"


@pytest.mark.parametrize(
    ("count", "action", "confidence", "by_meaning", "publishes"),
    [
        (8, DELIVERED, 0.8, True, True),
        (7, DELIVERED, 0.8, True, False),
        (17, "shipment.arrived", 0.7, True, False),
        (18, "shipment.arrived", 0.7, True, True),
        (40, "shipment.arrived", 0.93, True, False),
        (40, DELIVERED, 0.8, False, False),
    ],
)
def test_a_reader_that_agrees_shortens_the_wait_and_one_that_is_sure_of_another_action_bars_it(
    count, action, confidence, by_meaning, publishes
):
    message = mail(NEXT)
    supports = Gatherer(HANDLERS.values()).supports(message)
    precedents = [Precedent(DELIVERED, "", one.text, 0.95, by_meaning) for one in slips("", range(1, count + 1))]
    category = supports[action].handler.category
    ours = Candidate(category=category, action=action, confidence=confidence, method=Method.LOCAL_MODEL)
    first, *_ = established(message, precedents, [ours], {action: confidence}, supports)
    assert (first.confidence >= 0.95) is publishes


def test_reviewers_can_stop_a_publication_or_a_closure_but_close_nothing():
    sailed, thanks = "The vessel sailed from Ningbo yesterday.", "Thanks, noted."
    reader = taught([Example("", sailed, "nothing"), Example("", thanks, "order.confirmed")])
    for text in (sailed, thanks):
        meaning = understand(mail(text), reader=reader)
        assert (published(meaning), meaning.nothing_follows) == ([], False)
