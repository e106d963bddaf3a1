from itertools import accumulate, pairwise

from hypothesis import given
from hypothesis import strategies as st

from pipeline.core.settings.models import ProviderSettings
from pipeline.meaning.router.pacing import FAILURES, LONGEST_PAUSE, LONGEST_QUEUE, Gate, Limits, after_outage, take_turn

LIMITS = Limits(interval=0.5, pause=2, timeout=60)
START = 1000.0


def down(failures=FAILURES):
    gate = Gate()
    for _ in range(failures):
        gate = after_outage(gate, START, None, LIMITS)
    return gate


@given(st.lists(st.floats(0, 1), max_size=60))
def test_calls_are_never_closer_than_the_limit_allows_however_they_arrive(gaps):
    gate, calls = Gate(), []
    for now in accumulate(gaps, initial=START):
        turn = take_turn(gate, now, LIMITS, 0.5)
        gate = turn.gate
        calls += [] if turn.refusal else [now + turn.wait]
    assert calls[0] == START
    assert all(later - earlier >= LIMITS.interval - 1e-9 for earlier, later in pairwise(calls))


def test_a_job_that_the_limit_turned_away_gets_through_when_it_comes_back():
    gate, returns = Gate(), []
    for _ in range(100):
        turn = take_turn(gate, START, LIMITS, 0.5)
        gate = turn.gate
        returns += [START + turn.wait] if turn.refusal else []
    assert len(returns) == 97
    for now in returns:
        turn = take_turn(gate, now, LIMITS, 0.5)
        gate = turn.gate
        assert turn.refusal is None


def test_no_job_is_sent_away_for_so_long_that_a_raised_limit_would_not_reach_it():
    turn = take_turn(Gate(next_call=START + 5, last_return=START + 10**6), START, LIMITS, 1)
    assert turn.wait == LONGEST_QUEUE


def test_the_default_limit_turns_none_of_32_workers_on_a_half_second_model_away():
    limits, gate = Limits(60 / ProviderSettings().requests_per_minute, 2, 60), Gate()
    for call in range(32 * 100):
        turn = take_turn(gate, START + 0.5 * (call // 32), limits, 0.5)
        gate = turn.gate
        assert turn.refusal is None


def test_a_stray_failure_closes_nothing():
    assert take_turn(down(FAILURES - 1), START, LIMITS, 0).refusal is None


def test_many_calls_that_fail_together_cause_only_the_first_pause():
    assert down(50).closed_until == START + LIMITS.pause


def test_probes_come_one_at_a_time_at_doubling_intervals_up_to_a_ceiling():
    gate, pauses = down(), []
    for _ in range(7):
        now = gate.closed_until
        probe = take_turn(gate, now, LIMITS, 0)
        assert (probe.refusal, take_turn(probe.gate, now, LIMITS, 0).refusal) == (None, "is out of order")
        gate = after_outage(probe.gate, now, None, LIMITS)
        pauses.append(gate.closed_until - now)
    assert pauses == [2, 4, 8, 16, *[LIMITS.pause * LONGEST_PAUSE] * 3]


def test_a_probe_whose_worker_died_is_replaced():
    probe = take_turn(down(), START + 10, LIMITS, 0)
    assert take_turn(probe.gate, START + 10 + LIMITS.timeout, LIMITS, 0).refusal is None


def test_a_later_failure_does_not_shorten_a_pause_that_was_asked_for():
    paused = after_outage(down(), START, 300, LIMITS)
    assert after_outage(paused, START + 1, None, LIMITS).closed_until == START + 300
