import pytest
from multidict import CIMultiDict

from crawler.model import Job, Rule
from crawler.page.extract import MAX_LINKS, ExtractOptions, Extractor
from crawler.page.response import Response
from crawler.urls.site import Site

ORIGIN = "https://example.com"


def extract(body, media_type="text/html", charset="", status=200, **headers):
    body = body.encode() if isinstance(body, str) else body
    response = Response(status, CIMultiDict(headers), media_type, charset, body)
    return Extractor(Site(f"{ORIGIN}/"), ExtractOptions())(Job(1, f"{ORIGIN}/dir/page"), response)


def paths(urls):
    return [url.removeprefix(ORIGIN) for url in urls]


LINK = '<a href="/ž€">x</a>'


@pytest.mark.parametrize(
    ("body", "charset"),
    [
        (LINK.encode(), ""),
        (LINK.encode("cp1252"), ""),
        (LINK.encode("cp1252"), "iso-8859-1"),
        (LINK.encode("cp1250"), "x-cp1250"),
        (LINK.encode("utf-16"), "windows-1250"),
        (LINK.encode(), "no-such-charset"),
        (f"<style>{' ' * 3000}</style><meta charset=windows-1250>{LINK}".encode("cp1250"), ""),
        (f'<!-- <meta charset="koi8-r"> --><meta charset="utf-16">{LINK}'.encode(), ""),
    ],
)
def test_encodings(body, charset):
    assert paths(extract(body, charset=charset).links) == ["/%C5%BE%E2%82%AC"]


CANONICAL = '<link rel="canonical" href="/main">'


@pytest.mark.parametrize(
    ("html", "counts"),
    [
        (f"\ufeff<head>{CANONICAL}", True),
        ('<link REL="alternate Canonical" href=" /main#top ">', True),
        (f"<head><noscript><img src=p></noscript>{CANONICAL}</head>", True),
        (f"<head><div></div>{CANONICAL}</head>", False),
        (f"<head><noscript>{CANONICAL}</noscript></head>", False),
        ('<link rel="canonical" hreflang="de" href="/main">', False),
        ('<link rel="canonical" href="file:///main">', False),
    ],
)
def test_canonicals(html, counts):
    assert paths(c.url for c in extract(html).facts.canonicals) == (["/main"] if counts else [])


def test_links_in_shadow_roots_and_svg_are_found():
    html = """<x-menu><template shadowrootmode=open><a href=/a></a><iframe src=/e></iframe>
        <x-item><TEMPLATE shadowRootMode=Closed><a href=/b></a><area href=/d>
        <a rel=nofollow href=/not-followed></a></TEMPLATE></x-item>
        <template><a href=/no></a></template><meta name=robots content=noindex></template></x-menu>
        <template><p><template shadowrootmode=open><a href=/no></a></template></template>
        <p><template shadowrootmode=none><a href=/no></a></template>
        <p><template shadowrootmode=open></template>
        <svg><a xlink:href=/c></a><a href=/f xlink:href=/no></a><use xlink:href=/no /></svg>"""
    record = extract(html)
    assert sorted(paths(record.links)) == ["/a", "/b", "/c", "/d", "/e", "/f"]
    assert paths(record.nofollow_links) == ["/not-followed"]
    assert not record.facts.directives


def test_only_real_links_are_found():
    html = """<link rel=stylesheet href=/no><link rel=alternate type=application/rss+xml href=/no>
        <a href>x</a><a name=x></a><template><a href=/no></a></template><!-- <a href=/no> -->
        <script>'<a href=/no>'</script><form action=/no></form><noscript><a href=one></a></noscript>
        <a rel="ugc sponsored" href=/two></a><a rel="external,NoFollow" href=/not-followed></a>"""
    record = extract(html)
    assert paths(record.links) == ["/dir/one", "/two"]
    assert paths(record.nofollow_links) == ["/not-followed"]


def test_an_empty_xhtml_script_does_not_swallow_the_page():
    html = '<html><head><script src="a.js"/></head><body><a href="/x">x</a></body></html>'
    assert paths(extract(html, "application/xhtml+xml").links) == ["/x"]


def test_a_refresh_in_noscript_is_ignored_even_after_a_pixel():
    html = '<head><noscript><img src=p><meta http-equiv=refresh content="0;url=/x"></noscript>'
    assert extract(html).facts.redirect is None


def test_raw_bytes_in_a_location_are_sent_back_escaped():
    location = "/žluť".encode("cp1250").decode(errors="surrogateescape")
    assert extract("", status=301, Location=location).facts.redirect.url == f"{ORIGIN}/%9Elu%9D"


def test_a_page_with_too_many_links_fails_alone():
    assert extract("<a href=x></a>" * (MAX_LINKS + 1)).failure.rule is Rule.TOO_LARGE
