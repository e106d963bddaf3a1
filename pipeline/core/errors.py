"""The ways in which work stops. Every message here is logged and shown, so none may hold mail content or a secret."""


class SetupError(Exception):
    """A wrong call, file or setting, or a server out of reach. The message tells the operator what to mend."""


class StageError(Exception):
    """A failure that a stage foresaw. `kind` is a short snake_case name by which failures are grouped."""

    def __init__(self, kind: str, summary: str) -> None:
        super().__init__(summary)
        self.kind = kind
        self.summary = summary


class Retryable(StageError):
    """Something that we depend on is out of order. The job is tried again, no sooner than `retry_after` seconds."""

    def __init__(self, kind: str, summary: str, *, retry_after: float | None = None) -> None:
        super().__init__(kind, summary)
        self.retry_after = retry_after


class Permanent(StageError):
    """Another try would end the same way. The job fails at once."""


class NeedsReview(StageError):
    """Only a person can move this job on."""


class Postpone(Exception):
    """The job is sound but cannot run yet, or must run in a `lane`. This spends no attempt."""

    def __init__(self, reason: str, *, seconds: float = 0, lane: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.seconds = seconds
        self.lane = lane
