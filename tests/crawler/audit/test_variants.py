"""The site's http and www. variants. A proxy on loopback answers for every name."""

import asyncio
import socket
from pathlib import Path

import pytest

from crawler.audit.probing.variants import ask_variants, variant_origins
from crawler.net.fetcher import Pacer
from crawler.settings.crawl import Network
from crawler.urls.site import Site
from tests.support.audit_results import AuditResults
from tests.support.audited import sound
from tests.support.site import redirect, typed

SITE, WWW = "http://example.com", "http://www.example.com"
CHECKS = "variant-not-redirected", "variant-badly-redirected"


def audit(serve, sitecomb, variant, *flags):
    """The proxy refuses CONNECT, so the https variants do not answer."""
    pages = {
        f"{SITE}/": sound("home", "/a", headers={"Set-Cookie": "a=1"}),
        f"{SITE}/a": sound("a"),
    }
    proxy = serve(pages | {WWW + path: reply for path, reply in variant.items()})
    env = {"http_proxy": proxy.origin, "https_proxy": proxy.origin}
    # Without that flag, each name would be looked up here.
    sitecomb.crawl(SITE, "--audit", "--allow-private-addresses", *flags, env=env)
    asked = [request for request in proxy.requests if request.target.startswith(WWW)]
    return AuditResults(sitecomb.state, SITE), asked


def test_a_variant_that_serves_pages_gets_no_credentials_and_is_one_finding(serve, sitecomb):
    cookie = {"Set-Cookie": "b=2"}
    variant = {
        "/robots.txt": redirect(f"{SITE}/robots.txt", **cookie),
        "/": redirect(f"{SITE}/", 302, **cookie),
        "/a": sound("a"),
    }
    secrets = "--auth", "a:b", "--header", "X-Key: 1", "--keep-cookies"
    found, asked = audit(serve, sitecomb, variant, *secrets)
    assert found.details(CHECKS[0]) == {f"{WWW}/": f"{WWW}/a answers 200"}
    assert found.details(CHECKS[1]) == {f"{WWW}/": f"{WWW}/ redirects to / with 302"}
    assert [request.target.removeprefix(WWW) for request in asked] == [*variant]
    assert not any({"Authorization", "X-Key", "Cookie"} & set(each.headers) for each in asked)


def test_a_variant_that_redirects_each_page_passes(serve, sitecomb):
    found, _ = audit(serve, sitecomb, {path: redirect(SITE + path) for path in ("/", "/a")})
    assert set(CHECKS) <= set(found.passed)


def test_a_variant_that_robots_txt_closes_is_not_checked(serve, sitecomb):
    variant = {"/robots.txt": typed("User-agent: *\nDisallow: /", "text/plain"), "/": sound("home")}
    found, asked = audit(serve, sitecomb, variant)
    assert (len(asked), set(CHECKS) - found.unchecked.keys()) == (1, set())


def test_a_private_address_is_not_asked(serve, monkeypatch):
    proxy, looked_up = serve(), set()

    def look_up(host, port, *_, **__):
        looked_up.add(host)
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    for name, value in {"http": proxy.origin, "https": proxy.origin, "no": "none.test"}.items():
        monkeypatch.setenv(f"{name}_proxy", value)
    asking = ask_variants(Site(f"{SITE}/"), ["/"], Network(), Pacer(), allow_private=False)
    assert (asyncio.run(asking), proxy.requests) == ((), [])
    assert looked_up == {"example.com", "www.example.com"}


def test_the_variants_of_a_public_name():
    assert variant_origins(Site("https://www.xn--e1afmkfd.xn--p1ai/")) == [
        "http://xn--e1afmkfd.xn--p1ai",
        "http://www.xn--e1afmkfd.xn--p1ai",
        "https://xn--e1afmkfd.xn--p1ai",
    ]


@pytest.mark.parametrize(
    "site",
    [
        *(Site(f"http://{host}/") for host in ("192.0.2.1", "[::1]", "localhost", "www.intranet")),
        *(Site(f"http://{host}/") for host in ("a.localhost", "shop.test", "example.com:8080")),
        Site(f"{SITE}/", copy="http://staging.example.com/"),
        Site(f"{SITE}/", folder=Path("site")),
    ],
)
def test_other_sites_have_none(site):
    assert variant_origins(site) == []
