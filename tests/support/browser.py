"""A real Chromium: the system's, or else Debian's."""

import os
import shutil
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support import debian


@contextmanager
def chromium():
    program, environment = shutil.which("chromium"), dict(os.environ)
    if program is None:
        root = debian.unpacked("chromium")
        program = str(root / "usr/lib/chromium/chromium")
        environment["LD_LIBRARY_PATH"] = f"{debian.library_path(root)}:{root}/usr/lib/chromium"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, env=environment)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def open_page():
    """Any error in a page's script, and anything that the security policy blocks, fails the test."""
    with chromium() as browser:
        page, errors = browser.new_page(), []
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
        assert errors == []
