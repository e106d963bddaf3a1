"""Measures what a mail costs the fleet against the floor, with default settings and no key."""

import argparse
import hashlib
import resource
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import mailparser
import psutil
import pymupdf
from sqlalchemy import text

from models.states import Format
from ops.embedded import Services
from pipeline.core import database, logs
from pipeline.core.settings.load import load_settings
from pipeline.stages.intake import Arrival, store
from tests.bench.filling import fill
from tests.support import files, load, post
from tests.support.home import Home, eventually
from tests.support.receiver import Receiver
from workers.broker import CeleryWaker
from workers.runtime import Runtime

WARM_UP, SMALL, LARGE, BURST, STORED = 200, 500, 2500, 20_000, 100_000
UNINDEXED = text("""
SELECT count(*) FROM (SELECT id FROM items ORDER BY changed_at DESC LIMIT 20) AS latest
WHERE NOT EXISTS (SELECT FROM search_entries WHERE item_id = id)
""")


def say(measure, figure):
    sys.stdout.write(f"{measure:62} {figure}\n")
    sys.stdout.flush()


class Mails:
    """Hands out each mail of a load once."""

    def __init__(self, folder):
        self._files = folder and sorted((folder / "inbox").iterdir())
        self._records = folder and (folder / "records.csv").read_text()
        self._next, self.folder = 0, folder

    def records(self, count):
        self._next = 0
        return self._records or load.records(range(count))

    def take(self, count):
        self._next += count
        indexes = range(self._next - count, self._next)
        return [self._files[index].read_bytes() if self._files else load.mail(index) for index in indexes]


def floor_ms(mails):
    """The least that any product must do: parse the mail, hash its file and read the PDF's words."""
    started = time.process_time()
    for raw in mails:
        for part in mailparser.parse_from_bytes(raw).message.walk():
            if part.get_filename():
                data = part.get_payload(decode=True)
                hashlib.sha256(data).digest()
                with pymupdf.open(stream=data) as document:
                    for page in document:
                        page.get_text("words")
    return (time.process_time() - started) / len(mails) * 1000


class Fleet:
    def __init__(self, home, process, receiver):
        self.home, self.receiver = home, receiver
        self.roots = {
            "up": psutil.Process(process.pid),
            **{name: psutil.Process(pid) for name, pid in home.pids().items()},
        }

    @cached_property
    def runtime(self):
        services = Services(self.home.path)
        engine = database.create(services.postgres.url())
        return Runtime(load_settings(self.home.environment), engine, CeleryWaker(services.redis.url()))

    def members(self):
        for name, root in self.roots.items():
            yield from ((name, each) for each in [root, *([] if name == "up" else root.children(recursive=True))])

    def cpu(self):
        """Seconds by process type, with those of children that have ended."""
        used = Counter()
        for name, process in self.members():
            with suppress(psutil.NoSuchProcess):
                used[name] += sum(process.cpu_times()[:4])
        return used

    def megabytes(self):
        """PSS by process type."""
        used = Counter()
        for name, process in self.members():
            with suppress(psutil.Error):
                used[name] += process.memory_full_info().pss / 2**20
        return used

    def cost(self, mails):
        """CPU seconds from intake until the receiver has every event and search has every mail, `ingest` included."""
        folder, wanted = self.home.folder(*mails), len(self.receiver.accepted) + len(mails)
        before, ingest = self.cpu(), _children_cpu()
        self.home.call("ingest", folder)
        ingest = _children_cpu() - ingest
        eventually(lambda: len(self.receiver.accepted) >= wanted, 3600)
        while self._unindexed():
            time.sleep(0.5)
        return Counter({**(self.cpu() - before), "ingest": ingest})

    def _unindexed(self):
        with self.runtime.reading() as connection:
            return connection.scalar(UNINDEXED)


def _ms_per_further_mail(less, more):
    """The difference between two loads, which leaves out what a load costs whatever its size."""
    return Counter({name: (more[name] - less[name]) / (LARGE - SMALL) * 1000 for name in more})


def _children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


@contextmanager
def running(mails, count, already_stored=0):
    receiver = Receiver()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder), **receiver.environment)
        home.import_tables(mails.records(count + WARM_UP), sent=None)
        with home.up() as process:
            fleet = Fleet(home, process, receiver)
            fleet.cost(mails.take(WARM_UP))
            if already_stored:
                fill(fleet.runtime.engine, already_stored)
            yield fleet
    receiver.stop()


def shares(by_type, form):
    say("", ", ".join(f"{name} {figure:{form}}" for name, figure in by_type.most_common(10)))


