import pytest
from pydantic import ValidationError

from handlers.kit.testing import CannedRouter, document, mail
from pipeline.core.errors import SetupError
from pipeline.core.settings.understanding import Rule, UnderstandingSettings
from pipeline.meaning import Reader
from tests.support.meaning import HANDLERS, published, understand

SOME = {name: HANDLERS[name] for name in ("shipment_status", "goods_readiness", "freight_quote", "supplier_quote")}


def ruled(message, *rules):
    settings = UnderstandingSettings(rules=[{"name": f"rule{at}", **rule} for at, rule in enumerate(rules)])
    return understand(message, CannedRouter(), Reader(SOME, settings))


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
    rule = {**test, "action": "shipment.departed"}
    assert published(ruled(fits, rule)) == ["shipment.departed"]
    assert published(ruled(does_not, rule)) == []


def test_the_first_rule_wins_and_leaves_its_version_while_the_handler_fills_the_payload():
    first, second = ({"phrase": "code vd", "action": f"shipment.{name}"} for name in ("departed", "delayed"))
    meaning = ruled(mail("Code VD. ETA 8 April."), {**first, "version": 3}, second)
    assert meaning.version.endswith("rule:rule0@3")
    assert [(one.name, str(one.payload["eta"])) for one in meaning.actions] == [("shipment.departed", "2026-04-08")]


def test_a_rule_for_a_category_leaves_the_action_to_the_mails_words():
    rule = {"sender": "line.example", "category": "shipment_status"}
    assert published(ruled(mail("The vessel sailed.", sender="a@line.example"), rule)) == ["shipment.departed"]
    assert published(ruled(mail("Has the vessel sailed?", sender="a@line.example"), rule)) == []


def test_a_rule_that_the_mail_contradicts_only_proposes():
    meaning = ruled(
        mail("The container was rolled.", sender="a@b.example"), {"sender": "b.example", "action": "shipment.departed"}
    )
    assert meaning.actions[0].doubt == "The mail can also be read as shipment.delayed"


def test_a_rule_closes_mail_but_not_a_clear_answer_to_our_template():
    rule = {"sender": "b.example", "nothing_follows": True}
    assert ruled(mail("Weekly digest", sender="a@b.example"), rule).needs_no_anchor
    answer = mail("The goods are ready for collection.", sender="a@b.example", template="readiness_request")
    assert published(ruled(answer, rule)) == ["goods.ready"]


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
