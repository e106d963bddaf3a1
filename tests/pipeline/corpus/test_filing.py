from datetime import timedelta
from itertools import permutations

import pytest

from pipeline.corpus.api import Action, Decision, Refused, Stale
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import Group
from tests.support.corpus import PLAIN, capture, front_matter, items, put, snapshot, with_asset


def decide(corpus, name, action=None, *targets, **more):
    return corpus.decide(Decision(f"inbox/{name}.md", action, targets, **more), by="ana")


def test_applying_all_files_the_top_band_and_turns_each_stamp_into_a_record(corpus, root, clock):
    assert {entry.now_at for entry in corpus.apply_all(by="ana").entries} == {
        ("alder/sure.md",),
        ("lumiere/accents.md",),
    }
    filed = front_matter(root / "alder/sure.md")
    assert "triage_suggestion" not in filed
    assert (filed["triaged_at"], filed["triaged_to"], filed["triaged_by"]) == (clock(), "alder/", "confirmed:ana")
    assert filed["triaged_note"].startswith("The title names Alder Foundation")
    assert corpus.listing().groups[Group.AUTO_ROUTABLE] == []


def test_applying_all_takes_only_what_the_page_showed(corpus):
    shown = {"inbox/sure.md": items(corpus)["sure"].version, "inbox/accents.md": "older"}
    assert [entry.path for entry in corpus.apply_all(by="ana", shown=shown).entries] == ["inbox/sure.md"]


def test_an_override_keeps_the_suggestion_its_signals_and_the_reason(corpus, root):
    decide(corpus, "sure", None, "birch", note="A guest post")
    filed, entry = front_matter(root / "birch/sure.md"), corpus.audit()[-1]
    assert (filed["triaged_by"], filed["triaged_note"]) == ("person:ana", "A guest post (Overrode alder at 0.97)")
    assert (entry.override, entry.suggestion.signals["domain_match"]) == (True, "exact")


def test_three_overrides_raise_the_threshold_until_one_is_undone(corpus):
    notices = [decide(corpus, name, None, "sorli").notice for name in ("generic", "both", "accents")]
    assert notices == [None, None, corpus.listing().notice]
    assert corpus.listing().threshold == 0.97
    corpus.undo(by="ana")
    assert corpus.listing().threshold == 0.95


def test_a_taken_name_is_never_overwritten_and_the_asset_follows(bare, root):
    with_asset(root, "report", "report.pdf", b"ours")
    put(root, "alder/report.pdf", b"theirs")
    bare.propose()
    bare.apply_all(by="ana")
    assert [(root / f"alder/{name}.pdf").read_bytes() for name in ("report", "report-2")] == [b"theirs", b"ours"]
    assert 'binary_asset: {path: "report-2.pdf"}  # beside it' in (root / "alder/report-2.md").read_text()
    assert list((root / "inbox").iterdir()) == []


def test_copying_to_both_gives_each_its_own_asset(bare, root):
    with_asset(root, "a", "files/a.pdf", b"pdf")
    decide(bare, "a", Action.FILE, "alder", "annes")
    assert front_matter(root / "annes/a.md")["triaged_to"] == ["alder/", "annes/"]
    assert (root / "alder/files/a.pdf").read_bytes() == (root / "annes/files/a.pdf").read_bytes() == b"pdf"
    assert not (root / "alder/files/a.pdf").samefile(root / "annes/files/a.pdf")


def test_a_shared_asset_stays_for_the_other_capture_and_comes_back_with_either(bare, root):
    for name in "ab":
        with_asset(root, name, "shared.pdf", b"pdf")
    first = decide(bare, "a", None, "alder")
    assert (root / "inbox/shared.pdf").exists()
    decide(bare, "b", None, "birch")
    assert not (root / "inbox/shared.pdf").exists()
    bare.undo(first.batch, by="ana")
    assert (root / "inbox/shared.pdf").read_bytes() == (root / "birch/shared.pdf").read_bytes() == b"pdf"


