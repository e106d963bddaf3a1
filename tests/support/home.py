"""A home that is driven through the `postroom` command, as an operator drives it."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psutil

from ops.embedded import Services
from ops.pid_file import PidFile
from ops.status import not_ready
from tests.support import post
from workers.heartbeat import listeners

COMMAND = str(Path(sys.executable).with_name("postroom"))


def eventually(condition, seconds=120):
    """Returns the condition's first true value. The limit only ends a test that would hang."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def survivors(home):
    """Processes that were started for this home, or that live in it."""
    found = []
    for process in psutil.process_iter(["cwd", "environ", "status"]):
        is_ours = (process.info["environ"] or {}).get("POSTROOM_HOME") == str(home.path)
        if process.info["status"] != "zombie" and (is_ours or str(home.path) in (process.info["cwd"] or "")):
            found.append(process)
    return found


class Home:
    def __init__(self, path, **environment):
        self.path = path
        self.path.mkdir(parents=True, exist_ok=True)
        self.environment = {"POSTROOM_HOME": str(path), **environment}
        self.log = path / "up.log"
        self._serial = count()

    def call(self, *arguments, code=0, cwd=None, text=True, **environment):
        done = subprocess.run(
            [COMMAND, *map(str, arguments)],
            env={**os.environ, **self.environment, **environment},
            cwd=cwd,
            capture_output=True,
            text=text,
        )
        assert code is None or done.returncode == code, done.stderr
        return done

    def lines(self, *arguments, **options):
        return [json.loads(line) for line in self.call(*arguments, **options).stdout.splitlines()]

    def write(self, name, data):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        return path

    def folder(self, *mails):
        name = f"inbox-{next(self._serial)}"
        for place, data in enumerate(mails):
            self.write(f"{name}/{place:05}.eml", data)
        return self.path / name

    def import_tables(self, records=post.RECORDS, sent=post.SENT):
        self.call("records", "import", self.write("records.csv", records))
        if sent:
            self.call("sent", "import", self.write("sent.csv", sent))

    def ingest(self, *mails):
        return [line.split()[0] for line in self.call("ingest", self.folder(*mails)).stdout.splitlines()]

    def wait(self):
        self.call("wait", "--timeout", 200)

    def status(self):
        return self.lines("status", "--json", code=None)[0]

    def pids(self):
        """This and `silent` look where `status` does, since a command takes a second to start."""
        return {name: pid for name, pid in (PidFile(self.path).read() or {}).items() if pid}

    def silent(self):
        """The processes of `up` that are not listening."""
        services = Services(self.path)
        heard = listeners(self.environment.get("REDIS_URL") or services.redis.url())
        return set(not_ready(PidFile(self.path).read() or {"up": None}, heard, services))

    def await_ready(self):
        return eventually(lambda: not self.silent())

    @contextmanager
    def start(self, *arguments, **environment):
        with self.log.open("ab") as log:
            settings = {**os.environ, **self.environment, **environment}
            process = subprocess.Popen([COMMAND, *map(str, arguments)], env=settings, stdout=log, stderr=log)
        try:
            yield process
        finally:
            process.terminate()
            process.wait()

    @contextmanager
    def up(self, **environment):
        with self.start("up", **environment) as process:
            eventually(lambda: process.poll() is not None or not self.silent())
            assert process.poll() is None, self.log.read_text()
            yield process
