"""Each process says in Redis that it is listening, which is how `status` knows on any host."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import redis

from workers.redis_client import connect

KEY = "postroom:listening"
EVERY_SECONDS = 4
STALE_SECONDS = 14

# Scripts, so that Redis's clock is the only one.
_BEAT = "redis.call('ZADD', KEYS[1], redis.call('TIME')[1], ARGV[1])"
_LIST = """
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, redis.call('TIME')[1] - ARGV[1])
return redis.call('ZRANGE', KEYS[1], 0, -1)
"""


class Listener(NamedTuple):
    name: str
    host: str
    pid: int

    @property
    def node(self) -> str:
        """A pool's name in Celery."""
        return f"{self.name}-{self.pid}@{self.host}"

    @property
    def is_local(self) -> bool:
        return self.host == socket.gethostname()

    @property
    def is_dead(self) -> bool:
        """A heartbeat outlives its process by some seconds, which we can see through on our own host."""
        if not self.is_local:
            return False
        try:
            os.kill(self.pid, 0)
            state = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
        except PermissionError:
            return False
        except OSError:
            return True
        return state == b"Z"


class Heartbeat:
    def __init__(self, redis_url: str, name: str) -> None:
        self._redis = connect(redis_url)
        self._member = f"{name} {socket.gethostname()} {os.getpid()}"

    def beat(self) -> None:
        with suppress(redis.RedisError):
            self._redis.eval(_BEAT, 1, KEY, self._member)

    def stop(self) -> None:
        with suppress(redis.RedisError):
            self._redis.zrem(KEY, self._member)


@contextmanager
def beating(redis_url: str, name: str) -> Iterator[None]:
    """Beats from a thread, for a process whose own loop may block for long."""
    heartbeat, over = Heartbeat(redis_url, name), threading.Event()

    def keep() -> None:
        heartbeat.beat()
        while not over.wait(EVERY_SECONDS):
            heartbeat.beat()

    thread = threading.Thread(target=keep, name="heartbeat", daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
        heartbeat.stop()


def listeners(redis_url: str) -> list[Listener]:
    """Nobody, if Redis is out of reach."""
    try:
        with connect(redis_url) as client:
            members: Any = client.eval(_LIST, 1, KEY, str(STALE_SECONDS))
    except redis.RedisError:
        return []
    heard = (Listener(name, host, int(pid)) for name, host, pid in (member.decode().split() for member in members))
    return [each for each in heard if not each.is_dead]
