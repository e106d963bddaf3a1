"""A business's own Celery app, which knows nothing of postroom. Run it with its broker and a file to write to."""

import json
import sys
from pathlib import Path

from celery import Celery

if __name__ == "__main__":
    broker_url, path = sys.argv[1:]
    app = Celery("logistics", broker=broker_url)

    @app.task(name="logistics.book_collection")
    def book_collection(event):
        with Path(path).open("a") as file:
            file.write(json.dumps(event) + "\n")

    app.worker_main(["worker", "--pool=solo", "--queues=bookings", "--without-mingle", "--without-gossip"])
