import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pipeline.corpus.api import Corpus, Decision, Refused
from pipeline.review.triage.tasks import Group
from tests.support.corpus import INBOX, capture, items, put, snapshot, with_asset

#: Applies copies of a corpus, each in a child that is killed at one step later than the last, until one gets through.
KILLING = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from pipeline.corpus.api import Corpus

root = Path(sys.argv[1])
Corpus(root).listing()
for step in itertools.count():
    copy = shutil.copytree(root, root.with_name(f"killed-{step}"))
    if not os.fork():
        steps = itertools.count()
        def kill(event, _):
            if event in ("os.link", "os.rename", "os.remove") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        Corpus(copy).apply_all(by="ana")
        os._exit(0)
    if not os.WIFSIGNALED(os.wait()[1]):
        break
"""


def test_a_kill_at_any_step_of_apply_loses_no_file(bare, root, tmp_path):
    with_asset(root, "a", "a.pdf", b"the pdf", body="The only copy of this text.")
    bare.propose()
    before = snapshot(root)
    subprocess.run([sys.executable, "-c", KILLING, root], check=True)
    killed = list(tmp_path.glob("killed-*"))
    assert len(killed) > 10
    for copy in killed:
        left = snapshot(copy)
        assert any(b"only copy" in left.get(f"{at}/a.md", b"") and left.get(f"{at}/a.pdf") for at in ("inbox", "alder"))
        Corpus(copy).apply_all(by="ana")
        assert snapshot(copy).keys() ^ before.keys() == {"inbox/a.md", "inbox/a.pdf", "alder/a.md", "alder/a.pdf"}
        Corpus(copy).undo(by="ana")
        assert snapshot(copy) == before


def test_a_full_disk_in_the_middle_of_a_move_changes_nothing(bare, root, monkeypatch):
    with_asset(root, "a", "a.pdf", b"the pdf")
    before, copy = snapshot(root), shutil.copyfileobj

    def filling(source, target):
        if source.peek(3).startswith(b"---"):
            raise OSError(errno.ENOSPC, "No space left on device")
        copy(source, target)

    monkeypatch.setattr(shutil, "copyfileobj", filling)
    with pytest.raises(OSError, match="No space"):
        bare.decide(Decision("inbox/a.md", targets=("annes",)), by="ana")
    assert (snapshot(root), bare.audit()) == (before, [])


def test_a_disk_without_hard_links_works_too(corpus, root, monkeypatch):
    def refusing(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    before = snapshot(root)
    monkeypatch.setattr(os, "link", refusing)
    assert len(corpus.apply_all(by="ana").entries) == 2
    corpus.undo(by="ana")
    assert snapshot(root) == before


def test_people_and_commands_acting_at_once_file_each_capture_once(corpus, root):
    with ThreadPoolExecutor() as pool:
        work = [lambda: Corpus(root).apply_all(by="ana"), Corpus(root).propose] * 3
        assert [future.result().problems for future in [pool.submit(each) for each in work]] == [[]] * 6
    assert sorted(entry.path for entry in corpus.audit()) == ["inbox/accents.md", "inbox/sure.md"]
    assert [path for path in snapshot(root) if "sure" in path] == ["alder/sure.md"]


@pytest.mark.parametrize(
    "target", ["../out", "/out", "alder/../../out", "inbox", ".postroom", "_merged", "typo", "link", ""]
)
def test_a_target_that_is_no_folder_of_the_corpus_is_refused(corpus, root, tmp_path, target):
    (tmp_path / "out").mkdir()
    (root / "link").symlink_to(tmp_path / "out")
    before = snapshot(tmp_path)
    with pytest.raises(Refused):
        corpus.decide(Decision("inbox/sure.md", targets=(target,)), by="ana")
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    "path", ["inbox/../alder/weirs.md", "alder/weirs.md", "../x.md", "roster.csv", "inbox/none.md"]
)
def test_only_a_capture_in_the_inbox_can_be_decided(corpus, path):
    with pytest.raises(Refused):
        corpus.decide(Decision(path, targets=("birch",)), by="ana")


def test_links_and_paths_out_of_the_corpus_are_never_followed(bare, root, tmp_path):
    outside = tmp_path / "outside"
    put(outside, "a.md", capture(*INBOX["sure"]))
    put(outside, "a.pdf", b"private")
    for name, target in (("linked.md", "a.md"), ("folder", ""), ("link.pdf", "a.pdf")):
        (root / "inbox" / name).symlink_to(outside / target)
    for number, path in enumerate(["../../outside/a.pdf", outside / "a.pdf", "folder/a.pdf", "link.pdf", "none.pdf"]):
        put(root, f"inbox/{number}.md", capture("Accounts", body="", more=f"binary_asset: {{path: {path}}}\n"))
    before = snapshot(outside)
    assert [each.path for each in bare.propose().problems] == ["inbox/linked.md"]
    assert [item.group for item in items(bare).values()] == [Group.ENRICH] * 5
    for number in range(5):
        bare.decide(Decision(f"inbox/{number}.md", targets=("annes",)), by="ana")
    assert snapshot(outside) == before
    assert b"private" not in snapshot(root / "annes").values()


def test_a_name_that_is_not_utf8_is_filed_and_undone(bare, root):
    put(root, os.fsdecode(b"inbox/caf\xe9.md"), capture(*INBOX["sure"]))
    bare.propose()
    before = snapshot(root)
    assert len(bare.apply_all(by="ana").entries) == 1
    bare.propose()
    bare.undo(by="ana")
    assert snapshot(root) == before
