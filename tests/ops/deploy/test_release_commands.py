import os
import socket
import subprocess
import sys
import time

import psycopg
import pytest
from click.testing import CliRunner
from sqlalchemy.exc import OperationalError

from models import schema
from ops import session
from ops.cli import deploy
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import load_settings
from workers import heartbeat
from workers.redis_client import connect


@pytest.fixture
def call(tmp_path, monkeypatch):
    # The real one would point this process's logs at the runner's streams, which are then closed.
    monkeypatch.setattr(session, "configure", lambda _process: load_settings())
    umask = os.umask(0o022)

    def invoke(command, *arguments, **environment):
        done = CliRunner().invoke(
            command, arguments, env={"POSTROOM_HOME": str(tmp_path), **environment}, catch_exceptions=False
        )
        return done.exit_code, done.stdout.strip()

    yield invoke
    os.umask(umask)


@pytest.fixture
def redis_url(services):
    services.use(services.redis)
    url = services.redis.url() + "?virtual_host=9"
    yield url
    connect(url).delete(heartbeat.KEY)


def hear(url, process, host, pid):
    connect(url).zadd(heartbeat.KEY, {f"{process} {host} {pid}": time.time() + 3600})


def test_migrate_checks_without_changing_and_then_migrates_once(call, new_database):
    url, latest = new_database("template0"), schema.revisions()[-1]
    assert call(deploy.migrate, "--check", DATABASE_URL=url)[0] == 1
    assert call(deploy.migrate, DATABASE_URL=url) == (0, f"The schema was made, at {latest}.")
    assert call(deploy.migrate, "--check", DATABASE_URL=url) == (0, f"The schema is up to date, at {latest}.")


def test_migrate_refuses_the_schema_of_a_newer_version(call, new_database):
    with psycopg.connect(url := new_database()) as connection:
        connection.execute(f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(SetupError, match="from a newer postroom"):
        call(deploy.migrate, DATABASE_URL=url)


def test_migrate_waits_for_a_database_only_when_asked(call, new_database, services, monkeypatch):
    url = services.postgres.url().replace("/postgres?", "/comes_late?")
    with pytest.raises(OperationalError, match="comes_late"):
        call(deploy.migrate, DATABASE_URL=url)
    monkeypatch.setattr(deploy, "sleep", lambda _seconds: new_database(name="comes_late"))
    assert call(deploy.migrate, "--wait", "600", DATABASE_URL=url)[0] == 0


def test_health_takes_no_other_hosts_process_and_no_dead_one_for_its_own(call, redis_url):
    with subprocess.Popen(["true"]) as dead:
        pass
    hear(redis_url, "delivery", "another-host", os.getpid())
    hear(redis_url, "delivery", socket.gethostname(), dead.pid)
    hear(redis_url, "sweeper", socket.gethostname(), os.getpid())
    assert call(deploy.health, "delivery", "--live", REDIS_URL=redis_url)[0] == 1
    assert call(deploy.health, "sweeper", REDIS_URL=redis_url) == (0, "sweeper is listening")


def test_a_silent_source_is_healthy_only_if_it_has_nothing_to_do(call, redis_url):
    assert call(deploy.health, "lmtp", REDIS_URL=redis_url)[0] == 0
    assert call(deploy.health, "lmtp", REDIS_URL=redis_url, POSTROOM_LMTP_URL="lmtp://127.0.0.1:2424")[0] == 1


def test_an_outage_of_redis_fails_readiness_but_restarts_nothing(call, tmp_path):
    gone = f"unix://{tmp_path}/none.sock"
    assert call(deploy.health, "web", REDIS_URL=gone) == (1, "web cannot be heard, since Redis is out of reach")
    assert call(deploy.health, "web", "--live", REDIS_URL=gone)[0] == 0
    with pytest.raises(SetupError, match="REDIS_URL is not a URL of Redis"):
        call(deploy.health, "web", "--live", REDIS_URL="redis-host")


def test_a_healthy_answer_imports_nothing_dear(redis_url):
    hear(redis_url, "web", socket.gethostname(), os.getpid())
    probe = "import sys, ops.cli; from ops.health import health_of; print(health_of('web').name, *sys.modules)"
    said = subprocess.check_output([sys.executable, "-c", probe], env={**os.environ, "REDIS_URL": redis_url}, text=True)
    assert {"LISTENING", "celery", "sqlalchemy", "pydantic"} & set(said.split()) == {"LISTENING"}


def test_prefetch_fails_a_build_that_cannot_have_the_model(call, tmp_path):
    with pytest.raises(SetupError, match="cannot fetch the local model: HF_HUB_OFFLINE is set"):
        call(deploy.prefetch, POSTROOM_CACHE=str(tmp_path / "cache"), HF_HUB_OFFLINE="1")
