"""Fetching over HTTP."""

import asyncio
import base64
import re
import ssl
import time
import urllib.request
from collections.abc import Awaitable, Callable, Mapping
from typing import Self, cast

import aiohttp
from aiohttp.connector import Connection
from multidict import CIMultiDict
from yarl import URL

from crawler.model import Failure, Rule
from crawler.net.codings import ACCEPT_ENCODING, decode_body, too_large
from crawler.net.cookies import Cookie, Jar, cookie_header, cookies_in
from crawler.net.failures import describe
from crawler.net.fetcher import Pacer
from crawler.net.meter import SPENT, SpentError, current_meter
from crawler.net.private import PrivateAddressError, PublicOnlyConnector, is_private_host
from crawler.net.proxies import UnusableProxyError, proxy_for
from crawler.net.tls import tls_context
from crawler.page.headers import HTML_TYPES, parse_content_type
from crawler.page.response import Response
from crawler.settings.crawl import Network
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

_MAX_HEADER_BYTES = 128 * 1024
_MAX_HEADERS = 1_000
# Enough of an error page to know a firewall's challenge, and usually to keep the connection.
_GLANCE_BYTES = 64 * 1024
_GLANCE_SECONDS = 2.0
# A small file, such as robots.txt, may unpack past its limit, so that its start can still be used.
_LEAST_UNPACKED_BYTES = 4 * 2**20
_STARTS_LIKE_HTML = re.compile(
    rb"(?i)(\xef\xbb\xbf)?\s*<(!--|(!doctype html|html|head|body|title|script|div|h1|p|a)[\s>])"
).match
_CODING_SUFFIXES = ('-gzip"', '-br"')


class _CertifiedResponse(aiohttp.ClientResponse):
    """Keeps the server's certificate, as a short answer lets go of its connection at once."""

    async def start(self, connection: Connection) -> aiohttp.ClientResponse:
        transport = connection.transport
        self._certificate = transport.get_extra_info("peercert") if transport else None
        return await super().start(connection)

    def expiry(self) -> int | None:
        return (
            ssl.cert_time_to_seconds(self._certificate["notAfter"]) if self._certificate else None
        )


