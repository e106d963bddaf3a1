"""In Chromium: only what a reviewer meant is published, and a viewer reads no account."""

from contextlib import ExitStack

import pymupdf
import pytest
from sqlalchemy import delete, update

from models.accounts import sessions
from models.decisions import decisions
from models.items import documents
from pipeline.core import audit
from pipeline.review import handling
from pipeline.review.deciding.verdict import Submission
from pipeline.review.states import VerdictKind
from tests.support import billing, post
from tests.support.browser import chromium
from tests.support.clamd import MARKER, SIGNATURE, Clamd
from tests.support.seats import seat_at

BUTTON, TOASTS = "[data-submits]", ".toasts"
ORDERS = ("PO-26-1001", "PO-26-1002", "PO-26-1003")


def field(name, place=0):
    return f"[name='action.{place}.field.{name}']"


def sent(receiver, *names):
    return [tuple(event["payload"].get(name) for name in names) for event in receiver.accepted]


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def sit(desk, browser, receiver):
    """The undo window is long, and the test ends it, so that no step races a clock."""

    def sit_down(name="reviewer", *, shadow=True, toml="", **settings):
        usual = {"POSTROOM_SHADOW": str(int(shadow)), "POSTROOM_UNDO_SECONDS": "3600"}
        desk.configure(toml, **receiver.environment | usual | settings)
        desk.add_users()
        return stack.enter_context(seat_at(desk, browser, name))

    with ExitStack() as stack:
        yield sit_down


def test_weak_guesses_are_not_filled_in_and_the_button_says_what_it_publishes(desk, office, sit, receiver):
    seat = sit()
    item = office.process(post.invoice_mail(files={"b.pdf": post.invoice("KW-5002", total="80.00")}))["id"]
    office.execute(update(decisions).values(confidence=0.13, state="isolated"))
    seat.open(item)
    assert "No suggestion" in seat.text(".verdict")
    assert {
        each.input_value() for each in seat.page.locator("[data-action] :is([name$=name], [data-shows])").all()
    } == {""}
    seat.tap("a", "Control+Enter")
    assert "Nothing was approved" in seat.text(TOASTS) and "Nothing yet" in seat.text(BUTTON)
    seat.page.click("[data-reading]:has-text('KW-5002')")
    assert "Invoice received · PO-26-1001 · Number KW-5002 · Total 80.00" in seat.text(BUTTON)
    assert "KW-5001" not in seat.text(BUTTON)
    seat.press("Control+Enter")
    desk.pass_window()
    assert sent(receiver, "number", "total") == [("KW-5002", "80.00")]


def test_typed_work_outlasts_every_other_action_and_a_login_that_ran_out(desk, office, sit, receiver):
    seat = sit()
    item, other = desk.receive(post.invoice_mail()), desk.receive(post.ready_mail())
    seat.open(item)
    seat.page.fill(field("total"), "1 250,00")
    seat.page.fill("[name=note]", "Asked the buyer")
    seat.click("button:has-text('Claim')")
    assert seat.page.input_value("[name=note]") == "Asked the buyer"
    seat.click("form[action$=note] button")
    assert seat.page.input_value("[name=note]") == ""
    seat.page.click(".menu summary")
    seat.click("text=Read it again")
    office.work()
    seat.page.wait_for_selector(BUTTON)
    assert "Total: 1 250,00" in seat.text(".restored") and "Total 1 250,00" in seat.text(BUTTON)

    desk.clerk.follow()
    seat.page.goto("/")
    assert "Edited, not approved" in seat.text(f"#row-{item}")
    seat.click("#auto_routable header button")
    desk.pass_window()
    assert [event["item"] for event in receiver.accepted] == [other]

    seat.open(item)
    office.execute(delete(sessions))
    seat.press("Control+Enter")
    assert "was not recorded" in seat.text(".login")
    seat.log_in("reviewer")
    assert "was not recorded" in seat.text(TOASTS) and seat.page.url.endswith(item)
    seat.press("Control+Enter")
    seat.press("u")
    seat.open(item)
    seat.press("Control+Enter")
    desk.pass_window()
    assert sent(receiver, "total")[1:] == [("1250.00",)]
    seat.open(item)
    assert (seat.page.input_value(field("total")), seat.page.is_hidden(".restored")) == ("1250.00", True)


