"""Putting the start URLs, and the entries of the site's existing sitemaps, into the frontier."""

import asyncio
import io
import logging
from collections.abc import Callable
from typing import NamedTuple

from crawler.engine.plan import Plan
from crawler.engine.session import SiteSession
from crawler.engine.state import CrawlState
from crawler.model import Seed
from crawler.net.files import MissingFileError, download_sitemap
from crawler.urls.identity import split_origin
from crawler.urls.links import LinkResolver
from crawler.urls.site import is_same_site
from sitemap_writer.errors import SitemapError
from sitemap_writer.index_walk import IndexWalk
from sitemap_writer.published import is_ours, unpacked_head

log = logging.getLogger(__name__)


class OwnFiles(NamedTuple):
    """Our published files, which must not lead to pages, or none could ever leave them."""

    includes: Callable[[str], bool]  # by URL, for those that cannot carry a marker
    html_paths: list[str]


class Seeder:
    """Queues where a crawl starts. Our own sitemaps seed nothing, or no page could leave them."""

    def __init__(self, plan: Plan, session: SiteSession, state: CrawlState, own: OwnFiles) -> None:
        self._plan = plan
        self._session = session
        self._site = session.site
        self._state = state
        self._is_own_file = own.includes
        self._links = LinkResolver(session.site, plan.settings.reading.strip_param)

    async def seed(self) -> None:
        self._state.seed(self._session.start, Seed.START)
        for url in self._plan.seeds:
            self._state.seed(self._on_site(url), Seed.USER)
        start = self._plan.settings.start
        if start.sitemaps and not start.list and self._session.records:
            await self._read_sitemaps()
            for url in self._state.remembered_seeds():
                self._state.seed(self._at_origin(url), Seed.SITEMAP)

    def _on_site(self, url: str) -> str:
        """A URL that names the site as it was typed, before its redirects, moves with it."""
        origin, target = split_origin(url)
        has_moved = origin == self._plan.site.origin != self._site.origin
        return self._site.origin + target if has_moved else url

    def _at_origin(self, url: str) -> str:
        """For what may date from before the site moved to https, or to or from `www.`."""
        if url and not self._site.owns(url) and is_same_site(url, self._site.base):
            return self._site.origin + split_origin(url)[1]
        return url

    def _sitemap_url(self, written: str) -> str:
        url = self._at_origin(self._links.resolve(self._site.base, written))
        return url if self._may_fetch(url) else ""

    def _may_fetch(self, url: str) -> bool:
        url = self._site.to_public(url)
        return self._site.owns(url) and not self._session.robots.forbids_fetching(url)

    async def _read_sitemaps(self) -> None:
        named = [url for url in map(self._sitemap_url, self._session.robots.file.sitemaps) if url]
        guessed = "" if named else self._sitemap_url("sitemap.xml")
        files = IndexWalk(named or filter(None, [guessed]))
        for url, *_ in files:
            try:
                await self._read(url, files)
            except SitemapError as error:
                is_expected = url == guessed or (
                    isinstance(error, MissingFileError) and self._is_own_file(url)
                )
                if not is_expected:
                    log.warning("Seeds may be missing. %s", error)

    async def _read(self, url: str, files: IndexWalk) -> None:
        """Seeds the pages in one file, and adds the sitemaps that it lists to the walk."""
        if ".txt" in url and self._is_own_file(url):
            return
        fetcher, retries = self._session.worker.fetcher, self._plan.settings.pace.retries
        body = await download_sitemap(fetcher, url, self._may_fetch, min(retries, 2))
        if is_ours(unpacked_head(body)):
            return
        from sitemap_writer.reading import read_urls

        for count, row in enumerate(read_urls(io.BytesIO(body), name=url, base=self._site.base)):
            if row.is_sitemap:
                if child := self._sitemap_url(row.url):
                    files.add(child)
            elif page := self._links.resolve(url, row.url):
                self._state.seed(self._on_site(page), Seed.SITEMAP)
            if count % 1_000 == 999:
                await asyncio.sleep(0)
