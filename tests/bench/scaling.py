"""Measures how classification's throughput follows its concurrency, with a model that takes 500 ms to answer."""

import sys
import tempfile
import time
from pathlib import Path

import psutil
from sqlalchemy import text

from ops.embedded import Services
from pipeline import database
from pipeline.ledger.depths import depths
from tests.support import post
from tests.support.home import Home, eventually
from tests.support.providers import REFUSE, Providers

SPAN = text("""
SELECT count(*) / extract(epoch FROM max(ended_at) - min(jobs.started_at))
FROM attempts JOIN jobs ON jobs.id = job_id WHERE jobs.stage = 'classification' AND item_id = ANY(:ids)
""")


def slowly(request):
    time.sleep(0.5)
    return REFUSE


def throughput(home, engine, size, round_name):
    home.call("scale", f"classification={size}")
    eventually(lambda: len(psutil.Process(home.pids()["classification"]).children()) == size)
    # Extraction stays paused, or on two cores it would take the CPU that this queue is being measured on.
    home.call("pause", "classification", "extraction")
    texts = [f"Some thoughts on the glaze, {round_name}, number {number} of {size}." for number in range(20 * size)]
    ids = home.ingest(*(post.mail("PO-26-1002", each) for each in texts))
    eventually(lambda: home.status()["queues"]["classification"]["depth"] == len(ids))
    home.call("resume", "classification")
    with engine.connect() as connection:
        eventually(lambda: not time.sleep(0.5) and not depths(connection)["classification"].depth)
    with engine.connect() as connection:
        return float(connection.scalar(SPAN, {"ids": ids}))


def main():
    with tempfile.TemporaryDirectory() as folder, Providers(slowly) as providers:
        home = Home(Path(folder), **providers.environment("anthropic"))
        home.import_tables()
        with home.up():
            engine = database.create(Services(home.path).postgres.url())
            # New workers load the local model on their first mail.
            rates = [[throughput(home, engine, size, name) for name in ("first", "second")][-1] for size in (2, 16)]
    sys.stdout.write(
        f"2 workers: {rates[0]:.1f} mails a second. 16: {rates[1]:.1f}, which is {rates[1] / rates[0]:.1f} x\n"
    )


if __name__ == "__main__":
    main()