def test_a_value_that_reads_two_ways_is_refused_with_both_readings(desk, sit, receiver):
    seat = sit()
    seat.open(desk.receive(post.invoice_mail()))
    seat.page.fill(field("total"), "6.500")
    seat.page.fill(field("due_date"), "25/09/2026")
    seat.press("Control+Enter")
    assert "Type 6500 for the first, or 6.50 for the second" in seat.text("[role=alert]")
    seat.page.fill(field("total"), "6500")
    seat.press("Control+Enter")
    assert all(text in seat.text(TOASTS) for text in ("“Invoice KW-5001”", "Total 6500", "Due date 2026-09-25"))
    desk.pass_window()
    assert sent(receiver, "total", "due_date") == [("6500", "2026-09-25")]


def test_the_cursor_and_the_selection_follow_their_items(desk, sit, receiver):
    seat = sit()
    first, second, third = (desk.receive(post.ready_mail(order)) for order in ORDERS)
    last = desk.receive(post.ready_mail("PO-26-2001", sender="a@loom.example"))
    seat.page.reload()
    seat.tap("j", "j", "x", "j")
    seat.press("f")
    assert (seat.cursor, seat.text("[data-selected]")) == (third, "1")
    assert "Flagged “PO-26-1003 ready”" in seat.text(TOASTS)
    seat.tap("j", "j")
    desk.decide(first, VerdictKind.SKIP, by="admin")
    seat.press("c")
    assert seat.cursor == second
    desk.call(handling.assign, "admin", second, "admin")
    desk.decide(second, VerdictKind.SKIP, by="admin")
    seat.press("a")
    assert "“PO-26-1002 ready” was not recorded" in seat.text(TOASTS)
    seat.tap("a")
    assert seat.cursor is None and "No row is under the cursor" in seat.text(TOASTS)
    seat.tap("j")
    assert seat.cursor == last
    seat.tap("k")
    seat.press("a")
    assert seat.cursor == last
    assert "“PO-26-1003 ready” Goods ready · PO-26-1003 · Ready date 2026-03-04" in seat.text(TOASTS)
    desk.pass_window()
    assert [event["item"] for event in receiver.accepted] == [third]


def test_no_key_publishes_what_must_be_opened_or_was_not_selected(desk, office, sit, receiver):
    seat, asked = sit(toml=post.RULES), []
    page = [*post.invoice_page()[:7], ["Stoneware mug", "100", "9.00", "900.00"], *post.invoice_page()[8:]]
    doubted = desk.receive(post.mail("Invoice", "For PO-26-1001.", files={"a.pdf": post.pdf(page)}))
    fraud = desk.receive(post.mail("PO-26-1003", "The goods are ready for collection. Our bank details have changed."))
    easy = desk.receive(post.ready_mail())
    seat.page.reload()
    assert [row.get_attribute("data-item") for row in seat.page.locator(".row").all()] == [easy, doubted, fraud]
    assert "%" not in seat.text(f"#row-{fraud}") and "in doubt (sum of the lines)" in seat.text(f"#row-{doubted}")
    seat.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    seat.tap("j", "j", "x")
    assert "“Invoice” cannot be selected" in seat.text(TOASTS)
    seat.tap("Shift+A")
    assert asked == ["Nothing is selected. Approve and publish all 1 auto-routable items?"]
    seat.press("a")
    seat.tap("a")
    assert seat.page.url.endswith(doubted) and "was not approved" in seat.text(TOASTS)
    assert not any(code in seat.text("main") for code in ("lines_add_up", "invoice.received"))
    seat.page.clock.set_fixed_time("2026-03-02T09:00:00Z")
    seat.press("Control+Enter")
    seat.tap("Control+Enter")
    assert "“PO-26-1003” was not approved" in seat.text(TOASTS) and "%" not in seat.text("main")
    desk.pass_window()
    assert [event["item"] for event in receiver.accepted] == [doubted]


