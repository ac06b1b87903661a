"""Structured data, security and images: a site with every fault, and one of near misses."""

import csv
import json
import sqlite3
import ssl
from contextlib import closing

import pytest
import trustme

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables.findings import findings
from crawler.store.database import open_store
from tests.support.audited import found, sound
from tests.support.command import Sitecomb
from tests.support.site import Site, redirect, typed

ITEMS = {"/p1", "/p2", "/p3"}
EXPECTED = {
    "json-ld-invalid": {"/*": ITEMS},
    "structured-data-required": {"Product: offers.price": ITEMS},
    "structured-data-invalid": {"Product: offers.priceCurrency": ITEMS},
    "structured-data-recommended": {"Product: brand, image": ITEMS},
    "structured-data-missing": {"/": {"/"}},
    "security-headers": {"/": set()},
    "csp-missing": {"/": set()},
    "form-insecure": {"http://pay.example": {"/login"}},
    "image-heavy": {"/heavy.png": ITEMS},
    "image-size-missing": {"div.tile img": ITEMS},
    "image-blocked": {"Disallow: /media/": {"/"}},
    "alt-empty": {"img.hero": {"/"}},
    "alt-long": {"/ok.png": {"/"}},
    "huge-asset": {"/huge.png": {"/"}},
    "asset-content-type": {"text/plain in place of text/css": {"/"}},
}
SIZED = 'width="8" height="8"'
PASSWORD = '<input type="Password">'
FILES = {
    "/ok.png": typed(b"x" * 100_000, "image/png"),
    "/heavy.png": typed(b"x" * 100_001, "image/png"),
    "/huge.png": typed(b"x" * 15_000_001, "image/png"),
    "/ok.css": typed("", "text/css"),
    "/ok.js": typed("", "application/x-javascript"),
    "/plain.css": typed("", "text/plain"),
    "/robots.txt": typed("User-agent: *\nDisallow: /media/\nAllow: /media/free", "text/plain"),
}


def block(text):
    return f'<script type="application/ld+json">{text}</script>'


def product(name, currency, price=None, **more):
    offer = {"@type": "Offer", "price": price, "priceCurrency": currency, "availability": "InStock"}
    about = {"@context": "https://schema.org", "@type": "Product", "name": name, "sku": name}
    return block(json.dumps(about | {"description": name, "offers": offer} | more))


def sick_site():
    routes = {
        path: sound(
            path,
            head=product(path, "Kč") + block(f'{{"a": "{"x" * number}",}}'),
            body=f'<div class="n-{number} tile"><a><img src="/heavy.png" alt="A bell"></a></div>',
        )
        for number, path in enumerate(sorted(ITEMS))
    }
    return routes | {
        "/": sound(
            "home", *routes, "/login", head='<link rel="stylesheet" href="/plain.css">',
            body=f'<img class="hero" src="/huge.png" alt="" {SIZED}>'
            f'<img src="/ok.png" alt="{"a" * 101}" {SIZED}>'
            f'<img src="/media/1.png" alt="1" {SIZED}><img src="/media/2.png" alt="2" {SIZED}>',
            headers={"Strict-Transport-Security": "max-age=0", "Referrer-Policy": "unsafe-url"},
        ),
        "/login": sound(
            "login", head='<meta name="robots" content="noindex">' + product("unlisted", "?"),
            body='<form><button formaction="http://pay.example/in?next=1"></button></form>',
        ),
    }  # fmt: skip


def sound_site():
    return {
        "/": redirect("/home"),
        "/home": sound(
            "home",
            head=product("Bell", "CZK", 5, image="/ok.png", brand="B")
            + '<link rel="stylesheet" href="/ok.css"><script src="/ok.js"></script>',
            body=f'<img src="/ok.png" srcset="/ok.png 1x, /heavy.png 2x" alt="{"a" * 100}" {SIZED}>'
            '<img src="data:image/gif;base64,R0lG" alt=""><img src="/ok.png" width="1" alt="">'
            f'<img src="/heavy.png" data-src="/ok.png" alt="Lazy" {SIZED}>'
            '<picture><source srcset="/ok.png" type="image/webp">'
            f'<img src="/heavy.png" alt="Fallback" {SIZED}></picture>'
            '<img data-src="/a_{width}x.png" alt=""><img src="/ok.png" style="display: none">'
            '<img src="/ok.png" style="position:absolute; left:-9999px" alt="">'
            '<img src="/ok.png" style="aspect-ratio: 1" alt="" role="presentation">'
            f'<img src="/media/free.png" alt="Free" {SIZED}>'
            f'<form action="/in">{PASSWORD}</form><form action="mailto:a@example.com"></form>',
        ),
        "/media/free.png": FILES["/ok.png"],
    }


