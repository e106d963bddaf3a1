"""Times the console with many items stored: `python -m tests.bench.console [--items 100000] [--waiting 10000]`.

The rows are generated in Postgres, in a home of their own, and the pages are fetched from a real `postroom web`.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import click
import httpx
import psutil
from sqlalchemy import Connection, text

from ops.session import connect
from pipeline.core.addresses import url_of
from pipeline.core.settings.load import load_settings
from pipeline.core.text import storable_json
from pipeline.item import codec
from pipeline.review.accounts import Role
from pipeline.review.accounts.users import add_user
from pipeline.review.lexemes import EDITION
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Task

TARGET_SECONDS = 0.5
ROUNDS = 7
PAGES = {
    "inbox": "/",
    "one group, page 10": "/?group=suggested&page=9",
    "search, a word in every item": "/search?q=invoice",
    "search, a word in the older half": "/search?q=archive",
    "search, three words": "/search?q=word1+word20+word300",
    "search, a reference": "/search?q=PO-26-000777",
    "search, the start of many words": "/search?q=word12",
    "search, nothing found": "/search?q=invoice+zeppelin",
}

# Each item has 120 words of 30,000, whose frequencies follow Zipf's law, beside its own reference.
_FILL = (
    """INSERT INTO items (id, key, format, blob, subject, sender, received_at, changed_at, state, needs_person)
    SELECT left(md5(n::text), 24), n::text, 'eml', md5(n::text), 'Invoice for PO-26-' || lpad(n::text, 6, '0'),
        'sales@supplier' || n % 400 || '.example', now() - n * interval '4 min', now() - n * interval '4 min',
        CASE WHEN n % :every = 0 THEN 'review' ELSE 'done' END, n % :every = 0
    FROM generate_series(1, :items) AS n""",
    """INSERT INTO search_entries (item_id, changed_at, dated, edition, marks, words)
    SELECT id, changed_at, received_at, :edition, ARRAY[blob], array_to_tsvector(
        ARRAY['invoice', 'po', '26', right(subject, 6), 'po26' || right(subject, 6),
            CASE WHEN key::int > :items / 2 THEN 'archive' ELSE 'recent' END]
        || ARRAY(SELECT 'word' || floor(power(30000, random())) FROM generate_series(1, 120) WHERE id IS NOT NULL))
    FROM items""",
    """INSERT INTO tasks (item_id, changed_at, basis, "group", confidence, suggestion, reference, ease)
    SELECT id, changed_at, '', (ARRAY['auto_routable', 'suggested', 'suggested', 'extract', 'dedupe', 'discard',
        'enrich', 'uncertain'])[1 + key::int / :every % 8], 0.6 + random() * 0.39, CAST(:suggestion AS jsonb),
        right(subject, 12), 'bulk'
    FROM items WHERE state = 'review'""",
    "ANALYZE",
)


def fill(connection: Connection, items: int, waiting: int) -> None:
    suggestion = TaskSuggestion(
        Task.TRIAGE, 0.9, "It says “Our invoice is attached”", "bench", datetime.now(UTC), ("invoice.received",)
    )
    values = {
        "edition": EDITION,
        "items": items,
        "every": max(1, items // waiting),
        "suggestion": storable_json(codec.dump(suggestion)),
    }
    connection.execute(text("SELECT setseed(0.7)"))
    for statement in _FILL:
        connection.execute(text(statement), values)


@contextmanager
def logged_in(home: Path, password: str) -> Iterator[httpx.Client]:
    environment = {"PATH": os.environ["PATH"], "POSTROOM_HOME": str(home), "POSTROOM_LOG_LEVEL": "error"}
    environment |= {name: os.environ[name] for name in ("HOME", "POSTROOM_CACHE") if name in os.environ}
    with subprocess.Popen([sys.executable, "-m", "ops.cli", "web"], env=environment) as server:
        try:
            while not (url := url_of(home, "console")):
                if server.poll() is not None:
                    raise click.ClickException("the console did not start")
                time.sleep(0.1)
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                [token] = re.findall(r'name="csrf" value="(\w+)"', client.get("/login").text)
                client.post("/login", data={"csrf": token, "name": "bench", "password": password})
                yield client
        finally:
            server.terminate()


def slowest_of(pages: Mapping[str, str], home: Path, password: str, *row_marks: str) -> float:
    """Prints each page's times, and returns the greatest median."""
    click.echo(f"Milliseconds, of {ROUNDS} rounds:")
    slowest = 0.0
    with logged_in(home, password) as client:
        for name, path in pages.items():
            before = _processor_seconds()
            answers = [client.get(path).raise_for_status() for _ in range(ROUNDS)]
            used = (_processor_seconds() - before) / ROUNDS
            seconds = [answer.elapsed.total_seconds() for answer in answers]
            median, rows = statistics.median(seconds), sum(map(answers[-1].text.count, row_marks))
            slowest = max(slowest, median)
            times = f"median {median * 1000:4.0f}  slowest {max(seconds) * 1000:5.0f}  CPU {used * 1000:4.0f}"
            click.echo(f"  {name:34} {times}  {rows:3} rows")
    return slowest


def _processor_seconds() -> float:
    """Of the console and of Postgres. On a busy host, it tells more than the clock does."""
    total = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:4])
    return total


@click.command()
@click.option("--items", type=click.IntRange(min=1), default=100_000, show_default=True)
@click.option("--waiting", type=click.IntRange(min=1), default=10_000, show_default=True)
def main(items: int, waiting: int) -> None:
    """Exit 1 if the median time of a page is over half a second."""
    password = os.urandom(12).hex()
    with tempfile.TemporaryDirectory() as folder, connect(load_settings({"POSTROOM_HOME": folder})) as session:
        with session.runtime.reading() as connection:
            fill(connection, items, waiting)
            add_user(connection, "bench", Role.REVIEWER, password, by="bench")
        click.echo(f"{items:,} items, of which {waiting:,} wait.")
        slowest = slowest_of(PAGES, session.runtime.settings.home, password, '<li class="row')
    sys.exit(slowest > TARGET_SECONDS)


if __name__ == "__main__":
    main()
