"""Measures how classification's throughput follows its concurrency, with a model that takes 500 ms to answer.

The rest of the fleet works on, and shares the cores.
"""

import sys
import tempfile
import time
from pathlib import Path

import psutil
from sqlalchemy import text

from ops.embedded import Services
from pipeline.core import database
from pipeline.ledger.depths import depths
from tests.support import post
from tests.support.home import Home, eventually
from tests.support.providers import REFUSE, Providers

SIZES = (1, 2, 8, 16)
SPAN = text("""
SELECT count(*) / extract(epoch FROM max(ended_at) - min(jobs.started_at))
FROM attempts JOIN jobs ON jobs.id = job_id WHERE jobs.stage = 'classification' AND item_id = ANY(:ids)
""")


def slowly(request):
    time.sleep(0.5)
    return REFUSE


def await_depth(engine, wanted):
    def is_reached():
        time.sleep(0.5)
        with engine.connect() as connection:
            return depths(connection)["classification"].depth == wanted

    eventually(is_reached)


def throughput(home, engine, size, round_name):
    home.call("scale", f"classification={size}")
    eventually(lambda: len(psutil.Process(home.pids()["classification"]).children()) == size)
    home.call("pause", "classification")
    texts = [f"Some thoughts on the glaze, {round_name}, number {number} of {size}." for number in range(20 * size)]
    ids = home.ingest(*(post.mail("PO-26-1002", each) for each in texts))
    await_depth(engine, len(ids))
    home.call("resume", "classification")
    await_depth(engine, 0)
    with engine.connect() as connection:
        return float(connection.scalar(SPAN, {"ids": ids}))


def main():
    with tempfile.TemporaryDirectory() as folder, Providers(slowly) as providers:
        home = Home(Path(folder), **providers.environment("anthropic"))
        # This measures workers that wait for a hosted model, and the local one would be bound by the cores.
        home.write("postroom.toml", 'models.steps.category = "anthropic"')
        home.import_tables()
        with home.up():
            engine = database.create(Services(home.path).postgres.url())
            # New workers load their libraries on their first mail.
            rates = {size: [throughput(home, engine, size, name) for name in ("first", "second")][-1] for size in SIZES}
    for few in SIZES[:2]:
        slow, fast = rates[few], rates[8 * few]
        sys.stdout.write(
            f"From {few} to {8 * few} workers: {slow:.1f} to {fast:.1f} mails a second, {fast / slow:.1f} x\n"
        )


if __name__ == "__main__":
    main()
