from pipeline.core.addresses import url_of
from tests.support import corpus, post
from tests.support.browser import open_page
from tests.support.home import Home, eventually
from tests.support.reviewing import PASSWORD


def test_a_morning_in_chromium_by_keyboard(desk, office, receiver):
    # The window is long, and the test ends it, so that no step races a clock.
    settings = {**receiver.environment, "POSTROOM_SHADOW": "1", "POSTROOM_UNDO_SECONDS": "3600"}
    desk.configure('[corpora.acme]\nfolder = "acme"', **settings)
    desk.add_users()
    acme = corpus.sample(office.home / "acme")
    invoice = office.process(post.invoice_mail())["id"]
    ready = [office.process(post.ready_mail(order))["id"] for order in ("PO-26-1002", "PO-26-1003")]
    desk.clerk.follow()

    with Home(office.home, **office.environment).start("web"), open_page() as page:

        def press(key):
            with page.expect_navigation():
                page.keyboard.press(key)

        page.goto(eventually(lambda: url_of(office.home, "console")))
        page.fill("[name=name]", "reviewer")
        page.fill("[name=password]", PASSWORD)
        press("Enter")

        page.once("dialog", lambda dialog: dialog.accept())
        press("Shift+A")
        assert page.locator(".row").count() == 0
        press("u")
        desk.pass_window()
        assert (page.locator(".row").count(), receiver.accepted) == (3, [])

        page.keyboard.press("j")
        press("Enter")
        assert page.url.endswith(invoice)
        page.focus("[name=note]")
        page.keyboard.press("Control+Enter")
        page.dispatch_event("body", "keydown", {"key": "Enter", "ctrlKey": True, "repeat": True})
        page.dispatch_event("[data-submits]", "click", {"detail": 2})
        assert page.locator("#decision:not([data-sent])").count() == 1 and page.url.endswith(invoice)
        page.keyboard.press("Escape")
        page.keyboard.press("e")
        for _ in range(3):
            page.keyboard.press("Tab")
        assert page.locator(".box.lit").get_attribute("data-box").endswith(" total")
        page.keyboard.type("1,250.00")
        press("Control+Enter")
        assert page.url.endswith(ready[0])

        page.keyboard.press("g")
        press("i")
        page.keyboard.press("j")
        page.keyboard.press("j")
        page.keyboard.press("x")
        press("Shift+A")
        desk.pass_window()
        sent = [(event["item"], event["payload"].get("total")) for event in receiver.accepted]
        assert sent == [(invoice, "1250.00"), (ready[1], None)]

        page.click("text=acme")
        with page.expect_navigation():
            page.click("text=Apply all 2")
        assert page.locator("#auto_routable").count() == 0
        assert not {"sure", "accents"} & set(corpus.items(acme))
