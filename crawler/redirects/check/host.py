"""Asking one origin: by its robots.txt, at its pace, and with its own credentials alone."""

import asyncio
import logging
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from crawler.engine.admission import Admission, UserPatterns
from crawler.engine.verdict import Judge, failure_ruling
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.model import Facts, Job, Pointer, Record, Rule, Ruling, Seed, Verdict
from crawler.net.client import ServedRobots, with_retries
from crawler.net.fetcher import Pacer
from crawler.net.logins import network_for
from crawler.net.retry import REFUSALS, is_unreachable
from crawler.page.extract import ExtractOptions
from crawler.redirects.check.addresses import Addresses
from crawler.redirects.check.model import Step
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.robots.status import Availability, availability
from crawler.settings.all import Settings
from crawler.urls.identity import identity
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site

log = logging.getLogger(__name__)

_MOST_FAILURES_IN_A_ROW = 10
_NO_PATTERNS = UserPatterns(*(Patterns(()) for _ in range(4)))


class Answer(NamedTuple):
    """Its addresses are sources."""

    step: Step
    signature: int | None = None
    text: bytes | None = None  # packed


@dataclass
class Server:
    """What the origins of one hostname share, as they are mostly one machine."""

    slots: asyncio.Semaphore
    spacing: Pacer = field(default_factory=Pacer)
    pauses: Pacer = field(default_factory=Pacer)  # those that it asks for


class Host:
    """Asks for no page until `obey` has given it the rules."""

    def __init__(
        self, site: Site, server: Server, addresses: Addresses, settings: Settings
    ) -> None:
        options = ExtractOptions(keep_links=False, sign_pages=True)
        self._site = site
        self._server = server
        self._addresses = addresses
        self._settings = settings
        self._worker = Worker(WorkerConfig(site, network_for(settings.network, site), options))
        self.fetcher = self._worker.fetcher
        self.fetcher.pacer = server.spacing
        self._closed: tuple[int | None, Ruling] | None = None  # the one answer for all its URLs
        self._failures = 0

    def obey(self, served: ServedRobots) -> None:
        state = availability(served.status)
        if served.status is None and served.failure:
            self._closed = 0, failure_ruling(Record(0, failure=served.failure))
        elif state is Availability.UNREACHABLE:
            why = f"{served.url} answers HTTP {served.status}, which keeps crawlers off the host"
            self._closed = None, Ruling(Verdict.EXCLUDED, why)
        scope = self._settings.scope
        file = parse_robots(served.body if state is Availability.RULES else b"")
        self._robots = RobotsRules(file, scope.engine)
        self._worker.admission = Admission(self._site, self._robots, _NO_PATTERNS, None)
        self._judge = Judge(self._worker.admission, scope, time.time())
        spacing, delay = self._server.spacing, self._robots.crawl_delay
        if delay > spacing.interval:
            spacing.interval = delay
            if delay >= 1:
                log.info("%s asks for %g s between requests (Crawl-delay).", served.url, delay)

    async def ask(self, url: str) -> Answer:
        if not self._closed and (blocked := self._robots.forbids_fetching(url)):
            shut = self._robots.forbids_engines(url)
            return Answer(Step(url, None, blocked, shut.evidence if shut else ""))
        record = await self._visit(url)
        if isinstance(record, tuple):
            return Answer(Step(url, *record))
        shut = self._robots.forbids_engines(url)
        ruling = self._ruling(url, record)
        step = Step(url, record.status, ruling, shut.evidence if shut else "")
        return Answer(step, record.facts.signature if record.facts else None, record.text)

    async def close(self) -> None:
        await self._worker.close()

    async def _visit(self, url: str) -> Record | tuple[int | None, Ruling]:
        async def once() -> Record:
            async with self._server.slots:
                await self._server.pauses.wait()  # one may have begun while it waited for a slot
                return await self._worker.visit(Job(0, url, wants_outline=False))

        if self._closed:
            return self._closed
        record = await with_retries(once, self._settings.pace.retries, pacer=self._server.pauses)
        has_failed = record.status in (0, *REFUSALS)
        self._failures = self._failures + 1 if has_failed else 0
        if self._failures == _MOST_FAILURES_IN_A_ROW:
            await self._give_up_if_down()
        return record

    async def _give_up_if_down(self) -> None:
        """A broken section is no reason to, so it goes by the one URL that is known to answer."""
        answer = await self.fetcher.file(f"{self._site.base}robots.txt", 0)
        if getattr(answer, "status", 0) in (0, *REFUSALS):
            self._closed = None, Ruling(Verdict.EXCLUDED, "its host had stopped answering")
        self._failures = 0

    def _ruling(self, url: str, record: Record) -> Ruling:
        facts = record.facts
        if record.failure and record.failure.rule is Rule.TOO_LARGE:
            return Ruling(Verdict.LISTED)
        if facts is None or is_unreachable(record):
            return failure_ruling(record)
        if redirect := facts.redirect:  # whatever else a stub says of itself
            return Ruling(Verdict.REDIRECTED, redirect.source, target=redirect.url)
        if self._addresses.is_staged(url):
            facts = self._as_if_live(url, facts)
        return self._judge(url, record.status, facts, Seed.NONE)

    def _as_if_live(self, url: str, facts: Facts) -> Facts:
        def is_itself(canonical: Pointer) -> bool:
            return identity(self._addresses.source(canonical.url)) == identity(url)

        canonicals = tuple(replace(x, url=url) if is_itself(x) else x for x in facts.canonicals)
        keeps_headers = not self._settings.scope.ignore_noindex_header
        directives = tuple(each for each in facts.directives if each.name or keeps_headers)
        return replace(facts, canonicals=canonicals, directives=directives)
