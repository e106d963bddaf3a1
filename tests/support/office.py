"""The pipeline on a real Postgres, stepped by the test, so that the test chooses the order in which jobs run."""

import uuid
from functools import cache

from sqlalchemy import func, select, text, update

from models.jobs import jobs
from models.states import Format, Stage
from pipeline.admin.item_results import results_of
from pipeline.admin.item_story import story_of
from pipeline.core import database
from pipeline.core.settings.load import load_settings
from pipeline.core.settings.validation import ValidationSettings
from pipeline.decisions.delivery.events import read_events
from pipeline.documents.inspector import Inspector
from pipeline.item.dossier import Dossier
from pipeline.ledger import turns
from pipeline.ledger.runner import run_jobs
from pipeline.records.anchoring.index import edition
from pipeline.records.anchoring.search import search
from pipeline.records.importing import importing
from pipeline.records.reading import read_own
from pipeline.stages.intake import Arrival, store
from tests.support import post
from workers.runtime import Runtime


@cache
def _usual_inspector():
    """Its sandbox takes a second to start, so tests share it."""
    return Inspector(ValidationSettings())


class Office:
    def __init__(self, home, database_url):
        self.home, self.database_url = home, database_url
        self.engine = database.create(database_url)
        self.runtime = None
        self.configure()

    def configure(self, toml="", **environment):
        """Starts afresh with these settings, and the same data."""
        self._close_runtime()
        (self.home / "postroom.toml").write_text(toml)
        self.environment = {"POSTROOM_HOME": str(self.home), "DATABASE_URL": self.database_url, **environment}
        self.runtime = Runtime(load_settings(self.environment), self.engine)
        if self.runtime.settings.validation == ValidationSettings():
            self.runtime.inspector = _usual_inspector()

    def close(self):
        self._close_runtime()
        self.engine.dispose()

    def _close_runtime(self):
        if self.runtime and vars(self.runtime).get("inspector") not in (None, _usual_inspector()):
            self.runtime.inspector.close()

    def import_records(self, csv=post.RECORDS):
        return self._import("records", csv)

    def import_lines(self, csv, *, replace=False):
        return self._import("lines", csv, replace)

    def import_sent(self, csv=post.SENT):
        return self._import("sent", csv)

    def _import(self, what, csv, replace=False):
        path = self.home / "table.csv"
        path.write_bytes(csv if isinstance(csv, bytes) else csv.encode())
        with self.runtime.transaction() as transaction, importing(transaction) as work:
            return work.table(what, read_own(what, path), replace=replace)

    def receive(self, data, filename=None, *, trusted=True, **envelope):
        arrival = Arrival("test", Format.FILE if filename else Format.EML, data, filename, trusted, **envelope)
        [stored] = store(self.runtime.ledger, self.runtime.blobs, [arrival])
        return stored.item_id

    def process(self, data, filename=None, **options):
        item_id = self.receive(data, filename, **options)
        self.work()
        return self.result(item_id)

    def work(self, *, until=None, item=None):
        """Runs every job that is due, short of the stage `until`."""
        stages = list(Stage)[: list(Stage).index(until)] if until else list(Stage)
        while due := [job for job in self.due() if job.stage in stages and item in (None, job.item_id)]:
            for job in due:
                self.run(job)
            turns.call_free(self.runtime.ledger)

    def run(self, job, step=None, *, beside=()):
        if "teaching" in vars(self.runtime):
            # A worker would hear within seconds of what people have taught.
            self.runtime.teaching.expire()
        run_jobs(
            self.runtime.ledger,
            Stage(job.stage),
            [each.id for each in (job, *beside)],
            uuid.uuid4().hex,
            step or self.runtime.step,
        )

    def due(self):
        return self.query(select(jobs).where(jobs.c.state == "queued", jobs.c.due_at <= func.now()).order_by(jobs.c.id))

    def jobs(self, **filters):
        return self.query(select(jobs).filter_by(**filters).order_by(jobs.c.id))

    def hurry(self):
        """Brings every retry's time forward to now."""
        self.execute(update(jobs).where(jobs.c.state == "queued").values(due_at=func.now()))

    def result(self, item_id):
        with self.engine.connect() as connection:
            return next(results_of(connection, [item_id]))

    def anchor(self, data):
        """The reference of the record that a mail is tied to. The mail is not read."""
        item_id = self.receive(data)
        self.work(until=Stage.CLASSIFICATION)
        with self.engine.connect() as connection:
            found = search(connection, Dossier.load(connection, item_id), self.runtime.shapes, edition(connection))
        return found.anchoring.anchor and found.families[found.anchoring.anchor.record_id].reference

    def story(self, item_id):
        with self.engine.connect() as connection:
            return story_of(connection, item_id)

    def events(self):
        with self.engine.connect() as connection:
            return [event.model_dump(mode="json") for event in read_events(connection)]

    def query(self, statement):
        with self.engine.connect() as connection:
            return connection.execute(statement).all()

    def is_lock_awaited(self):
        waiters = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
        return bool(self.query(text(waiters)))

    def execute(self, statement):
        with self.engine.begin() as connection:
            connection.execute(statement)


def causes(result):
    """Why the first proposal was not published."""
    return [hold["cause"] for hold in result["proposed"][0]["holds"]]


def names(result):
    return [action["name"] for action in result["actions"]]


def reference(holder):
    return holder["anchor"] and holder["anchor"]["reference"]
