"""Sends a labelled folder through the real fleet."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from pathlib import Path

from ops import foreground, printing
from ops.evaluation.sandbox import throw_away_home
from ops.session import Broker, Session, connect
from pipeline.admin.evaluation.gathering import gather
from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings
from pipeline.ledger.depths import count_busy
from pipeline.mail.paths import find_files
from pipeline.records import importing, rows
from pipeline.stages.intake import store_files


def evaluate(
    folder: Path, labels: Sequence[Label], settings: Settings, *, name: str, patience: float, shown: bool
) -> Report:
    """`name` is what the report calls these settings."""
    files = find_files([str(label.path_in(folder)) for label in labels])
    if mailbox := next((entry for entry in files if entry.is_mbox), None):
        raise SetupError(f"{mailbox.source} is an mbox, and a label is for one mail. Save each as an .eml file")
    records = rows.read_records(path) if (path := folder / "records.csv").exists() else None
    sent = rows.read_sent(path) if (path := folder / "sent.csv").exists() else None
    with throw_away_home(settings) as isolated, connect(isolated, Broker.REQUIRED) as session:
        with session.runtime.transaction() as transaction:
            if records:
                importing.import_records(transaction, records)
            if sent:
                importing.import_sent(transaction, sent)
        item_ids = [each.item_id for each in store_files(session.runtime.ledger, session.runtime.blobs, files)]
        with printing.progress(len(set(item_ids)), shown=shown) as report:
            _see_through(session, item_ids, patience, report)
        return gather(
            session.runtime.engine, session.runtime.actions, labels, item_ids, folder=str(folder), settings=name
        )


def _see_through(session: Session, item_ids: Sequence[str], patience: float, report: Callable[[int], None]) -> None:
    """Unlike `postroom run`, it sits out a provider's pause, since nothing will finish these jobs later."""
    fewest, deadline = len(item_ids) + 1, 0.0
    while True:
        foreground.work_through(session, item_ids, report)
        with session.runtime.reading() as connection:
            waiting = count_busy(connection, item_ids, timedelta(seconds=patience))
        if waiting < fewest:
            fewest, deadline = waiting, time.monotonic() + patience
        if not waiting or time.monotonic() > deadline:
            return
        time.sleep(1)
