"""Fetching the files that steer a crawl: robots.txt and sitemaps."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import NamedTuple

from yarl import URL

from crawler.model import Failure, Record, Rule
from crawler.net.fetcher import Fetcher
from crawler.net.http import HttpFetcher
from crawler.net.private import is_private_host
from crawler.net.retry import retry_delay
from crawler.page.challenge import challenge_vendor
from crawler.page.headers import escape_raw_bytes, retry_after_seconds
from crawler.page.response import Response
from crawler.robots.file import MAX_BYTES as MAX_ROBOTS_BYTES
from crawler.settings.crawl import Network
from crawler.urls.identity import Cleaner, join, split_origin
from crawler.urls.site import Site, is_same_site
from sitemap_writer.errors import SitemapError
from sitemap_writer.limits import MAX_BYTES_PER_FILE

_MAX_REDIRECTS = 10

Get = Callable[[str], Awaitable[Response | Failure]]


class Download(NamedTuple):
    url: str  # after redirects
    answer: Response | Failure


class MissingFileError(SitemapError):
    """The server says that there is no such file."""


async def download_robots(
    fetcher: Fetcher, site: Site, network: Network, retries: int = 2
) -> Download:
    """Follows redirects to other hosts too, but never from a public site to a private address."""
    limit = MAX_ROBOTS_BYTES + 1
    home = split_origin(site.copy)[0] if site.copy else site.origin

    async def get(url: str) -> Response | Failure:
        if site.owns(url) or is_same_site(url, f"{home}/"):
            return await fetcher.file(url, limit)
        is_public = not await is_private_host(URL(home).host or "")
        plain = replace(network, header=(), auth=None)
        elsewhere = HttpFetcher(Site(f"{home}/"), plain, public_only=is_public)
        try:
            return await elsewhere.file(url, limit)
        finally:
            await elsewhere.close()

    return await _follow(get, f"{home}/robots.txt", lambda _: True, retries)


async def download_sitemap(
    fetcher: Fetcher, url: str, may_contact: Callable[[str], bool], retries: int = 2
) -> bytes:
    """Raises SitemapError unless the whole file arrives."""
    limit = 2 * MAX_BYTES_PER_FILE  # so that an oversized file can still be read and reported
    _, answer = await _follow(lambda at: fetcher.file(at, limit), url, may_contact, retries)
    if isinstance(answer, Failure):
        raise SitemapError(f"Cannot read {url}: {answer.detail}.")
    if answer.status != 200:
        kind = MissingFileError if answer.status in (404, 410) else SitemapError
        where = ", a redirect that was not followed" if 300 <= answer.status < 400 else ""
        raise kind(f"Cannot read {url}: it answered HTTP {answer.status}{where}.")
    if len(answer.body) > limit:
        raise SitemapError(f"Cannot read {url}: it is over {limit:,} bytes. Split it.")
    return answer.body


async def _follow(get: Get, url: str, may_contact: Callable[[str], bool], retries: int) -> Download:
    clean = Cleaner()
    for _ in range(_MAX_REDIRECTS):
        answer = await _with_retries(get, url, retries)
        if isinstance(answer, Failure) or not 300 <= answer.status < 400:
            break
        location = escape_raw_bytes(answer.headers.get("Location", ""))
        target = clean(join(url, location)) if location else ""
        if not target or not may_contact(target):
            break
        url = target
    return Download(url, answer)


async def _with_retries(get: Get, url: str, retries: int) -> Response | Failure:
    attempt = 0
    while True:
        answer = await get(url)
        if isinstance(answer, Failure):
            record = Record(0, failure=answer)
        elif answer.status < 300 and (
            vendor := challenge_vendor(answer.status, answer.headers, answer.body)
        ):
            return Failure(Rule.CHALLENGE, f"a challenge page from {vendor}")
        else:
            wait = retry_after_seconds(answer.headers.get("Retry-After", ""), time.time())
            record = Record(0, answer.status, retry_after=wait)
        delay = retry_delay(record, attempt, retries)
        if delay is None:
            return answer
        await asyncio.sleep(delay)
        attempt += 1
