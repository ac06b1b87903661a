"""Chromium, for the tests of the report and the app."""

import shutil
from contextlib import contextmanager

import pytest

_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    # The same engine without the windows opens a page in a third of the time.
    if not (path := shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH")
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=_FLAGS)
        yield launched
        launched.close()
