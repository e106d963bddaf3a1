import json

import pytest

from handlers.kit.testing import CannedRouter, mail
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.meaning import Example, Reader
from pipeline.meaning.registry import load_handlers
from tests.support.meaning import published, understand

HEATING = (
    "The boiler is not working and we have no hot water",
    "Our heating has not come on since Sunday",
    "The radiators are all cold and the boiler will not start",
    "There is no hot water in the flat",
    "The heating is broken",
    "Our boiler has broken down, the flat is freezing",
    "The heating is not working in our flat",
)
LEAKS = (
    "Water is dripping through the kitchen ceiling",
    "The pipe under the sink is leaking",
    "There is a leak under the kitchen sink",
    "The bathroom pipe is leaking onto the floor",
    "We have a water leak in the bathroom",
)
SOURCE = """
from handlers.kit import ActionSpec, Handler

class Faults(Handler):
    category = "faults"
    description = "A resident tells us of a fault."
    actions = (
        ActionSpec("boiler.down", "There is no heat or hot water", examples={heating!r}, sensitive={sensitive}),
        ActionSpec("pipe.leaking", "Water is escaping", examples={leaks!r}),
    )
"""
COLD = "Hello,\nOur boiler is not working and there is no hot water in the flat.\nRegards"


def reader_in(folder, heating=HEATING, leaks=LEAKS, sensitive=False, packs=(), rules=()):
    (folder / "faults.py").write_text(SOURCE.format(heating=heating, leaks=leaks, sensitive=sensitive))
    return Reader(load_handlers([folder], packs), UnderstandingSettings(rules=rules))


@pytest.fixture(scope="module", params=[(), ("procurement",)], ids=["alone", "beside a pack"])
def reader(request, tmp_path_factory):
    return reader_in(tmp_path_factory.mktemp("own"), packs=request.param)


@pytest.mark.parametrize(
    ("text", "name"), [(COLD, "boiler.down"), ("The pipe under our kitchen sink is leaking.", "pipe.leaking")]
)
def test_mail_like_an_actions_examples_publishes_it(reader, text, name):
    assert published(understand(mail(text), reader=reader)) == [name]


@pytest.mark.parametrize(
    "text",
    [
        "The heating is working in our flat again.",
        "The boiler is working and we have hot water.",
        "There is hot water in the flat now.",
        "The heating is not broken.",
        "The boiler in our flat has been repaired.",
        "The heating in our flat is fine.",
        "The heating was broken but it is fixed.",
        "The pipe under the sink is no longer leaking.",
        "The pipe under the sink has stopped leaking.",
        "The leak under the kitchen sink is repaired.",
        "There is no leak under the kitchen sink.",
        "Thanks for fixing the leak under the kitchen sink.",
        "Is the pipe under the sink leaking?",
        "If the boiler is not working and we have no hot water, we will call.",
        "Last year the boiler was not working and we had no hot water.",
        "The boiler is not working, and the pipe under the sink is leaking.",
        "The boiler is not working and we have no hot water. Oops, please ignore that.",
    ],
)
def test_mail_in_the_same_words_with_other_news_is_not_published(reader, text):
    assert published(understand(mail(text), reader=reader)) == []


@pytest.mark.parametrize("text", ["Could I get a parking permit for a second car?", "I will pay the rent on Friday."])
def test_mail_that_fits_no_action_is_left_for_a_person(reader, text):
    meaning = understand(mail(text), reader=reader)
    assert not meaning.nothing_follows
    assert not [one for one in meaning.actions if one.name in ("boiler.down", "pipe.leaking")]


def test_thanks_close_unless_a_fault_comes_with_them(reader):
    assert understand(mail("Many thanks, noted."), reader=reader).nothing_follows
    for text in ("Thanks. Boiler dead.", "I am on holiday until Monday. The pipe under the sink is leaking."):
        assert not understand(mail(text), reader=reader).nothing_follows


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"heating": HEATING[:2]}, "fewer than 5"), ({"heating": ()}, "fewer than 5"), ({"sensitive": True}, "money")],
)
def test_few_examples_and_sensitive_actions_only_propose(tmp_path, options, reason):
    meaning = understand(mail(COLD), reader=reader_in(tmp_path, **options))
    assert (published(meaning), meaning.actions[0].name) == ([], "boiler.down")
    assert reason in meaning.reason


