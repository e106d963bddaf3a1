"""The faults. Each strikes a fleet that has work in hand, and returns when it is over."""

import resource
import time
from contextlib import suppress
from functools import partial

import psutil
import redis

from models.states import Stage
from tests.support.home import eventually


def kill_pool(stage, run):
    pool = run.process(stage)
    run.feed(until_running=stage)
    run.chance.choice([pool, *pool.children()]).kill()


def kill(name, run):
    process = run.process(name)
    run.feed(until_running=run.chance.choice(list(Stage)))
    process.kill()


def flush_redis(run):
    run.feed(until_running=Stage.INGESTION)
    with redis.Redis(unix_socket_path=str(run.home.path / "redis" / "redis.sock")) as client:
        client.flushall()


def freeze_worker(run):
    """It is woken only after its job has gone to another, so it then tries to commit a result that is stale."""
    children = run.process(Stage.EXTRACTION).children()
    while True:
        run.feed(until_running=Stage.EXTRACTION)
        for child in children:
            child.suspend()
        time.sleep(0.2)
        held = [job for (job,) in run.ask("SELECT id FROM jobs WHERE stage = 'extraction' AND state = 'running'")]
        try:
            if held:
                eventually(partial(_are_taken_over, run, held), run.patience)
                return
        finally:
            for child in children:
                child.resume()


def _are_taken_over(run, job_ids):
    return not run.ask("SELECT 1 FROM jobs WHERE id = ANY(%s) AND state = 'running'", [job_ids])


def refuse_writes(run):
    """With a file size limit of nothing, each write to a file fails: blobs, logs and Postgres's own."""

    def limit(size):
        for _ in range(2):
            for process in run.everything():
                with suppress(psutil.Error):
                    process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    run.feed(until_running=Stage.INGESTION)
    limit(0)
    time.sleep(run.spell)
    limit(resource.RLIM_INFINITY)


def hang_receiver(run):
    run.receiver.answering.clear()
    run.feed(until_running=Stage.DELIVERY)
    time.sleep(run.spell)
    run.receiver.answering.set()


def fail_receiver(run):
    run.receiver.status, before = 500, len(run.receiver.requests)
    run.feed(until_running=Stage.DELIVERY)
    eventually(lambda: len(run.receiver.requests) > before, run.patience)
    time.sleep(run.spell)
    run.receiver.status = 200


FAULTS = {
    **{f"a worker of {stage} is killed": partial(kill_pool, stage) for stage in Stage},
    **{f"{name} is killed": partial(kill, name) for name in ("sweeper", "redis", "postgres")},
    "redis is flushed": flush_redis,
    "a worker is frozen past its lease": freeze_worker,
    "the disk refuses writes": refuse_writes,
    "the receiver hangs": hang_receiver,
    "the receiver answers 500": fail_receiver,
}
