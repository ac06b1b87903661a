import asyncio
import base64
import gzip
import socket
import ssl
import sys
import time
import zlib
from types import SimpleNamespace

import aiohttp
import brotli
import pytest
import trustme

from crawler.model import Rule
from crawler.net.codings import decode_body
from crawler.net.failures import describe
from crawler.net.http import HttpFetcher
from crawler.settings.crawl import Network
from crawler.urls.site import Site
from tests.support.site import Reply, page, redirect, typed

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

HTML = b"<title>Hello</title>" * 50
CODINGS = {
    "gzip": gzip.compress,
    "x-gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": zstd.compress,
}


def fetch(url, public_only=False, **network):
    async def get():
        async with HttpFetcher(Site(url), Network(**network), public_only=public_only) as fetcher:
            return await fetcher.page(url)

    return asyncio.run(get())


def endless(head, chunk, pause=0):
    def write(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: %s\r\n\r\n" % head)
        for _ in range(2_000):
            handler.wfile.write(chunk)
            time.sleep(pause)
        handler.server.finished = True

    return Reply(raw=write)


@pytest.mark.parametrize("coding", CODINGS)
def test_compressed_bodies_are_read_bounded_and_checked(serve, coding):
    def answer(body):
        site = serve({"/": Reply(body, headers={"Content-Encoding": coding})})
        return fetch(site.url, max_page_bytes=100_000)

    pack = CODINGS[coding]
    assert answer(pack(HTML)).body == HTML
    assert answer(pack(b" " * 5_000_000)).rule is Rule.TOO_LARGE
    assert answer(pack(HTML)[:-6]).rule is Rule.DROPPED


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (gzip.compress(b"a") + b"\n<!-- cached -->", b"a"),
        (zlib.compress(b"a"), b"a"),
        (gzip.compress(b"a") * 3, b"aaa"),
        ((gzip.compress(b"a") * 3)[:-4], Rule.DROPPED),
        (gzip.compress(b"a" * 60) * 3, Rule.TOO_LARGE),
        (gzip.compress(b"a")[:-8] + bytes(8), Rule.MALFORMED),
        (b"<html>", Rule.MALFORMED),
    ],
    ids=["stray-bytes", "zlib", "members", "members-cut", "members-large", "checksum", "plain"],
)
def test_what_servers_call_gzip(body, expected):
    decoded = decode_body(body, "gzip", 100)
    assert getattr(decoded, "rule", decoded) == expected


def test_an_endless_body_ends_at_the_size_limit(serve):
    site = serve({"/": endless(b"text/html", b"x" * 65_536)})
    assert fetch(site.url, max_page_bytes=200_000).rule is Rule.TOO_LARGE


def test_a_dripping_body_ends_at_the_time_limit(serve):
    site = serve({"/": endless(b"text/html", b"x", pause=0.02)})
    assert fetch(site.url, timeout=0.2).rule is Rule.TIMEOUT


@pytest.mark.parametrize("media_type", ["video/mp4", ""])
def test_a_body_that_is_not_html_is_not_downloaded(serve, media_type):
    site = serve({"/": endless(media_type.encode(), b"x" * 65_536)})
    assert fetch(site.url, max_page_bytes=2**30).media_type == media_type
    assert not hasattr(site, "finished")


@pytest.mark.parametrize(("coding", "pack"), [("identity", bytes), ("gzip", gzip.compress)])
def test_a_page_of_no_stated_type_is_known_by_its_start(serve, coding, pack):
    html = HTML * 1_000
    headers = {"Content-Type": ""} | ({} if coding == "identity" else {"Content-Encoding": coding})
    response = fetch(serve({"/": Reply(pack(html), headers=headers)}).url)
    assert (response.media_type, response.body) == ("text/html", html)


def test_huge_and_many_headers_are_no_error(serve):
    headers = {"Content-Security-Policy": "x" * 30_000, "X-Many": ["1"] * 300}
    assert fetch(serve({"/": page(headers=headers)}).url).status == 200


