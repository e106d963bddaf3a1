"""The one place that sorts errors into the retryable, permanent and review paths."""

import math
import random
import time
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz

from sqlalchemy.exc import DBAPIError, InterfaceError, InternalError, OperationalError

from models.states import Outcome
from pipeline.core.errors import NeedsReview, Permanent, Retryable, SetupError
from pipeline.core.logs import places
from pipeline.core.settings.fleet import LedgerSettings

LONGEST_RETRY_AFTER = 24 * 3600


@dataclass(frozen=True)
class Setback:
    outcome: Outcome
    error_type: str
    summary: str
    delay: float = 0


def judge(error: Exception, tries: int, settings: LedgerSettings) -> Setback:
    """What follows from an error on a job's `tries`-th attempt. A foreign exception's message is never kept."""
    if isinstance(error, NeedsReview):
        return Setback(Outcome.REVIEW, error.kind, error.summary)
    if isinstance(error, Permanent):
        return Setback(Outcome.FAILED, error.kind, error.summary)
    passing = _as_retryable(error)
    if passing is None:
        where = f" at {places(error)[-1]}" if error.__traceback__ else ""
        return Setback(Outcome.FAILED, "unexpected_error", f"{type(error).__name__}{where}")
    if tries >= settings.retry_max_attempts:
        return Setback(Outcome.FAILED, passing.kind, passing.summary)
    delay = max(backoff(tries, settings, random.random()), min(passing.retry_after or 0, LONGEST_RETRY_AFTER))
    return Setback(Outcome.RETRY, passing.kind, passing.summary, delay)


def judge_crash(crashes: int, settings: LedgerSettings) -> Setback:
    """What follows when a job's worker has died or gone silent for the `crashes`-th time."""
    if crashes >= settings.max_crashes:
        return Setback(Outcome.FAILED, "worker_lost", f"its worker died or hung on each of {crashes} tries")
    return Setback(Outcome.RETRY, "worker_lost", "its worker died or hung")


def backoff(tries: int, settings: LedgerSettings, chance: float) -> float:
    """Doubles up to a ceiling, give or take a quarter, so that jobs that failed together do not return together."""
    plain = min(settings.retry_base_seconds * 2.0 ** min(tries - 1, 64), settings.retry_max_seconds)
    return plain * (0.75 + chance / 2)


def parse_retry_after(header: str | None) -> float | None:
    """The seconds that a Retry-After header asks for, given as a number or as a date."""
    try:
        seconds = float(header or "")
    except ValueError:
        moment = parsedate_tz(header)
        seconds = mktime_tz(moment) - time.time() if moment else 0
    return seconds if 0 < seconds < math.inf else None


def is_database_outage(error: BaseException) -> bool:
    """A lost connection, a deadlock, a full disk or a read-only standby, and not a fault in what was sent."""
    if not isinstance(error, DBAPIError) or (getattr(error.orig, "sqlstate", None) or "").startswith("54"):
        return False
    return error.connection_invalidated or isinstance(error, OperationalError | InterfaceError | InternalError)


def _as_retryable(error: Exception) -> Retryable | None:
    if isinstance(error, Retryable):
        return error
    if isinstance(error, SetupError):
        return Retryable("setup_error", str(error))
    if isinstance(error, DBAPIError) and is_database_outage(error):
        return Retryable("database_unavailable", f"Postgres: {type(error.orig).__name__}")
    if isinstance(error, OSError | MemoryError):
        return Retryable("system_error", type(error).__name__)
    return None
