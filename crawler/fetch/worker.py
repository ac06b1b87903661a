"""The unit of work: fetch a URL and return its record. The same code runs in every runner."""

import asyncio
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec.structs import replace

from crawler.fetch.fetcher import Fetcher
from crawler.fetch.folder import FolderFetcher
from crawler.fetch.http import HttpFetcher
from crawler.page.extract import Extractor, Recipe
from crawler.page.response import Response
from crawler.records import Failure, Job, Record, Rule
from crawler.settings.crawl import Network
from crawler.urls.identity import identity
from crawler.urls.site import Site

if TYPE_CHECKING:
    from crawler.fetch.render.renderer import Renderer

_QUICK_SITE_SECONDS = 0.05


@dataclass(frozen=True)
class Brief:
    """All that a worker needs to know about the crawl."""

    site: Site
    network: Network
    recipe: Recipe
    robots_txt: bytes = b""  # for the requests that a rendered page makes


def open_fetcher(site: Site, network: Network, *, for_browser: bool = False) -> Fetcher:
    if site.folder:
        return FolderFetcher(site.base, site.folder, network.max_page_bytes)
    if for_browser:
        from crawler.fetch.render.relay import RelayFetcher

        return RelayFetcher(site, network)
    return HttpFetcher(site, network)


class Worker:
    def __init__(self, brief: Brief, fetcher: Fetcher | None = None) -> None:
        renders = brief.recipe.render.is_on
        self.fetcher = fetcher or open_fetcher(brief.site, brief.network, for_browser=renders)
        self._extract = Extractor(brief.site, brief.recipe)
        self.renderer: Renderer | None = None
        if renders:
            from crawler.fetch.render import renderer

            self.renderer = renderer.Renderer(
                brief.site, brief.network, brief.recipe, brief.robots_txt, self.fetcher
            )

    async def visit(self, job: Job) -> Record:
        try:
            record = await self._visit(job)
            redirect = record.facts and record.facts.redirect
            if redirect and redirect.url != job.url and identity(redirect.url) == identity(job.url):
                # The server insists on its own spelling of this very URL.
                record = await self._visit(Job(job.ticket, redirect.url))
                return replace(record, respelled=redirect.url)
        except Exception as error:  # one page must never cost the run
            detail = f"sitecomb could not read this response ({type(error).__name__})"
            return Record(job.ticket, failure=Failure(Rule.CRASH, detail))
        return record

    async def close(self) -> None:
        try:
            if self.renderer:
                await self.renderer.close()
        finally:
            await self.fetcher.close()

    async def _visit(self, job: Job) -> Record:
        started = time.monotonic()
        response = await self.fetcher.page(job.url, job.etag, job.last_modified)
        if isinstance(response, Failure):
            return Record(job.ticket, seconds=time.monotonic() - started, failure=response)
        if response.status == 304 and (job.etag or job.last_modified):
            return Record(job.ticket, 304, response.seconds)
        record = await self._extract_in_turn(job, response)
        return await self.renderer.revise(job, response, record) if self.renderer else record

    async def _extract_in_turn(self, job: Job, response: Response) -> Record:
        if response.seconds > _QUICK_SITE_SECONDS:
            return self._extract(job, response)  # the site is the limit: ask it again at once
        # Yielding on both sides puts all waiting pages through the parser in a row, and then all
        # requests through aiohttp. With the processor's caches warm, each is a tenth quicker.
        await asyncio.sleep(0)
        record = self._extract(job, response)
        await asyncio.sleep(0)
        return record
