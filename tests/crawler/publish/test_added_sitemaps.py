import pytest

from crawler.errors import UsageError
from crawler.publish.layout import make_layout
from crawler.settings.output import Output
from tests.support.site import page


def added(given):
    layout = make_layout(Output(add_sitemap=(given,)), ["google"], "https://example.com/shop/")
    return layout.extra_sitemaps[0]


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("/blog/map.xml", "https://example.com/blog/map.xml"),
        ("blog/map.xml", "https://example.com/shop/blog/map.xml"),
        ("posts.xml.gz", "https://example.com/shop/posts.xml.gz"),
        ("cdn.example/map.xml", "https://cdn.example/map.xml"),
        ("//cdn.example/map.xml", "https://cdn.example/map.xml"),
        ("http://cdn.example/map.xml", "http://cdn.example/map.xml"),
    ],
)
def test_an_added_sitemap_is_found_however_it_is_typed(given, address):
    assert added(given) == address


@pytest.mark.parametrize("given", ["./map.xml", "~/map.xml", r"C:\site\map.xml"])
def test_a_local_file_is_refused(given):
    with pytest.raises(UsageError, match="not a web address"):
        added(given)


def test_an_index_is_counted_in_sitemaps(serve, sitecomb):
    site = serve({"/": page("/a", "/b"), "/a": page(), "/b": page()})
    out = sitecomb.crawl(site, "--add-sitemap", "/forum.xml").out
    assert "sitemap.xml (2 sitemaps, " in out
    assert "(3 URLs, " in out
