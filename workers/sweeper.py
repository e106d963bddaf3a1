"""The process that makes sure that no job is forgotten. Any number of them may run."""

import math
from functools import partial

from pipeline.admin.care.retention import Caretaker
from pipeline.decisions import aliases
from pipeline.ledger import sweep, turns
from pipeline.ledger.depths import has_live
from pipeline.records import sent, waiting
from pipeline.review.deciding.due import apply_due
from workers import heartbeat, schedule
from workers.runtime import Runtime
from workers.schedule import Chore


def serve(runtime: Runtime, redis_url: str) -> None:
    pulse = heartbeat.Heartbeat(redis_url, "sweeper")
    ledger = runtime.settings.ledger
    often = min(2, ledger.lease_seconds / 2)
    with_open_jobs = [
        Chore("take over", often, partial(sweep.take_over_expired, runtime.ledger)),
        Chore("find lost", often, partial(sweep.find_lost, runtime.ledger, {})),
        Chore("publish", max(0.05, min(0.5, ledger.retry_base_seconds)), partial(sweep.publish_due, runtime.ledger)),
        Chore("call turns", 0.5, partial(turns.call_free, runtime.ledger)),
    ]

    def look() -> None:
        """While no job is open, this one question is all that the ledger is asked."""
        with runtime.reading() as connection:
            is_idle = not has_live(connection)
        for chore in with_open_jobs:
            if is_idle or chore.due == math.inf:
                chore.due = math.inf if is_idle else 0

    chores = [
        Chore("look", 1, look),
        *with_open_jobs,
        Chore("apply decisions", 2, partial(apply_due, runtime.engine, runtime.make_applier, seconds=2)),
        Chore("repair", 30, partial(sweep.repair_stranded, runtime.ledger)),
        Chore("wake for aliases", 30, partial(aliases.wake_missed, runtime.ledger)),
        Chore("anchor sent mail", 5, partial(sent.settle_due, runtime.sent_book)),
        Chore("expire sent mail", 3600, partial(waiting.expire, runtime.engine, runtime.settings.sent.wait_days)),
        Chore("retention", 3, Caretaker(runtime.engine, runtime.blobs, runtime.settings.retention).take_turn),
        Chore("heartbeat", heartbeat.EVERY_SECONDS, pulse.beat),
    ]
    schedule.run_chores(chores, schedule.stop_signal())
    pulse.stop()
