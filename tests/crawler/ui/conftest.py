from contextlib import closing

import pytest

from tests.support.app import App
from tests.support.browser import chromium


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """One for a module: give each test's site a name of its own."""
    with closing(App(tmp_path_factory.mktemp("sites"))) as started:
        yield started


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched
