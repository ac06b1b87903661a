"""The unit of work: fetch a URL and return its record. The same code runs in every runner."""

import asyncio
import time
from dataclasses import dataclass, field
from typing import Protocol

from msgspec.structs import replace

from crawler.engine.admission import Admission
from crawler.engine.workers.cookies import (
    DENIALS,
    TEMPORARY_REDIRECTS,
    StartCookies,
    may_be_refusal,
    redirect_target,
    sets_cookie,
)
from crawler.engine.workers.crashes import describe_crash
from crawler.engine.workers.guard import GuardedParser
from crawler.model import Failure, Job, Record, Rule, Seed
from crawler.net.client import location
from crawler.net.cookies import Jar
from crawler.net.fetcher import Fetcher
from crawler.net.meter import SPENT, Meter, metered
from crawler.net.retry import is_unreachable
from crawler.net.sources import open_fetcher
from crawler.page.extract import ExtractOptions
from crawler.page.response import Response
from crawler.settings.crawl import Network
from crawler.urls.identity import identity, only_adds_parameters
from crawler.urls.links import LinkResolver
from crawler.urls.site import Site

_QUICK_SITE_SECONDS = 0.05
_MAX_DETOUR = 5  # redirects that a check for cookies may take


class Renderer(Protocol):
    """Runs pages in a browser, which starts when it is first needed."""

    async def start(self) -> None:
        """Starts the browser now, or raises UsageError to say why it cannot."""

    async def rest(self) -> None:
        """Stops the browser until the next page."""

    async def revise(self, job: Job, response: Response, raw: Record, jar: Jar) -> Record:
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
    admission: Admission | None = None  # which redirects a worker may follow by itself
    start_cookies: StartCookies = field(default_factory=StartCookies)

    def open_fetcher(self) -> Fetcher:
        opener = self.rendering.open_fetcher if self.rendering else open_fetcher
        return opener(self.site, self.network)


class Worker:
    """Turns a job into a record, and never lets one page end the run.

    No job's cookies reach another, so a record does not depend on what was fetched before it.
    """

    def __init__(self, config: WorkerConfig, fetcher: Fetcher | None = None) -> None:
        self.fetcher = fetcher or config.open_fetcher()
        self.admission = config.admission
        self.start_cookies = config.start_cookies
        self._site = config.site
        self._links = LinkResolver(config.site, config.options.reading.strip_param)
        self._parser = GuardedParser(config.site, config.options)
        rendering = config.rendering
        self.renderer = (
            rendering.open_renderer(config, self.fetcher, self._parser) if rendering else None
        )

    async def visit(self, job: Job) -> Record:
        """Asks with no cookies, and again with them only where the answer calls for it."""
        if job.allowance:
            return await self._visit_within_allowance(job)
        start = self.start_cookies
        jar = Jar(start.cookies if start.for_all else ())
        if job.via:
            await self._follow_back(job.via, job.url, jar)
        record = await self.ask(job, jar)
        if record.status == 200:
            return record
        if start.cookies and not start.for_all and may_be_refusal(job.url, record):
            again = await self.ask(job, Jar(start.cookies))
            if again.status in (200, 304):
                return replace(again, needed_start_cookies=True)
            if is_unreachable(again) and again.status not in DENIALS:
                return again  # it proves nothing, and is tried again
        if record.status in TEMPORARY_REDIRECTS and sets_cookie(record):
            target = redirect_target(record)
            is_detour = target and not only_adds_parameters(job.url, target)
            if is_detour and await self._follow_back(target, job.url, jar):
                return await self.ask(job, jar)
        return record

    async def _visit_within_allowance(self, job: Job) -> Record:
        meter = Meter(job.allowance)
        with metered(meter):
            record = await self.visit(replace(job, allowance=0))
        if meter.has_refused:  # and so the answer may be incomplete
            record = Record(job.ticket, failure=SPENT)
        return replace(record, requests=meter.used)

    async def ask(self, job: Job, jar: Jar) -> Record:
        """Asks with the cookies in `jar`, for this address alone.

        A cookie test leads back to it, in ASP.NET with a parameter added, and passes the next time.
        """
        record = await self._ask_once(job, jar)
        target = sets_cookie(record) and redirect_target(record)
        if target and only_adds_parameters(job.url, target):
            return await self._ask_once(job, jar)
        return record

    async def _follow_back(self, url: str, goal: str, jar: Jar) -> bool:
        """Collects the cookies of the redirects from `url` on. True if they lead to `goal`."""
        for _ in range(_MAX_DETOUR):
            if self.admission is None or self.admission.refusal(url, Seed.NONE):
                return False
            answer = await self.fetcher.page(url, jar=jar)
            written = location(answer)
            if not (url := written and self._links.resolve(self._site.to_source(url), written)):
                return False
            if only_adds_parameters(goal, url):
                return True
        return False

    async def _ask_once(self, job: Job, jar: Jar) -> Record:
        try:
            record = await self._visit(job, jar)
            redirect = record.facts and record.facts.redirect
            if redirect and redirect.url != job.url and identity(redirect.url) == identity(job.url):
                # The server insists on its own spelling of this very URL.
                record = await self._visit(Job(job.ticket, redirect.url), jar)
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

    async def _visit(self, job: Job, jar: Jar) -> Record:
        started = time.monotonic()
        response = await self.fetcher.page(job.url, job.etag, job.last_modified, jar)
        if isinstance(response, Failure):
            return Record(job.ticket, seconds=time.monotonic() - started, failure=response)
        if response.status == 304 and (job.etag or job.last_modified):
            return self._parser.read_not_modified(job, response)
        record = await self._extract_in_turn(job, response)
        return await self.renderer.revise(job, response, record, jar) if self.renderer else record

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
