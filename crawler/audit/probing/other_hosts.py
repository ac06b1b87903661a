"""Requests to the hosts that a site links to."""

import asyncio

from crawler.audit.probing.host import Hop, PacedHost, hop_of, not_requested
from crawler.model import Failure, Rule
from crawler.net.client import download_robots
from crawler.net.http import HttpFetcher
from crawler.page.response import Response
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.robots.status import Availability, availability
from crawler.settings.crawl import Network
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

_INTERVAL = 0.5
_LONGEST_DELAY = 10.0
_RETRIES = 1


class OtherHosts:
    """Asks each origin for one URL at a time, by its robots.txt, and with no credentials.

    Private addresses are refused unless they are allowed.
    """

    def __init__(self, site: Site, network: Network, *, allow_private: bool) -> None:
        self._site = site
        self._fetcher = HttpFetcher(None, network, public_only=not allow_private)
        self._origins: dict[str, asyncio.Task[tuple[PacedHost, RobotsRules] | Hop]] = {}

    async def ask(self, url: str) -> Hop:
        origin = split_origin(url)[0]
        if origin not in self._origins:
            self._origins[origin] = asyncio.create_task(self._approach(origin))
        known = await self._origins[origin]
        if isinstance(known, Hop):
            return known
        host, robots = known
        if blocked := robots.forbids_fetching(url):
            return not_requested(blocked.evidence)
        return await host.ask(url)

    async def close(self) -> None:
        await self._fetcher.close()

    async def _approach(self, origin: str) -> tuple[PacedHost, RobotsRules] | Hop:
        """How to ask this origin; or the one answer for all of its URLs."""
        host = PacedHost(self._fetcher, 1, _INTERVAL, _RETRIES)

        async def get(url: str, limit: int) -> Response | Failure:
            await host.pacer.wait()
            return await self._fetcher.file(url, limit)

        # An old domain may redirect everything to the site, which is asked only by its own rules.
        served = await download_robots(get, origin, _RETRIES, lambda url: not self._site.owns(url))
        if served.failure and served.status is None:
            # A host that is gone makes a broken link, so otherwise the link itself is still tried.
            if served.failure.rule in (Rule.PRIVATE, Rule.PROXY):
                return hop_of(served.failure)
        elif availability(served.status) is Availability.UNREACHABLE:
            return not_requested(f"its robots.txt answers HTTP {served.status}")
        robots = RobotsRules(parse_robots(served.rules() if served.status else b""), ())
        if (delay := robots.crawl_delay) > _LONGEST_DELAY:
            return not_requested(f"its robots.txt asks for {delay:g} s between requests")
        host.pacer.interval = max(_INTERVAL, delay)
        return host, robots
