import asyncio

import pytest

from crawler.errors import SitecombError
from crawler.model import Rule
from crawler.net.client import download_robots
from crawler.net.http import HttpFetcher
from crawler.settings.crawl import Network
from tests.support.site import DROP, Reply, redirect, typed

RULES = b"User-agent: *\nDisallow: /no"
FILE = typed(RULES, "text/plain")


def robots_of(origin, **options):
    async def ask():
        async with HttpFetcher(
            None, Network(auth="ann:s3cret", header=("X-Key: 1",)), **options
        ) as fetcher:
            return await download_robots(fetcher.file, origin, 1, lambda url: "barred" not in url)

    return asyncio.run(ask())


@pytest.mark.parametrize(
    ("answer", "rules", "requests"),
    [
        (FILE, RULES, 1),
        (Reply("Disallow: /", 404), b"", 1),
        ([Reply(status=503), FILE], RULES, 2),
        (redirect("/flaky"), RULES, 3),
        (redirect("/barred"), b"", 1),
        (redirect("mailto:ann@shop.test"), b"", 1),
        (redirect("/robots.txt"), b"", 10),
    ],
)
def test_each_hop_is_retried_gated_and_anonymous(serve, answer, rules, requests):
    host = serve({"/robots.txt": answer, "/flaky": [Reply(status=500), FILE], "/barred": FILE})
    assert (robots_of(host.origin).rules(), len(host.requests)) == (rules, requests)
    assert not any({"Authorization", "X-Key"} & set(each.headers) for each in host.requests)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (Reply(status=503, headers={"Retry-After": "3600"}), "answers HTTP 503"),
        (Reply("<title>Just a moment...</title>"), "a challenge page from Cloudflare"),
        (DROP, "closed without an answer"),
    ],
)
def test_an_outage_is_no_permission(serve, answer, message):
    with pytest.raises(SitecombError, match=message):
        robots_of(serve({"/robots.txt": answer}).origin).rules()


def test_a_private_address_is_refused_with_and_without_the_proxy(serve, monkeypatch):
    proxy, private = serve(), serve()
    monkeypatch.setenv("http_proxy", proxy.origin)
    for no_proxy in ("shop.test", "127.0.0.0/8"):
        monkeypatch.setenv("no_proxy", no_proxy)
        for host in (private, proxy):
            assert robots_of(host.origin, public_only=True).failure.rule is Rule.PRIVATE
    assert not proxy.requests + private.requests
