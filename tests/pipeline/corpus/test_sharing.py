import pytest

from pipeline.corpus.api import Action, Decision
from tests.support.corpus import Clock, capture, empty, put, snapshot, with_asset

BROKEN = "---\ntitle: Report: 2026: final\n{}---\nbody\n"


@pytest.mark.parametrize(
    ("path", "text", "stays"),
    [
        ("alder/filed.md", capture("Filed", more="binary_asset: {path: ../inbox/report.pdf}\n"), True),
        ("inbox/broken.md", BROKEN.format("binary_asset: {path: report.pdf}\n"), True),
        ("inbox/wide.md", BROKEN.format("binary_asset: report.pdf\n").encode("utf-16"), True),
        ("inbox/report.md", BROKEN.format(""), True),
        ("alder/other.md", capture("Another", more="binary_asset: report.pdf\n"), False),
    ],
    ids=["filed", "broken", "utf-16", "broken twin", "namesake"],
)
def test_a_discard_takes_no_asset_that_another_capture_names(tmp_path, path, text, stays):
    corpus = empty(tmp_path, clock := Clock())
    with_asset(tmp_path, "copy", "report.pdf", b"%PDF the only one")
    put(tmp_path, path, text)
    corpus.decide(Decision("inbox/copy.md", Action.DISCARD), by="ana")
    clock.pass_days(31)
    assert corpus.purge().entries
    assert [name for name in snapshot(tmp_path) if name.endswith(".pdf")] == ["inbox/report.pdf"] * stays


def test_a_purge_leaves_an_asset_that_a_filed_capture_has_come_to_name(tmp_path):
    corpus = empty(tmp_path, clock := Clock())
    with_asset(tmp_path, "copy", "report.pdf", b"%PDF")
    corpus.decide(Decision("inbox/copy.md", Action.DISCARD), by="ana")
    put(tmp_path, "alder/filed.md", capture("Filed", more="binary_asset: ../_discarded/report.pdf\n"))
    clock.pass_days(31)
    corpus.purge()
    assert [each.name for each in (tmp_path / "_discarded").iterdir()] == ["report.pdf"]


@pytest.mark.parametrize("order", [1, -1])
def test_captures_that_share_an_asset_are_undone_in_either_order(tmp_path, order):
    corpus = empty(tmp_path)
    for name in "ab":
        with_asset(tmp_path, name, "report.pdf", b"%PDF")
    before = snapshot(tmp_path)
    batches = [corpus.decide(Decision(f"inbox/{name}.md", Action.FILE, ("alder",)), by="ana").batch for name in "ab"]
    assert [corpus.undo(batch, by="ana").problems for batch in batches[::order]] == [[], []]
    assert snapshot(tmp_path) == before
