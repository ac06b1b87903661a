import threading

import pytest

from tests.support.site import page


@pytest.fixture
def gated(serve):
    """A shop whose crawl cannot end until `gate` is set, or its filters are left out."""
    gate = threading.Event()

    def held(_request):
        gate.wait(60)
        return page(title="A filter")

    products = {f"/tea/{n}": page(title=f"Tea <b>{n}", text=f"Tea number {n}") for n in range(3)}
    filters = {f"/shop?colour={n}": held for n in range(60)}
    home = page(*products, "/login", "/gone", *filters)
    site = serve({"/": home, "/login": page(title="Log in"), **products, **filters})
    site.gate = gate
    yield site
    gate.set()
