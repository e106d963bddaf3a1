"""A person at the console in a real browser. The console runs in this process, on a `Desk`'s runtime."""

import socket
import threading
from contextlib import contextmanager

import uvicorn

from ops.web import create_app
from tests.support.reviewing import PASSWORD


class Seat:
    def __init__(self, page):
        self.page = page

    def log_in(self, name):
        self.page.fill("[name=name]", name)
        self.page.fill("[name=password]", PASSWORD)
        self.press("Enter")

    def open(self, item_id):
        self.page.goto(f"/items/{item_id}")

    def press(self, key):
        """A key that leads to a new page."""
        with self.page.expect_navigation():
            self.page.keyboard.press(key)

    def tap(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, selector):
        with self.page.expect_navigation():
            self.page.click(selector)

    def text(self, selector):
        return " ".join(" ".join(self.page.locator(selector).all_inner_texts()).split())

    @property
    def cursor(self):
        return next((row.get_attribute("data-item") for row in self.page.locator(".row.current").all()), None)


@contextmanager
def seat_at(desk, browser, name):
    """Any error in a page's script, and anything that the security policy blocks, fails the test."""
    server = uvicorn.Server(uvicorn.Config(create_app(desk.runtime), log_config=None, access_log=False))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        try:
            with browser.new_context(base_url=address) as context:
                page, errors = context.new_page(), []
                page.set_default_timeout(120_000)
                page.on("pageerror", lambda error: errors.append(str(error)))
                page.on("console", lambda message: message.type == "error" and errors.append(message.text))
                page.goto("/")
                seat = Seat(page)
                seat.log_in(name)
                yield seat
        finally:
            server.should_exit = True
            thread.join()
    # A refused form comes back with this status.
    assert [error for error in errors if "status of 409" not in error] == []
