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