class HttpFetcher:
    """Makes single requests, each bounded in time and size, and reports any fault as a Failure.

    Credentials go to the origin of `site` alone; with no site, which is for other hosts, to nobody.
    With `public_only` it reaches no private or loopback address, directly or through a proxy.
    Requests that bring no jar share one, which takes the cookies of redirects alone, so that a
    file behind a cookie check can be had. Under --keep-cookies that one serves all, and takes all.
    """

    _refuses_unknown_names = True  # those that only the proxy can look up, under `public_only`

    def __init__(self, site: Site | None, network: Network, *, public_only: bool = False) -> None:
        self.pacer = Pacer()
        self.certificate_expires_at: int | None = None
        self._site = site
        self._network = network
        self._public_only = public_only
        self._own_origin = split_origin(site.copy or site.base)[0] if site else None
        self._is_over_tls = bool(self._own_origin and self._own_origin.startswith("https:"))
        self._secrets = secret_headers(network)
        self._proxies = urllib.request.getproxies()
        self._proxy_by_origin: dict[str, URL | None] = {}
        if self._own_origin:
            self._proxy(self._own_origin)  # one that cannot be used is refused before any request
        # Made at the first need, so that an http site never waits for the certificates.
        self._tls = tls_context(network) if network.ca_file else None
        self._jar = Jar()
        self._keeps_cookies = network.keep_cookies and site is not None
        self._new_cookies: list[Cookie] = []
        self._direct = self._proxied = self._open_session(aiohttp.TCPConnector)
        if public_only:  # a proxy is often private itself, so its connector cannot be the guard
            self._direct = self._open_session(PublicOnlyConnector)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def page(
        self, url: str, etag: str = "", last_modified: str = "", jar: Jar | None = None
    ) -> Response | Failure:
        headers = {}
        if etag:
            headers["If-None-Match"] = _etags_to_offer(etag)
        if last_modified:
            headers["If-Modified-Since"] = last_modified
        return await self._get(url, headers, None, jar)

    async def file(self, url: str, limit: int) -> Response | Failure:
        return await self._get(url, {}, limit, None)

    def new_cookies(self) -> list[Cookie]:
        cookies, self._new_cookies = self._new_cookies, []
        return cookies

    def accept_cookies(self, cookies: list[Cookie]) -> None:
        self._jar.add(cookies)

    async def post(self, url: str, body: bytes, content_type: str) -> Response | Failure:
        """The answer's body is not read."""

        async def read(response: aiohttp.ClientResponse) -> Response:
            return Response(response.status, response.headers)

        return await self._send("POST", url, {"Content-Type": content_type}, read, body)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    def _open_session(self, connector: type[aiohttp.TCPConnector]) -> aiohttp.ClientSession:
        return aiohttp.ClientSession(
            connector=connector(limit=0, ttl_dns_cache=300),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={
                "User-Agent": self._network.user_agent,
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
                "Accept-Encoding": ACCEPT_ENCODING,
            },
            timeout=aiohttp.ClientTimeout(total=self._network.timeout),
            auto_decompress=False,
            response_class=_CertifiedResponse if self._is_over_tls else aiohttp.ClientResponse,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
            max_headers=_MAX_HEADERS,
        )

    def _is_own(self, source: str) -> bool:
        return split_origin(source)[0] == self._own_origin

    async def _get(
        self, url: str, headers: dict[str, str], file_limit: int | None, jar: Jar | None
    ) -> Response | Failure:
        source = self._site.to_source(url) if self._site else url
        if self._secrets and self._is_own(source):
            headers.update(self._secrets)
        await self.pacer.wait()
        started = time.monotonic()
        return await self._send(
            "GET",
            source,
            headers,
            lambda response: self._read(response, file_limit, started),
            jar=jar,
        )

    async def _send(
        self,
        method: str,
        source: str,
        headers: Mapping[str, str],
        read: Callable[[aiohttp.ClientResponse], Awaitable[Response | Failure]],
        body: bytes | None = None,
        jar: Jar | None = None,
    ) -> Response | Failure:
        if jar is None or self._keeps_cookies:
            jar = self._jar
        try:
            url = URL(source, encoded=True)  # or aiohttp would respell it
            if jar:
                headers = self._with_cookies(headers, jar.pairs(url))
            proxy = self._proxy(split_origin(source)[0]) if self._proxies else None
            if proxy and self._public_only and (doubt := await self._doubt(url.raw_host or "")):
                return Failure(Rule.PRIVATE, doubt)
            if self._tls is None and "https" in (url.scheme, proxy and proxy.scheme):
                self._tls = tls_context(self._network)
            meter = current_meter() if self._site else None
            response = await (self._proxied if proxy else self._direct).request(
                method,
                url,
                headers=headers,
                data=body,
                allow_redirects=False,
                proxy=proxy,
                ssl=True if self._tls is None else self._tls,
                middlewares=(meter.count,) if meter else None,
            )
            try:
                if self._is_over_tls and not self.certificate_expires_at and self._is_own(source):
                    self.certificate_expires_at = cast(_CertifiedResponse, response).expiry()
                if "Set-Cookie" in response.headers:
                    self._take_cookies(source, response, jar)
                return await read(response)
            finally:
                response.release()  # closes the connection if part of the body is unread
        except SpentError:
            return SPENT
        except UnusableProxyError as error:
            return Failure(Rule.PROXY, error.detail)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return describe(error, self._network.timeout)

    def _with_cookies(self, headers: Mapping[str, str], pairs: dict[str, str]) -> Mapping[str, str]:
        if not pairs:
            return headers
        joined = CIMultiDict(headers)
        given = joined.get("Cookie", "")
        joined["Cookie"] = cookie_header(given, pairs, replaces_given=self._keeps_cookies)
        return joined

    def _take_cookies(self, source: str, response: aiohttp.ClientResponse, jar: Jar) -> None:
        cookies = cookies_in(source, response.headers)
        if self._keeps_cookies:
            self._new_cookies += cookies
        if self._keeps_cookies or jar is not self._jar or 300 <= response.status < 400:
            jar.add(cookies)

    async def _doubt(self, host: str) -> str:
        """Why a proxy, which makes its own lookup, might end up at a private address, or empty."""
        is_private = await is_private_host(host)
        if is_private is None and self._refuses_unknown_names:
            return f"only the proxy can look up {host}, so it may be a private address"
        return str(PrivateAddressError(host)) if is_private else ""

    async def _read(
        self, response: aiohttp.ClientResponse, file_limit: int | None, started: float
    ) -> Response | Failure:
        headers, status = response.headers, response.status
        media_type, charset = parse_content_type(headers.get("Content-Type", ""))
        body: bytes | Failure = b""
        if status == 200 and file_limit is not None:
            unpacked_limit = max(file_limit, _LEAST_UNPACKED_BYTES)
            body = _decoded(await _read_up_to(response, file_limit), headers, unpacked_limit)
        elif status == 200 and media_type in HTML_TYPES:
            body = await self._read_page(response)
        elif status == 200 and not media_type:
            body = await self._read_if_html(response)
            media_type = "text/html" if body else ""
        elif status not in (200, 304):
            body = await _glance(response)
        if isinstance(body, Failure):
            return body
        return Response(status, headers, media_type, charset, body, time.monotonic() - started)

    async def _read_page(
        self, response: aiohttp.ClientResponse, start: bytes = b""
    ) -> bytes | Failure:
        limit = self._network.max_page_bytes
        raw = start + await _read_up_to(response, limit - len(start))
        return too_large(limit) if len(raw) > limit else _decoded(raw, response.headers, limit)

    async def _read_if_html(self, response: aiohttp.ClientResponse) -> bytes | Failure:
        """For a body of no stated type. Only a compressed one must be read whole to tell."""
        start = await _read_up_to(response, _GLANCE_BYTES)
        if "Content-Encoding" not in response.headers and not _STARTS_LIKE_HTML(start):
            return b""
        body = await self._read_page(response, start)
        if isinstance(body, Failure):
            return b"" if body.rule is Rule.TOO_LARGE else body
        return body if _STARTS_LIKE_HTML(body) else b""

    def _proxy(self, origin: str) -> URL | None:
        if origin not in self._proxy_by_origin:
            self._proxy_by_origin[origin] = proxy_for(origin, self._proxies)
        return self._proxy_by_origin[origin]


