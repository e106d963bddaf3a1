import pytest
from pydantic import ValidationError

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.meaning import Reader
from tests.support.meaning import CUED, HANDLERS, published, understand

READERS = ["cues", "local model"]


def ruled(message, *rules, handlers=CUED):
    settings = UnderstandingSettings(rules=[{"name": f"rule{at}", **rule} for at, rule in enumerate(rules)])
    return understand(message, CannedRouter(local=handlers is HANDLERS), Reader(handlers, settings))


@pytest.mark.parametrize(
    ("test", "fits", "does_not"),
    [
        ({"sender": "Line.example"}, mail(sender="a@line.example"), mail(sender="a@airline.example")),
        ({"sender": "track*@line.example"}, mail(sender="track2@line.example"), mail(sender="a@line.example")),
        (
            {"filename": "dep[1]*.pdf"},
            mail("", document("other", filename="DEP[1]-7.pdf")),
            mail("", document("other", filename="dep1-7.pdf")),
        ),
        ({"headers": {"x-event": "VD*"}}, mail(headers=(("X-Event", "VD 1"),)), mail(headers=(("X-Event", "VA"),))),
        ({"phrase": "code vd"}, mail("Code VD."), mail("This is not code VD.")),
        ({"phrase": "code vd", "sender": "b.example"}, mail("Code VD", sender="a@b.example"), mail("Code VD")),
    ],
)
def test_a_rule_applies_when_all_its_tests_hold(test, fits, does_not):
    rule = {**test, "action": "box.departed"}
    assert published(ruled(fits, rule)) == ["box.departed"]
    assert published(ruled(does_not, rule)) == []


def test_the_first_rule_wins_and_leaves_its_version_while_the_handler_fills_the_payload():
    first, second = ({"phrase": "code vd", "action": f"box.{name}"} for name in ("departed", "delayed"))
    meaning = ruled(mail("Code VD. ETA 8 April."), {**first, "version": 3}, second)
    assert meaning.version.endswith("rule:rule0@3")
    assert [(one.name, str(one.payload["eta"])) for one in meaning.actions] == [("box.departed", "2026-04-08")]


def test_a_rule_for_a_fitted_action_publishes_with_the_local_model_off():
    rules = [Rule(name="gate", phrase="code vd", action="shipment.departed")]
    reader = Reader(HANDLERS, UnderstandingSettings(rules=rules))
    assert published(understand(mail("Code VD."), CannedRouter(), reader)) == ["shipment.departed"]


@pytest.mark.parametrize(
    ("handlers", "category", "action"),
    [(CUED, "voyage", "box.departed"), (HANDLERS, "shipment_status", "shipment.departed")],
    ids=READERS,
)
def test_a_rule_for_a_category_leaves_the_action_to_the_mails_words(handlers, category, action):
    def sent(text):
        rule = {"sender": "line.example", "category": category}
        return published(ruled(mail(text, sender="a@line.example"), rule, handlers=handlers))

    assert sent("The vessel sailed from Ningbo yesterday.") == [action]
    assert sent("Has the vessel sailed?") == []


@pytest.mark.parametrize(("handlers", "noun"), [(CUED, "box"), (HANDLERS, "shipment")], ids=READERS)
def test_a_rule_that_the_mail_contradicts_only_proposes(handlers, noun):
    message = mail("The container was rolled to the next vessel, so the shipment is delayed.", sender="a@b.example")
    meaning = ruled(message, {"sender": "b.example", "action": f"{noun}.departed"}, handlers=handlers)
    assert meaning.actions[0].doubt == f"The mail can also be read as {noun}.delayed"


@pytest.mark.parametrize(
    ("handlers", "text", "template", "action"),
    [
        (CUED, "The crates are packed.", "packing_request", "crates.packed"),
        (HANDLERS, "The goods are ready for collection.", "readiness_request", "goods.ready"),
    ],
    ids=READERS,
)
def test_a_rule_closes_mail_but_not_a_clear_answer_to_our_template(handlers, text, template, action):
    rule = {"sender": "b.example", "nothing_follows": True}
    assert ruled(mail("Weekly digest", sender="a@b.example"), rule, handlers=handlers).needs_no_anchor
    answer = mail(text, sender="a@b.example", template=template)
    assert published(ruled(answer, rule, handlers=handlers)) == [action]


def test_a_rule_for_an_unknown_action_stops_the_start():
    with pytest.raises(SetupError, match=r"'rule0' names the action 'goods\.lost'"):
        ruled(mail(), {"sender": "b.example", "action": "goods.lost"})


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ({"action": "a.b"}, "at least one of"),
        ({"sender": "a"}, "exactly one of"),
        ({"sender": "a", "action": "a.b", "nothing_follows": True}, "exactly one of"),
        ({"phrase": "a*", "action": "a.b"}, "three letters"),
    ],
)
def test_a_malformed_rule_is_refused(rule, fault):
    with pytest.raises(ValidationError, match=fault):
        Rule(name="mine", **rule)
