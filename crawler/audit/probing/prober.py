"""Requesting each asset, the site's variants, and under --check-external each outbound link."""

import asyncio
import logging
import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from crawler.audit.check import AuditedSite
from crawler.audit.checks import variants
from crawler.audit.choice import is_asked_for
from crawler.audit.probing.host import Hop, PacedHost, not_requested
from crawler.audit.probing.other_hosts import OtherHosts
from crawler.audit.probing.variants import ask_variants, variant_origins
from crawler.audit.tables import queries
from crawler.audit.tables.pages import page_by_url
from crawler.audit.tables.probes import Probe, urls_to_probe
from crawler.audit.tables.variants import VariantsNote
from crawler.audit.tables.writer import RowWriter
from crawler.engine.admission import Admission
from crawler.engine.plan import Plan
from crawler.model import Rule, Seed, Verdict
from crawler.net.client import follow_redirects
from crawler.net.meter import is_spent
from crawler.net.sources import open_fetcher
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.urls.identity import split_origin
from crawler.urls.links import LinkResolver

log = logging.getLogger(__name__)

_HOSTS_AT_ONCE = 20
_REMEMBERED_HOPS = 20_000
_WORTH_A_WORD = 500  # so many requests take a while


async def probe_all(audited: AuditedSite, plan: Plan, deadline: float) -> None:
    """`deadline` is on the monotonic clock."""
    prober = _Prober(audited, plan)
    try:
        async with asyncio.timeout(None if deadline == math.inf else deadline - time.monotonic()):
            await prober.run()
    except TimeoutError:
        log.warning("--max-time is up, so the audit has not tested every asset and link.")
    finally:
        await prober.close()
    if private := prober.rules[Rule.PRIVATE]:
        log.warning(
            "URLs that were not tested, as they are or may be on private addresses: %d."
            " --allow-private-addresses tests them.",
            private,
        )
    if unproxied := prober.rules[Rule.PROXY]:
        why = prober.proxy_fault
        log.warning("URLs that were not tested, as the proxy failed (%s): %d.", why, unproxied)


class _Prober:
    """Stores how each asset and outbound link answers at the end of its redirects.

    Every hop passes the gates of a first URL, and none that the crawl fetched is asked again.
    """

    def __init__(self, audited: AuditedSite, plan: Plan) -> None:
        crawl, network, pace = audited.crawl, plan.settings.network, plan.settings.pace
        site = self._site = replace(plan.site, base=crawl.site, copy=crawl.copy)
        robots = RobotsRules(parse_robots(crawl.robots_txt), ())
        interval = (
            0.0 if site.folder else max(1 / pace.rate if pace.rate else 0, robots.crawl_delay)
        )
        self.rules: Counter[Rule] = Counter()
        self.proxy_fault = ""
        self._store, self._crawl = audited.store, crawl.number
        self._rows = RowWriter(audited.store, "probes")
        self._admission = Admission(site, robots, plan.patterns, None)
        self._resolver = LinkResolver(site)
        self._concurrency = pace.concurrency
        self._fetcher = open_fetcher(site, network)
        self._home = PacedHost(self._fetcher, pace.concurrency, interval, min(pace.retries, 2))
        self._home.pacer.pause(interval)  # the crawl's last request counts
        self._hops: dict[str, asyncio.Task[Hop]] = {}
        self._settings, self._is_rationed = plan.settings, crawl.is_rationed
        self._other_hosts = None
        if audited.settings.check_external:
            allowed = audited.settings.allow_private_addresses
            self._other_hosts = OtherHosts(site, network, allow_private=allowed)

    async def run(self) -> None:
        by_origin: defaultdict[str, list[str]] = defaultdict(list)
        with_outbound = self._other_hosts is not None
        for url in urls_to_probe(self._store, self._crawl, with_outbound=with_outbound):
            if self._other_hosts or self._site.owns(url):
                by_origin["" if self._site.owns(url) else split_origin(url)[0]].append(url)
        if (total := sum(map(len, by_origin.values()))) >= _WORTH_A_WORD:
            log.info("Testing %s assets and links for the audit.", f"{total:,}")
        own = takewhile(lambda _: not is_spent(), by_origin.pop("", []))
        # The longest queues first, as each moves at its host's pace.
        queues = iter(sorted(by_origin.values(), key=len, reverse=True))
        await asyncio.gather(
            self._ask_variants(),
            *(self._work(own) for _ in range(self._concurrency)),
            *(self._work(_each_url(queues)) for _ in range(_HOSTS_AT_ONCE)),
        )

    async def close(self) -> None:
        self._rows.flush()
        await self._fetcher.close()
        if self._other_hosts:
            await self._other_hosts.close()

    async def _ask_variants(self) -> None:
        settings = self._settings
        is_wanted = any(is_asked_for(check, settings.audit) for check in variants.group.checks)
        is_limited = settings.start.list or self._is_rationed  # to what the user has allowed
        if is_limited or not is_wanted or not variant_origins(self._site):
            return
        # A server may redirect its home page alone, or every page to that one.
        rows = self._store.sql.execute(
            f"""SELECT url FROM urls WHERE id IN (SELECT id {queries.FROM_CONTENT}
                AND instr(content_type, 'html') ORDER BY seq LIMIT 20) AND NOT instr(url, '?')
                ORDER BY length(url), url LIMIT 2"""
        )
        answers = await ask_variants(
            self._site,
            [split_origin(url)[1] for (url,) in rows],
            settings.network,
            self._home.pacer,
            allow_private=settings.audit.allow_private_addresses,
        )
        self._store.save(VariantsNote(crawl=self._crawl, answers=answers))

    async def _work(self, urls: Iterable[str]) -> None:
        for url in urls:
            probe = await self._follow(url)
            self.rules[probe.rule] += 1
            if probe.rule is Rule.PROXY:
                self.proxy_fault = probe.evidence
            if probe.rule is not Rule.BUDGET:  # its earlier answer stays
                self._rows.add((url, self._crawl, *probe))

    async def _follow(self, url: str) -> Probe:
        landing = await follow_redirects(url, self._ask_once, self._target)
        if landing.is_endless:
            return Probe(0, rule=Rule.REDIRECT_LIMIT, evidence="it redirects without end")
        probe = landing.answer.probe
        if probe.evidence and landing.url != url:
            return probe._replace(evidence=f"{probe.evidence}, at {landing.url}")
        return probe

    def _target(self, url: str, hop: Hop) -> str:
        return hop.location and self._resolver.resolve(self._site.to_source(url), hop.location)

    def _ask_once(self, url: str) -> asyncio.Task[Hop]:
        if url not in self._hops:
            if len(self._hops) >= _REMEMBERED_HOPS:
                self._hops.clear()
            self._hops[url] = asyncio.create_task(self._ask(url))
        return self._hops[url]

    async def _ask(self, url: str) -> Hop:
        if not self._site.owns(url):
            if self._other_hosts is None:
                return not_requested("on another host")
            return await self._other_hosts.ask(url)
        if refusal := self._admission.refusal(url, Seed.NONE):
            return not_requested(refusal.evidence)
        page = page_by_url(self._store, url)
        if page is None or not page.status:
            return await self._home.ask(url)
        # The crawl has asked already.
        if page.status < 300:
            return Hop(Probe(page.status, page.content_type, page.size))
        location = page.target if page.verdict is Verdict.REDIRECTED else None
        return Hop(Probe(page.status, evidence=f"HTTP {page.status}"), location or "")


def _each_url(queues: Iterator[list[str]]) -> Iterator[str]:
    """Takes a whole queue at a time from those that the workers share."""
    for queue in queues:
        yield from queue
