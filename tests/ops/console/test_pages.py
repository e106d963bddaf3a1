import pytest

from pipeline.errors import Permanent
from tests.support import corpus, post


@pytest.fixture
def reviewer(desk):
    desk.configure('[corpora.acme]\nfolder = "acme"\n[corpora.zenith]\nfolder = "zenith"', POSTROOM_SHADOW="1")
    desk.add_users()
    return desk.visitor("reviewer")


def test_a_refused_form_comes_back_with_what_was_typed(desk, office, reviewer):
    item = desk.receive(post.invoice_mail())
    typed = {"kind": "approve", "action.0.field.total": "12,50,", "reason": "As agreed"}
    answer = reviewer.submit(f"/items/{item}", "#decision", **typed)
    assert answer.status_code == 409
    assert all(text in answer.text for text in ("must be an amount", 'value="12,50,"', 'value="As agreed"'))
    assert "Undo" in reviewer.submit(f"/items/{item}", "#decision", **{**typed, "action.0.field.total": "12,50"}).text
    assert "Approved by reviewer" in reviewer.page(f"/items/{item}").text()
    desk.pass_window()
    assert office.events()[0]["payload"]["total"] == "12.50"
    for visitor in (reviewer, desk.visitor("viewer")):
        history = visitor.page(f"/items/{item}").css_first(".history").text()
        assert all(text in history for text in ("1200.00", "12.50", "As agreed"))
        for path, text in [("/decided", "invoice.received"), ("/learning", "1 overridden"), ("/health", "0%")]:
            assert text in visitor.page(path).text()


def test_an_item_that_failed_can_be_replayed_or_closed(desk, office, reviewer):
    def fail(*_):
        raise Permanent("damaged", "it is damaged")

    replayed, closed = (office.receive(post.ready_mail()) for _ in range(2))
    for job in office.due():
        office.run(job, fail)
    assert desk.groups() == {"uncertain": [replayed, closed]}
    reviewer.submit(f"/items/{replayed}", "form[action$=replay]")
    reviewer.submit(f"/items/{closed}", "#decision", kind="handled", reason="Asked for it again")
    desk.pass_window()
    assert (desk.groups(), office.result(closed)["state"]) == ({"auto_routable": [replayed]}, "done")
    reviewer.submit(f"/items/{closed}", "form[action='/undo']")
    assert office.result(closed)["state"] == "failed"


def test_one_click_files_one_corpus_and_undo_restores_every_byte(office, reviewer):
    acme, zenith = (corpus.sample(office.home / name) for name in ("acme", "zenith"))
    before, others = corpus.snapshot(office.home / "acme"), corpus.snapshot(office.home / "zenith")
    assert "Filed 2 captures" in reviewer.submit("/corpora/acme", "#auto_routable header form").text
    assert set(corpus.items(zenith)) - set(corpus.items(acme)) == {"sure", "accents"}
    assert "100%" in reviewer.page("/corpora/acme/health").css_first(".figures").text()
    reviewer.submit("/corpora/acme/history", "form[action$=undo]", batch=acme.audit()[-1].batch)
    assert (corpus.snapshot(office.home / "acme"), corpus.snapshot(office.home / "zenith")) == (before, others)
    assert reviewer.get("/corpora/other").status_code == 404
    assert reviewer.get("/corpora/acme/capture?path=../zenith/inbox/sure.md").status_code == 404


def test_a_capture_with_two_candidates_is_copied_to_both(office, reviewer):
    corpus.sample(office.home / "acme")
    reviewer.submit("/corpora/acme/capture?path=inbox/both.md", "#decision", action="file", target=["alder", "birch"])
    assert [path.parent.name for path in sorted(office.home.glob("acme/*/both.md"))] == ["alder", "birch"]
