"""Asking for a page or two under the site's other scheme, and with or without `www.`."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import chain

from crawler.audit.probing.host import hop_of
from crawler.audit.tables.variants import VariantAnswer
from crawler.model import Failure, Rule
from crawler.net.client import download_robots
from crawler.net.cookies import Jar
from crawler.net.fetcher import Pacer
from crawler.net.http import HttpFetcher
from crawler.page.response import Response
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.robots.status import Availability, availability
from crawler.settings.crawl import Network
from crawler.urls.identity import Cleaner, bare_host, join
from crawler.urls.site import Site

_SECONDS = 4.0  # for a request, as a closed port may not answer at all
# A last label of letters rules out addresses and ports.
_IS_NAME = re.compile(r"([\w-]+\.)+[a-z][a-z0-9-]*").fullmatch
# By RFC 6761, 6762 and 8375, and by ICANN. No engine can reach these.
_RESERVED = (".localhost", ".local", ".internal", ".home.arpa", ".test", ".example", ".invalid")
_clean = Cleaner()


def variant_origins(site: Site) -> list[str]:
    """None unless the site itself was crawled, under a public name and on the default port."""
    host = bare_host(site.base)
    if site.copy or site.folder or not _IS_NAME(host) or host.endswith(_RESERVED):
        return []
    origins = (f"{scheme}://{www}{host}" for scheme in ("http", "https") for www in ("", "www."))
    return [origin for origin in origins if origin != site.origin]


async def ask_variants(
    site: Site, paths: Sequence[str], network: Network, pacer: Pacer, *, allow_private: bool
) -> tuple[VariantAnswer, ...]:
    """Follows no redirect and tries nothing twice. `pacer` is the site's, as the server is one."""

    async def ask(origin: str) -> list[VariantAnswer]:
        async with HttpFetcher(None, network, public_only=not allow_private) as fetcher:
            return await _ask_origin(fetcher, origin, paths, pacer)

    origins = variant_origins(site) if paths else []
    return tuple(chain.from_iterable(await asyncio.gather(*map(ask, origins))))


async def _ask_origin(
    fetcher: HttpFetcher, origin: str, paths: Sequence[str], pacer: Pacer
) -> list[VariantAnswer]:
    async def briefly(request: Callable[[], Awaitable[Response | Failure]]) -> Response | Failure:
        await pacer.wait()
        try:
            return await asyncio.wait_for(request(), _SECONDS)
        except TimeoutError:
            return Failure(Rule.TIMEOUT, f"no answer within {_SECONDS:g} s")

    served = await download_robots(
        lambda url, limit: briefly(lambda: fetcher.file(url, limit)), origin, 0, lambda _: False
    )
    if availability(served.status) is Availability.UNREACHABLE:
        return []
    robots, answers = RobotsRules(parse_robots(served.rules()), ()), []
    for url in (origin + path for path in paths if not robots.forbids_fetching(origin + path)):
        probe, location = hop_of(await briefly(partial(fetcher.page, url, jar=Jar())))
        if not probe.status or probe.rule is Rule.CHALLENGE:
            break
        answers.append(VariantAnswer(url, probe.status, location and _clean(join(url, location))))
    return answers
