"""The whole pipeline, behind the real SDK, with a handler of its own whose cues are the sure local reader."""

import json
import random

import pytest

from models.states import Stage
from ops import printing
from ops.doctor import reading
from ops.status import read_status
from pipeline.admin.care import purging
from pipeline.core.errors import SetupError
from pipeline.meaning.hosted import tally
from tests.support import post
from tests.support.hosted import BAD_RECORD, CHEAP, FIRST, GOOD_RECORD, answer, give_record, news
from tests.support.office import names
from tests.support.providers import REFUSE, Fault, Providers
from tests.support.reviewing import Desk

HANDLER = """
from handlers.kit import ActionSpec, CuedHandler

class Kiln(CuedHandler):
    category = "kiln"
    description = "A pottery says how far the mugs are."
    actions = tuple(ActionSpec(f"mugs.{word}", cues=f"mugs are {word}") for word in ("thrown", "fired", "glazed"))
"""
ACTIONS = ["mugs.thrown", "mugs.fired", "mugs.glazed"]
PLAIN = {f"The mugs are {name[5:]}, batch {batch}.": name for batch in range(3) for name in ACTIONS}
OBLIQUE = {"They came out of the oven at six.": "mugs.fired", "All of them shine now.": "mugs.glazed"}
NO_NEWS = {f"Our neighbours' {word} plates won a prize.": None for word in ("thrown", "fired", "glazed")}
TRUTH = OBLIQUE | NO_NEWS | PLAIN
BAKED = next(iter(OBLIQUE))


def saying(choose, record=""):
    def reply(request):
        if "news" not in request.schema["properties"]:
            return REFUSE
        text = json.loads(request.text)["text"].strip()
        action = choose(text)
        if action in ACTIONS:
            return answer(news(action, text, record))
        return answer(rest="routine" if action else "person", quote=text)

    return reply


@pytest.fixture(scope="module")
def server():
    with Providers() as running:
        yield running


@pytest.fixture
def desk(office, server):
    (office.home / "handlers").mkdir(exist_ok=True)
    (office.home / "handlers" / "kiln.py").write_text(HANDLER)
    server.reset(saying(TRUTH.get))
    desk = Desk(office)
    configure(desk, server)
    return desk


def configure(desk, server, toml=""):
    steps = 'models.steps.category = "anthropic"\n'
    desk.configure(steps + toml, POSTROOM_PACKS="none", **server.environment("anthropic"))


def together(office, texts):
    """The results of mails that arrive at once, each of which is worked on as far as it can go before the next."""
    ids = {text: office.receive(post.mail("PO-26-1002", text)) for text in texts}
    for item in ids.values():
        office.work(item=item)
    office.hurry()
    office.work()
    return {text: office.result(item) for text, item in ids.items()}


def test_a_good_model_counts_for_all_of_its_first_batch_even_the_mail_that_came_first(desk):
    results = together(desk.office, TRUTH)
    assert {text: next(iter(names(result)), None) for text, result in results.items()} == TRUTH


@pytest.mark.parametrize("kind", ["random", "same", "nothing"])
@pytest.mark.parametrize("at_once", [True, False])
def test_a_broken_server_behind_both_steps_neither_acts_nor_closes(desk, server, kind, at_once):
    choices = {"random": ACTIONS, "same": ["mugs.thrown"], "nothing": ["nothing"]}[kind]
    server.reset(saying(lambda text: random.Random(text).choice(choices)))
    for batch in [TRUTH] if at_once else [[text] for text in TRUTH]:
        for text, result in together(desk.office, batch).items():
            assert names(result) == [TRUTH[text]] or (names(result), result["state"]) == ([], "review")


def test_peoples_decisions_make_a_record_too(desk):
    for day in range(5):
        text = list(OBLIQUE)[day % 2]
        item = desk.receive(post.mail(f"PO-26-1002, day {day}", text))
        assert names(desk.office.result(item)) == []
        desk.approve(item)
        desk.pass_window()
    assert names(desk.office.process(post.mail("PO-26-1003", BAKED))) == ["mugs.fired"]