def test_a_stray_key_publishes_nothing_else_than_was_meant(desk, sit, receiver):
    seat = sit()
    invoice, ready = desk.receive(post.invoice_mail()), desk.receive(post.ready_mail())
    seat.page.reload()
    seat.page.check(f"#row-{ready} [type=checkbox]")
    seat.tap("g", "Enter")
    seat.page.focus(f"#row-{invoice}")
    with seat.page.expect_navigation():
        # What Shift+A sends while Caps Lock is on.
        seat.page.dispatch_event(f"#row-{invoice}", "keydown", {"key": "a", "shiftKey": True})
    assert "Approved “PO-26-1002 ready”" in seat.text(TOASTS)

    seat.page.clock.set_fixed_time("2026-03-02T09:00:00Z")
    seat.open(invoice)
    seat.page.fill("[name='action.0.reference']", "PO-26-2001")
    seat.press("Control+Enter")
    seat.tap("Control+Enter")
    assert "is not a party" in seat.text("[role=alert]") and "was not approved" in seat.text(TOASTS)
    seat.page.clock.set_fixed_time("2026-03-02T09:01:00Z")
    for name in ("separate", "reference"):
        seat.page.press(f"[name='action.0.{name}']", "Enter")
    seat.page.focus("button[value=skip]")
    seat.tap("Control+Enter")
    desk.pass_window()
    assert [event["item"] for event in receiver.accepted] == [ready]


def test_the_inbox_spares_and_does_not_count_what_is_edited_in_another_tab(desk, office, sit, receiver):
    seat = sit()
    item, other = desk.receive(post.invoice_mail()), desk.receive(post.ready_mail())
    office.execute(update(decisions).filter_by(item_id=item).values(payload={"number": "KW-5001", "total": "900.00"}))
    tab = seat.page.context.new_page()
    tab.goto(f"/items/{item}")
    seat.page.reload()
    seat.page.check(f"#row-{item} [type=checkbox]")
    tab.click("summary:has-text('Fields of')")
    tab.fill("[name^=document][name$='.total']", "1300")
    tab.fill("[name^=document][name$='.number']", "KW-7")
    # Its total is not the document's, so it does not follow it.
    assert "Number KW-7 · Total 900.00" in tab.inner_text(BUTTON)
    seat.page.wait_for_selector("text=Edited, not approved")
    assert seat.page.is_hidden("#selection")
    seat.page.reload()
    seat.click("button:has-text('Apply all 1')")
    assert "stayed" not in seat.text(TOASTS)
    desk.pass_window()
    assert [event["item"] for event in receiver.accepted] == [other]


def test_conflicts_show_beforehand_and_what_comes_back_is_announced(desk, sit, receiver):
    seat = sit()
    accounts = (post.IBAN, post.IBAN, post.OTHER_IBAN)
    mails = (post.invoice_mail(f"KW-500{n}", ORDERS[n], iban=iban) for n, iban in enumerate(accounts))
    *_, odd = map(desk.receive, mails)
    seat.page.reload()
    assert "ends in 3000, and that of another waiting bill in 5432" in seat.text(f"#check #row-{odd}")
    seat.click("text=Apply all 2")
    assert all(text in seat.text(TOASTS) for text in ("Approved 2 items", "Number KW-5000", "Number KW-5001"))
    seat.page.clock.install()
    seat.open(odd)
    seat.press("Control+Enter")
    desk.pass_window()
    seat.page.clock.fast_forward("02:00:00")
    seat.page.wait_for_selector("text=1 of your decisions came back, and sent nothing")
    assert "“Invoice KW-5002” Its bank account ends in 3000" in seat.text(TOASTS)
    assert sent(receiver, "number") == [("KW-5000",), ("KW-5001",)]
    seat.page.click("text=Dismiss")
    seat.page.reload()
    assert "came back" in seat.text(f"#row-{odd}") and "came back" not in seat.text(TOASTS)


def test_an_invoice_that_was_approved_while_locked_is_completed_by_a_superseding_event(desk, office, sit, receiver):
    seat = sit(shadow=False)
    whole = post.pdf([*post.invoice_page(), "Due date: 1 April 2026"])
    locked = pymupdf.open(stream=whole).tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="pw")
    item = desk.receive(post.mail("Invoice", "Our invoice for PO-26-1001 is attached.", files={"a.pdf": locked}))
    seat.open(item)
    seat.page.select_option("[name='action.0.name']", label="Invoice received")
    seat.page.fill(field("number"), "kw 5001")
    seat.page.fill(field("total"), "1200")
    seat.press("Control+Enter")
    seat.click(BUTTON)
    desk.pass_window()
    seat.open(item)
    seat.page.fill(".remedy [name=password]", "pw")
    seat.press("Enter")
    office.work()
    seat.page.wait_for_selector(BUTTON)
    assert "A correction: Invoice received" in seat.text(BUTTON)
    seat.press("Control+Enter")
    desk.pass_window()
    first, second = receiver.accepted
    assert sent(receiver, "currency", "due_date") == [(None, None), ("USD", "2026-04-01")]
    assert (second["supersedes"], len(second["documents"]), desk.groups()) == (first["id"], 1, {})