def test_garbage_is_not_blamed_on_the_server_as_a_400(serve):
    site = serve({"/": Reply(raw=lambda handler: handler.wfile.write(b"SSH-2.0\r\n\r\n"))})
    assert fetch(site.url).rule is Rule.MALFORMED


def with_header(line):
    answer = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n%s\r\n\r\nhi" % line
    return Reply(raw=lambda handler: handler.wfile.write(answer))


@pytest.mark.parametrize(
    ("line", "fault"),
    [
        (b"Set-Cookie : s=secret", 'the header "Set-Cookie" has a space before its colon'),
        (b"Content-Length: 2", 'the header "Content-Length" is sent more than once'),
        (b"Cache Control: no-cache", 'the header "Cache Control" is malformed'),
        (b"X-\x1b[2J: 1", 'the header "X-\\x1b[2J" is malformed'),
        (b"no colon", "one of its headers is malformed"),
        (
            b"Transfer-Encoding: chunked",
            "it has both a Content-Length and a Transfer-Encoding header",
        ),
    ],
)
def test_a_header_that_cannot_be_read_is_named(serve, line, fault):
    failure = fetch(serve({"/": with_header(line)}).url)
    assert (failure.rule, failure.detail) == (
        Rule.MALFORMED,
        f"the answer is not valid HTTP: {fault}",
    )


def test_a_site_with_a_bad_header_is_told_the_fix(serve, sitecomb):
    site = serve(fallback=with_header(b"X-Frame-Options : DENY"))
    message = sitecomb.crawl(site, "--retries", "0", code=1).err
    assert '"X-Frame-Options" has a space before its colon. Correct that in the web' in message


def on_windows(kind, number, winerror, text):
    error = kind(number, text)
    error.winerror = winerror
    return error


@pytest.mark.parametrize(
    ("cause", "rule", "detail"),
    [
        (on_windows(ConnectionRefusedError, 22, 1225, "Refused."), Rule.REFUSED, "by shop.test:80"),
        (on_windows(OSError, 10061, 10061, "Refused."), Rule.REFUSED, "by shop.test:80"),
        (on_windows(OSError, 22, 1231, "No network."), Rule.DROPPED, "connect: No network"),
        (OSError("Multiple exceptions"), Rule.REFUSED, "by shop.test:80"),
        (ConnectionResetError(), Rule.DROPPED, "reset by peer"),
    ],
)
def test_why_a_connection_failed_on_any_system(cause, rule, detail):
    target = SimpleNamespace(host="shop.test", port=80, ssl=True)
    failure = describe(aiohttp.ClientConnectorError(target, cause), 1)
    assert failure.rule is rule
    assert failure.detail.endswith(detail)


def test_a_private_address_can_be_refused_after_dns(serve):
    site = serve({"/": page()})
    assert fetch(f"http://localhost:{site.server_port}/", public_only=True).rule is Rule.PRIVATE
    assert fetch(site.url, public_only=True).rule is Rule.PRIVATE
    assert not site.hits


def test_a_refused_connection_is_named(sitecomb):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = sitecomb.crawl(f"127.0.0.1:{closed.getsockname()[1]}", "--retries", "0", code=1)
    assert "connection refused" in result.err


def test_a_name_that_cannot_be_looked_up_is_named(sitecomb):
    # A label this long is refused before any query is sent.
    result = sitecomb.crawl(f"http://{'x' * 70}.invalid", "--retries", "0", code=1)
    assert "DNS lookup failed" in result.err


def test_tls_is_verified_and_a_redirect_to_it_moves_the_site(serve, sitecomb):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(sitecomb.folder / "ca.pem")
    site = serve({"/": page("/a"), "/a": page(), "/seeded": page()}, tls=context)
    plain = serve(fallback=lambda request: redirect(site.origin + request.target))

    refusal = sitecomb.crawl(site, "--retries", "0", code=1).err
    assert "TLS certificate was rejected" in refusal
    assert "--ca-file" in refusal
    assert fetch(site.url, insecure=True).status == 200
    by_other_name = site.url.replace("127.0.0.1", "localhost")
    assert fetch(by_other_name, ca_file=sitecomb.folder / "ca.pem").rule is Rule.TLS
    sitecomb.crawl(site, "--dry-run", env={"SSL_CERT_FILE": "ca.pem"})  # the system's own trust
    result = sitecomb.crawl(plain, "--ca-file", "ca.pem", "--seed", "/seeded")
    assert sitecomb.listed() == {"/", "/a", "/seeded"}
    assert f"<loc>{site.url}</loc>" in sitecomb.sitemap.read_text()
    assert f"{plain.url} redirects there" in result.out


