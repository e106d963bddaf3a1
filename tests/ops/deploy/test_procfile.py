"""The Procfile under honcho, with a Postgres and a Redis that it reaches over TCP and does not own."""

import os
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from ops.cli.deploy import PROCESS
from ops.embedded import Services, postgres
from ops.health import Liveness, health_of
from ops.metrics.catalogue import Metric
from pipeline.core.programs import provide
from tests.support import post
from tests.support.home import Home, eventually, free_port, survivors
from tests.support.office import Office
from workers.heartbeat import listeners
from workers.redis_client import answers

PROCFILE = Path(__file__).parents[3] / "Procfile"
BIN = Path(sys.executable).parent
SOURCES = {"imap", "graph", "lmtp", "folder"}


@pytest.fixture
def database_url(tmp_path_factory, monkeypatch):
    port = free_port()
    changes = {"listen_addresses": "127.0.0.1", "port": str(port), "fsync": "off", "shared_buffers": "16MB"}
    monkeypatch.setattr(postgres, "SETTINGS", postgres.SETTINGS | changes)
    with Services(tmp_path_factory.mktemp("outside")) as outside:
        outside.use(outside.postgres)
        yield f"postgres://{postgres.USER}@127.0.0.1:{port}/postgres"


@pytest.fixture
def redis_url(tmp_path):
    port, program = free_port(), provide("redis-8", "redis-server 8.*") / "bin" / "redis-server"
    options = ["--bind", "127.0.0.1", "--port", str(port), "--requirepass", "sesame", "--save", ""]
    url = f"redis://:sesame@127.0.0.1:{port}/3"
    with subprocess.Popen([program, *options], cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: answers(url))
            yield url
        finally:
            server.terminate()


def test_the_probe_knows_every_process_of_the_procfile():
    assert {line.partition(":")[0] for line in PROCFILE.read_text().splitlines()} == set(PROCESS.choices)


@pytest.mark.timeout(600)
def test_honcho_runs_the_fleet_from_an_empty_database_to_a_delivered_event(
    tmp_path, database_url, redis_url, receiver, monkeypatch
):
    home = Home(tmp_path / "home", DATABASE_URL=database_url, REDIS_URL=redis_url, **receiver.environment)
    for name, value in {**home.environment, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}.items():
        monkeypatch.setenv(name, value)
    command = [BIN / "honcho", "--procfile", PROCFILE, "--app-root", home.path, "start"]
    with home.log.open("wb") as log, subprocess.Popen(command, stdout=log, stderr=log) as honcho:

        def running():
            assert honcho.poll() is None, home.log.read_text()
            return True

        try:
            wanted = set(PROCESS.choices) - SOURCES
            eventually(lambda: running() and {each.name for each in listeners(redis_url)} == wanted, seconds=400)
            office = Office(home.path, database_url)
            office.import_records()
            item_id = office.receive(post.invoice_mail())
            eventually(lambda: running() and {job.state for job in office.jobs()}.isdisjoint({"queued", "running"}))
            assert [event["item"] for event in receiver.accepted] == [item_id], office.story(item_id)
            office.close()
            for name in PROCESS.choices:
                expected = Liveness.IDLE if name in SOURCES else Liveness.LISTENING
                eventually(lambda name=name, expected=expected: health_of(name) is expected)
            console, flower, metrics = (
                (home.path / "run" / f"{name}.url").read_text() for name in ("console", "flower", "metrics")
            )
            # These are the paths of the readiness probes.
            assert httpx.get(console + "login", timeout=60).status_code == 200
            assert httpx.get(flower + "healthcheck", timeout=60).status_code == 200
            page = httpx.get(metrics, timeout=60).text
            assert f'{Metric.RECENT_DISPOSITIONS.published_name}{{disposition="actioned"}} 1.0' in page
            eventually(lambda: 'listening{process="delivery"} 1.0' in httpx.get(metrics, timeout=60).text)
        finally:
            honcho.terminate()
            sys.stdout.write(home.log.read_text())
    eventually(lambda: not survivors(home))
    assert list(home.path.rglob("PG_VERSION")) == list(home.path.rglob("redis.pid")) == []
