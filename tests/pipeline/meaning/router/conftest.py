import pytest
from pydantic import BaseModel
from sqlalchemy import select, update

from models.calls import model_calls, model_gates
from models.states import Stage
from pipeline.ledger.result import Result
from tests.support import post
from tests.support.providers import Providers


class Colour(BaseModel):
    colour: str


class Desk:
    """An office with one item, about which a test asks its own questions."""

    def __init__(self, office, server):
        self.office, self.server = office, server
        self.item = office.receive(post.mail())
        self.configure()

    def configure(self, toml="", *providers, **environment):
        self.office.configure(toml, **{**self.server.environment(*providers or ["anthropic"]), **environment})

    def router(self, item=None):
        return self.office.runtime.models.router(item or self.item)

    def ask(self, text="The mugs are teal.", *, step="category", instructions="Name the colour.", router=None):
        answer = (router or self.router()).ask(step, instructions=instructions, text=text, schema=Colour)
        return answer and answer.colour

    def run(self, item=None, text="The mugs are teal."):
        """Asks from within the item's first job, and returns that job as the ledger then has it."""

        def step(job):
            router = self.office.runtime.models.router(job.item_id)
            self.ask(text, router=router)
            return Result(None, versions=router.versions)

        which = {"item_id": item or self.item, "stage": Stage.INGESTION.value}
        self.office.hurry()
        self.office.run(self.office.jobs(**which)[0], step)
        return self.office.jobs(**which)[0]

    def calls(self):
        return self.office.query(select(model_calls).order_by(model_calls.c.id))

    def outcomes(self):
        return [call.outcome for call in self.calls()]

    def end_pause(self):
        self.office.execute(update(model_gates).values(closed_until=0))


@pytest.fixture(scope="session")
def server():
    """One for all tests, because each new address costs a new client of the SDK."""
    with Providers() as running:
        yield running


@pytest.fixture
def desk(empty_office, server):
    server.reset(lambda request: {"colour": "teal"})
    return Desk(empty_office, server)
