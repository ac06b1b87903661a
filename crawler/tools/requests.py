"""Asking a site for its robots.txt, and whether the sitemaps named there exist."""

import io
from collections.abc import Iterable
from functools import partial

from crawler.model import Failure
from crawler.net.client import ServedRobots, download, location
from crawler.net.files import site_robots
from crawler.net.http import HttpFetcher
from crawler.net.logins import network_for
from crawler.robots.paths import is_absolute_url
from crawler.settings.all import Settings
from crawler.settings.crawl import Network
from crawler.tools.robots.lint.context import SitemapOutcome
from crawler.urls.identity import Cleaner, join
from crawler.urls.site import Site, is_same_site, site_of
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import read_urls

MAX_PROBES = 20
_GLANCE_BYTES = 256 * 1024
_clean = Cleaner()


async def fetch_robots(site: Site, settings: Settings) -> ServedRobots:
    network = network_for(settings.network, site)
    async with HttpFetcher(site, network) as fetcher:
        return await site_robots(fetcher, site, network, min(settings.pace.retries, 2))


def served_site(site: Site, served: ServedRobots) -> Site:
    """The site after any redirect between http and https, or to or from `www.`."""
    return site_of(served.url) if is_same_site(served.url, site.base) else site


async def probe_sitemaps(
    values: Iterable[str], site: Site, network: Network
) -> dict[str, SitemapOutcome]:
    """Glances at the first few sitemaps that are on the site. Other hosts are not contacted."""
    urls = {value: _clean(join(site.base, value)) for value in values if is_absolute_url(value)}
    own = [(value, url) for value, url in urls.items() if url and is_same_site(url, site.base)]
    async with HttpFetcher(site, network_for(network, site)) as fetcher:
        probed = {value: await _probe(fetcher, url) for value, url in own[:MAX_PROBES]}
    return {value: outcome for value, outcome in probed.items() if outcome}


async def _probe(fetcher: HttpFetcher, url: str) -> SitemapOutcome | None:
    """None if a redirect leaves the site."""
    landing = await download(fetcher.file, url, _GLANCE_BYTES, partial(is_same_site, url), 0)
    answer = landing.answer
    if isinstance(answer, Failure):
        return SitemapOutcome(None, answer.detail)
    if landing.is_endless:
        return SitemapOutcome(None, "it redirects on and on")
    if location(answer):
        return None
    return SitemapOutcome(answer.status, _why_no_sitemap(answer.body, landing.url))


def _why_no_sitemap(start: bytes, url: str) -> str:
    try:
        listing = read_urls(io.BytesIO(start), name="it", base=url)
        if listing.kind in ("text", "table") and next(iter(listing), None) is None:
            return "it lists no URLs"
    except SitemapError as error:
        return str(error).partition(". ")[0].partition(", not a list")[0]
    return ""
