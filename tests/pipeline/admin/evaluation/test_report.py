import pytest

from pipeline.admin.evaluation.comparing import compare
from pipeline.admin.evaluation.labels import Label
from pipeline.admin.evaluation.marking import mark_mail
from pipeline.admin.evaluation.report import Report
from pipeline.core.errors import SetupError
from tests.support.labelled import action, expect, result

PUBLISHED, PROPOSED = result(action()), result(proposed=[action(confidence=0.6)])
WRONG, MISSED = result(action("goods.delayed", confidence=0.95)), result()


def report(*results, due="goods.ready"):
    labels = (Label(file=f"{n}.eml", tags=["odd"] * (n % 2), expect=expect(due)) for n in range(len(results)))
    mails = [mark_mail(label, got, {}) for label, got in zip(labels, results, strict=True)]
    return Report.of(mails, folder="labelled", settings="a.toml")


def test_figures_are_summed_in_all_by_action_and_by_tag():
    found = report(PUBLISHED, PROPOSED, PUBLISHED, WRONG, MISSED)
    assert {"wrong_actions": 1, "automated": 0.4, "automated_or_proposed": 0.6}.items() <= found.figures.items()
    assert "noise_closed" not in found.figures, "no label bears on it"
    ready, delayed = found.actions["goods.ready"], found.actions["goods.delayed"]
    assert (ready.due, ready.automated, ready.proposed, ready.missed, ready.wrong_actions) == (5, 2, 1, 2, 0)
    assert (delayed.due, delayed.wrong_actions) == (0, 1)
    assert (found.tags["odd"].due, found.tags["odd"].wrong_actions) == (2, 1)


def test_calibration_gives_each_range_its_precision_and_how_little_a_few_decisions_prove():
    low, high, top = report(PROPOSED, WRONG, *[PUBLISHED] * 9, result(action(confidence=1))).calibration
    assert (low.low, low.decisions, low.precision, low.at_least) == (0.6, 1, 1, 0.27)
    assert (high.low, high.decisions, high.right, high.mean_confidence, high.at_least) == (0.95, 10, 9, 0.968, 0.652)
    assert (top.high, top.decisions) == (1, 1)


def test_a_comparison_lists_the_mails_that_changed_with_the_worse_first():
    before, after = report(PUBLISHED, PROPOSED, MISSED, WRONG), report(PUBLISHED, PUBLISHED, WRONG, MISSED)
    changes = compare(before, after).changes
    assert [(each.file, each.verdict) for each in changes] == [
        ("2.eml", "worse"),
        ("1.eml", "better"),
        ("3.eml", "better"),
    ]
    assert changes[0].faults == ["goods.delayed: it is not due"]


@pytest.mark.parametrize("other", [report(PUBLISHED, PUBLISHED), report(PUBLISHED, due="goods.delayed")])
def test_runs_on_different_labels_are_not_compared(other):
    with pytest.raises(SetupError, match="different labels"):
        compare(report(PUBLISHED), other)


def test_a_saved_report_reads_back_the_same_and_another_file_is_refused(tmp_path):
    path, saved = tmp_path / "run.json", report(PUBLISHED, WRONG)
    path.write_text(saved.model_dump_json())
    assert Report.read(path) == saved
    path.write_text('{"id": "1", "state": "done"}')
    with pytest.raises(SetupError, match="is not a report"):
        Report.read(path)
