"""Imports 200,000 records and then changes them all, and measures how long a mail would have had to wait."""

import os
import sys
import tempfile
import time
from pathlib import Path

from sqlalchemy import select

from models.records import records
from ops.embedded import Services
from pipeline.core import database
from tests.support.home import Home

RECORDS = 200_000


def write(path, amount):
    with path.open("w") as file:
        file.write("PO No.,Vendor,Vendor e-mail,Vendor order no.,Total,Currency\n")
        for number in range(RECORDS):
            letters = "".join(chr(65 + number // 26**place % 26) for place in range(4))
            vendor = f"vendor{number % 5000}"
            file.write(f"45{number:08},{vendor} Ltd,sales@{vendor}.example,{letters}-{number},{amount},EUR\n")


def wait_of_a_mail(engine):
    """It takes the locks that storing a classification takes."""
    with engine.begin() as connection:
        start = time.monotonic()
        database.lock_shared(connection, database.Lock.RECORDS)
        connection.execute(
            select(records.c.id).filter_by(folded="4500000000").with_for_update(read=True, key_share=True)
        )
        return time.monotonic() - start


def main():
    with tempfile.TemporaryDirectory() as folder, Services(Path(folder)) as services:
        home, path = Home(Path(folder)), Path(folder) / "orders.csv"
        home.import_tables()
        services.use(services.postgres)
        engine = database.create(services.postgres.url())
        for name, amount in (("New", "120.00"), ("All changed", "130.00")):
            write(path, amount)
            start, longest = time.monotonic(), 0
            arguments = [sys.executable, "-m", "ops.cli", "records", "import", str(path), "--accept"]
            pid = os.spawnve(os.P_NOWAIT, sys.executable, arguments, {**os.environ, "POSTROOM_HOME": folder})
            while not (ended := os.wait4(pid, os.WNOHANG))[0]:
                longest = max(longest, wait_of_a_mail(engine))
                time.sleep(0.02)
            used = ended[2]
            sys.stdout.write(
                f"{name}: {time.monotonic() - start:.0f} s, of which {used.ru_utime + used.ru_stime:.0f} s were the "
                f"command's CPU, in {used.ru_maxrss / 1024:.0f} MB. A mail waited {longest:.2f} s at most\n"
            )
        engine.dispose()


if __name__ == "__main__":
    main()
