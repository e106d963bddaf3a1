"""A plain client of Redis, apart from Celery, whose import would be most of a health probe's cost."""

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

SOCKET_SECONDS = 3


def connect(redis_url: str) -> redis.Redis:
    url = redis_url.replace("redis+socket://", "unix://", 1).replace("virtual_host=", "db=", 1)
    timeouts = {"socket_timeout": SOCKET_SECONDS, "socket_connect_timeout": SOCKET_SECONDS}
    # One more try, for a connection that a restart of Redis has left dead.
    return redis.Redis.from_url(url, retry=Retry(NoBackoff(), 1), **timeouts)


def answers(redis_url: str) -> bool:
    try:
        with connect(redis_url) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
