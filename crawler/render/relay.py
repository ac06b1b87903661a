"""Making a browser's requests for it."""

import aiohttp
from multidict import CIMultiDict

from crawler.model import Failure
from crawler.net.codings import decode_body, too_large
from crawler.net.cookies import Jar
from crawler.net.fetcher import Fetcher
from crawler.net.http import HttpFetcher
from crawler.net.private import is_public_site
from crawler.page.headers import parse_content_type
from crawler.page.response import Response
from crawler.render.policy import Request
from crawler.settings.crawl import Network
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

_MAX_BYTES = 50 * 2**20
_MAX_CACHE_BYTES = 100 * 2**20
_CACHED_KINDS = ("Script", "Stylesheet")
# The fetcher writes these itself; a validator would earn a 304 that nobody holds a copy for.
_NOT_RELAYED = frozenset(
    {"host", "connection", "content-length", "accept-encoding", "user-agent", "cookie"}
    | {"if-none-match", "if-modified-since"}
)


class RelayFetcher(HttpFetcher):
    """Also sends any request, on the same connections."""

    # Where only the proxy has DNS, pages could otherwise load no script from a CDN.
    _refuses_unknown_names = False

    async def relay(self, request: Request, source: str, jar: Jar) -> Response | Failure:
        """The caller waits for the pacer."""
        headers = CIMultiDict({k: v for k, v in request.headers.items() if k not in _NOT_RELAYED})
        if self._is_own(source):
            headers.update(self._secrets)
            if cookies := request.headers.get("cookie"):
                headers["Cookie"] = "; ".join(filter(None, (cookies, headers.get("Cookie"))))
        body = request.body or None
        return await self._send(request.method, source, headers, _read_whole, body, jar)

    def script_cookies(self, source: str, jar: Jar) -> list[str]:
        return (self._jar if self._keeps_cookies else jar).for_scripts(source)


async def _read_whole(response: aiohttp.ClientResponse) -> Response | Failure:
    raw = bytearray()
    async for chunk in response.content.iter_any():
        raw += chunk
        if len(raw) > _MAX_BYTES:
            return too_large(_MAX_BYTES)
    coding = response.headers.get("Content-Encoding")
    body = decode_body(bytes(raw), coding, _MAX_BYTES) if coding and raw else bytes(raw)
    if isinstance(body, Failure):
        return body
    media_type, charset = parse_content_type(response.headers.get("Content-Type", ""))
    return Response(response.status, response.headers, media_type, charset, body)


class Sources:
    """The site, other hosts, and the scripts and styles that earlier pages have loaded."""

    def __init__(self, site: Site, network: Network, fetcher: Fetcher) -> None:
        self.pacer = fetcher.pacer
        self._site = site
        self._fetcher = fetcher
        self._network = network
        self._others: RelayFetcher | None = None
        self._cache: dict[tuple[str, str], Response] = {}
        self._cache_bytes = 0

    def script_cookies(self, url: str, jar: Jar) -> list[str]:
        if not isinstance(self._fetcher, RelayFetcher):
            return []
        return self._fetcher.script_cookies(self._site.to_source(url), jar)

    def cached(self, request: Request) -> Response | None:
        return self._cache.get(_cache_key(request)) if _is_cacheable(request) else None

    async def from_site(self, request: Request, jar: Jar) -> Response | Failure:
        site = self._site
        if not isinstance(self._fetcher, RelayFetcher):
            return self._keep(request, await self._fetcher.file(request.url, _MAX_BYTES))
        source = site.to_source(request.url)
        if site.copy and not source.startswith(site.copy):  # beside the site's subfolder
            source = split_origin(site.copy)[0] + split_origin(source)[1]
        return self._keep(request, await self._fetcher.relay(request, source, jar))

    async def from_other_host(self, request: Request) -> Response | Failure:
        if self._others is None:
            is_public = await is_public_site(self._site)
            self._others = self._others or RelayFetcher(None, self._network, public_only=is_public)
        return self._keep(request, await self._others.relay(request, request.url, Jar()))

    async def close(self) -> None:
        if self._others:
            await self._others.close()

    def _keep(self, request: Request, answer: Response | Failure) -> Response | Failure:
        if isinstance(answer, Response) and answer.status == 200 and _is_cacheable(request):
            key = _cache_key(request)
            if key not in self._cache:
                self._cache[key] = answer
                self._cache_bytes += _weight(answer)
            while self._cache_bytes > _MAX_CACHE_BYTES:
                self._cache_bytes -= _weight(self._cache.pop(next(iter(self._cache))))
        return answer


def _is_cacheable(request: Request) -> bool:
    return request.kind in _CACHED_KINDS and request.method == "GET"


def _cache_key(request: Request) -> tuple[str, str]:
    """A host may send its CORS headers only to a request that names an origin."""
    return request.url, request.headers.get("origin", "")


def _weight(response: Response) -> int:
    return len(response.body) + 2_000
