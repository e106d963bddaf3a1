"""One scrape. It answers even while Postgres or Redis is down, and then says so."""

from collections.abc import Iterator

import structlog
from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.core import Metric as Family
from sqlalchemy import text
from sqlalchemy.exc import SQLAlchemyError

from ops import processes
from ops.metrics import hosted, ledger, mail
from ops.metrics.catalogue import Metric, Sample
from pipeline.core.version import VERSION
from workers.heartbeat import listeners
from workers.redis_client import answers
from workers.runtime import Runtime

log = structlog.get_logger()

_READERS = (
    ledger.queues,
    ledger.troubles,
    ledger.recent_attempts,
    mail.sources,
    mail.recent_items,
    mail.waiting_items,
    hosted.cost,
    hosted.recent_calls,
    hosted.outages,
)
# One snapshot, so that the figures agree. After a backlog, stale statistics would have whole tables read.
_SET_UP = text(
    "SELECT set_config('statement_timeout', '5s', true), set_config('enable_seqscan', 'off', true),"
    " set_config('jit', 'off', true), set_config('max_parallel_workers_per_gather', '0', true)"
)


class Scraper:
    def __init__(self, runtime: Runtime, redis_url: str) -> None:
        self._settings, self._redis_url = runtime.settings, redis_url
        self._engine = runtime.engine.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)

    def scrape(self) -> bytes:
        return generate_latest(self)

    def collect(self) -> Iterator[Family]:
        samples = [
            Metric.BUILD_INFO.of(1, VERSION),
            Metric.MODEL_BUDGET_DOLLARS.of(float(self._settings.models.daily_budget)),
            *self._from_postgres(),
            *self._from_redis(),
        ]
        for metric in Metric:
            kind = CounterMetricFamily if metric.name.endswith("_TOTAL") else GaugeMetricFamily
            family = kind(metric.published_name, metric.meaning, labels=metric.labels)
            for sample in samples:
                if sample.metric is metric:
                    family.add_metric(sample.labels, sample.value)
            yield family

    def _from_postgres(self) -> list[Sample]:
        try:
            with self._engine.begin() as connection:
                connection.execute(_SET_UP)
                return [Metric.DATABASE_UP.of(1), *(sample for read in _READERS for sample in read(connection))]
        except SQLAlchemyError as error:
            log.warning("the metrics could not be read from the database", exc_info=error)
            return [Metric.DATABASE_UP.of(0)]

    def _from_redis(self) -> list[Sample]:
        if not answers(self._redis_url):
            return [Metric.REDIS_UP.of(0)]
        heard = [each.name for each in listeners(self._redis_url)]
        counts = (Metric.PROCESSES_LISTENING.of(heard.count(name), name) for name in processes.wanted(self._settings))
        return [Metric.REDIS_UP.of(1), *counts]
