"""A real Chromium: the system's, or else Debian's."""

import os
import shutil
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from playwright.sync_api import sync_playwright

from tests.support import debian


@contextmanager
def chromium():
    program, environment = _find_chromium()
    with ExitStack() as stack:
        # Playwright's driver passes its environment on, and needs some of the same libraries itself.
        with patch.dict(os.environ, environment):
            playwright = stack.enter_context(sync_playwright())
        browser = playwright.chromium.launch(executable_path=program)
        stack.callback(browser.close)
        yield browser


def _find_chromium():
    if program := shutil.which("chromium"):
        return program, {}
    root = debian.unpacked("chromium", "libatomic1", "fonts-dejavu-core")
    fonts = root / "fonts.conf"
    if not fonts.exists():
        fonts.write_text(f"<fontconfig><dir>{root}/usr/share/fonts</dir><cachedir>{root}/fonts</cachedir></fontconfig>")
    libraries = ":".join(
        [debian.library_path(root), *map(str, root.glob("usr/lib/*/pulseaudio")), f"{root}/usr/lib/chromium"]
    )
    return str(root / "usr/lib/chromium/chromium"), {"LD_LIBRARY_PATH": libraries, "FONTCONFIG_FILE": str(fonts)}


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