def secret_headers(network: Network) -> dict[str, str]:
    pairs = (header.partition(":") for header in network.header)
    headers = {name: value.strip() for name, _, value in pairs}
    if network.auth:
        headers["Authorization"] = f"Basic {base64.b64encode(network.auth.encode()).decode()}"
    return headers


def _etags_to_offer(etag: str) -> str:
    """Apache adds the coding to an ETag when it compresses, but compares the ETag without it."""
    if etag.endswith(_CODING_SUFFIXES):
        return f'{etag}, {etag.rpartition("-")[0]}"'
    return etag


async def _read_up_to(response: aiohttp.ClientResponse, limit: int) -> bytes:
    """Stops soon after `limit` bytes, so a longer result means that there was more."""
    chunks, size = [], 0
    while size <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


async def _glance(response: aiohttp.ClientResponse) -> bytes:
    """The start of a body that the verdict does not depend on, so no fault in it counts."""
    try:
        async with asyncio.timeout(_GLANCE_SECONDS):
            raw = await _read_up_to(response, _GLANCE_BYTES)
    except (aiohttp.ClientError, OSError):
        return b""
    body = _decoded(raw, response.headers, 16 * _GLANCE_BYTES)
    return body if isinstance(body, bytes) else b""


def _decoded(raw: bytes, headers: Mapping[str, str], limit: int) -> bytes | Failure:
    coding = headers.get("Content-Encoding")
    return decode_body(raw, coding, limit) if coding else raw
