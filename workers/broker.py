"""The Celery app's settings, and the waker that sends its messages. Redis holds nothing that Postgres does not."""

import json
import os
import ssl
import threading
import time
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import redis
import structlog
from celery import Celery
from kombu.exceptions import KombuError

from models.states import Stage
from pipeline.core.errors import SetupError
from workers.redis_client import SOCKET_SECONDS, connect

log = structlog.get_logger()

#: How long a waker leaves a broker alone after it could not reach it.
REST_SECONDS = 1
SENT_AT = "sent_at"


def task_name(stage: Stage) -> str:
    return f"postroom.{stage}"


def create_app(redis_url: str, name: str = "postroom") -> Celery:
    app = Celery(name, set_as_current=False)
    app.conf.update(
        broker_read_url=_for_celery(redis_url),
        broker_write_url=_for_celery(redis_url),
        broker_url=_for_celery(redis_url),
        # The sweeper sends again what is lost. Kombu's own redelivery adds nothing, and can kill a busy worker.
        broker_transport_options={"ack_emulation": False, "socket_connect_timeout": SOCKET_SECONDS},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_acks_late=True,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_disable_rate_limits=True,
        worker_lost_wait=1,
        worker_send_task_events=True,
        worker_proc_alive_timeout=60,
    )
    if redis_url.startswith("rediss:") and "ssl_cert_reqs" not in redis_url:
        # Kombu checks no certificate unless it is told to.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    return app


def check(redis_url: str) -> None:
    try:
        with connect(redis_url) as client:
            client.ping()
    except (redis.RedisError, ValueError) as error:
        parts = urlsplit(redis_url)
        raise SetupError(f"cannot use Redis at {parts.netloc.rpartition('@')[2] or parts.path}: {error}") from None


def _for_celery(redis_url: str) -> str:
    if redis_url.startswith("unix://"):
        return redis_url.replace("unix://", "redis+socket://", 1).replace("db=", "virtual_host=", 1)
    return redis_url


class CeleryWaker:
    def __init__(self, redis_url: str, app: Celery | None = None) -> None:
        self._app = app or create_app(redis_url)
        self._redis = connect(redis_url)
        self._resting_until = 0.0
        self._lock = threading.Lock()
        self._producer: Any = None
        os.register_at_fork(after_in_child=self._forget)

    def wake(self, stage: Stage, job_ids: Sequence[int]) -> bool:
        if time.monotonic() < self._resting_until:
            return False
        with self._lock:
            try:
                self._producer = self._producer or self._new_producer()
                self._app.send_task(
                    task_name(stage),
                    [list(job_ids)],
                    queue=stage.value,
                    headers={SENT_AT: time.time()},
                    producer=self._producer,
                    retry=False,
                    ignore_result=True,
                )
            except (KombuError, redis.RedisError, OSError):
                log.warning("cannot reach Redis, so the sweeper will send this work later", stage=stage)
                self._producer, self._resting_until = None, time.monotonic() + REST_SECONDS
                return False
        return True

    def oldest_message_time(self, stage: Stage) -> float | None:
        try:
            message: Any = self._redis.lindex(stage.value, -1)
        except redis.RedisError as error:
            raise ConnectionError(type(error).__name__) from None
        try:
            return float(json.loads(message)["headers"][SENT_AT]) if message else None
        except (ValueError, KeyError, TypeError):
            # Not a message of ours. Until a worker has dropped it, nothing behind it counts as lost.
            return 1.0

    def _new_producer(self) -> Any:
        options = {"max_retries": 0, "socket_timeout": SOCKET_SECONDS}
        return self._app.amqp.Producer(self._app.connection_for_write(transport_options=options), auto_declare=False)

    def _forget(self) -> None:
        self._lock, self._producer = threading.Lock(), None
