"""Fetching over HTTP."""

import asyncio
import base64
import re
import time
import urllib.request
from collections.abc import Mapping

import aiohttp
from yarl import URL

from crawler.model import Failure, Rule
from crawler.net.codings import ACCEPT_ENCODING, decode_body, too_large
from crawler.net.failures import describe
from crawler.net.fetcher import Cookie, Pacer
from crawler.net.private import PublicOnlyConnector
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
_STARTS_LIKE_HTML = re.compile(
    rb"(?i)(\xef\xbb\xbf)?\s*<(!--|(!doctype html|html|head|body|title|script|div|h1|p|a)[\s>])"
).match


class HttpFetcher:
    """With `public_only`, refuses to connect to private and loopback addresses."""

    def __init__(self, site: Site, network: Network, *, public_only: bool = False) -> None:
        self.pacer = Pacer()
        self._site = site
        self._network = network
        self._own_prefix = split_origin(site.copy or site.base)[0] + "/"
        self._secrets = secret_headers(network)
        self._proxies = urllib.request.getproxies()
        self._proxy_by_origin: dict[str, URL | None] = {}
        self._cookies: list[Cookie] = []
        # Sites on an IP address set cookies too, and get them back exactly as they were set.
        self._jar = aiohttp.CookieJar(unsafe=True, quote_cookie=False)
        connector = PublicOnlyConnector if public_only else aiohttp.TCPConnector
        self._session = aiohttp.ClientSession(
            connector=connector(limit=0, ssl=tls_context(network), ttl_dns_cache=300),
            cookie_jar=self._jar,
            headers={
                "User-Agent": network.user_agent,
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
                "Accept-Encoding": ACCEPT_ENCODING,
            },
            timeout=aiohttp.ClientTimeout(total=network.timeout),
            auto_decompress=False,
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
            max_headers=_MAX_HEADERS,
        )

    async def page(self, url: str, etag: str = "", last_modified: str = "") -> Response | Failure:
        headers = {}
        if etag:
            headers["If-None-Match"] = etag
        if last_modified:
            headers["If-Modified-Since"] = last_modified
        return await self._get(url, headers, None)

    async def file(self, url: str, limit: int) -> Response | Failure:
        return await self._get(url, {}, limit)

    def new_cookies(self) -> list[Cookie]:
        cookies, self._cookies = self._cookies, []
        return cookies

    def accept_cookies(self, cookies: list[Cookie]) -> None:
        for url, header in cookies:
            self._jar.update_cookies_from_headers([header], URL(url, encoded=True))

    async def close(self) -> None:
        await self._session.close()

    async def _get(
        self, url: str, headers: dict[str, str], file_limit: int | None
    ) -> Response | Failure:
        source = self._site.to_source(url)
        if self._secrets and source.startswith(self._own_prefix):
            headers.update(self._secrets)
        await self.pacer.wait()
        started = time.monotonic()
        try:
            response = await self._session.get(
                URL(source, encoded=True),  # or aiohttp would respell it
                headers=headers,
                allow_redirects=False,
                proxy=self._proxy(source) if self._proxies else None,
            )
            try:
                if "Set-Cookie" in response.headers:
                    set_here = response.headers.getall("Set-Cookie")
                    self._cookies += [(source, header) for header in set_here if header.isascii()]
                return await self._read(response, file_limit, started)
            finally:
                response.release()  # closes the connection if part of the body is unread
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return describe(error, self._network.timeout)

    async def _read(
        self, response: aiohttp.ClientResponse, file_limit: int | None, started: float
    ) -> Response | Failure:
        headers, status = response.headers, response.status
        media_type, charset = parse_content_type(headers.get("Content-Type", ""))
        body: bytes | Failure = b""
        if status == 200 and file_limit is not None:
            body = _decoded(await _read_up_to(response, file_limit), headers, 8 * file_limit)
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

    def _proxy(self, url: str) -> URL | None:
        origin = split_origin(url)[0]
        if origin not in self._proxy_by_origin:
            self._proxy_by_origin[origin] = proxy_for(origin, self._proxies)
        return self._proxy_by_origin[origin]


def proxy_for(origin: str, proxies: Mapping[str, str]) -> URL | None:
    """aiohttp's own `trust_env` would also send .netrc credentials, from a thread per request."""
    scheme, _, host = origin.partition("://")
    address = proxies.get(scheme) or proxies.get("all")
    if not address or urllib.request.proxy_bypass(host):
        return None
    return URL(address if "://" in address else f"http://{address}")


def secret_headers(network: Network) -> dict[str, str]:
    pairs = (header.partition(":") for header in network.header)
    headers = {name: value.strip() for name, _, value in pairs}
    if network.auth:
        headers["Authorization"] = f"Basic {base64.b64encode(network.auth.encode()).decode()}"
    return headers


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
