"""Asking a site for its robots.txt, and whether the sitemaps named there exist."""

import io
from collections.abc import Iterable
from typing import NamedTuple

from crawler.advice import advice
from crawler.errors import SitecombError
from crawler.model import Failure, Rule, Ruling, Verdict
from crawler.net.files import download_robots
from crawler.net.http import HttpFetcher
from crawler.net.logins import network_for
from crawler.page.headers import escape_raw_bytes
from crawler.robots.paths import is_absolute_url
from crawler.robots.status import Availability, availability
from crawler.settings.all import Settings
from crawler.settings.crawl import Network
from crawler.tools.robots.lint.context import SitemapOutcome
from crawler.urls.identity import Cleaner, join
from crawler.urls.site import Site, is_same_site, site_of
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import read_urls

MAX_PROBES = 20
_GLANCE_BYTES = 256 * 1024
_MAX_REDIRECTS = 5
_ABANDONED_REDIRECT = 302
_clean = Cleaner()


class ServedRobots(NamedTuple):
    site: Site  # after any redirect between http and https, or to or from `www.`
    status: int | None
    body: bytes = b""
    content_type: str | None = None
    failure: str = ""

    def rules(self) -> bytes:
        """What a crawler has to obey. Raises if the site gave no usable answer."""
        state = availability(self.status)
        if state is Availability.UNREACHABLE:
            raise SitecombError(
                self.failure
                or f"{self.site.base}robots.txt answers HTTP {self.status}, which tells crawlers"
                " to keep off the whole site. Make it answer 200 or 404."
            )
        return self.body if state is Availability.RULES else b""


async def fetch_robots(site: Site, settings: Settings) -> ServedRobots:
    network, retries = network_for(settings.network, site), min(settings.pace.retries, 2)
    fetcher = HttpFetcher(site, network)
    try:
        url, answer = await download_robots(fetcher, site, network, retries)
    finally:
        await fetcher.close()
    if is_same_site(url, site.base):
        site = site_of(url)
    if not isinstance(answer, Failure):
        return ServedRobots(site, answer.status, answer.body, answer.headers.get("Content-Type"))
    if answer.rule is Rule.PRIVATE:
        return ServedRobots(site, _ABANDONED_REDIRECT)
    fix = advice(Ruling(Verdict.NO_RESPONSE, rule=answer.rule), None, site.base)
    return ServedRobots(site, None, failure=f"Cannot reach {url}: {answer.detail}. {fix}")


async def probe_sitemaps(
    values: Iterable[str], site: Site, network: Network
) -> dict[str, SitemapOutcome]:
    """Glances at the first few sitemaps that are on the site. Other hosts are not contacted."""
    urls = {value: _clean(join(site.base, value)) for value in values if is_absolute_url(value)}
    own = [(value, url) for value, url in urls.items() if url and is_same_site(url, site.base)]
    fetcher = HttpFetcher(site, network_for(network, site))
    try:
        probed = {value: await _probe(fetcher, url) for value, url in own[:MAX_PROBES]}
    finally:
        await fetcher.close()
    return {value: outcome for value, outcome in probed.items() if outcome}


async def _probe(fetcher: HttpFetcher, url: str) -> SitemapOutcome | None:
    """None if a redirect leaves the site."""
    for _ in range(_MAX_REDIRECTS):
        answer = await fetcher.file(url, _GLANCE_BYTES)
        if isinstance(answer, Failure):
            return SitemapOutcome(None, answer.detail)
        location = escape_raw_bytes(answer.headers.get("Location", ""))
        if not (300 <= answer.status < 400 and location):
            return SitemapOutcome(answer.status, _why_no_sitemap(answer.body, url))
        target = _clean(join(url, location))
        if not target or not is_same_site(target, url):
            return None
        url = target
    return SitemapOutcome(None, "it redirects on and on")


def _why_no_sitemap(start: bytes, url: str) -> str:
    try:
        listing = read_urls(io.BytesIO(start), name="it", base=url)
        if listing.kind in ("text", "table") and next(iter(listing), None) is None:
            return "it lists no URLs"
    except SitemapError as error:
        return str(error).partition(". ")[0].partition(", not a list")[0]
    return ""
