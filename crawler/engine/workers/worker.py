"""The unit of work: fetch a URL and return its record. The same code runs in every runner."""

import asyncio
import time
from dataclasses import dataclass
from typing import Protocol

from msgspec.structs import replace

from crawler.engine.workers.crashes import describe_crash
from crawler.engine.workers.guard import GuardedParser
from crawler.model import Failure, Job, Record, Rule
from crawler.net.fetcher import Fetcher
from crawler.net.sources import open_fetcher
from crawler.page.extract import ExtractOptions
from crawler.page.response import Response
from crawler.settings.crawl import Network
from crawler.urls.identity import identity
from crawler.urls.site import Site

_QUICK_SITE_SECONDS = 0.05


class Renderer(Protocol):
    """Runs pages in a browser, which starts when it is first needed."""

    async def start(self) -> None:
        """Starts the browser now, or raises UsageError to say why it cannot."""

    async def rest(self) -> None:
        """Stops the browser until the next page."""

    async def revise(self, job: Job, response: Response, raw: Record) -> Record:
        """The record of the page once its scripts have run."""

    async def close(self) -> None: ...


class Rendering(Protocol):
    """How a worker comes by its renderer. It is sent to other processes."""

    def check(self) -> None:
        """Raises UsageError if this machine cannot render."""

    def open_fetcher(self, site: Site, network: Network) -> Fetcher:
        """One that can also make the browser's requests."""

    def open_renderer(
        self, config: "WorkerConfig", fetcher: Fetcher, parser: GuardedParser
    ) -> Renderer: ...


@dataclass(frozen=True)
class WorkerConfig:
    """All that a worker needs to know about the crawl."""

    site: Site
    network: Network
    options: ExtractOptions
    robots_txt: bytes = b""  # for the requests that a rendered page makes
    rendering: Rendering | None = None

    def open_fetcher(self) -> Fetcher:
        opener = self.rendering.open_fetcher if self.rendering else open_fetcher
        return opener(self.site, self.network)


class Worker:
    """Turns a job into a record, and never lets one page end the run."""

    def __init__(self, config: WorkerConfig, fetcher: Fetcher | None = None) -> None:
        self.fetcher = fetcher or config.open_fetcher()
        self._parser = GuardedParser(config.site, config.options)
        rendering = config.rendering
        self.renderer = (
            rendering.open_renderer(config, self.fetcher, self._parser) if rendering else None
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
            detail = f"a fault in sitecomb: {describe_crash(error)}"
            return Record(job.ticket, failure=Failure(Rule.CRASH, detail))
        return record

    async def close(self) -> None:
        self._parser.close()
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
            # The site is the limit, so it is asked again at once.
            return await self._parser.extract(job, response)
        # Yielding on both sides puts all waiting pages through the parser in a row, and then all
        # requests through aiohttp. With the processor's caches warm, each is a tenth quicker.
        await asyncio.sleep(0)
        record = await self._parser.extract(job, response)
        await asyncio.sleep(0)
        return record
