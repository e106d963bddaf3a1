import random

import pytest

from pipeline.meaning.hosted.standing import Trust, standing_of

LABELS = ["a", "b", "c", "d", "e", "f", "g", "nothing"]


def right(count):
    return [(LABELS[at % 3],) * 2 for at in range(count)]


@pytest.mark.parametrize(
    ("record", "trust"),
    [
        ([], Trust.ON_TRIAL),
        (right(4), Trust.ON_TRIAL),
        (right(5), Trust.TRUSTED),
        ([("a", "a")] * 50, Trust.ON_TRIAL),
        ([("a", "a")] * 50 + right(2), Trust.TRUSTED),
        ([("a", "b")] * 6 + right(50), Trust.TRUSTED),
        ([("a", "b")] * 7 + right(50), Trust.ON_TRIAL),
        ([("a", "b"), *right(7)], Trust.ON_TRIAL),
        ([("unsure", "b")] * 6 + right(50), Trust.TRUSTED),
        ([("unsure", "b")] * 5, Trust.IGNORED),
        ([("", "b")] * 16 + right(50), Trust.IGNORED),
        (right(15) + [("a", "b")] * 50, Trust.ON_TRIAL),
        (right(27) + [("a", "b")] * 50, Trust.TRUSTED),
    ],
)
def test_trust_follows_the_latest_record(record, trust):
    assert standing_of(record).trust is trust


def test_a_model_that_guesses_is_at_no_time_trusted():
    chance = random.Random(7)
    for _ in range(300):
        record = [(chance.choice(LABELS), chance.choice(LABELS)) for _ in range(40)]
        assert Trust.TRUSTED not in {standing_of(record[at:]).trust for at in range(40)}
