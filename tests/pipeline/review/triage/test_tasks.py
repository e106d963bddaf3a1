from dataclasses import dataclass, replace
from datetime import UTC, datetime

import pytest

from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Group, Task, group_of, grouped
from pipeline.review.triage.threshold import Threshold


@dataclass
class Item:
    group: Group
    confidence: float
    since: datetime


def day(number):
    return datetime(2026, 6, number, tzinfo=UTC)


@pytest.mark.parametrize(
    ("task", "confidence", "options", "group"),
    [
        (Task.TRIAGE, 0.95, {}, Group.AUTO_ROUTABLE),
        (Task.TRIAGE, 0.949, {}, Group.SUGGESTED),
        (Task.TRIAGE, 0.6, {}, Group.SUGGESTED),
        (Task.TRIAGE, 0.59, {}, Group.UNCERTAIN),
        (Task.TRIAGE, 0.99, {"held": True}, Group.SUGGESTED),
        (Task.TRIAGE, 0.96, {"auto_routable_at": 0.97}, Group.SUGGESTED),
        (Task.TRIAGE, 0.99, {"flagged": True}, Group.FLAG),
        (Task.DISCARD, 0.99, {}, Group.DISCARD),
        (Task.FLAG, 1, {}, Group.UNCERTAIN),
        (None, 0, {}, Group.UNCERTAIN),
    ],
)
def test_a_task_and_its_confidence_give_one_group(task, confidence, options, group):
    assert group_of(task, confidence, **options) is group


def test_flags_come_first_and_a_group_is_ordered_by_confidence_then_age():
    new, old, sure = (Item(Group.SUGGESTED, *each) for each in ((0.7, day(9)), (0.7, day(1)), (0.9, day(20))))
    groups = grouped([new, old, sure])
    assert list(groups)[:3] == [Group.FLAG, Group.AUTO_ROUTABLE, Group.SUGGESTED]
    assert groups[Group.SUGGESTED] == [sure, old, new]


def test_only_a_more_confident_suggestion_replaces_another():
    standing = TaskSuggestion(Task.TRIAGE, 0.8, "", "test", day(1))
    assert standing.replaces(None)
    assert [replace(standing, confidence=each).replaces(standing) for each in (0.7, 0.8, 0.81)] == [False, False, True]


def test_three_overrides_in_a_row_raise_the_threshold_and_say_so():
    raised = Threshold().overridden().overridden().overridden()
    assert raised == Threshold(0.97)
    assert "rose from 0.95 to 0.97" in raised.notice_since(Threshold())


def test_a_confirmation_ends_a_run_of_overrides_unless_it_was_in_bulk():
    twice = Threshold().overridden().overridden()
    assert twice.confirmed().overridden().value == 0.95
    assert twice.confirmed(bulk=True).overridden().value == 0.97


def test_confirmations_lower_the_threshold_slowly_and_only_so_far():
    values = [threshold := Threshold()] + [threshold := threshold.confirmed().lowered() for _ in range(300)]
    assert [values[times].value for times in (19, 20, 40, 300)] == [0.95, 0.94, 0.93, 0.9]
