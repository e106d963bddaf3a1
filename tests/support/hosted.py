"""Hosted readers with canned answers, and a local reading that is made by hand."""

from dataclasses import dataclass, field
from uuid import uuid4

from sqlalchemy import delete, update

from handlers.kit import ActionSpec, CuedHandler, values
from handlers.kit.testing import CannedRouter, Question
from models.items import items
from models.jobs import jobs
from pipeline.core.settings.models import USUAL
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Choice, Reader
from pipeline.meaning.cascade import Conclusion
from pipeline.meaning.hosted import tally
from pipeline.meaning.hosted.standing import Trust
from pipeline.meaning.outcome import Candidate, Method
from pipeline.meaning.router import Consulted
from tests.support import post

FIRST, SECOND = "category", "second_reading"
CHEAP = f"anthropic:{USUAL['anthropic'].cheap}"
GOOD_RECORD = [("a.done", "a.done"), ("b.done", "b.done")] * 5
BAD_RECORD = [("a.done", "b.done")] * 5


def give_record(office, record, model=CHEAP):
    """Stores a mail for each of the model's labels and the sure reader's, and returns their ids."""
    ids = [office.receive(post.mail(f"Earlier {uuid4()}", "")) for _ in record]
    office.execute(delete(jobs).where(jobs.c.item_id.in_(ids)))
    office.execute(update(items).where(items.c.id.in_(ids)).values(state="done"))
    with office.engine.begin() as connection:
        for item, (label, expected) in zip(ids, record, strict=True):
            tally.note(connection, item, FIRST, model, label, expected)
    return ids


def news(action, quote, record="", **given):
    found = [{"field": name, "value": value} for name, value in given.items()]
    return {"quote": quote, "record": record, "action": action, "values": found}


def answer(*found, rest="routine", quote=""):
    return {"news": list(found), "rest_quote": quote, "rest": rest}


@dataclass
class CannedPanel:
    first: dict | None = None
    second: dict | None = None
    standing: Trust = Trust.TRUSTED
    second_standing: Trust = Trust.ON_TRIAL
    withheld: frozenset = frozenset()
    elsewhere: tuple = ()
    asked: list = field(default_factory=list)
    noted: dict = field(default_factory=dict)

    def consult(self, step, *, instructions, text, schema, avoid=None):
        self.asked.append(Question(step, instructions, text))
        found = self.first if step == FIRST else self.second
        return found and Consulted(schema.model_validate(found), f"canned:{step}")

    def is_elsewhere(self, reference):
        return reference in self.elsewhere

    def note(self, step, model, label, expected):
        self.noted[step] = (label, expected)

    def trust(self, step, model):
        return self.standing if step == FIRST else self.second_standing

    @property
    def steps(self):
        return [question.step for question in self.asked]


class Garage(CuedHandler):
    category = "garage"
    description = "A garage says how the repair of a van stands."
    actions = (
        ActionSpec("van.booked", "It has a slot", fields=("eta", "job_number")),
        ActionSpec("van.mended", "It is mended", fields=("partial",), caveats="road test", outranks=("van.booked",)),
        ActionSpec("van.priced", "The work is priced", fields=("total", "currency")),
        ActionSpec("van.scrapped", "It is beyond repair", examples=("Not worth fixing",)),
    )

    def excerpts(self, mail):
        return [line for one in mail.documents_of("report") for line in one.text.splitlines() if "Result" in line]

    def complete(self, mail, action):
        if action.name == "van.booked":
            return action.carrying(eta=values.date_in(mail, values.ETA))
        return action.doubted("The van is not ours") if "hire van" in mail.text else action


class Office(CuedHandler):
    category = "office"
    description = "A manager answers, or a bill comes."
    templates = ("leave_request",)
    answers_only = True
    actions = (
        ActionSpec("leave.granted", "Yes"),
        ActionSpec("bill.received", "A bill", fields=("number",), key=("number",), payable=True, documents=("bill",)),
    )


HANDLERS = {"garage": Garage(), "office": Office()}


def local(action=None, confidence=0.7, method=Method.LOCAL_MODEL, **more):
    category = "office" if action in ("leave.granted", "bill.received") else "garage"
    found = Candidate(category=category, action=action, confidence=confidence, method=method)
    found = found if confidence >= 0.95 else found.doubted("It is not sure")
    return Conclusion([found] if action else [], **more)


@dataclass
class _Given:
    conclusion: Conclusion

    def run(self, mail, router):
        return self.conclusion


def heard(message, conclusion, panel, router=None, handlers=HANDLERS):
    """Both steps, with the choice stored as JSON between them."""
    reader, router = Reader(handlers, UnderstandingSettings()), router or CannedRouter()
    reader._cascades[None] = _Given(conclusion)
    stored = reader.categorise(message, router, None, panel).model_dump_json()
    return reader.interpret(message, Choice.model_validate_json(stored), router, panel)
