"""One audited crawl, for the tests of what reads a crawl afterwards."""

import pytest

from tests.support.command import Sitecomb
from tests.support.site import Reply, Site, page, redirect, typed

HOME = """<!doctype html><html lang="cs"><head><title>Žluťoučký kůň</title>
<meta name="description" content="Všechno; pro koně"></head><body><h1>One</h1><h1>Two</h1>
<h2>Sub</h2><p class="price">=1+1</p><img src="/a.png" alt="A horse"><img src="/b.png">
<a href="/café">Café</a><a href="/formula">@sum</a><a href="/gone">Gone</a><a href="/old">Old</a>
<a href="/hidden">Hidden</a><a href="/copy">Copy</a><a href="/private/x">Private</a>
<a href="/loop">Loop</a><a href="/refresh">Refresh</a><a href="/a;=b">Odd</a>
<a href="http://127.0.0.2:9/" rel="nofollow sponsored">Ad</a></body></html>"""


def dated(day):
    return f'<meta property="article:modified_time" content="2024-{day}T10:20:30Z">'


@pytest.fixture(scope="session")
def audited(tmp_path_factory):
    """One audited crawl that the tests only read. `origin` is its site's."""
    site = Site(
        {
            "/robots.txt": typed("User-agent: *\nDisallow: /private/", "text/plain"),
            "/": HOME,
            "/caf%C3%A9": page("/gone", "/", title="Café", head=dated("02-01")),
            "/formula": page(title='=HYPERLINK("x")', head=dated("03-04")),
            "/a;=b": page(title="Odd"),
            "/orphan": page(title="Orphan"),
            "/old": redirect("/older"),
            "/older": redirect("/formula", 302),
            "/loop": redirect("/loop2"),
            "/loop2": redirect("/loop"),
            "/refresh": page(head='<meta http-equiv="refresh" content="0;url=/formula">'),
            "/hidden": page(head='<meta name="robots" content="noindex">'),
            "/copy": page(head='<link rel="canonical" href="/formula">'),
            "/a.png": Reply(b"png", headers={"Content-Type": "image/png"}),
        }
    )
    command = Sitecomb(tmp_path_factory.mktemp("audited"))
    columns = "--extract", "+price=.price", "--extract", "status=h2", "--extract", "price=.price"
    try:
        command.crawl(site, "--seed", "/orphan", *columns)
    finally:
        site.close()
    command.origin = site.origin
    yield command
    command.close()
