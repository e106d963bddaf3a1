import re

import pytest
from selectolax.lexbor import LexborHTMLParser
from sqlalchemy import update

from models.decisions import decisions
from pipeline.core.errors import Permanent
from pipeline.review import rereading
from pipeline.review.masking import MASK
from pipeline.review.states import VerdictKind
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
        for path, text in [("/decided", "Invoice received"), ("/learning", "1 overridden"), ("/health", "0%")]:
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


def test_a_row_that_offered_a_merge_publishes_nothing_once_its_suggestion_is_another(desk, office, reviewer):
    _, copy = (desk.receive(post.invoice_mail()) for _ in range(2))
    path, values = reviewer.form("/", f"#row-{copy} form")
    desk.decide(copy, VerdictKind.SEPARATE, by="admin")
    desk.clerk.sort_now(copy)
    assert "suggestion has changed" in reviewer.post(path, data=values).text
    desk.pass_window()
    assert office.events() == []


def test_apply_all_takes_no_more_than_its_button_counted(desk, office, reviewer):
    _, taken = (desk.receive(post.ready_mail(order)) for order in ("PO-26-1002", "PO-26-1003"))
    batch = desk.decide(taken, VerdictKind.SKIP, by="admin")
    path, values = reviewer.form("/", "#auto_routable header form")
    desk.undo(batch)
    assert "More have joined" in reviewer.post(path, data=values).text
    reviewer.submit("/", "#auto_routable header form")
    desk.pass_window()
    assert len(office.events()) == 2


def test_a_new_reading_of_a_published_mail_is_approved_from_its_form(desk, office, reviewer):
    desk.configure()
    item = desk.receive(post.ready_mail())
    office.execute(update(decisions).values(payload={"ready_date": "2026-04-03"}))
    rereading.read_again(desk.runtime.ledger, desk.runtime.policy, "reviewer", item)
    office.work()
    assert reviewer.submit(f"/items/{item}", "#decision", kind="approve").status_code == 200
    desk.pass_window()
    first, second = office.events()
    assert (second["supersedes"], second["payload"]) == (first["id"], {"ready_date": "2026-03-04"})


def test_an_action_that_was_left_out_stays_out_when_the_form_comes_back(desk, reviewer):
    item = desk.receive(post.ready_mail())
    answer = reviewer.submit(f"/items/{item}", "#decision", **{"kind": "approve", "action.0.name": ""})
    assert answer.status_code == 409
    assert not LexborHTMLParser(answer.text).css("#decision option[selected]")


def test_a_value_that_no_field_can_hold_is_not_changed_by_approving_it(desk, office, reviewer):
    item = desk.receive(post.invoice_mail())
    payload = {"number": "KW\n\u202a5001", "total": "1200.00", "currency": "USD"}
    office.execute(update(decisions).values(payload=payload))
    reviewer.submit(f"/items/{item}", "#decision", kind="approve")
    desk.pass_window()
    assert (office.events()[0]["payload"], desk.matter(item).verdict.provenance) == (payload, "confirmed")


def test_a_viewers_links_and_token_are_not_masked_when_they_look_like_an_account(desk, monkeypatch, reviewer):
    desk.decide(desk.receive(post.ready_mail()), VerdictKind.SKIP)
    desk.receive(post.ready_mail("PO-26-1003"))
    desk.receive(post.mail("PO-26-1002", "Who signs for it?"))
    monkeypatch.setattr("ops.console.rendering.masked", lambda text, _: re.sub("[0-9a-f]{24}", MASK, text))
    viewer = desk.visitor("viewer")
    for path in ("/", "/decided", "/search?q=ready", "/record?reference=PO-26-1002", "/gaps"):
        links = [each.attributes["href"] for each in viewer.page(path).css("a.subject")]
        assert links and {viewer.get(link).status_code for link in links} == {200}, path
    assert viewer.submit("/", "form.me").url.path == "/login"


def test_an_admin_switches_on_only_the_rule_that_the_page_showed(desk, reviewer):
    desk.decide(desk.receive(post.mail("PO-26-1002", "Who signs for it?")), VerdictKind.SKIP)
    desk.pass_window()
    admin, rule = desk.visitor("admin"), {"name": "signing", "outcome": "nothing", "sender": "kiln.example"}
    reviewer.act("/learning/rules", **rule, phrase="who signs")
    path, values = admin.form("/learning", "form[action$=on]")
    reviewer.act("/learning/rules", **rule)
    assert "has been changed" in admin.post(path, data=values).text
    assert "The rule is on" in admin.submit("/learning", "form[action$=on]").text
