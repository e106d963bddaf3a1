"""The subscriber that is a task in someone else's Celery app, on their broker."""

import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import redis
from amqp.exceptions import AMQPError, NotFound
from celery import Celery
from kombu.exceptions import KombuError
from pydantic import SecretStr

from models.states import Stage
from pipeline.core.errors import Retryable
from pipeline.core.settings.subscribers import CelerySubscription, check_broker_url
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.notices import Notice
from pipeline.decisions.delivery.subscribers import revealed

_PERSISTENT = 2


class CeleryTask:
    def __init__(self, settings: CelerySubscription, home: Path, our_redis: SecretStr | None) -> None:
        self._settings, self._home, self._our_redis = settings, home, our_redis
        self._app = Celery("subscriber", set_as_current=False)
        self._producer: Any = None

    def send(self, event: Event | Notice) -> None:
        # Celery logs `argsrepr`, which by default spells out the arguments.
        message = self._app.amqp.as_task_v2(
            event.id, self._settings.task, args=[event.model_dump(mode="json")], argsrepr=f"({event.id!r},)"
        )
        self._using(
            lambda producer: producer.publish(
                message.body,
                exchange="",
                routing_key=self._settings.queue,
                headers=message.headers,
                serializer="json",
                delivery_mode=_PERSISTENT,
                timeout=self._settings.timeout_seconds,
                confirm_timeout=self._settings.timeout_seconds,
                **message.properties,
            )
        )

    def check(self) -> str:
        self._using(lambda _producer: None)
        self._close()
        return f"its broker answers. Events go to {self._settings.task} in the queue {self._settings.queue}"

    def _using(self, act: Callable[[Any], object]) -> None:
        was_open = self._producer is not None
        try:
            self._producer = self._producer or self._open()
            if self._producer.connection.transport.driver_type == "amqp":
                # A broker drops what is sent to no queue. Only the owner can declare it, with its own options.
                self._producer.channel.queue_declare(self._settings.queue, passive=True)
            act(self._producer)
        except (KombuError, AMQPError, redis.RedisError, OSError, ValueError) as error:
            self._close()
            if not was_open:
                raise self._explained(error) from None
            # A connection that lay idle through a restart of the broker fails once.
            self._using(act)

    def _open(self) -> Any:
        url = revealed("broker_url", self._settings.broker_url, self._home, check_broker_url)
        ours = self._our_redis
        if ours and ours.get_secret_value() == url and self._settings.queue in list(Stage):
            raise Retryable("subscriber_setup", f"its queue {self._settings.queue} is postroom's own. Name another")
        seconds = self._settings.timeout_seconds
        waits = dict.fromkeys(["socket_timeout", "socket_connect_timeout", "read_timeout", "write_timeout"], seconds)
        options = {**waits, **self._settings.transport_options, "max_retries": 0, "confirm_publish": True}
        # Named here, since CELERY_BROKER_URL would win over a broker in the app's settings.
        connection = self._app.connection_for_write(
            url, connect_timeout=seconds, transport_options=options, **_tls(url)
        )
        try:
            return self._app.amqp.Producer(connection.default_channel, auto_declare=False)
        except BaseException:
            connection.collect()
            raise

    def _close(self) -> None:
        producer, self._producer = self._producer, None
        with suppress(KombuError, AMQPError, redis.RedisError, OSError):
            if producer and producer.connection:
                producer.connection.release()

    def _explained(self, error: BaseException) -> Retryable:
        if isinstance(error, NotFound):
            return Retryable("queue_missing", f"its broker has no queue {self._settings.queue}. Start its worker once")
        # The message may hold the URL, and the URL a password.
        cause = type(error.__cause__ or error).__name__
        return Retryable(
            "broker_unreachable", f"its broker cannot be used: {cause}. Check broker_url, and that it is up"
        )


def _tls(url: str) -> dict[str, Any]:
    """Kombu checks no certificate unless it is told to."""
    if "ssl_" in urlsplit(url).query:
        return {}
    if url.startswith("rediss:"):
        return {"ssl": {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}}
    if url.startswith("amqps:"):
        # With no name given, the client checks the certificate against the broker's.
        return {"ssl": {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None}}
    return {}