def cost(mails):
    with running(mails, SMALL + LARGE + 1000) as fleet:
        sample = mails.take(1000)
        floors = [floor_ms(sample)]
        by_type = _ms_per_further_mail(fleet.cost(mails.take(SMALL)), fleet.cost(mails.take(LARGE)))
        floor = statistics.mean([*floors, floor_ms(sample)])
    total = by_type.total()
    say("CPU per mail", f"{total:.1f} ms = {total / floor:.1f} x floor of {floor:.2f} ms")
    shares(by_type, ".1f")


def stored(mails):
    """Two fleets take each load in turn, so that a change in the machine's speed falls on both."""
    count, others = SMALL + LARGE, Mails(mails.folder)
    with running(mails, count) as empty, running(others, count, STORED) as full:
        costs = [(empty.cost(mails.take(size)), full.cost(others.take(size))) for size in (SMALL, LARGE)]
    when_empty, when_full = (_ms_per_further_mail(less, more) for less, more in zip(*costs, strict=True))
    ratio = when_full.total() / when_empty.total()
    say(
        f"CPU per mail, {STORED:,} items and records stored",
        f"{when_full.total():.1f} ms = {ratio:.2f} x the {when_empty.total():.1f} ms when empty",
    )
    shares(when_full, ".1f")


def burst(mails):
    with running(mails, BURST + BURST // 10) as fleet:
        for count in (BURST // 10, BURST):
            batch = mails.take(count)
            started = time.monotonic()
            ms = fleet.cost(batch).total() / count * 1000
            rate, memory = count / (time.monotonic() - started), fleet.megabytes()
            say(f"A burst of {count:,}", f"{ms:.1f} ms a mail, {rate:.0f} mails a second, then {memory.total():.0f} MB")
            shares(memory, ".0f")


def idle(mails):
    with running(mails, 40) as fleet:
        time.sleep(20)
        before = fleet.cpu()
        time.sleep(60)
        used = fleet.cpu() - before
        say("An idle fleet", f"{used.total() / 60:.1%} of a core, {fleet.megabytes().total():.0f} MB (PSS)")
        say("", ", ".join(f"{name} {seconds / 60:.1%}" for name, seconds in used.most_common()))
        p95 = statistics.quantiles([_latency(fleet, raw) for raw in mails.take(40)], n=20)[-1]
        say("A lone mail, from intake to webhook", f"p95 {p95:.2f} s")


def _latency(fleet, raw):
    """Intake runs here, as it does in a source's process, so that no command's start-up is counted."""
    runtime, wanted = fleet.runtime, len(fleet.receiver.accepted) + 1
    time.sleep(0.3)
    started = time.monotonic()
    list(store(runtime.ledger, runtime.blobs, [Arrival("bench", Format.EML, raw, trusted=True)]))
    while len(fleet.receiver.accepted) < wanted:
        time.sleep(0.002)
    return time.monotonic() - started


def mixed(mails):
    """Mail of any kind from `--load`, less its first quarter, which warms the fleet up. Then scans of one page."""
    folder = mails.folder or Path(__file__).parents[2] / "ops" / "demo"
    raws = [path.read_bytes() for path in sorted((folder / "inbox").iterdir())]
    pages = (files.picture_of(post.invoice(f"KW-{number}"), dpi=200) for number in range(9))
    scans = [post.mail(files={"scan.pdf": files.scanned_pdf(page, dpi=200)}) for page in pages]
    with running(Mails(None), 0) as fleet:
        fleet.home.import_tables(*((folder / name).read_text() for name in ("records.csv", "sent.csv")))
        for name, batch in ((f"CPU per mail in {folder.name}", raws), ("CPU per scanned page", scans)):
            for part in (batch[: len(batch) // 4], batch[len(batch) // 4 :]):
                before = fleet.cpu()
                fleet.home.ingest(*part)
                fleet.home.wait()
                time.sleep(10)
            by_type = Counter({each: seconds / len(part) * 1000 for each, seconds in (fleet.cpu() - before).items()})
            say(name, f"{by_type.total():.0f} ms")
            shares(by_type, ".0f")


def commands(mails):
    def seconds(home, *arguments):
        started = time.monotonic()
        home.call(*arguments)
        return time.monotonic() - started

    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        records = home.write("records.csv", "".join(mails.records(1).splitlines(True)[:2]))
        say(
            "postroom run on one mail, in a new home",
            f"{seconds(home, 'run', home.folder(*mails.take(1)), '--records', records):.1f} s",
        )
        say("postroom --help", f"{statistics.median(seconds(home, '--help') for _ in range(9)):.2f} s")


PARTS = {
    "cost": cost,
    "stored": stored,
    "burst": burst,
    "idle": idle,
    "mixed": mixed,
    "commands": commands,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
    parser.add_argument("--load", type=Path, help="a folder with inbox/ and records.csv, in place of the built-in load")
    options = parser.parse_args()
    logs.configure(level="warning", form="console", process="bench")
    for name in options.parts or PARTS:
        PARTS[name](Mails(options.load))


if __name__ == "__main__":
    main()
