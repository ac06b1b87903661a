"""hreflang in the pages and in the site's own sitemap; and the size of that sitemap."""

import gzip

import pytest

from tests.support.audit_results import audited
from tests.support.audited import sound
from tests.support.site import redirect, typed

EXPECTED = {
    "hreflang-invalid": {'hreflang="cz"': {"/code"}},
    "hreflang-conflict": {"/twice": {"/twice"}},
    "hreflang-no-self": {"/selfless": {"/selfless"}},
    "hreflang-no-return": {"/mute": {"/mute"}},
    "hreflang-not-indexable": {"/gone": {"/to-gone"}},
    "hreflang-unlisted": {"/nowhere": {"/to-nowhere"}},
    "hreflang-sitemap-differs": {"/stale": {"/stale"}, "/short": {"/short"}},
    "hreflang-inconsistent": {"de for de-at": {"/one"}},
    "hreflang-unlinked": {"hreflang": {"/shy"}},
    "hreflang-no-default": {'hreflang="x-default"': {"/one", "/other"}},
    "sitemap-too-large": {"/big.xml.gz": set()},
}
FAR = "http://127.0.0.1:1"  # another site, which is not asked


def links(text, element):
    """`text` holds pairs such as en=/a. Without a leading !, the first is the x-default too."""
    pairs = [pair.split("=") for pair in text.lstrip("!").split()]
    pairs += [] if text.startswith("!") else [["x-default", url] for _, url in pairs[:1]]
    return "".join(
        f'<{element} rel="alternate" hreflang="{code}" href="{"{origin}" * (url[0] == "/")}{url}"/>'
        for code, url in pairs
    )


def site(in_pages, in_sitemap, unlinked=()):
    paths = [*dict.fromkeys([*in_pages, *in_sitemap])]
    entries = "".join(
        f"<url><loc>{{origin}}{path}</loc>{links(in_sitemap.get(path, ''), 'xhtml:link')}</url>"
        for path in paths
    )
    xml = (
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
        f' xmlns:xhtml="http://www.w3.org/1999/xhtml">{entries}</urlset>'
    )
    return {
        "/": sound("home", *(path for path in paths if path not in unlinked)),
        "/sitemap.xml": typed(xml, "application/xml"),
        **{path: sound(path, head=links(in_pages.get(path, ""), "link")) for path in paths},
    }


@pytest.fixture(scope="module")
def faults(tmp_path_factory):
    in_pages = {
        "/stale": f"en=/stale de={FAR}/new",
        "/short": "en=/short",
        "/one": "!en=/one de=/other",
        "/other": "!en=/one de-AT=/other",
        "/bold": "en=/bold de=/shy",
        "/shy": "en=/bold de=/shy",
    }
    in_sitemap = {
        "/code": "cz=/code",
        "/twice": f"en=/twice de={FAR}/1 de={FAR}/2",
        "/selfless": f"de={FAR}/1",
        "/caller": "en=/caller de=/mute",
        "/mute": "",
        "/to-gone": "en=/to-gone de=/gone",
        "/gone": "",
        "/to-nowhere": "en=/to-nowhere de=/nowhere",
        "/stale": f"en=/stale de={FAR}/old",
        "/short": f"en=/short fr={FAR}/fr",
    }
    routes = site(in_pages, in_sitemap, unlinked=["/shy"])
    del routes["/gone"]
    routes["/big.xml.gz"] = typed(
        gzip.compress(b"<url><loc>/</loc></url>" * 50_001 + b"</urlset>"), "application/gzip"
    )
    listed = "Sitemap: {origin}/sitemap.xml\nSitemap: {origin}/big.xml.gz\n"
    routes["/robots.txt"] = typed(listed, "text/plain")
    return audited(tmp_path_factory.mktemp("faulty"), routes)


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(faults, check):
    assert faults.sources(check) == EXPECTED[check]


def test_a_finding_says_that_the_fault_is_in_the_sitemap(faults):
    for check in ("invalid", "conflict", "no-self", "no-return", "not-indexable"):
        assert all("sitemap" in text for text in faults.details(f"hreflang-{check}").values())
    assert faults.details("hreflang-sitemap-differs") == {
        "/stale": f"For de, the page names {FAR}/new and the sitemap {FAR}/old",
        "/short": "Only the sitemap names fr",
    }
    assert faults.details("sitemap-too-large") == {"/big.xml.gz": "50,001 URLs"}


def test_the_page_and_the_sitemap_may_share_the_work(tmp_path):
    both = "en=/en en-GB=/en de=/de"
    in_pages = {"/en": both, "/de": f"!{both}", "/a": "en=/a de=/b", "/alone": "!en=/alone"}
    in_sitemap = {"/en": both.upper().replace("/EN", "/en").replace("/DE", "/de"), "/de": both}
    in_sitemap |= {"/b": "!en=/a de=/b x-default=/choose", "/choose": ""}
    audit = audited(tmp_path, site(in_pages, in_sitemap) | {"/choose": redirect("/a", 302)})
    assert {check: audit.details(check) for check in EXPECTED if check not in audit.passed} == {}
