import json

import pytest
from pydantic import ValidationError

from handlers.kit.testing import document, mail, record
from pipeline.meaning.hosted.prompt import Prompt
from pipeline.meaning.router.schemas import strict
from tests.support.hosted import HANDLERS, CannedPanel, answer, heard, local, news
from tests.support.meaning import published

PROMPT = Prompt(HANDLERS.values())


def test_the_instructions_have_every_action_and_the_schema_allows_no_other():
    assert all(handler.description in PROMPT.instructions for handler in HANDLERS.values())
    assert "- van.booked: It has a slot. Fields: eta, job_number" in PROMPT.instructions
    assert "Not worth fixing" in PROMPT.instructions
    schema = strict(PROMPT.schema.model_json_schema())
    assert schema["properties"]["news"]["items"]["properties"]["action"]["enum"] == list(PROMPT.actions)
    with pytest.raises(ValidationError):
        PROMPT.schema.model_validate(answer(news("van.stolen", "Gone")))


def test_the_model_sees_what_a_clerk_would():
    documents = (
        document("other", "Closed on Friday", filename="notice.pdf"),
        document("other", "Her passport", filename="secret.pdf"),
        document("other", "Terms " * 600, filename="terms.pdf"),
        document("report", "Brakes 71%\nResult: pass"),
    )
    more = {"anchor": record("V-1", "van"), "roles": frozenset({"garage"}), "quoted": "Is it done?"}
    message = mail('Yes "}', *documents, subject="Re: Van", template="chaser", **more)
    assert json.loads(PROMPT.show(message, {"secret.pdf"}).text) == {
        "sent_on": "Wednesday 2026-03-04",
        "sender_roles": ["garage"],
        "record": "van V-1",
        "answers_our": "chaser",
        "earlier_subject": "Re: Van",
        "earlier_mail": "Is it done?",
        "text": 'Yes "}',
        "attachments": [
            {"name": "notice.pdf", "type": "other", "text": "Closed on Friday"},
            {"name": "secret.pdf", "type": "other"},
            {"name": "terms.pdf", "type": "other"},
            {"name": "report.pdf", "type": "report", "text": "Result: pass"},
        ],
    }


@pytest.mark.parametrize(
    ("message", "counts"),
    [
        (mail("See below", subject="Van mended"), True),
        (mail("See below", document("other", "Van mended")), True),
        (mail("See below", subject="Re: Van mended"), False),
        (mail("See below", quoted="Van mended"), False),
        (mail("See below", signature="Van mended"), False),
    ],
)
def test_news_must_stand_in_what_the_sender_wrote_this_time(message, counts):
    panel = CannedPanel(answer(news("van.mended", "Van mended")))
    assert bool(published(heard(message, local("van.mended"), panel))) is counts
