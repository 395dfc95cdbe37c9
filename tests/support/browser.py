"""A page in real Chromium, which fails its test if it logs an error."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

PHONE = {"width": 360, "height": 740}
NO_BACKGROUND_CONNECTIONS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def chromium_page(*, failing_requests=False, **options):
    """`options` are those of Playwright's `new_page`. `failing_requests` excuses Chromium's own reports of them."""
    executable = shutil.which("chromium")
    if executable is None:
        pytest.fail("The browser tests need chromium on PATH.")
    errors = []

    def note(message):
        excused = failing_requests and message.text.startswith("Failed to load resource")
        if message.type == "error" and not excused:
            errors.append(message.text)

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=executable, args=NO_BACKGROUND_CONNECTIONS) as browser,
    ):
        page = browser.new_page(**{"viewport": PHONE, "locale": "en-US", **options})
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        yield page
    assert not errors, f"The page logged errors: {errors}"


@pytest.fixture
def page():
    """Phone-sized, in English. Name it after the server's fixture, so that it closes before the server stops."""
    with chromium_page() as opened:
        yield opened
