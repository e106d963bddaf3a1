"""Sends mail through a real fleet while one fault after another strikes it, and counts what comes out."""

import argparse
import random
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

import psutil
import psycopg

from ops.embedded import Services
from tests.chaos.faults import FAULTS
from tests.support import load
from tests.support.home import Home, eventually, survivors
from tests.support.receiver import Receiver

RESUME_SECONDS = 60
# Each build of a mail has its own MIME boundary, and a mail that is sent twice must be the same one.
mail = cache(load.mail)
BUSY = "SELECT count(*) FILTER (WHERE stage = %s AND state = 'running'), count(*) FROM jobs WHERE state <> 'done'"


class Run:
    def __init__(self, folder, *, mails, seed, spell=20, patience=180, sweeper=True, faults=FAULTS, environment=None):
        """`spell` is how long a lasting fault lasts, and `patience` the longest wait for a recovery."""
        self.chance, self.spell, self.patience, self.sweeper = random.Random(seed), spell, patience, sweeper
        self.faults = [name for name in faults if sweeper or "sweeper" not in name]
        self.chance.shuffle(self.faults)
        self.receiver = Receiver()
        self.home = Home(folder, **self.receiver.environment, **(environment or {}))
        self.mails, self.sent = mails, set()
        self.waiting = [*range(mails), *self.chance.sample(range(mails), mails // 10)]
        self.chance.shuffle(self.waiting)
        self.slice = len(self.waiting) // (len(self.faults) + 3)
        #: For each fault, the seconds from its end until all mail sent so far had reached the receiver, and the
        #: jobs that were open when it struck.
        self.recoveries = {}
        self.in_hand, self._ingests, self._feeding = 0, [], ExitStack()

    def go(self):
        """Returns what went wrong."""
        self.home.import_tables(load.records(range(self.mails)), sent=None)
        with self.home.up():
            stilled = [] if self.sweeper else [self.process("sweeper")]
            for process in stilled:
                process.suspend()
            try:
                return self._strike() or self._count()
            finally:
                for process in stilled:
                    process.resume()
                self.receiver.stop()

    def _strike(self):
        for name in self.faults:
            try:
                FAULTS[name](self)
                over = time.monotonic()
                self._finish_feeding()
                eventually(lambda: len(self._received()) == len(self.sent), self.patience)
            except AssertionError:
                return [f"{len(self.sent) - len(self._received())} mails are stuck after: {name}"]
            self.recoveries[name] = time.monotonic() - over, self.in_hand
        self.slice = len(self.waiting)
        self.feed()
        self._finish_feeding()
        self.home.wait()
        return []

    def _count(self):
        events, results, received = self.home.lines("events"), self.home.lines("export"), self._received()
        published = {event["anchor"]["reference"]: {event["id"]} for event in events}
        checks = {
            f"there are {len(events)} events": len(events) == len(published) == self.mails,
            f"there are {len(results)} items": len(results) == self.mails,
            "the receiver did not get each event under one id": received == published,
            "an item is not done": all(result["state"] == "done" for result in results),
            "a job is open": not self.ask("SELECT 1 FROM jobs WHERE state <> 'done'"),
        }
        return [problem for problem, holds in checks.items() if not holds]

    def feed(self, until_running=None):
        """Sends the next slice of mail, or a copy if none is left, and returns while a stage is at work on it."""
        batch, self.waiting = self.waiting[: self.slice] or [0], self.waiting[self.slice :]
        folder = self.home.folder(*map(mail, batch))
        self.sent.update(batch)
        with psycopg.connect(self._url(), autocommit=True) as watch:
            ingest = self._feeding.enter_context(self.home.start("ingest", folder))
            self._ingests.append((ingest, folder))
            deadline = time.monotonic() + self.patience
            while until_running and time.monotonic() < deadline:
                is_over = ingest.poll() is not None
                running, self.in_hand = watch.execute(BUSY, [str(until_running)]).fetchone()
                if running or (is_over and not self.in_hand):
                    return
                time.sleep(0.005)

    def _finish_feeding(self):
        """A fault may strike `ingest` too. Like any sender, it then tries again."""
        while self._ingests:
            ingest, folder = self._ingests.pop()
            if ingest.wait():
                eventually(lambda folder=folder: self.home.call("ingest", folder, code=None).returncode == 0)
        self._feeding.close()

    def process(self, name):
        eventually(lambda: self.home.silent() <= ({"sweeper"} if not self.sweeper else set()))
        return psutil.Process(self.home.pids()[name])

    def everything(self):
        return survivors(self.home)

    def ask(self, question, values=None):
        with psycopg.connect(self._url()) as connection:
            return connection.execute(question, values).fetchall()

    def _url(self):
        def answers():
            with suppress(psycopg.OperationalError), psycopg.connect(url):
                return url

        url = Services(self.home.path).postgres.url()
        return eventually(answers)

    def _received(self):
        ids = defaultdict(set)
        for event in list(self.receiver.accepted):
            ids[event["anchor"]["reference"]].add(event["id"])
        return ids


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mails", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without-sweeper", action="store_true", help="to show that this check can fail")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run = Run(Path(folder), mails=options.mails, seed=options.seed, sweeper=not options.without_sweeper)
        problems = run.go()
    lines = [
        f"{name}, with {jobs} jobs open: caught up in {seconds:.1f} s"
        for name, (seconds, jobs) in run.recoveries.items()
    ]
    problems += [f"too slow after: {name}" for name, (seconds, _) in run.recoveries.items() if seconds > RESUME_SECONDS]
    again = len(run.receiver.accepted) - options.mails
    verdict = f"{options.mails} mails gave {options.mails} events. {again} were sent again, under the same id."
    sys.stdout.write("\n".join([*lines, *([f"FAILED: {problem}" for problem in problems] or [verdict]), ""]))
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
