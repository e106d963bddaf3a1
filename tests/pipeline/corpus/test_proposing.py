import json

import pytest

from pipeline.core.errors import SetupError
from pipeline.corpus.api import Corpus, Decision
from pipeline.corpus.captures.capture import read_capture
from pipeline.corpus.proposing import index
from pipeline.corpus.proposing.likeness import CaptureLikeness
from pipeline.review.triage.tasks import Group
from tests.support.corpus import (
    INBOX,
    NEWS,
    PLAIN,
    ROSTER,
    capture,
    empty,
    front_matter,
    items,
    put,
    snapshot,
    with_asset,
)

OWN = "https://alder.example/a"
AUTO, SUGGESTED, NONE = Group.AUTO_ROUTABLE, Group.SUGGESTED, Group.UNCERTAIN


def verdicts(corpus):
    found = items(corpus).items()
    return {name: (item.group, *(item.suggestion.targets if item.suggestion else ())) for name, item in found}


def test_each_capture_gets_its_one_task(corpus):
    assert verdicts(corpus) == {
        "sure": (AUTO, "alder"),
        "accents": (AUTO, "lumiere"),
        "generic": (SUGGESTED, "alder"),
        "both": (SUGGESTED, "alder", "birch"),
        "copy": (Group.DEDUPE,),
        "gone": (Group.DISCARD,),
        "unrelated": (NONE,),
    }


def test_the_stamp_has_the_documented_form(corpus, root, clock):
    stamp = front_matter(root / "inbox/sure.md")["triage_suggestion"]
    assert stamp == {
        "action": "triage",
        "proposed_funder_slug": "alder",
        "proposed_destination_path": "alder/",
        "confidence": 0.97,
        "rationale": "The title names Alder Foundation, and alder.example is its domain",
        "proposed_by": "auto-router-v1",
        "proposed_at": clock(),
        "signals": stamp["signals"] | {"title_match": "exact", "domain_match": "exact"},
        "similar_existing_files": [],
    }
    assert (root / "inbox/unrelated.md").read_text() == capture(*INBOX["unrelated"])


def test_a_generic_title_is_placed_by_its_likeness_and_not_by_another_funders_same_title(corpus):
    suggestion = items(corpus)["generic"].suggestion
    assert (suggestion.target, suggestion.similar[0].key) == ("alder", "alder/weirs.md")


@pytest.mark.parametrize(
    ("title", "url", "body", "verdict"),
    [
        ("Alder Foundation's new chair", "https://apply.alder-grants.example/", PLAIN, (AUTO, "alder")),
        ("Soerli Stiftelse grows", "https://sorli.example/", PLAIN, (AUTO, "sorli")),
        ("St Annes Fund grows", "https://annes.example/", PLAIN, (AUTO, "annes")),
        ("St. Anne’s Fund grows", "https://annes.example/", PLAIN, (AUTO, "annes")),
        ("North Alder Foundation grows", "https://northalder.example/", PLAIN, (AUTO, "north-alder")),
        ("Alder Foundation grows", OWN, "A short note.", (AUTO, "alder")),
        ("Alder Foundation grows", "https://alder.example.mirror.example/", PLAIN, (SUGGESTED, "alder")),
        ("Our new chair", OWN, PLAIN, (SUGGESTED, "alder")),
        ("Fondation Lumière wins a prize", OWN, PLAIN, (SUGGESTED, "alder", "lumiere")),
        ("Alder Foundation grows", OWN, f"It joins Sørli Stiftelse. {PLAIN}", (SUGGESTED, "alder", "sorli")),
        (
            "A grant for us",
            NEWS,
            f"{PLAIN * 30} Thanks to Sørli Stiftelse. Sørli Stiftelse paid.",
            (SUGGESTED, "sorli"),
        ),
        ("Tax law for trustees", NEWS, PLAIN, (SUGGESTED, "_domain/tax-law")),
        ("Fresh Start names a chair", NEWS, PLAIN, (SUGGESTED, "spring")),
        ("About fresh start", "https://freshstart.example/", PLAIN, (AUTO, "spring")),
        ("Alder Foundation makes a fresh start", OWN, PLAIN, (AUTO, "alder")),
        ("Fresh Start for the Harbour", NEWS, f"The port needs a fresh start. {PLAIN}", (NONE,)),
        ("Fresh Start Laundry opens today", NEWS, PLAIN, (NONE,)),
        ("Alder Foundation Repair: Our Prices", NEWS, PLAIN, (NONE,)),
        ("Parking", NEWS, f"Leave your car opposite Sørli Stiftelse on wet days. {PLAIN}", (NONE,)),
        ("Good news", NEWS, f"We have won a grant from Sørli Stiftelse. {PLAIN}", (SUGGESTED, "sorli")),
        ("Calder Foundation grows", "https://calder.example/", PLAIN, (NONE,)),
        ("Alder Foundations of Geometry", NEWS, PLAIN, (NONE,)),
        ("Red Alder Foundation Grows", NEWS, f"The Red Alder Foundation has a new office. {PLAIN}", (NONE,)),
        ("Trees", NEWS, f"We felled an alder. Foundation work starts soon. {PLAIN}", (NONE,)),
        ("This week", NEWS, f"Alder Foundation met. Sørli Stiftelse paid. Fondation Lumière moved. {PLAIN}", (NONE,)),
    ],
)
def test_near_misses_are_never_auto_routable(bare, root, title, url, body, verdict):
    put(root, "inbox/a.md", capture(title, url, body))
    bare.propose()
    assert verdicts(bare)["a"] == verdict


