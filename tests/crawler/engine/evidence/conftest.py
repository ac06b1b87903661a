import pytest

from tests.support.nights import Nights, shop


@pytest.fixture
def nights(serve, tmp_path):
    """`nights(routes, *links)` serves a shop with those pages."""
    return lambda *pages, **options: Nights(serve(shop(*pages), **options), tmp_path)
