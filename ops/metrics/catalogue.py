"""Every metric, with its meaning and labels. A label holds a word of ours or a name from the settings, never mail."""

from enum import Enum
from typing import NamedTuple


class Metric(Enum):
    """Each is published as `postroom_` and its name in lower case. One that ends in `_total` is a counter."""

    BUILD_INFO = "The version that serves these metrics.", "version"
    DATABASE_UP = ("Whether Postgres answered every query of this scrape.",)
    REDIS_UP = ("Whether Redis answered this scrape.",)
    PROCESSES_LISTENING = "Processes that are listening, on any host.", "process"

    QUEUE_DEPTH = "Jobs that are queued, running or waiting to retry.", "queue"
    QUEUE_RUNNING = "Jobs that a worker has claimed.", "queue"
    QUEUE_READY = "Jobs that are due, and that no pause or outage holds up.", "queue"
    QUEUE_OLDEST_SECONDS = "The age of the oldest unfinished job.", "queue"
    QUEUE_WAIT_SECONDS = "How long the oldest ready job has been due.", "queue"
    QUEUE_FAILED = "Jobs that have failed for good, and wait for a replay.", "queue"
    QUEUE_PAUSED = "Whether an operator has paused the queue.", "queue"
    FAILED_JOBS = "Jobs that have failed for good, by cause.", "queue", "error_type"
    OUTAGE_SECONDS = "How long what a queue or lane depends on has been down.", "queue", "lane", "error_type"

    RECENT_ATTEMPTS = "Attempts that ended in the last five minutes.", "queue", "outcome"
    RECENT_ERRORS = "Attempts that met an error in the last five minutes.", "queue", "error_type"
    RECENT_STAGE_SECONDS = "The working time of jobs done in the last five minutes.", "queue", "percentile"

    RECENT_ITEMS = "Items that arrived in the last hour, by how they stand now.", "state"
    RECENT_DISPOSITIONS = "Items that arrived in the last hour and have a disposition.", "disposition"
    ITEMS_WAITING = "Items that wait for review, or have failed.", "state"
    ITEMS_WAITING_OLDEST_SECONDS = "How long ago the oldest of those items arrived.", "state"

    MODEL_COST_DOLLARS_TOTAL = ("What hosted models have cost in all.",)
    MODEL_SPENT_TODAY_DOLLARS = ("What hosted models have cost since midnight UTC.",)
    MODEL_BUDGET_DOLLARS = ("The daily budget for hosted models.",)
    MODEL_OUTAGE_SECONDS = "How long a hosted model has been down, while jobs still try it.", "model"
    RECENT_MODEL_CALLS = "Calls to hosted models in the last five minutes.", "model", "step", "outcome"
    RECENT_MODEL_COST_DOLLARS = "What calls cost in the last five minutes.", "model", "step"

    SOURCE_LAST_FETCH_TIMESTAMP_SECONDS = "When a source last fetched well. 0 if it never has.", "source", "kind"
    SOURCE_FAILING = "Whether a source's last try met an error.", "source", "kind"

    def __init__(self, meaning: str, *labels: str) -> None:
        self.meaning, self.labels = meaning, labels

    @property
    def published_name(self) -> str:
        return f"postroom_{self.name.lower()}"

    def of(self, value: float, *labels: str) -> "Sample":
        return Sample(self, float(value), labels)


class Sample(NamedTuple):
    metric: Metric
    value: float
    labels: tuple[str, ...]
