"""One small shop, crawled twice, and a browser for its report."""

from html import escape
from types import SimpleNamespace

import pytest

from tests.support.browser import chromium
from tests.support.command import Sitecomb
from tests.support.site import Reply, Site, page, redirect

PRODUCTS = 300
MARKUP = '</script><img src="/pixel" onerror="window.ran=1"><script>window.ran=1</script>"\\'


def shop_routes():
    products = [f"/shop/{'tea' if n % 3 else 'cups'}/{n}" for n in range(PRODUCTS)]
    others = ["/markup", "/formula", "/caf%C3%A9", "/old", "/private", "/leaving"]
    routes = {
        path: page("/", title=f"Product {n:03}", text=f"Number {n}")
        for n, path in enumerate(products)
    }
    return routes | {
        "/": page("/shop/", *others, "https://elsewhere.example/", title="Home"),
        "/shop/": page(*products, title="Shop"),
        "/markup": Reply(
            f'<title>{escape(MARKUP)}</title><meta name="description" content="{escape(MARKUP)}">'
            '<link rel="alternate" hreflang="de" href="javascript:window.ran=1">'
            f'<h1>{escape(MARKUP)}</h1><a href="/gone" rel="ugc">{escape(MARKUP)}</a>'
        ),
        "/formula": page(title='=SUM(1,"2")'),
        "/caf%C3%A9": page(title="Crème brûlée", head='<meta charset="utf-8">'),
        "/old": redirect("/shop/"),
        "/private": page(title="Private", head='<meta name="robots" content="noindex">'),
        "/leaving": page(title="Leaving"),
    }


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    command, site = Sitecomb(tmp_path_factory.mktemp("report")), Site(shop_routes())
    command.crawl(site, "--audit")
    site.routes["/leaving"] = Reply(status=410)
    command.crawl(site, "--audit")
    site.close()
    command("report", "the réport #1", "--state", "state.db")
    index = command.folder / "the réport #1" / "index.html"
    return SimpleNamespace(origin=site.origin, state=command.state, index=index, markup=MARKUP)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser, shop):
    """Opens a report from disk. No test may cause a request to the network, or an error."""
    context, requested, errors = browser.new_context(offline=True), [], []
    context.on("request", lambda request: requested.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    # Chromium also logs here whatever the content security policy refuses.
    context.on("console", lambda message: errors.append(message.text))

    def open_page(view="", index=shop.index):
        tab = context.new_page()
        tab.goto(f"{index.as_uri()}#{view}")
        return tab

    yield open_page
    context.close()
    assert requested
    assert [url for url in requested if not url.startswith(("file:", "blob:"))] == []
    assert errors == []
