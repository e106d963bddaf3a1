"""The pages beside the inbox, in Chromium."""

import csv
import io
from contextlib import contextmanager

from pipeline.core.addresses import url_of
from pipeline.review import handling
from pipeline.review.deciding.verdict import Entry, Submission
from pipeline.review.states import VerdictKind
from tests.support import corpus, post
from tests.support.browser import open_page
from tests.support.home import Home, eventually
from tests.support.reviewing import PASSWORD

# Its action is too unlikely to be proposed, which no model's reading of any mail is sure to be.
GUESSING = """
from dataclasses import replace
from handlers.kit import ActionSpec, CuedHandler

class Kiln(CuedHandler):
    category = "kiln"
    description = "A pottery has lit its kiln."
    actions = (ActionSpec("kiln.lit", cues="smoke over the yard"),)

    def complete(self, mail, action):
        return replace(action, confidence=0.3)
"""
PHONE = {"width": 360, "height": 740}
CUT_OFF = """() => [...document.querySelectorAll("main :is(a, button, input:not([type=hidden]), select, td, .tag)")]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().width)
    .filter(each => each.getBoundingClientRect().right > innerWidth || each.getBoundingClientRect().left < 0)
    .map(each => each.outerHTML.slice(0, 80))"""


class Admin:
    def __init__(self, page, url):
        self.page, self.url = page, url.rstrip("/")

    def read(self, path=None, selector="main"):
        if path:
            self.page.goto(self.url + path)
        return " ".join(self.page.inner_text(selector).split())

    def click(self, name, role="button"):
        with self.page.expect_navigation():
            self.page.locator("main").get_by_role(role, name=name, exact=True).first.click()

    def cut_off_on_a_phone(self, *paths):
        size, found = self.page.viewport_size, {}
        self.page.set_viewport_size(PHONE)
        for path in paths:
            self.read(path)
            found |= {path: cut} if (cut := self.page.evaluate(CUT_OFF)) else {}
        self.page.set_viewport_size(size)
        return found


@contextmanager
def logged_in(desk):
    desk.add_users()
    with Home(desk.office.home, **desk.office.environment).start("web"), open_page() as page:
        admin = Admin(page, eventually(lambda: url_of(desk.office.home, "console")))
        admin.read("/login")
        page.fill("[name=name]", "admin")
        page.fill("[name=password]", PASSWORD)
        admin.click("Log in")
        yield admin


def test_records_health_and_the_export_say_what_is_so(desk, office):
    Home(office.home).write("handlers/kiln.py", GUESSING)
    desk.configure()
    office.import_records("kind,reference\n" + "\n".join(f"account,ACC-{number}" for number in range(120)))
    office.import_sent(
        "message_id,template,reference,to\n"
        "two@x,purchase_order,PO-26-1003,sales@kiln.example;a@loom.example\nplain@x,,PO-26-1003,b@tide.example"
    )
    desk.receive(
        post.mail("Re: order", "We confirm your order as sent.", reply_to="two@x", date="3 Feb 2026 10:00 +0000")
    )
    moved = desk.receive(post.ready_mail("PO-26-1001"))
    [offer] = desk.matter(moved).published
    desk.decide(moved, Submission(VerdictKind.APPROVE, (Entry(offer.name, "PO-26-1003", offer.payload, offer.id),)))
    snoozed = desk.receive(post.mail("Re: order", "Which glaze would you like?", reply_to="order-1001@ours.example"))
    desk.call(handling.snooze, "reviewer", snoozed, 1)
    guess = desk.receive(post.mail("PO-26-1002", "There is smoke over the yard."))
    assert desk.matter(guess).offers and desk.matter(guess).suggestion is None
    desk.decide(guess, VerdictKind.SKIP)
    desk.configure(POSTROOM_SHADOW="1")
    desk.decide(desk.receive(post.invoice_mail("KW-1", "PO-26-1002")))
    desk.decide(desk.receive(post.invoice_mail("KW-2", "PO-26-1003", "80.00")), VerdictKind.SKIP, by="admin")
    desk.pass_window()

    with logged_in(desk) as admin:
        awaited = admin.read("/record?reference=PO-26-1003", "#awaited")
        assert "a@loom.example No reply" in awaited and "b@tide.example No reply" in awaited and "kiln" not in awaited
        assert "sales@kiln.example · 3 Feb 2026" in admin.read()
        assert "Goods ready" in admin.page.locator(".standing").first.inner_text()
        assert "sales@kiln.example Reply waits in review" in admin.read("/record?reference=PO-26-1001", "#awaited")
        assert "Corrected onto PO-26-1003" in admin.read() and "Published" not in admin.read()

        assert "Showing 1–100 of 126" in admin.read("/records")
        admin.click("Next page", "link")
        assert "Showing 101–126 of 126" in admin.read()
        admin.page.get_by_label("Reference, alias or party").fill("Ann@Loom.example")
        admin.click("Find")
        assert admin.page.locator("main .reference").all_inner_texts() == ["PO-26-2001"]

        desk.office.import_lines("reference,code,quantity,due_date,received\nPO-26-2001,MUG,10,2026-03-04,4")
        assert "Line 1 has not come in full" in admin.read("/attention?party=loom&kind=late")
        admin.page.locator(".point summary").first.click()
        admin.click("For a week")
        assert "Nothing is late" in admin.read() and "Snoozed until" in admin.read("/attention?aside=yes")

        assert "3 Feb 2026" in admin.read("/search?q=confirm")
        assert "2 Mar 2026" in admin.read("/?view=snoozed") and "2 Mar 2026" in admin.read("/decided")
        figures = admin.read("/health", ".figures")
        assert "1 more is snoozed" in figures and "Agreement 50% of 2 " in figures and "16% of 6 " in figures

        assert "decision.skip" in admin.read(f"/audit?item={guess[:10].upper()}&actor=REVIEWER&act=Skip")
        assert "actions Invoice received" in admin.read("/audit?act=approve")
        assert "No entry fits" in admin.read(f"/audit?item={guess[:10]}&actor=Admin")
        pages = (
            "/people",
            "/learning",
            "/decided",
            "/audit",
            "/attention",
            "/records",
            "/record?reference=PO-26-1001",
            "/health",
        )
        assert admin.cut_off_on_a_phone(*pages, "/search?q=kiln", "/gaps") == {}
        admin.page.set_viewport_size(PHONE)
        admin.read("/health")
        assert [each.bounding_box()["height"] > 150 for each in admin.page.locator(".chart:visible").all()] == [
            True
        ] * 3

    home = Home(office.home, **office.environment)
    results = home.lines("export")
    assert [each["decided_by"] for each in results] == [None, "reviewer", None, "reviewer", "reviewer", "admin"]
    assert [review["agreed"] for each in results for review in each["reviews"]] == [None, None, True, False]
    rows = list(csv.DictReader(io.StringIO(home.call("export", "--format", "csv").stdout)))
    assert (rows[0]["sent_at"], rows[-1]["reviews"]) == ("2026-02-03T10:00:00+00:00", "skip by admin (disagreed)")
    assert rows[1]["actions"].split(" | ")[0].endswith("(corrected since)")


