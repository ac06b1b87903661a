"""Requests to other hosts: one at a time for each, by its robots.txt, and with no credentials."""

import asyncio
import socket
import urllib.request
from dataclasses import replace

from yarl import URL

from crawler.audit.probing.host_probe import Answer, Host, answer_of, not_requested
from crawler.model import Failure, Rule
from crawler.net.http import HttpFetcher, proxy_for
from crawler.net.private import is_private_address
from crawler.robots.file import MAX_BYTES, parse_robots
from crawler.robots.rules import RobotsRules
from crawler.settings.crawl import Network
from crawler.urls.identity import split_origin
from crawler.urls.site import Site

_INTERVAL = 0.5
_LONGEST_DELAY = 10.0
_RETRIES = 1


class Elsewhere:
    def __init__(self, site: Site, network: Network, *, allow_private: bool) -> None:
        plain, home = replace(network, header=(), auth=None), Site(site.base)
        self._direct = HttpFetcher(home, plain, public_only=not allow_private)
        # The proxy itself is often private, and it is the proxy that looks the target up.
        self._proxied = HttpFetcher(home, plain)
        self._proxies = urllib.request.getproxies()
        self._allow_private = allow_private
        self._origins: dict[str, asyncio.Task[tuple[Host, RobotsRules] | Answer]] = {}

    async def ask(self, url: str) -> Answer:
        origin = split_origin(url)[0]
        if origin not in self._origins:
            self._origins[origin] = asyncio.create_task(self._approach(origin))
        known = await self._origins[origin]
        if isinstance(known, Answer):
            return known
        host, robots = known
        if blocked := robots.forbids_fetching(url):
            return not_requested(blocked.evidence)
        return await host.ask(url)

    async def close(self) -> None:
        await self._direct.close()
        await self._proxied.close()

    async def _approach(self, origin: str) -> tuple[Host, RobotsRules] | Answer:
        """How to ask this origin; or the one answer for all of its URLs."""
        fetcher = self._direct
        if proxy_for(origin, self._proxies):
            fetcher = self._proxied
            if not self._allow_private and (doubt := await _doubt(URL(origin).raw_host or "")):
                return not_requested(doubt, Rule.PRIVATE)
        response = await fetcher.file(f"{origin}/robots.txt", MAX_BYTES + 1)
        if isinstance(response, Failure) and response.rule in (Rule.PRIVATE, Rule.PROXY):
            return answer_of(response)
        body = b"" if isinstance(response, Failure) or response.status != 200 else response.body
        robots = RobotsRules(parse_robots(body), ())
        if robots.crawl_delay > _LONGEST_DELAY:
            return not_requested(
                f"its robots.txt asks for {robots.crawl_delay:g} s between requests"
            )
        host = Host(fetcher, 1, max(_INTERVAL, robots.crawl_delay), _RETRIES)
        await host.pacer.wait()  # the request for robots.txt counts
        return host, robots


async def _doubt(host: str) -> str:
    """Why a proxy might end up at a private address for this host. Empty if it is public."""
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return f"only the proxy can look up {host}, so it may be a private address"
    is_private = any(is_private_address(str(entry[4][0])) for entry in found)
    return f"{host} is a private or loopback address" if is_private else ""
