"""Whether a call to a model may go now. No database or clock is involved."""

from dataclasses import dataclass, replace

from pipeline.meaning.router.billing import STATES

#: So many failures in a row mean that the model is down.
FAILURES = 3
#: A worker sleeps through a wait this short, which is cheaper than running its job again.
LONGEST_SLEEP = 1.0
#: The pause between probes grows to this many times the ledger's first backoff.
LONGEST_PAUSE = 16
LONGEST_SPREAD = 120
LONGEST_QUEUE = 900
OUT_OF_ORDER = "is out of order"


@dataclass(frozen=True)
class Gate:
    """One model's pace and health. The times are in seconds."""

    #: When the rate limit next has room.
    next_call: float = 0
    #: When the last job that the rate limit turned away was told to come back.
    last_return: float = 0
    closed_until: float = 0
    #: While a probe is out, when it is given up for lost.
    probe_until: float = 0
    failing_since: float = 0
    failures: int = 0
    #: One of `STATES`, where the last failure was the account's.
    unpaid: str = ""


@dataclass(frozen=True)
class Limits:
    #: Between two calls.
    interval: float
    #: The first pause after an outage begins.
    pause: float
    timeout: float


@dataclass(frozen=True)
class Turn:
    gate: Gate
    wait: float
    #: Why the job must come back after `wait`. None means that it may call then.
    refusal: str | None = None


def take_turn(gate: Gate, now: float, limits: Limits, chance: float) -> Turn:
    is_down = gate.failures >= FAILURES
    if now < gate.closed_until or now < gate.probe_until:
        # The longer an outage has lasted, the less often a backlog comes back to look.
        spread = min((now - gate.failing_since) / 4, LONGEST_SPREAD) if is_down else 0
        wait = max(gate.closed_until - now, 0) + max(spread, limits.pause / 2) * (1 + chance) / 2
        return Turn(gate, wait, STATES.get(gate.unpaid, OUT_OF_ORDER) if is_down else "asked for a pause")
    start = max(gate.next_call, now)
    if start - now > LONGEST_SLEEP:
        # Each job gets a time of its own, so a backlog returns at the permitted rate and not as a herd.
        back = max(gate.last_return + limits.interval, start)
        if back - now > LONGEST_QUEUE:
            return Turn(gate, LONGEST_QUEUE * (1 + chance) / 2, "is at its rate limit")
        return Turn(replace(gate, last_return=back), back - now, "is at its rate limit")
    probe_until = start + limits.timeout if is_down else 0
    return Turn(replace(gate, next_call=start + limits.interval, probe_until=probe_until), start - now)


def after_outage(gate: Gate, now: float, retry_after: float | None, limits: Limits, unpaid: str = "") -> Gate:
    """The pause is as long as the outage so far. It thus doubles with each probe, however many calls failed at once."""
    since = gate.failing_since if gate.failures else now
    pause = retry_after or 0
    # An account's refusal needs no second try to be believed.
    failures = max(gate.failures + 1, FAILURES if unpaid else 0)
    if failures >= FAILURES and not retry_after:
        pause = min(max(now - since, limits.pause), limits.pause * LONGEST_PAUSE)
    closed_until = max(gate.closed_until, now + pause) if pause else gate.closed_until
    return replace(
        gate, failures=failures, failing_since=since, closed_until=closed_until, probe_until=0, unpaid=unpaid
    )
