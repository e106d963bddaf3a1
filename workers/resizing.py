"""Changes the size of a running pool, and never ends a child that has a job."""

from contextlib import suppress
from typing import Any

from celery.worker import state

#: A child that is let go ends within a second.
_LEAVING_SECONDS = 3


def resize(consumer: Any, wanted: int) -> None:
    """Call it from the consumer's own loop, again and again: a busy pool shrinks as its children fall idle."""
    pool = consumer.pool
    # With no more messages than the wanted size, the other children fall idle even under a backlog.
    consumer.initial_prefetch_count = consumer.qos.value = wanted
    if wanted > pool.num_processes:
        pool.grow(wanted - pool.num_processes)
        pool.maintain_pool()
    # Celery takes a child for idle until it hears that the child has begun the job that it was handed.
    elif wanted < pool.num_processes and state.reserved_requests <= state.active_requests:
        _shrink(pool, pool.num_processes - wanted)
    # What Celery reports as the pool's size.
    pool.limit = pool.num_processes


def _shrink(pool: Any, surplus: int) -> None:
    # A child that has been told to go counts as idle until it is gone, and would be let go twice.
    if _leaving(pool):
        return
    with suppress(ValueError):
        pool.shrink(surplus)
    # It would be handed jobs, too.
    for child in _leaving(pool):
        child.join(_LEAVING_SECONDS)
    pool.maintain_pool()


def _leaving(pool: Any) -> list[Any]:
    return [child for child in pool._pool._pool if child._controlled_termination]