def audit(folder, routes):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(folder / "ca.pem")
    site, sitecomb = Site(FILES | routes, tls=context), Sitecomb(folder)
    try:
        sitecomb.crawl(site, "--ca-file", "ca.pem", "--add-check", ",".join(EXPECTED))
    finally:
        site.close()
    return sitecomb, site.origin


def details(state, check):
    with open_store(state) as store:
        return [finding.detail for finding in findings(store, check)]


def unchecked(state):
    with open_store(state) as store:
        return ensure_audit(store).unchecked.keys()


@pytest.fixture(scope="module")
def sick(tmp_path_factory):
    sitecomb, origin = audit(tmp_path_factory.mktemp("sick"), sick_site())
    yield sitecomb, found(sitecomb.state, origin)
    sitecomb.close()


@pytest.mark.parametrize("check", EXPECTED)
def test_a_check_finds_exactly_what_is_wrong(sick, check):
    assert sick[1].get(check) == EXPECTED[check]


def test_a_finding_names_what_is_wrong(sick):
    state = sick[0].state
    assert details(state, "structured-data-required") == ["Product has no offers.price (JSON-LD)"]
    assert details(state, "structured-data-invalid") == [
        '"Kč" is not a code of three letters, such as EUR'
    ]
    [headers] = details(state, "security-headers")
    assert all(word in headers for word in ("Strict", "nosniff", "X-Frame", "Referrer"))


def test_the_types_of_a_page_are_in_the_export_and_the_view(sick):
    sitecomb = sick[0]
    text = sitecomb("export", "pages", "--state", sitecomb.state).out
    cells = {row["Structured Data Types"] for row in csv.DictReader(text.splitlines())}
    assert cells == {"", "Offer | Product"}
    with closing(sqlite3.connect(sitecomb.state)) as sql:
        query = "SELECT structured_data_types FROM v_pages WHERE url LIKE '%/p1'"
        assert sql.execute(query).fetchall() == [('["Offer","Product"]',)]


def test_no_check_fires_on_near_misses(tmp_path):
    sitecomb, origin = audit(tmp_path, sound_site())
    assert (
        found(sitecomb.state, origin).keys() & {*EXPECTED, "alt-missing", "broken-image"} == set()
    )
    assert unchecked(sitecomb.state) & EXPECTED.keys() == set()


def test_on_http_there_is_no_hsts_and_a_304_hides_no_new_header(serve, sitecomb):
    tag = {"ETag": '"1"'}
    forms = f'<form action="/search"></form><form action="/in">{PASSWORD}</form>'
    site = serve({"/": sound("home", "/a", headers=tag), "/a": sound("a", body=forms, headers=tag)})
    sitecomb.crawl(site, "--audit")
    assert details(sitecomb.state, "security-headers") == [
        "The server sends no X-Content-Type-Options: nosniff; no X-Frame-Options or frame-ancestors"
    ]
    assert details(sitecomb.state, "form-insecure") == [
        f"A password or a card number is sent to {site.origin}/in"
    ]
    idle = {"https-missing", "mixed-content", "broken-image", "image-heavy", "json-ld-invalid"}
    assert unchecked(sitecomb.state) >= idle | {"structured-data-required"}
    tag |= {"X-Content-Type-Options": "nosniff", "X-Frame-Options": "DENY"}
    sitecomb.crawl(site, "--audit")
    assert details(sitecomb.state, "security-headers") == []
    assert "security-headers" not in unchecked(sitecomb.state)


def test_a_copy_tells_nothing_of_the_live_server(serve, sitecomb):
    site = serve({"/": sound("home", body=f'<form action="{{origin}}/in">{PASSWORD}</form>')})
    sitecomb.crawl(site, "--audit", "--public-url", "https://example.com")
    assert found(sitecomb.state, "").keys() & {"form-insecure", "https-missing"} == set()
    assert unchecked(sitecomb.state) >= {"security-headers", "asset-content-type"}
    assert "https-missing" not in unchecked(sitecomb.state)


def test_a_folder_has_no_headers_but_its_address_may_lack_https(sitecomb, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text(sound("home").body)
    sitecomb.crawl("./site", "--audit", "--public-url", "http://example.com")
    assert found(sitecomb.state, "")["https-missing"] == {"http://example.com/": set()}
    assert "security-headers" in unchecked(sitecomb.state)
