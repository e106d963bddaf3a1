"""The process that makes sure that no job is forgotten. Any number of them may run."""

from functools import partial

from pipeline.care.retention import Caretaker
from pipeline.ledger import sweep
from pipeline.review.deciding.due import apply_due
from pipeline.runtime import Runtime
from pipeline.sources import sent, waiting
from workers import heartbeat, schedule
from workers.schedule import Chore


def serve(runtime: Runtime, redis_url: str) -> None:
    pulse = heartbeat.Heartbeat(redis_url, "sweeper")
    often = min(2, runtime.settings.ledger.lease_seconds / 2)
    chores = [
        Chore("take over", often, partial(sweep.take_over_expired, runtime)),
        Chore("find lost", often, partial(sweep.find_lost, runtime, {})),
        Chore(
            "publish",
            max(0.05, min(0.5, runtime.settings.ledger.retry_base_seconds)),
            partial(sweep.publish_due, runtime),
        ),
        Chore("apply decisions", 1, partial(apply_due, runtime, seconds=2)),
        Chore("repair", 30, partial(sweep.repair_stranded, runtime)),
        Chore("anchor sent mail", 3, partial(sent.settle_due, runtime)),
        Chore("expire sent mail", 3600, partial(waiting.expire, runtime.engine, runtime.settings.sent.wait_days)),
        Chore("retention", 3, Caretaker(runtime).take_turn),
        Chore("heartbeat", heartbeat.EVERY_SECONDS, pulse.beat),
    ]
    schedule.keep(chores, schedule.stop_signal())
    pulse.stop()
