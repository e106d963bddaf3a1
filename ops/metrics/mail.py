"""The metrics of mail: where it comes from, and what became of it."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import Connection, func, select

from models.items import items
from models.states import Disposition, ItemState
from ops.metrics.catalogue import Metric, Sample
from ops.metrics.ledger import seconds_since
from pipeline.mail.sources.health import read_sources
from pipeline.review.states import WAITING_STATES, WAITS


def sources(connection: Connection) -> Iterator[Sample]:
    for source in read_sources(connection):
        fetched = source.fetched_at.timestamp() if source.fetched_at else 0
        yield Metric.SOURCE_LAST_FETCH_TIMESTAMP_SECONDS.of(fetched, source.name, source.kind)
        yield Metric.SOURCE_FAILING.of(source.failing_since is not None, source.name, source.kind)


def recent_items(connection: Connection) -> Iterator[Sample]:
    states = Counter({state.value: 0 for state in ItemState})
    dispositions = Counter({disposition.value: 0 for disposition in Disposition})
    groups = (items.c.state, items.c.disposition)
    arrived = select(*groups, func.count()).where(items.c.received_at > func.now() - timedelta(hours=1))
    for state, disposition, count in connection.execute(arrived.group_by(*groups)):
        states[state] += count
        if disposition:
            dispositions[disposition] += count
    yield from (Metric.RECENT_ITEMS.of(count, state) for state, count in states.items())
    yield from (Metric.RECENT_DISPOSITIONS.of(count, name) for name, count in dispositions.items())


def waiting_items(connection: Connection) -> Iterator[Sample]:
    waiting = select(items.c.state, func.count(), seconds_since(func.min(items.c.received_at))).where(WAITS)
    found = {state: (count, age) for state, count, age in connection.execute(waiting.group_by(items.c.state))}
    for state in (each.value for each in WAITING_STATES):
        count, age = found.get(state, (0, 0))
        yield Metric.ITEMS_WAITING.of(count, state)
        yield Metric.ITEMS_WAITING_OLDEST_SECONDS.of(age, state)