def test_a_merge_notes_the_copy_in_the_original_even_after_that_was_filed(corpus, root, clock):
    put(root, "inbox/sure again.md", (root / "inbox/sure.md").read_text().replace("/news", "/print"))
    corpus.propose()
    corpus.apply_all(by="ana")
    decide(corpus, "sure again")
    assert front_matter(root / "alder/sure.md")["merged_from"][0]["exact_url"] == "https://alder.example/print"
    clock.pass_days(99)
    corpus.purge()
    assert front_matter(root / "_merged/sure again.md")["merged_into"] == "alder/sure.md"


@pytest.mark.parametrize(("name", "action"), [("copy", Action.KEEP_SEPARATE), ("gone", Action.KEEP)])
def test_what_a_person_turns_down_is_not_suggested_again(corpus, name, action):
    decide(corpus, name, action)
    corpus.propose()
    assert items(corpus)[name].suggestion.task == "triage"


def test_a_discard_can_be_restored_for_thirty_days_and_is_then_gone_for_good(corpus, root, clock):
    with_asset(root, "junk", "junk.pdf", b"junk bytes", body="junk bytes")
    put(root, "_discarded/by-hand.md", capture("Mine", more="triaged_at: 2020-01-01\ntriaged_to: alder/\n"))
    decide(corpus, "gone")
    decide(corpus, "junk", Action.DISCARD)
    clock.pass_days(29)
    assert corpus.purge().entries == []
    corpus.decide(Decision("_discarded/gone.md", Action.RESTORE), by="ana")
    assert "triaged_at" not in front_matter(root / "inbox/gone.md")
    clock.pass_days(2)
    corpus.purge()
    assert [each.path for each in corpus.set_aside()] == ["_discarded/by-hand.md"]
    assert not any(b"junk bytes" in (data or b"") for data in snapshot(root, state=True).values())


def test_discards_teach_a_domain(bare, root):
    for number in range(4):
        put(root, f"inbox/{number}.md", capture(f"Offer {number}", "https://ads.example/", f"w{number} " * 20))
    for number in range(3):
        decide(bare, number, Action.DISCARD)
    bare.propose()
    assert items(bare)["3"].group is Group.DISCARD


def test_a_flag_pins_a_capture_for_fourteen_days_unless_renewed(corpus, clock):
    decide(corpus, "sure", Action.FLAG, note="Ask Ben")
    assert [entry.path for entry in corpus.apply_all(by="ana").entries] == ["inbox/accents.md"]
    clock.pass_days(13)
    decide(corpus, "sure", Action.FLAG)
    corpus.propose()
    item = items(corpus)["sure"]
    assert (item.group, item.suggestion.task, item.flagged_until) == (Group.FLAG, "flag", clock() + timedelta(days=14))
    clock.pass_days(15)
    corpus.propose()
    assert items(corpus)["sure"].group is Group.AUTO_ROUTABLE


def test_two_people_cannot_decide_one_thing_twice(corpus):
    version = items(corpus)["sure"].version
    decide(corpus, "sure", Action.FLAG, version=version)
    with pytest.raises(Stale):
        decide(corpus, "sure", version=version)


def test_undo_restores_every_byte_after_each_kind_of_decision(corpus, root):
    with_asset(root, "weirs", "files/a.pdf", b"pdf", body=PLAIN[::-1] + " Two.")
    (root / "inbox/weirs.md").chmod(0o640)
    corpus.propose()
    states = [snapshot(root)]
    steps = [
        ("both", None, "annes", "_domain/new"),
        ("copy", Action.KEEP_SEPARATE),
        ("gone",),
        ("generic", Action.FLAG),
    ]
    for step in [*steps, ("copy", Action.MERGE, "birch/housing.md")]:
        decide(corpus, *step)
        states.append(snapshot(root))
    assert len(corpus.apply_all(by="ana").entries) == 3
    for state in reversed(states):
        assert corpus.undo(by="ana").problems == []
        assert snapshot(root) == state
    assert (root / "inbox/weirs.md").stat().st_mode & 0o777 == 0o640
    with pytest.raises(Refused, match="nothing to undo"):
        corpus.undo(by="ana")


