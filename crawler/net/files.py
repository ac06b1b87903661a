"""Fetching the files that steer a crawl: the site's robots.txt and its sitemaps."""

from collections.abc import Callable

from crawler.model import Failure
from crawler.net.client import ServedRobots, download, download_robots
from crawler.net.fetcher import Fetcher
from crawler.net.http import HttpFetcher
from crawler.net.private import is_public_site
from crawler.page.response import Response
from crawler.settings.crawl import Network
from crawler.urls.identity import split_origin
from crawler.urls.site import Site, is_same_site
from sitemap_writer.errors import SitemapError
from sitemap_writer.limits import MAX_BYTES_PER_FILE


class MissingFileError(SitemapError):
    """The server says that there is no such file."""


async def site_robots(fetcher: Fetcher, site: Site, network: Network, retries: int) -> ServedRobots:
    """Another host gets no credentials, and a public site cannot lead to a private address."""
    home = split_origin(site.copy or site.base)[0]

    async def get(url: str, limit: int) -> Response | Failure:
        if site.owns(url) or is_same_site(url, f"{home}/"):
            return await fetcher.file(url, limit)
        async with HttpFetcher(None, network, public_only=await is_public_site(site)) as other:
            return await other.file(url, limit)

    served = await download_robots(get, home, retries)
    return served._replace(url=site.to_source(served.url))


async def download_sitemap(
    fetcher: Fetcher, url: str, may_contact: Callable[[str], bool], retries: int = 2
) -> bytes:
    """Raises SitemapError unless the whole file arrives."""
    limit = 2 * MAX_BYTES_PER_FILE  # so that an oversized file can still be read and reported
    answer = (await download(fetcher.file, url, limit, may_contact, retries)).answer
    if isinstance(answer, Failure):
        raise SitemapError(f"Cannot read {url}: {answer.detail}.")
    if answer.status != 200:
        kind = MissingFileError if answer.status in (404, 410) else SitemapError
        where = ", a redirect that was not followed" if 300 <= answer.status < 400 else ""
        raise kind(f"Cannot read {url}: it answered HTTP {answer.status}{where}.")
    if len(answer.body) > limit:
        raise SitemapError(f"Cannot read {url}: it is over {limit:,} bytes. Split it.")
    return answer.body