def test_an_ignored_model_stops_nothing_the_operator_is_told_and_it_recovers(desk, server, capsys):
    office = desk.office
    give_record(office, BAD_RECORD)
    server.reset(saying(lambda text: None))
    assert names(office.process(post.mail("PO-26-1002", "The mugs are fired."))) == ["mugs.fired"]
    told = f"{CHEAP} keeps disagreeing, so its answers are ignored. It agreed with other readers on 0 of the last 6"
    printing.status(read_status(office.runtime.settings).as_json())
    assert told in " ".join(capsys.readouterr().out.split())
    assert [(one.level, told in one.detail) for one in reading.standing(office.runtime)] == [("warn", True)]
    desk.add_users()
    assert told in desk.visitor("viewer").page("/health").css_first(".notice").text()

    give_record(office, GOOD_RECORD * 3)
    server.reset(saying(TRUTH.get))
    assert names(office.process(post.mail("PO-26-1003", BAKED))) == ["mugs.fired"]
    assert {one.level for one in reading.standing(office.runtime)} == {"ok"}


def test_nothing_is_noted_of_a_mail_that_was_erased_during_its_call(office):
    (item,) = give_record(office, GOOD_RECORD[:1])
    with office.engine.begin() as connection:
        purging.erase(connection, [item])
        tally.note(connection, item, FIRST, CHEAP, "a.done", "a.done")
        assert tally.standing(connection, FIRST, CHEAP).compared == 0


def test_an_alias_or_a_part_is_the_same_record_and_another_order_is_not(desk, server):
    give_record(desk.office, GOOD_RECORD)
    same = ["PO-26-1001", "kw 7781", "LOT-26-1001-A", "their job 88-14", ""]
    for day, record in enumerate([*same, "PO-26-1002", "order po 26 1003", "PO-26-1001/PO-26-1002"]):
        server.reset(saying(TRUTH.get, record))
        result = desk.office.process(post.mail(f"PO-26-1001, day {day}", BAKED))
        assert ("another record" in (result["reason"] or "")) is (record not in same)


def test_a_sensitive_notice_is_withheld_and_another_is_shown(desk, server):
    files = {"hours.txt": b"We shut at noon on Friday", "card.txt": b"Pay the potter by card 4111 1111 1111 1111"}
    desk.office.process(post.mail("PO-26-1002", BAKED, files=files))
    shown = next(request.text for request in server.requests if "news" in request.schema["properties"])
    assert ("shut at noon" in shown, "card.txt" in shown, "Pay the potter" in shown) == (True, True, False)


def test_a_mail_that_the_model_saw_only_a_part_of_is_not_published(desk, server):
    configure(desk, server, "models.max_input_characters = 1000")
    give_record(desk.office, GOOD_RECORD)
    server.reset(lambda request: answer(news("mugs.fired", BAKED)))
    result = desk.office.process(post.mail("PO-26-1002", BAKED + " What a day it was." * 80))
    assert (names(result), "max_input_characters" in result["reason"]) == ([], True)


def test_mail_waits_while_the_provider_is_down(desk, server):
    server.reset(lambda request: Fault(529))
    assert desk.office.process(post.mail("PO-26-1002", "The mugs are fired."))["state"] == "pending"
    assert [job.state for job in desk.office.jobs(stage=Stage.CLASSIFICATION.value)] == ["queued"]


@pytest.mark.parametrize("line", ["second_opinion = true", 'hosted_precision = {"a.b" = 0.98}'])
def test_a_retired_setting_says_what_to_do(empty_office, line):
    with pytest.raises(SetupError, match=f"{line.split()[0]} is no longer a setting, so delete it"):
        empty_office.configure(f"understanding.{line}")