@pytest.mark.parametrize(("path", "cause"), [("alder/sure.md", "edited since"), ("inbox/sure.md", "another file")])
def test_undo_leaves_what_has_changed_since_and_takes_back_the_rest(corpus, root, path, cause):
    corpus.apply_all(by="ana")
    mine = put(root, path, capture("Mine"))
    undone = corpus.undo(by="ana")
    assert [entry.path for entry in undone.entries] == ["inbox/accents.md"]
    assert cause in undone.problems[0].cause
    assert mine.read_text() == capture("Mine")


def merge_twin(corpus, root, name, into):
    put(root, f"inbox/{name}.md", capture(name, f"https://{name}.example/", more="published_at: 2026-05-01\n"))
    return decide(corpus, name, Action.MERGE, into)


def merged_from(root, path):
    return [note["path"] for note in front_matter(root / path).get("merged_from", ())]


def test_restoring_a_merged_copy_takes_it_out_of_its_original_wherever_that_has_gone(corpus, root):
    for name in ("one", "two"):
        merge_twin(corpus, root, name, "inbox/sure.md")
    decide(corpus, "sure", None, "alder", "birch")
    assert front_matter(root / "_merged/one.md")["merged_into"] == "alder/sure.md"
    (root / "birch/sure.md").rename(root / "birch/by hand.md")
    before = snapshot(root)
    corpus.decide(Decision("_merged/one.md", Action.RESTORE), by="ana")
    for path in ("alder/sure.md", "birch/by hand.md"):
        assert merged_from(root, path) == ["_merged/two.md"]
        assert "published_at" not in front_matter(root / path)
    assert corpus.undo(by="ana").problems == []
    assert snapshot(root) == before


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("filed_at", range(3))
def test_a_filing_and_merges_into_the_same_file_are_undone_in_any_order(corpus, root, filed_at, order):
    before, where, batches = front_matter(root / "inbox/sure.md"), "inbox/sure.md", []
    for step in range(3):
        if step == filed_at:
            batches.append(corpus.apply_all(by="ana").batch)
            where = "alder/sure.md"
        else:
            batches.append(merge_twin(corpus, root, f"twin{step}", where).batch)
    copies = [f"_merged/twin{step}.md" for step in range(3) if step != filed_at]
    for step in order:
        assert corpus.undo(batches[step], by="ana").problems == []
        where = "inbox/sure.md" if step == filed_at else where
        copies = [each for each in copies if each != f"_merged/twin{step}.md"]
        assert merged_from(root, where) == copies
        assert [front_matter(root / each)["merged_into"] for each in copies] == [where] * len(copies)
    assert front_matter(root / "inbox/sure.md") == before
    assert not any(step.can_be_undone for steps in corpus.batches() for step in steps)


def test_undo_leaves_a_file_that_a_person_edited_even_if_postroom_wrote_last(corpus, root):
    batch = corpus.apply_all(by="ana").batch
    put(root, "alder/sure.md", (root / "alder/sure.md").read_text() + "My note.\n")
    merge_twin(corpus, root, "one", "alder/sure.md")
    assert [each.cause for each in corpus.undo(batch, by="ana").problems] == ["alder/sure.md has been edited since"]


def test_a_batch_shows_where_its_captures_are_now_and_is_not_undone_once_they_have_moved_on(corpus):
    flagged = decide(corpus, "sure", Action.FLAG).batch
    decide(corpus, "sure", Action.DISCARD)
    corpus.decide(Decision("_discarded/sure.md", Action.RESTORE), by="ana")
    decide(corpus, "sure", None, "birch")
    shown = [(step.places, step.can_be_undone) for [step] in corpus.batches()]
    assert shown == [(("birch/sure.md",), True), *[(("birch/sure.md",), False)] * 3]
    assert corpus.undo(flagged, by="ana").problems[0].cause == "inbox/sure.md has been moved to birch/sure.md since"


def test_history_has_a_point_for_each_day(corpus, clock):
    clock.pass_days(2)
    corpus.apply_unattended()
    decide(corpus, "generic")
    decide(corpus, "both", None, "sorli")
    first, quiet, last = corpus.history()
    assert [sum(day.waiting.values()) for day in (first, quiet, last)] == [7, 7, 3]
    assert last.settled == {Provenance.AUTOMATIC: 2, Provenance.CONFIRMED: 1, Provenance.PERSON: 1}
    assert (last.agreed, last.overridden, last.threshold) == (1, 1, 0.95)