def test_decisions_add_to_too_few_examples_until_the_action_publishes(tmp_path):
    reader = reader_in(tmp_path, heating=HEATING[:2])
    assert published(understand(mail(COLD), reader=reader)) == []
    reader.learn([Example("", text, "boiler.down") for text in HEATING[2:]])
    assert published(understand(mail(COLD), reader=reader)) == ["boiler.down"]


@pytest.mark.parametrize("label", ["nothing", "unsure", "pipe.leaking"])
def test_a_dismissal_a_withdrawal_or_a_correction_stops_mail_like_it_and_no_other(tmp_path, label):
    reader = reader_in(tmp_path)
    reader.learn([Example("", "The boiler is not working and there is no hot water in our flat.", label)])
    assert published(understand(mail(COLD), reader=reader)) == []
    assert published(understand(mail("The pipe under our kitchen sink is leaking."), reader=reader)) == ["pipe.leaking"]


def test_a_proposal_that_people_dismiss_is_not_made_again(tmp_path):
    reader, question = reader_in(tmp_path), mail("When is the boiler in our flat due for its service?")
    assert [one.name for one in understand(question, reader=reader).actions] == ["boiler.down"]
    reader.learn([Example("", "When is the yearly boiler service due?", "nothing")])
    meaning = understand(question, reader=reader)
    assert (meaning.actions, meaning.nothing_follows) == ((), False)


def test_many_dismissals_on_other_matters_do_not_drown_a_terse_mail(tmp_path):
    reader = reader_in(tmp_path)
    things = ("Parcel", "Key", "Rent", "Van", "Meter", "Battery", "Lift", "Phone", "Form", "Lawn")
    states = ("noted", "gone", "done", "fine", "sent", "off")
    reader.learn([Example("", f"{thing} {state}.", "nothing") for thing in things for state in states])
    assert [one.name for one in understand(mail("Boiler dead."), reader=reader).actions] == ["boiler.down"]


def test_news_in_one_sentence_of_a_story_or_in_the_subject_is_proposed(tmp_path):
    story = (
        "My sister came to stay for her graduation and we spent the weekend at the coast with her friends. "
        "The trains were dreadful, and we missed the concert that she had booked months ago. "
        "The pipe under the kitchen sink is leaking. She flies home to Lisbon after her interview."
    )
    reader = reader_in(tmp_path)
    for message in (mail(story), mail("Could somebody ring me?", subject="The pipe under the sink is leaking")):
        meaning = understand(message, reader=reader)
        assert (published(meaning), meaning.actions[0].name) == ([], "pipe.leaking")


def test_a_word_of_retraction_that_the_examples_use_takes_nothing_back_but_another_does(tmp_path):
    bills = (
        "The amount on my rent statement is wrong",
        "My rent statement is wrong this month",
        "The total on the rent statement is wrong",
        "You have overcharged me on my rent statement",
        "The figure on our rent statement is too high",
    )
    reader, text = reader_in(tmp_path, heating=bills), "The amount on our rent statement is wrong."
    assert published(understand(mail(text), reader=reader)) == ["boiler.down"]
    assert published(understand(mail(f"{text} Oops, scratch that."), reader=reader)) == []


def test_without_the_local_model_such_mail_goes_to_a_person(tmp_path):
    meaning = understand(mail(COLD), CannedRouter(local=False), reader_in(tmp_path))
    assert (meaning.actions, meaning.nothing_follows) == ((), False)


def test_a_rule_that_names_the_category_leaves_the_action_to_the_examples(tmp_path):
    reader = reader_in(tmp_path, rules=(Rule(name="residents", sender="flats.example", category="faults"),))
    assert published(understand(mail(COLD, sender="ann@flats.example"), reader=reader)) == ["boiler.down"]


def test_a_folder_brings_examples_in_files_and_a_faulty_line_is_named(tmp_path):
    (tmp_path / "examples").mkdir()
    lines = [json.dumps({"label": "boiler.down", "text": text}) for text in HEATING]
    (file := tmp_path / "examples" / "heat.jsonl").write_text("\r\n\r\n".join(lines), "utf-8-sig")
    assert published(understand(mail(COLD), reader=reader_in(tmp_path, heating=()))) == ["boiler.down"]
    file.write_text(f"{lines[0]}\nno heat")
    with pytest.raises(SetupError, match=r"heat\.jsonl, line 2"):
        reader_in(tmp_path)
    file.write_text(json.dumps({"label": "boiler.dwon", "text": "No heat"}))
    with pytest.raises(SetupError, match=r"'boiler\.dwon'"):
        reader_in(tmp_path)