def test_a_namesake_is_not_placed_by_its_likeness_to_the_name(bare, root):
    put(root, "spring/a.md", capture("Fresh Start", body="Fresh Start helps people who leave prison."))
    put(root, "inbox/a.md", capture("A fresh start for the port", body=f"The port needs a fresh start. {PLAIN}"))
    bare.propose()
    assert verdicts(bare)["a"] == (NONE,)


def test_a_large_folder_does_not_hide_its_rivals(bare, root):
    for number in range(50):
        put(root, f"alder/{number}.md", capture(*INBOX["generic"]))
    put(root, "inbox/a.md", capture(*INBOX["generic"]))
    waiting = read_capture(bare.folder, "inbox/a.md")
    shelves = CaptureLikeness(bare.folder, [waiting], {"alder", "lumiere"}).compare(waiting)[1]
    assert [shelf.target for shelf in shelves[:2]] == ["alder", "lumiere"]


def test_an_asset_already_in_the_corpus_is_a_duplicate_whatever_its_name(bare, root):
    put(root, "birch/accounts.md", capture("Accounts", body="", more="binary_asset: {path: old.pdf}\n"))
    put(root, "birch/old.pdf", b"%PDF same")
    with_asset(root, "again", "new.pdf", b"%PDF same", body="")
    with_asset(root, "fresh", "fresh.pdf", b"%PDF other", body="")
    with_asset(root, "fresh (1)", "fresh1.pdf", b"%PDF other", body="")
    bare.propose()
    found = {name: (item.group, *(each.key for each in item.suggestion.similar)) for name, item in items(bare).items()}
    assert found == {
        "again": (Group.DEDUPE, "birch/accounts.md"),
        "fresh": (Group.EXTRACT,),
        "fresh (1)": (Group.DEDUPE, "inbox/fresh.md"),
    }


def test_a_second_propose_changes_no_byte_even_of_its_own_state(corpus, root, clock):
    put(root, "roster.csv", ROSTER.replace("alder.example;", ""))
    corpus.propose()
    before = snapshot(root, state=True)
    clock.pass_days(1)
    assert corpus.propose().stamped == []
    assert snapshot(root, state=True) == before


