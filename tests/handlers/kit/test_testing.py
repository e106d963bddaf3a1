from dataclasses import replace

import pytest
from pydantic import BaseModel, ValidationError

from handlers.kit import Action, ActionSpec, Handler, Unsure
from handlers.kit.checking import BrokenContract
from handlers.kit.testing import CannedRouter, action_of, mail, resolve


class Serial(BaseModel):
    serial: str


class Recall(Handler):
    category = "recall"
    description = "A maker recalls a product."
    actions = (ActionSpec("product.recalled", fields=("serial",)),)

    def resolve(self, mail, router):
        found = router.ask("recall", instructions="Find the serial number.", text=mail.text, schema=Serial)
        return Action("product.recalled", {"serial": found.serial}) if found else Unsure("No serial number")


def test_a_canned_answer_reaches_the_handler_and_the_question_is_kept():
    router = CannedRouter({"recall": {"serial": "X-1"}})
    assert action_of(Recall(), mail("We recall X-1"), router).payload == {"serial": "X-1"}
    assert [(asked.step, asked.text) for asked in router.asked] == [("recall", "We recall X-1")]


def test_a_step_with_no_canned_answer_is_unknown():
    assert resolve(Recall(), mail("We recall X-1")) == Unsure("No serial number")
    with pytest.raises(AssertionError, match="No serial number"):
        action_of(Recall(), mail("We recall X-1"))


def test_a_canned_answer_must_fit_the_schema():
    with pytest.raises(ValidationError):
        resolve(Recall(), mail(), CannedRouter({"recall": {"number": 1}}))


def test_a_canned_exception_is_raised():
    with pytest.raises(TimeoutError):
        resolve(Recall(), mail(), CannedRouter({"recall": TimeoutError()}))


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Action("product.sold"), "an action that it does not declare"),
        (Action("product.recalled", {"colour": "red"}), "a field that it does not declare"),
        (Action("product.recalled", {"serial": 1.5}), "is not text"),
        (replace(Action("product.recalled"), confidence=95), "between 0 and 1"),
        (None, "resolve returned NoneType"),
    ],
)
def test_an_answer_outside_the_contract_fails_the_test(answer, fault):
    class Broken(Recall):
        def resolve(self, mail, router):
            return answer

    with pytest.raises(BrokenContract, match=fault):
        resolve(Broken(), mail())