@pytest.mark.parametrize("sends_chain", [True, False])
def test_an_intermediate_ca_is_trusted_without_its_root(serve, tmp_path, sends_chain):
    root, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issuer = root.create_child_ca()
    leaf = issuer.issue_cert("127.0.0.1")
    for pem in (leaf.private_key_pem, *leaf.cert_chain_pems[: None if sends_chain else 1]):
        pem.write_to_path(tmp_path / "server.pem", append=True)
    context.load_cert_chain(tmp_path / "server.pem")
    site = serve({"/": page()}, tls=context)

    def trusting(authority):
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        return fetch(site.url, ca_file=tmp_path / "ca.pem")

    assert trusting(issuer).status == 200
    assert trusting(root.create_child_ca()).rule is Rule.TLS
    assert hasattr(trusting(root), "status") == sends_chain


def test_secrets_go_to_the_site_alone_and_are_kept_nowhere(serve, sitecomb):
    elsewhere = serve({"/rules.txt": typed("User-agent: *\nDisallow: /no", "text/plain")})
    site = serve({"/": page("/no"), "/robots.txt": redirect(f"{elsewhere.url}rules.txt")})
    result = sitecomb.crawl(
        site.url.replace("//", "//ann:s3cret%21@"),
        *("--header", "X-Token: ${TOKEN}", "--user-agent", "Mine/1", "--log-file", "log", "--json"),
        env={"TOKEN": "t0ken-value"},
    )
    login = f"Basic {base64.b64encode(b'ann:s3cret!').decode()}"
    sent = {(r.headers["Authorization"], r.headers["X-Token"]) for r in site.requests}
    assert sent == {(login, "t0ken-value")}
    (outside,) = (request.headers for request in elsewhere.requests)
    assert [outside[n] for n in ("Authorization", "X-Token", "User-Agent")] == [
        None,
        None,
        "Mine/1",
    ]
    assert "/no" not in site.hits
    kept = b"".join(path.read_bytes() for path in sitecomb.folder.rglob("*") if path.is_file())
    kept += (result.out + result.err).encode()
    assert not any(secret.encode() in kept for secret in ("s3cret", "t0ken-value", login))


def test_the_environments_proxy_is_used_unless_it_is_bypassed(serve, sitecomb):
    site = serve({"/": page()})
    proxy = serve({site.url: page("/a"), f"{site.url}a": page()})
    sitecomb.crawl(site, env={"http_proxy": proxy.origin})
    assert (sitecomb.listed(), site.hits) == ({"/", "/a"}, {})
    sitecomb.crawl(site, env={"http_proxy": proxy.origin, "no_proxy": "127.0.0.1"})
    assert sitecomb.listed() == {"/"}


@pytest.mark.parametrize(
    ("stored", "offered"),
    [
        ('"5f2-61a-gzip"', '"5f2-61a-gzip", "5f2-61a"'),
        ('W/"5f2-61a-br"', 'W/"5f2-61a-br", W/"5f2-61a"'),
        ('"5f2-61a"', '"5f2-61a"'),
        ('"a-gzip-b"', '"a-gzip-b"'),
    ],
)
def test_an_etag_is_also_offered_without_the_suffix_that_apache_adds(serve, stored, offered):
    site = serve({"/": page()})

    async def get():
        async with HttpFetcher(Site(site.url), Network()) as fetcher:
            await fetcher.page(site.url, stored)

    asyncio.run(get())
    assert site.requests[0].headers["If-None-Match"] == offered
