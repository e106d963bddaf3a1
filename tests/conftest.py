import os
import uuid
from collections import OrderedDict
from functools import cache

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from ops.embedded import Services
from pipeline.core import database
from pipeline.meaning.tuned import model
from tests.support.home import Home
from tests.support.mail_server import MailServer
from tests.support.office import Office
from tests.support.receiver import Receiver

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A developer's own servers and keys must never be reached from a test.
for name in os.environ.keys() - {"POSTROOM_CACHE"}:
    if name.startswith(("POSTROOM_", "ANTHROPIC_", "GROQ_", "OPENAI_", "AWS_", "PG", "DATABASE_URL", "REDIS_URL")):
        del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def _one_tuned_model():
    """It never changes, so the readers in this process share it, and what it made of the texts that tests repeat."""
    run, latest = model.TunedModel._run, OrderedDict()

    def remembered(self, layout, memories):
        key = (self, layout.tokens.tobytes(), memories[0].shape)
        latest[key] = latest.pop(key, None) or run(self, layout, memories)
        if len(latest) > 100:
            latest.popitem(last=False)
        return latest[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model.TunedModel, "_run", remembered)
        patch.setattr(model, "TunedModel", cache(model.TunedModel))
        yield


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    with Services(tmp_path_factory.mktemp("servers")) as running:
        yield running


@pytest.fixture(scope="session")
def new_database(services):
    """Makes a database with the current schema, or an empty one, and returns its URL."""
    services.use(services.postgres)
    with psycopg.connect(services.postgres.url(), autocommit=True) as admin:
        # No test cuts the power.
        admin.execute("ALTER SYSTEM SET fsync = off")
        admin.execute("SELECT pg_reload_conf()")

        def create(template="migrated", name=None):
            name = name or f"test_{uuid.uuid4().hex}"
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
            return services.postgres.url().replace("/postgres?", f"/{name}?")

        engine = database.create(create("template0", "migrated"))
        database.prepare(engine)
        engine.dispose()
        yield create


@pytest.fixture
def empty_office(tmp_path, new_database):
    (tmp_path / "office").mkdir()
    office = Office(tmp_path / "office", new_database())
    yield office
    office.close()


@pytest.fixture
def office(empty_office):
    """With the records and the sent mail of `tests.support.post`."""
    empty_office.import_records()
    empty_office.import_sent()
    return empty_office


@pytest.fixture
def new_office(tmp_path, new_database):
    """A second one, to restore into."""
    (tmp_path / "new").mkdir()
    office = Office(tmp_path / "new", new_database())
    yield office
    office.close()


@pytest.fixture
def home(tmp_path, new_database):
    """With a database of its own on the tests' server, which is quicker than an embedded one."""
    return Home(tmp_path / "home", DATABASE_URL=new_database())


@pytest.fixture
def receiver():
    running = Receiver()
    yield running
    running.stop()


@pytest.fixture
def mail_server():
    running = MailServer()
    yield running
    running.stop()
