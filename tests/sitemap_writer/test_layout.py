import pytest

from sitemap_writer import Layout, Section, SitemapError
from tests.support.sitemaps import BASE


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"base_url": "https://example.com/maps"}, "must end in /"),
        ({"base_url": "https://example.com/?a=/"}, "no query"),
        ({"base_url": "/maps/"}, "not a full web address"),
        ({"name": "../sitemap"}, "cannot be part"),
        ({"name": "a--b"}, "cannot be part"),
        ({"name": "map.xml.gz"}, "Write just 'map'"),
        ({"name": "sitemap-2024"}, "Use the name 'sitemap_2024'"),
        ({"formats": ()}, "one or more formats"),
        ({"formats": "xml"}, "one or more formats"),
        ({"formats": ("xml", "json")}, "no format 'json'"),
        ({"max_urls": 0}, "from 1 to 50,000"),
        ({"max_urls": 50_001}, "from 1 to 50,000"),
        ({"max_bytes": 1_023}, "from 1,024"),
        ({"max_bytes": 52_428_801}, "to 52,428,800"),
        ({"extra_sitemaps": ("shop.xml",)}, "not a full web address"),
        ({"site_url": "example"}, "not a full web address"),
        ({"sections": (Section("a", bool), Section("A", bool))}, "differ only in case"),
        ({"sections": (Section("news", bool),), "news": True}, "Rename the section"),
    ],
)
def test_a_bad_layout_is_explained(options, message):
    with pytest.raises(SitemapError, match=message):
        Layout(**{"base_url": BASE, **options})


def test_a_section_name_must_suit_a_file():
    with pytest.raises(SitemapError, match="section name 'a/b'"):
        Section("a/b", bool)


def test_file_addresses_are_escaped():
    layout = Layout(base_url="https://faß.example/my maps/")
    assert layout.url_of("a.xml") == "https://xn--fa-hia.example/my%20maps/a.xml"
