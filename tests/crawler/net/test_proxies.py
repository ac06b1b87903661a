import os
import urllib.request

import pytest

from crawler.errors import UsageError
from crawler.net.proxies import proxy_for
from tests.support.audited import sound


@pytest.fixture
def choose(monkeypatch):
    def choose(origin, **variables):
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return proxy_for(origin, urllib.request.getproxies())

    return choose


@pytest.mark.parametrize(
    ("host", "no_proxy", "is_direct"),
    [
        ("10.1.2.3", "10.0.0.0/8", True),
        ("10.1.2.3:8080", "localhost, .corp,10.1.2.77/24", True),
        ("10.1.2.3", "localhost 10.0.0.0/255.0.0.0", True),
        ("[fd00::5]:8080", "10.0.0.0/8,fd00::/8", True),
        ("[::1]", "::1", True),
        ("shop.corp", "10.0.0.0/8,.corp", True),
        ("11.1.2.3", "10.0.0.0/8", False),
        ("10.1.2.3", "10.0.0.0/99,::/0,/", False),
        ("10.shop.test", "10.0.0.0/8", False),
    ],
)
def test_no_proxy_takes_names_and_ranges(choose, host, no_proxy, is_direct):
    proxy = choose(f"http://{host}", HTTP_PROXY="proxy.test:3128", NO_PROXY=no_proxy)
    assert (proxy and str(proxy)) == (None if is_direct else "http://proxy.test:3128")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("ALL_PROXY", "socks5://ann:s3cret@proxy.test:1080", "ALL_PROXY names a socks5 proxy"),
        ("https_proxy", "SOCKS5H://proxy.test", "HTTPS_PROXY names a socks5h proxy"),
        ("HTTPS_PROXY", "http://ann:s3cret@proxy.test:port", "HTTPS_PROXY is not a valid address"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_named_only_where_it_applies(choose, name, value, message):
    with pytest.raises(UsageError, match=message) as refusal:
        choose("https://shop.test", **{name: value})
    assert "s3cret" not in str(refusal.value)
    assert choose("https://shop.test", **{name: value}, NO_PROXY="shop.test") is None


def test_a_socks_proxy_is_sent_nothing(serve, sitecomb):
    proxy, other = serve(), serve()
    site = serve({"/": sound("home", other.url)})
    env = {"ALL_PROXY": proxy.origin.replace("http", "socks5")}
    assert "Set it to an HTTP proxy" in sitecomb.crawl(site, env=env, code=2).err
    assert not site.requests

    env["NO_PROXY"] = site.origin.removeprefix("http://")
    result = sitecomb.crawl(site, "--check-external", "--allow-private-addresses", env=env)
    assert "the proxy failed (ALL_PROXY names a socks5 proxy" in result.err
    assert (sitecomb.listed(), proxy.requests, other.requests) == ({"/"}, [], [])