def test_a_rule_is_narrowed_renamed_and_edited_without_being_typed_again(desk):
    desk.receive(post.ready_mail())
    desk.decide(desk.receive(post.mail("PO-26-1002", "Our clerk is the one who signs for it.")), VerdictKind.SKIP)
    desk.pass_window()
    with logged_in(desk) as admin:
        form = admin.page.locator("#new-rule")
        admin.read("/learning")
        form.get_by_label("Name").fill("who signs")
        form.get_by_label("From").fill("kiln.example")
        admin.click("Try it on history")
        assert "Narrow it" in admin.read(selector="body")
        assert form.get_by_label("From").input_value() == "kiln.example"
        form.get_by_label("Says").fill("who signs")
        admin.click("Try it on history")
        admin.click("Switch on")
        assert admin.cut_off_on_a_phone("/learning") == {}
        refused = desk.visitor("reviewer").act(
            "/learning/rules", editing="who signs", name="mine", outcome="nothing", phrase="signs"
        )
        assert "only an admin can edit it" in refused.text

        admin.click("Edit", "link")
        assert form.get_by_label("Says").input_value() == "who signs"
        form.get_by_label("Name").fill("signing")
        form.get_by_label("Says").fill("signs for")
        admin.click("Try it on history")
        [row] = admin.page.locator("#rules tr").all_inner_texts()
        assert " ".join(row.split()).startswith("signing Off Sender “kiln.example” · Phrase “signs for”")


def test_a_corpus_is_proposed_for_filed_merged_and_undone_from_the_console(desk, office):
    desk.configure('[corpora.acme]\nfolder = "acme"')
    acme = corpus.empty(root := office.home / "acme")
    for number in range(8):
        body = " ".join(f"word{number}x{place}" for place in range(30))
        corpus.put(root, f"inbox/n{number}.md", corpus.capture("Alder Foundation news", "https://alder.example/", body))
    with logged_in(desk) as admin, Home(office.home, **office.environment).start("clerk"):
        eventually(lambda: "Apply all 8" in admin.read("/corpora/acme"))
        with admin.page.expect_navigation():
            admin.page.click("text=Apply all 8")
        corpus.put(root, "inbox/twin.md", (root / "alder/n0.md").read_text().replace("alder.example", "news.example"))
        corpus.put(root, "inbox/bread.md", corpus.capture(*corpus.INBOX["unrelated"]))
        eventually(lambda: "alder/n0.md" in admin.read("/corpora/acme"))
        admin.click("Merge")

        admin.read("/corpora/acme/capture?path=inbox/bread.md")
        assert not admin.page.get_by_label("The new topic's name").is_visible()
        admin.page.get_by_label("File it under").select_option(label="A new topic…")
        admin.page.get_by_label("The new topic's name").fill("Home Baking")
        admin.click("File it")
        assert (root / "_domain/home-baking/bread.md").exists()
        assert acme.topic("home  baking") == "_domain/home-baking"

        admin.read("/corpora/acme/history")
        batch = admin.page.locator(".row").filter(has_text="Filed 8 captures")
        batch.get_by_text("Where all 8 are now").click()
        assert batch.locator(".paths li").all_inner_texts() == [f"alder/n{number}.md" for number in range(8)]
        with admin.page.expect_navigation():
            batch.get_by_role("button", name="Undo").click()
        assert "Undid 8 changes" in admin.read(selector="body")
        batch.get_by_text("Where all 8 are now").click()
        assert batch.locator(".paths li").first.inner_text() == "alder/n0.md now inbox/n0.md"
        assert batch.get_by_role("button").count() == 0
        assert admin.cut_off_on_a_phone("/corpora/acme/history", "/corpora/acme") == {}

        assert corpus.front_matter(root / "inbox/n0.md")["merged_from"][0]["path"] == "_merged/twin.md"
        admin.read("/corpora/acme/history")
        admin.click("Restore")
        assert "merged_from" not in corpus.front_matter(root / "inbox/n0.md")
