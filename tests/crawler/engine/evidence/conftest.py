import time

import pytest

from tests.support.nights import Nights, shop


@pytest.fixture
def nights(serve, tmp_path):
    """`nights(routes, *links)` serves a shop with those pages."""
    return lambda *pages, **options: Nights(serve(shop(*pages), **options), tmp_path)


@pytest.fixture
def days_pass(monkeypatch):
    def move(days):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + days * 86_400)

    return move