def test_a_withdrawal_reaches_the_receiver_and_frees_the_invoice(desk, office, sit, receiver):
    seat, answers = sit(shadow=False), iter(["dismiss", "accept"])
    item = desk.receive(post.invoice_mail())
    seat.page.on("dialog", lambda dialog: getattr(dialog, next(answers))())
    seat.open(item)
    seat.page.click("text=Withdraw invoice received KW-5001")
    seat.page.fill("[name=why]", "Not our order")
    seat.tap("Enter")
    assert len(office.events()) == 1
    seat.press("Enter")
    office.work()
    first, withdrawal = receiver.accepted
    assert (withdrawal["name"], withdrawal["supersedes"]) == ("action.withdrawn", first["id"])
    assert withdrawal["payload"] == {"action": "invoice.received", "reason": "Not our order"}
    assert "Withdrew from “Invoice KW-5001”" in seat.text(TOASTS) and "Not our order" in seat.text(".standing")
    assert "Nothing yet" in seat.text(BUTTON)
    [entry] = desk.call(audit.entries, act="withdrawn")
    assert (entry.actor, entry.item_id, entry.detail["event"]) == ("reviewer", item, first["id"])
    resent = desk.receive(post.invoice_mail())
    seat.open(resent)
    assert "a person withdrew it" in seat.text(".notice")
    seat.press("Control+Enter")
    desk.pass_window()
    assert [(each["item"], each["supersedes"]) for each in receiver.accepted[2:]] == [(resent, None)]
    assert len({each["id"] for each in receiver.accepted}) == 3


def test_a_viewer_reads_no_account_anywhere(desk, office, sit):
    seat = sit("viewer")
    office.import_records("kind,reference,aliases,parties\norder,4500012345,77-120045,kiln.example\n")
    accounts = "HSBC Hong Kong 812-345678-838, 20-45-45 / 7382 9104, Kto.-Nr. 5320130, Bankgiro 5050-1055"
    page = [*post.invoice_page("20260145", "4500012345", "120000.00"), "Account number: 31926819"]
    text = f"Invoice 20260145 for 4500012345 (77-120045).\nOur new bank details are {accounts}."
    item = desk.receive(post.mail("Invoice, pay to 66120934", text, files={"to 90817263.pdf": post.pdf(page)}))
    desk.visitor("reviewer").act(f"/items/{item}/handle/note", note="They confirmed 7382 9104")
    other = desk.receive(post.mail("4500012345: 5320130", "Who signs?"))
    desk.decide(other, Submission(VerdictKind.HANDLED, reason="Paid to 5050-1055"))
    secrets = ("345678", "20-45", "7382", "9104", "5320130", "5050", "31926819", "66120934", "90817263")
    for path in ("/decided", "/search?q=invoice", "/record?reference=4500012345", "/gaps", "/", f"/items/{item}"):
        seat.page.goto(path)
        shown = seat.page.evaluate(
            "document.documentElement.outerHTML.replace(/[0-9a-f]{10,}|data-seen=\\S+|<time.*?>/g, '')"
        )
        assert [secret for secret in secrets if secret in shown] == [], path
    assert "Invoice 20260145 for 4500012345 (77-120045)" in seat.text(".mail")
    assert [seat.page.input_value(field(name)) for name in ("number", "total")] == ["20260145", "120000.00"]
    seat.page.goto("/")
    assert all(text in seat.text(f"#row-{item}") for text in ("20260145", "120000.00", "HSBC Hong Kong ••••"))
    [(document,)] = office.query(documents.select().with_only_columns(documents.c.id))
    paths = (f"/documents/{document}/pages/1", f"/documents/{document}/download", f"/items/{item}/download")
    assert [seat.page.request.get(path).status for path in (*paths, f"/api/items/{item}")] == [403, 403, 403, 401]


def test_what_a_real_clamd_finds_is_shown_and_stays_locked_away(desk, sit, receiver):
    with Clamd() as clamd:
        seat = sit(shadow=False, POSTROOM_CLAMD_URL=clamd.url)
        item = desk.receive(post.mail("PO-26-1001", "Our invoice is attached.", files={"a.pdf": MARKER}))
    seat.page.reload()
    assert "malware" in seat.text(f"#row-{item}")
    seat.click(f"#row-{item} .subject")
    assert SIGNATURE in seat.text(".document") and "Quarantined" in seat.text(".document")
    assert seat.page.locator(".document :is(img, .remedy)").count() == 0
    assert "only an admin" in seat.page.request.get(seat.page.get_attribute(".document a", "href")).text()
    assert receiver.accepted == []


def test_a_reviewer_pairs_and_adds_lines_and_compares_before_publishing(desk, office, sit, receiver):
    office.import_lines(billing.LINES)
    seat = sit(shadow=False)
    item = desk.receive(
        billing.invoice("K-1", ("Becher", 2, "48.00"), ("Cereal bowl", 30, "6.00"), ("Sundries", 3, "4"))
    )
    seat.open(item)
    assert "Becher Not ordered" in seat.text(".compared")
    seat.page.focus("[name='line.0.0.order_line']")
    seat.page.select_option("[name='line.0.0.order_line']", "1")
    seat.page.fill("[name='line.0.0.pack_size']", "12")
    seat.page.check("[name='line.0.2.remove']")
    seat.page.click("text=Add a line")
    for place, (name, amount) in enumerate([("Carriage", "10"), ("Packing", "2")], 3):
        seat.page.fill(f"[name='line.0.{place}.description']", name)
        seat.page.fill(f"[name='line.0.{place}.amount']", amount)
    seat.page.reload()
    seat.click("text=Compare again")
    assert "24 (2 × 12)" in seat.text(".compared") and "With your changes it matches" in seat.text(".comparisons")
    assert desk.matter(item).verdict is None
    seat.click(BUTTON)
    desk.pass_window()
    [event] = receiver.accepted
    lines = event["documents"][0]["fields"]["lines"]
    assert [each["description"] for each in lines] == ["Becher", "Cereal bowl", "Carriage", "Packing"]
    assert office.process(billing.invoice("K-2", ("Becher", 1, "48.00")))["disposition"] == "actioned"


def test_thirty_rows_are_approved_changed_dropped_and_added_beside_the_published_ones(desk, office, sit):
    orders = [f"PO-26-3{place:03}" for place in range(32)]
    office.import_records("kind,reference,parties\n" + "".join(f"order,{each},kiln.example\n" for each in orders))
    seat = sit(shadow=False, toml=post.RULES + '[deciding.thresholds]\n"shipment.departed" = 2\n')
    news = ["The goods are ready on 4 March 2026."] * 20 + ["The vessel sailed."] * 9 + ["Ask Mr Oduya why?"]
    item = desk.receive(post.mail("Our orders", "\n".join(map(": ".join, zip(orders, news, strict=False)))))
    published = office.events()
    assert len(published) == 20 and len(desk.matter(item).leading) == 9
    seat.open(item)
    assert orders[29] in seat.text(".notice") and "9 actions" in seat.text(BUTTON)
    seat.page.select_option("[name='action.0.name']", "")
    seat.page.select_option("[name='action.1.name']", "shipment.delayed")
    seat.page.fill("[name='action.2.reference']", orders[31])
    seat.page.click("text=And another")
    seat.page.click("text=And another")
    for place, order in enumerate([orders[29], orders[22], orders[0]], 29):
        seat.page.select_option(f"[name='action.{place}.name']", "shipment.departed" if place < 31 else "goods.ready")
        seat.page.fill(f"[name='action.{place}.reference']", order)
    seat.click(BUTTON)
    assert "entered twice" in seat.text(".notice.bad")
    seat.page.select_option("[name='action.31.name']", "")
    seat.click(BUTTON)
    desk.pass_window()
    events = office.events()
    assert events[:20] == published and len({each["id"] for each in events}) == len(events) == 30
    assert {each["anchor"]["reference"]: (each["name"], each["supersedes"]) for each in events[20:]} == {
        order: ("shipment.delayed" if order == orders[21] else "shipment.departed", None)
        for order in (*orders[21:30], orders[31])
    }
    assert desk.matter(item).anchoring.anchor is None and office.result(item)["state"] == "done"
