from sqlalchemy import delete, func, select, update

from models.calls import model_answers
from models.items import items
from tests.support import post
from tests.support.providers import REFUSE, Fault


def kept(desk):
    return desk.office.query(select(model_answers))


def test_the_same_question_is_paid_for_once_whichever_item_asks(desk):
    other = desk.router(desk.office.receive(post.mail()))
    assert (desk.ask(), desk.ask(router=other)) == ("teal", "teal")
    assert len(desk.server.requests) == 1
    assert [(call.outcome, call.cost > 0) for call in desk.calls()] == [("answered", True), ("cached", False)]
    assert "model:category" in other.versions


def test_other_text_other_instructions_or_another_model_make_another_question(desk):
    desk.ask()
    desk.ask("The mugs are red.")
    desk.ask(instructions="Name the hue.")
    desk.ask(step="fields")
    assert desk.outcomes() == ["answered"] * 4
    versions = [call.prompt_version for call in desk.calls()]
    assert versions[0] == versions[1] != versions[2]


def test_a_refusal_is_not_bought_again_while_its_job_waits_for_the_fallback(desk):
    desk.configure("", "anthropic", "groq")
    desk.server.script += [REFUSE, Fault(503)]
    assert (desk.run().state, desk.run().state) == ("queued", "done")
    assert [request.provider for request in desk.server.requests] == ["anthropic", "groq", "groq"]


def test_expired_answers_are_not_used_and_are_cleared_away(desk):
    desk.ask("one")
    desk.ask("two")
    desk.office.execute(update(model_answers).values(expires_at=func.now()))
    desk.ask("one")
    assert (len(desk.server.requests), len(kept(desk))) == (3, 1)


def test_erasing_an_item_removes_its_answers_and_leaves_the_accounts(desk):
    desk.ask()
    desk.office.execute(delete(items))
    assert kept(desk) == []
    assert [(call.item_id, call.input_tokens) for call in desk.calls()] == [(None, 1000)]


def test_nothing_is_kept_of_an_item_that_is_erased_during_the_call(desk):
    desk.server.answer = lambda request: desk.office.execute(delete(items)) or {"colour": "teal"}
    desk.ask()
    assert (kept(desk), desk.outcomes()) == ([], ["answered"])


def test_an_answer_that_postgres_could_not_hold_as_json_is_cached_all_the_same(desk):
    desk.server.script.append({"colour": "te\x00al"})
    assert desk.ask() == desk.ask() == "te\x00al"
    assert desk.outcomes() == ["answered", "cached"]
