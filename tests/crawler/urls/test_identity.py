import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crawler.urls.identity import Cleaner, identity, join, typed_url
from crawler.urls.links import LinkResolver
from crawler.urls.site import Site, is_same_site
from sitemap_writer.escaping import escape_url
from tests.support.shared import SHARED, needs_shared

BASE = "https://example.com/a/b?q=1"
clean = Cleaner()


@needs_shared
def test_every_whatwg_vector_resolves_as_published():
    cases = json.loads((SHARED / "conformance/urls.json").read_text(encoding="utf-8"))
    wrong = [c for c in cases if join(c["base"] or "about:blank", c["input"]) != c["href"]]
    # Only a lone fragment resolves against about:blank, where a missing base would fail.
    assert len(cases) == 441
    assert [c for c in wrong if not (c["base"] is None and "#" in c["input"])] == []


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("c#part", "https://example.com/a/c"),
        ("\\x\\y", "https://example.com/x/y"),
        ("HTTPS://u:p@EXAMPLE.com.:443/X/", "https://example.com/X/"),
        ("//bücher.example/", "https://xn--bcher-kva.example/"),
        ("/x?", "https://example.com/x"),
        ("/x?b=2&UTM_Source=n&a=1&gclid", "https://example.com/x?b=2&a=1"),
        ("/x;JSESSIONID=1.n2/y?PHPSESSID=3", "https://example.com/x/y"),
        ("/x?my_utm_a=1&to=gclid", "https://example.com/x?my_utm_a=1&to=gclid"),
        ("/a%2Fb//c@d", "https://example.com/a%2Fb//c@d"),
        ("mailto:a@example.com", ""),
        ("https://exa mple.com/", ""),
    ],
)
def test_links_are_cleaned(href, expected):
    assert clean(join(BASE, href)) == expected


def test_own_parameters_are_stripped_however_they_are_escaped():
    url = "https://example.com/?f%5Bcolor%5D=red&f[size]=m&ref=1&refer=2"
    assert Cleaner(["f[*]", "ref"])(url) == "https://example.com/?refer=2"


def test_a_query_is_sent_in_the_pages_encoding_and_a_path_in_utf8():
    assert join(BASE, "/ž?q=ž€", "iso8859-2") == "https://example.com/%C5%BE?q=%BE%26%238364%3B"


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("/%c5%be", "/%C5%BE", True),
        ("/%7Eann", "/~ann", True),
        ("/a[1]", "/a%5b1%5d", True),
        ("/a%2Fb", "/a/b", False),
        ("/a", "/A", False),
        ("/%2541", "/%41", False),
    ],
)
def test_identity(first, second, same):
    assert (identity(f"http://h{first}") == identity(f"http://h{second}")) is same


hrefs = st.lists(
    st.sampled_from([*"/?#%.:;@[|^`{\\ a-é", "..", "%41", "%2f", "http:", "https://", "b.html"])
).map("".join)


@given(hrefs)
def test_a_url_and_its_sitemap_spelling_are_one(href):
    if url := clean(join(BASE, f"/x{href}")):
        assert identity(escape_url(url)) == identity(url) == identity(identity(url))


@given(st.lists(hrefs.filter(lambda href: href and href[0] != "#")))
def test_remembering_links_never_changes_where_they_lead(links):
    resolver = LinkResolver(Site("https://example.com/"))
    for base in (
        BASE,
        "https://example.com/a/c",
        "https://example.com/",
        "http://other.example/a/",
    ):
        direct = dict.fromkeys(clean(join(base, href)) for href in links)
        assert resolver.resolve_all(base, links, "utf-8") == tuple(filter(None, direct))


@pytest.mark.parametrize(
    ("typed", "base", "expected"),
    [
        ("example.com", None, "https://example.com/"),
        ("localhost:8000/a", None, "http://localhost:8000/a"),
        (" /offers ", BASE, "https://example.com/offers"),
        ("www.example.com/x", BASE, "https://www.example.com/x"),
        ("https://other.example/x", BASE, "https://other.example/x"),
        ("john.doe/cv", "https://example.com/", "https://example.com/john.doe/cv"),
        ("page.do?id=1", "https://example.com/", "https://example.com/page.do?id=1"),
        ("v1.2/docs", "https://example.com/", "https://example.com/v1.2/docs"),
        ("about.html", "https://example.com/", "https://example.com/about.html"),
    ],
)
def test_typed_addresses(typed, base, expected):
    assert typed_url(typed, base) == expected


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("https://www.example.com/", True),
        ("http://example.com/x", True),
        ("https://shop.example.com/", False),
        ("https://example.com:8443/", False),
    ],
)
def test_same_site(other, same):
    assert is_same_site("https://example.com/", other) is same


@pytest.mark.parametrize("base", ["/", "/a/b/c.html?x=/y/", "/a//b/", "/a;jsessionid=1/b/c"])
def test_relative_links_lead_where_a_browser_goes(base):
    resolver, base = LinkResolver(Site("https://example.com/")), f"https://example.com{base}"
    for href in ("x", "../x/", "../../../../x.html#y", "x #y", "x ", "./x", "x/../y", "..", "x?#"):
        for _ in range(2):
            assert resolver.resolve_all(base, [href], "utf-8") == (clean(join(base, href)),)
