"""Sends a labelled folder through the real fleet."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from ops import foreground, printing
from ops.evaluation.sandbox import throw_away_home
from ops.session import Broker, Session, connect
from pipeline.admin.evaluation import curve
from pipeline.admin.evaluation.gathering import gather
from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings
from pipeline.ledger.depths import count_busy
from pipeline.mail.paths import find_files
from pipeline.records.columns import OWN
from pipeline.records.importing import importing
from pipeline.records.reading import read_own
from pipeline.stages.intake import store_files


def evaluate(
    folder: Path, labels: Sequence[Label], settings: Settings, *, name: str, patience: float, shown: bool
) -> Report:
    """`name` is what the report calls these settings."""
    with _run(folder, labels, settings, patience, shown) as (session, item_ids):
        return gather(
            session.runtime.engine, session.runtime.actions, labels, item_ids, folder=str(folder), settings=name
        )


def learning_curve(
    folder: Path, labels: Sequence[Label], settings: Settings, *, examples: int | None, patience: float, shown: bool
) -> list[curve.Point]:
    """With `examples`, each action starts from only so many of its own."""
    with _run(folder, labels, settings, patience, shown) as (session, item_ids):
        with session.runtime.reading() as connection:
            cases = curve.cases_of(connection, labels, item_ids)
        handlers = session.runtime.handlers
        if examples is not None:
            handlers = curve.with_first_examples(handlers, examples)
        return curve.curve(cases, handlers, settings)


@contextmanager
def _run(
    folder: Path, labels: Sequence[Label], settings: Settings, patience: float, shown: bool
) -> Iterator[tuple[Session, list[str]]]:
    files = find_files([str(label.path_in(folder)) for label in labels])
    if mailbox := next((entry for entry in files if entry.is_mbox), None):
        raise SetupError(f"{mailbox.source} is an mbox, and a label is for one mail. Save each as an .eml file")
    paths = {what: folder / f"{what}.csv" for what in OWN}
    sheets = {what: read_own(what, path) for what, path in paths.items() if path.exists()}
    with throw_away_home(settings) as isolated, connect(isolated, Broker.REQUIRED) as session:
        with session.runtime.transaction() as transaction, importing(transaction) as work:
            for what, sheet in sheets.items():
                work.table(what, sheet)
        item_ids = [each.item_id for each in store_files(session.runtime.ledger, session.runtime.blobs, files)]
        with printing.progress(len(set(item_ids)), shown=shown) as report:
            _see_through(session, item_ids, patience, report)
        yield session, item_ids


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
