"""A real Celery pool with an endless backlog, which grows and shrinks several times and prints what came of it."""

import json
import os
import signal
import sys
import time

from celery import bootsteps, signals

from workers import broker
from workers.resizing import resize

SIZES = [1, 4] * 4 + [1]


def main(redis_url):
    app = broker.create_app(redis_url)
    app.set_current()
    app.set_default()
    sizes, seen = list(SIZES), {"failures": [], "reported": []}

    @app.task(name="work", lazy=False)
    def work():
        app.send_task("work", queue="busy")
        time.sleep(0.005)

    def beat(consumer):
        info = consumer.pool.info
        if sizes and len(info["processes"]) == sizes[0] == info["writes"]["inqueues"]["total"]:
            seen["reported"].append(info["max-concurrency"])
            sizes.pop(0)
            if not sizes:
                os.kill(os.getpid(), signal.SIGTERM)
        if sizes:
            resize(consumer, sizes[0])

    class Resizing(bootsteps.StartStopStep):
        requires = ("celery.worker.consumer.tasks:Tasks",)

        def start(self, consumer):
            consumer.timer.call_repeatedly(0.05, beat, (consumer,))

    for _ in range(30):
        app.send_task("work", queue="busy")
    signals.task_failure.connect(lambda exception, **_: seen["failures"].append(repr(exception)), weak=False)
    app.steps["consumer"].add(Resizing)
    app.Worker(queues=["busy"], concurrency=4, without_gossip=True, without_mingle=True, quiet=True).start()
    sys.stdout.write(json.dumps(seen))


if __name__ == "__main__":
    main(sys.argv[1])
