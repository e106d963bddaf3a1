import pytest

from pipeline.core.errors import SetupError
from pipeline.corpus.api import Decision, Refused
from pipeline.corpus.watching import Watcher
from pipeline.review.triage.tasks import Group
from tests.support.corpus import INBOX, RIVERS, ROSTER, capture, front_matter, items, pdf, put, snapshot, with_asset


def test_extraction_fills_the_body_proposes_again_and_can_be_undone(bare, root):
    with_asset(root, "a", "a.pdf", pdf(f"{RIVERS}\n<img src=x>"), body="# Accounts")
    with_asset(root, "bad", "bad.pdf", b"%PDF-1.7 cut short", body="")
    with_asset(root, "a again", "copy.pdf", (root / "inbox/a.pdf").read_bytes(), body="")
    bare.propose()
    before = snapshot(root)
    assert [each.path for each in bare.extract(by="ana").problems] == ["inbox/bad.md"]
    text = (root / "inbox/a.md").read_text()
    assert 'inbox_status: "ready-for-triage"  # until triaged' in text
    assert "# Accounts\n\nThis year our grants" in text
    assert "<img" not in text
    assert (root / "inbox/a again.md").read_bytes() == before["inbox/a again.md"]
    assert items(bare)["a"].group is Group.AUTO_ROUTABLE
    bare.undo(by="ana")
    assert snapshot(root) == before


def test_a_locked_pdf_opens_with_its_password_which_is_not_stored(bare, root):
    put(root, "inbox/a.md", capture("Report", body=""))
    put(root, "inbox/a.pdf", pdf(RIVERS, password="open sesame"))
    bare.propose()
    with pytest.raises(Refused, match="password"):
        bare.decide(Decision("inbox/a.md"), by="ana")
    bare.decide(Decision("inbox/a.md", password="open sesame"), by="ana")
    assert items(bare)["a"].suggestion.target == "alder"
    assert not any(b"sesame" in (data or b"") for data in snapshot(root, state=True).values())


def test_adding_copies_each_kind_of_file_and_proposes(bare, root, tmp_path):
    page = "<title>Sørli Stiftelse grows</title><link rel=canonical href=https://sorli.example/a><script>x()</script>"
    files = {
        "sure.md": capture(*INBOX["sure"], more="binary_asset: {path: files/a.bin}\n"),
        "note.txt": RIVERS,
        "annual_report.pdf": b"%PDF",
        "page.html": f"{page}<p>It has <b>two</b> offices.<p>Both are new.",
    }
    sources = [put(tmp_path / "mine", name, data) for name, data in files.items()]
    put(tmp_path / "mine", "files/a.bin", b"asset")
    before, mine = snapshot(root), snapshot(tmp_path / "mine")
    assert bare.add(sources, by="ana").problems == []
    assert {name: (item.group, item.asset) for name, item in items(bare).items()} == {
        "sure": (Group.AUTO_ROUTABLE, "inbox/a.bin"),
        "page": (Group.AUTO_ROUTABLE, "inbox/page.html"),
        "note": (Group.SUGGESTED, None),
        "annual_report": (Group.EXTRACT, "inbox/annual_report.pdf"),
    }
    assert bare.body("inbox/page.md") == "\nIt has two offices.\n\nBoth are new.\n"
    assert bare.add(sources[2:3], by="ana").entries[0].path == "inbox/annual_report-2.md"
    assert items(bare)["annual_report-2"].group is Group.DEDUPE
    for _ in range(2):
        bare.undo(by="ana")
    assert (snapshot(root), snapshot(tmp_path / "mine")) == (before, mine)


def test_an_added_capture_cannot_pull_in_a_file_from_elsewhere(bare, tmp_path):
    put(tmp_path, "private.pdf", b"private")
    source = put(tmp_path, "mine/a.md", capture("A", more="binary_asset: {path: ../private.pdf}\n"))
    assert "its own folder" in bare.add([source], by="ana").problems[0].cause
    assert items(bare) == {}


def settle(watcher):
    return [done for _ in range(5) if (done := watcher.look())]


def test_a_watch_proposes_for_what_has_stopped_changing_and_again_when_the_roster_changes(bare, root):
    settle(watcher := Watcher(bare))
    put(root, "inbox/a.md", capture("Elm Trust grows", "https://elm.example/"))
    put(root, "inbox/sure.md", capture(*INBOX["sure"]))
    assert watcher.look() is None
    assert watcher.look().proposed.stamped == ["inbox/sure.md"]
    put(root, "roster.csv", "half a ro")
    with pytest.raises(SetupError):
        settle(watcher)
    assert settle(watcher) == []
    put(root, "roster.csv", f"{ROSTER}elm,Elm Trust,elm.example\n")
    assert settle(watcher)[0].proposed.stamped == ["inbox/a.md"]
    assert settle(watcher) == []


def test_a_watch_applies_the_top_band_if_asked_but_not_what_a_person_undid(corpus, root):
    settle(watcher := Watcher(corpus, apply=True))
    assert front_matter(root / "alder/sure.md")["triaged_by"] == "automatic"
    corpus.undo(by="ana")
    settle(watcher)
    assert len(corpus.listing().groups[Group.AUTO_ROUTABLE]) == 2