def test_a_weaker_suggestion_is_logged_and_a_stronger_one_replaces(corpus, root):
    before = (root / "inbox/sure.md").read_bytes()
    put(root, "roster.csv", ROSTER.replace("alder.example;", "docs.example;"))
    assert corpus.propose().stamped == ["inbox/generic.md"]
    assert (root / "inbox/sure.md").read_bytes() == before
    logged = json.loads((root / ".postroom/weaker.jsonl").read_text())
    assert (logged["path"], logged["suggestion"]["confidence"]) == ("inbox/sure.md", 0.78)


def test_a_stamp_that_the_roster_now_contradicts_stays_but_leaves_the_bulk_action(corpus, root):
    put(root, "roster.csv", ROSTER.replace("alder.example;", "").replace("birch.example", "alder.example"))
    corpus.propose()
    item = items(corpus)["sure"]
    assert (item.group, item.confidence) == (SUGGESTED, 0.97)
    assert "Birch" in item.held
    assert [entry.path for entry in corpus.apply_all(by="ana").entries] == ["inbox/accents.md"]


def test_a_suggestion_lapses_with_its_reason(corpus, root):
    put(root, "discard-rules.yaml", "rules: []\nmin_words: 0\ndomains: [bread.example]\n")
    (root / "birch/housing.md").unlink()
    corpus.propose()
    found = {name: item.suggestion and item.suggestion.task for name, item in items(corpus).items()}
    assert (found["gone"], found["copy"], found["unrelated"]) == ("triage", None, "discard")


def test_broken_front_matter_is_reported_and_left_alone(corpus, root):
    broken = put(root, "inbox/broken.md", '---\ntitle: "Alder Foundation\n---\nText')
    for problems in (corpus.propose().problems, corpus.apply_all(by="ana").problems):
        assert [(each.path, "line 2" in each.cause) for each in problems] == [("inbox/broken.md", True)]
    assert broken.read_text() == '---\ntitle: "Alder Foundation\n---\nText'


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_spreadsheets_roster_and_windows_captures_give_the_same_results(corpus, tmp_path, clock, encoding):
    other = empty(folder := tmp_path / "windows", clock)
    rows = (line.replace(";", "|").replace(",", ";") for line in ROSTER.splitlines()[1:])
    roster = "Our funders;;\n\nSlug;Name; Domains \n" + "\n".join(rows) + "\n;;\n"
    roster = roster.replace("alder.example|alder-grants.example", '"Alder.example; https://alder-grants.example/"')
    put(folder, "roster.csv", roster.replace("\n", "\r\n").encode(encoding))
    for name, parts in INBOX.items():
        put(folder, f"inbox/{name}.md", capture(*parts).replace("\n", "\r\n").encode(encoding))
    other.propose()
    assert other.roster() == corpus.roster()
    assert [each.suggestion for each in items(other).values()] == [each.suggestion for each in items(corpus).values()]


@pytest.mark.parametrize(
    "row", ["../out,Out,", "inbox,In,", "_discarded,D,", "a/b,AB,", "ALDER,Other,", "x,X,x.example/a"]
)
def test_a_bad_roster_row_is_named_and_nothing_is_stamped(bare, root, row):
    put(root, "roster.csv", f"{ROSTER}{row}\n")
    put(root, "inbox/sure.md", capture(*INBOX["sure"]))
    before = snapshot(root, state=True)
    with pytest.raises(SetupError, match="line 9"):
        bare.propose()
    assert snapshot(root, state=True) == before


def test_the_roster_is_remembered_and_a_damaged_index_is_rebuilt(corpus, root, tmp_path):
    Corpus(root, (root / "roster.csv").rename(tmp_path / "funders.csv")).propose()
    put(root, index.PATH, b"not a database" * 99)
    corpus = Corpus(root)
    corpus.decide(Decision("inbox/unrelated.md", targets=("_domain/baking",)), by="ana")
    put(
        root,
        "inbox/loaf.md",
        capture("Loaves", body="A lively starter makes sourdough rise. " + PLAIN + " Bake the dough in a covered pot."),
    )
    corpus.propose()
    assert verdicts(corpus)["loaf"] == (SUGGESTED, "_domain/baking")
