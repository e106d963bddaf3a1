import time
from email.utils import formatdate

import pytest

from models.states import Outcome
from pipeline.core.errors import NeedsReview, Permanent, Retryable
from pipeline.core.settings.fleet import LedgerSettings
from pipeline.ledger.retry import backoff, judge, judge_crash, parse_retry_after

DEFAULTS = LedgerSettings()


@pytest.mark.parametrize(
    ("error", "outcome"),
    [
        (Retryable("down", "it is down"), Outcome.RETRY),
        (OSError("disk"), Outcome.RETRY),
        (Permanent("corrupt", "it is corrupt"), Outcome.FAILED),
        (ZeroDivisionError(), Outcome.FAILED),
        (NeedsReview("odd", "it is odd"), Outcome.REVIEW),
    ],
)
def test_each_error_takes_its_path(error, outcome):
    assert judge(error, 1, DEFAULTS).outcome is outcome


def test_the_message_of_a_foreign_exception_is_not_kept():
    assert "Dear Sir" not in judge(ValueError("Dear Sir"), 1, DEFAULTS).summary


def test_the_limit_on_attempts_includes_the_first():
    settings = LedgerSettings(retry_max_attempts=3)
    outcomes = [judge(Retryable("down", ""), tries, settings).outcome for tries in (1, 2, 3)]
    assert outcomes == [Outcome.RETRY, Outcome.RETRY, Outcome.FAILED]


def test_backoff_doubles_with_jitter_and_spans_three_days():
    assert [backoff(tries, DEFAULTS, 0.5) for tries in (1, 2, 3)] == [2, 4, 8]
    assert backoff(3, DEFAULTS, 0) < backoff(3, DEFAULTS, 1)
    days = sum(backoff(tries, DEFAULTS, 0.5) for tries in range(1, DEFAULTS.retry_max_attempts)) / 86400
    assert 3 <= days < 3.2


def test_retry_after_is_honoured():
    assert judge(Retryable("busy", "", retry_after=90), 1, DEFAULTS).delay == 90
    assert parse_retry_after("120") == 120
    assert 0 < parse_retry_after(formatdate(time.time() + 600, usegmt=True)) <= 600
    assert {parse_retry_after(header) for header in (None, "", "soon", "-4", "nan", "inf")} == {None}


def test_a_job_that_keeps_killing_its_worker_fails_after_three_tries():
    assert [judge_crash(crashes, DEFAULTS).outcome for crashes in (2, 3)] == [Outcome.RETRY, Outcome.FAILED]
