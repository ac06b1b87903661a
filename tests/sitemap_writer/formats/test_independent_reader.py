"""ultimate-sitemap-parser finds every page from the announced address, over HTTP."""

import threading
from datetime import date
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from usp.fetch_parse import SitemapFetcher

from sitemap_writer import Entry, Layout, Video, write
from sitemap_writer.escaping import escape_url
from tests.support.sitemaps import BASE


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize(
    "options",
    [
        *({"formats": (kind,)} for kind in ("xml", "txt", "rss", "atom", "mrss")),
        {"max_urls": 2},
        {"max_urls": 2, "gzip": True},
        {"max_urls": 2, "gzip": True, "formats": ("txt",)},
    ],
    ids=str,
)
def test_reads_back_every_page(tmp_path, served, options):
    video = Video(title="V", description="D", thumbnail_url=BASE, content_url=f"{BASE}v.mp4")
    addresses = [f"{BASE}{path}" for path in ("", "?a=1&b[]='", "a b", "ž", "100%")]
    site = [Entry(url, date(2024, 1, 1), videos=(video,)) for url in addresses]
    address = write(site, tmp_path, Layout(base_url=served, **options)).address
    found = SitemapFetcher(url=address, recursion_level=0).sitemap().all_pages()
    assert sorted(page.url for page in found) == sorted(map(escape_url, addresses))
