"""The first requests: robots.txt, where the start URL really leads, and how the site says 404."""

import asyncio
import logging
from dataclasses import dataclass, field, replace

from crawler.engine.admission import Admission
from crawler.engine.gate import find_gated, spread_sample
from crawler.engine.plan import Plan
from crawler.engine.workers.cookies import StartCookies, redirect_target, sets_cookie
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.errors import SitecombError
from crawler.model import MAX_REDIRECTS, Job, Record, Seed
from crawler.net.client import follow_redirects, with_retries
from crawler.net.cookies import Cookie, Jar, RecordingJar
from crawler.net.fetcher import Fetcher
from crawler.net.files import site_robots
from crawler.net.retry import is_unreachable
from crawler.page import soft404
from crawler.page.extract import ExtractOptions
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.urls.identity import split_origin
from crawler.urls.site import Site, is_same_site

log = logging.getLogger(__name__)


@dataclass
class SiteSession:
    """The site as its first answers showed it, and the worker that got them.

    `robots` has been read before any page is asked for, and the worker keeps to `interval`.
    """

    site: Site
    start: str
    landing: str  # where the start URL's redirects within the site end
    robots_txt: bytes
    robots: RobotsRules
    interval: float  # the least time between requests
    worker: Worker
    # Answers that the crawl takes over rather than ask again.
    records: dict[str, Record] = field(default_factory=dict)
    missing_page: tuple[str, bytes] | None = None  # a probe that answered 404, and its text
    _has_told_of_cookies: bool = False

    def tell_of_cookies(self, url: str) -> None:
        """Once a run."""
        if not self._has_told_of_cookies:
            self._has_told_of_cookies = True
            log.info(
                "The site refuses pages such as %s without the cookies that the start URL set, so"
                " those are sent. Search engines send none.",
                url,
            )


async def visit_patiently(worker: Worker, url: str, retries: int) -> Record:
    return await with_retries(lambda: worker.visit(Job(0, url)), retries)


async def _ask_patiently(plan: Plan, session: SiteSession, url: str, jar: Jar) -> Record:
    job = Job(0, url)
    return await with_retries(lambda: session.worker.ask(job, jar), plan.settings.pace.retries)


async def open_site(plan: Plan, options: ExtractOptions) -> SiteSession:
    """Follows the start URL between http and https and to or from `www.`, which moves the site.

    The caller closes the session's worker.
    """
    rendering = plan.features.rendering
    if rendering:
        rendering.check()
    site, start = plan.site, plan.start
    if site.folder:
        from crawler.net.hosting.files import warn_of_unreadable_lines

        warn_of_unreadable_lines(site.folder)
    jar, kept = RecordingJar(), list[Cookie]()
    for _ in range(MAX_REDIRECTS // 4):
        fetcher = WorkerConfig(site, plan.settings.network, options, b"", rendering).open_fetcher()
        session = None
        try:
            fetcher.accept_cookies(kept)
            session = await start_session(
                plan, site, start, fetcher, replace(options, sign_pages=True)
            )
            if session.worker.renderer:
                await session.worker.renderer.start()  # or say now why it cannot
            elsewhere = await _follow_start(plan, session, jar)
            if elsewhere is None and jar.received:
                await _look_for_gate(plan, session, tuple(jar.received))
        except BaseException:
            await (session.worker if session else fetcher).close()
            raise
        if elsewhere is None:
            return session
        kept += fetcher.new_cookies()
        await session.worker.close()
        await asyncio.sleep(session.interval)
        site, start = _moved(site, elsewhere)
    raise SitecombError(
        f"{plan.start} redirects back and forth between http, https and www. Mend the server's"
        " redirects."
    )


async def start_session(
    plan: Plan, site: Site, start: str, fetcher: Fetcher, options: ExtractOptions
) -> SiteSession:
    rate = plan.settings.pace.rate
    fetcher.pacer.interval = 1 / rate if rate else 0.0
    robots_txt = plan.robots_txt
    if robots_txt is None:
        robots_txt = await _fetch_robots(plan, site, fetcher)
    robots = RobotsRules(parse_robots(robots_txt), plan.settings.scope.engine)
    interval = 0.0 if site.folder else max(fetcher.pacer.interval, robots.crawl_delay)
    if interval == robots.crawl_delay >= 1:
        log.info("robots.txt asks for %g s between requests (Crawl-delay).", interval)
    fetcher.pacer.interval = interval
    worker = Worker(
        WorkerConfig(site, plan.settings.network, options, robots_txt, plan.features.rendering),
        fetcher,
    )
    worker.admission = Admission(site, robots, plan.patterns, None)
    return SiteSession(site, start, start, robots_txt, robots, interval, worker)


async def _fetch_robots(plan: Plan, site: Site, fetcher: Fetcher) -> bytes:
    served = await site_robots(fetcher, site, plan.settings.network, plan.settings.pace.retries)
    rules = served.rules(
        "If the site is down, try again later; else make it answer 200 or 404, or pass a file with"
        " --robots."
    )
    if served.failure:
        log.warning("robots.txt counts as missing: it redirects, and %s.", served.failure.detail)
    return rules


async def _follow_start(plan: Plan, session: SiteSession, jar: Jar) -> str | None:
    """Returns the URL at which the site goes on under another scheme or `www.`, if it does."""
    site, records = session.site, session.records
    has_had_second_try = False

    async def visit(url: str) -> str:
        """Where it redirects to, if it does."""
        record = await _ask_patiently(plan, session, url, jar)
        records[url], session.landing = record, url
        return redirect_target(record)

    def next_url(_: str, target: str) -> str:
        nonlocal has_had_second_try
        if not site.owns(target) or session.robots.forbids_fetching(target):
            return ""
        if target != session.start and plan.patterns.exclude.match(target):
            return ""
        if target in records:  # a circle, which a cookie may break
            if has_had_second_try or not any(map(sets_cookie, records.values())):
                return ""
            has_had_second_try = True
        return target

    if session.robots.forbids_fetching(session.start):
        return None
    url = (await follow_redirects(session.start, visit, next_url, MAX_REDIRECTS)).answer
    if not url or site.owns(url) or site.folder or not is_same_site(url, site.copy or site.base):
        return None
    return url if _moved(site, url)[0] != site else None


async def _look_for_gate(plan: Plan, session: SiteSession, cookies: tuple[Cookie, ...]) -> None:
    """Asks for a few pages as a search engine would. The crawl takes over the answers that hold."""
    records, worker, landing = session.records, session.worker, session.landing
    linked = () if plan.settings.scope.max_depth == 0 else records[landing].links
    admission = Admission(session.site, session.robots, plan.patterns, None)
    candidates = [
        url
        for url in dict.fromkeys((*linked, *plan.seeds, landing.partition("?")[0]))
        if url not in records and not admission.refusal(url, Seed.NONE)
    ]
    sample = spread_sample(candidates)
    is_redirected = len(records) > 1  # and so the landing page was asked for with cookies
    without = {
        url: await _ask_patiently(plan, session, url, Jar())
        for url in ([landing] if is_redirected else []) + sample
    }
    within = {landing: records[landing]}

    async def with_cookies(url: str) -> Record:
        if url not in within:
            within[url] = await _ask_patiently(plan, session, url, Jar(cookies))
        return within[url]

    gated = await find_gated(without, with_cookies)
    worker.start_cookies = StartCookies(cookies, for_all=bool(gated))
    if gated:
        session.tell_of_cookies(gated)
        worker.fetcher.accept_cookies([*cookies])  # for the site's sitemaps
        records |= within
        return
    records |= {url: record for url, record in without.items() if record.status == 200}
    if is_redirected and without[landing].status != 200:
        records[landing] = await visit_patiently(worker, landing, plan.settings.pace.retries)


def _moved(site: Site, url: str) -> tuple[Site, str]:
    origin = split_origin(url)[0]
    if site.copy is None:
        return replace(site, base=origin + split_origin(site.base)[1]), url
    moved = replace(site, copy=origin + split_origin(site.copy)[1])
    return moved, moved.to_public(url)


async def probe_missing_pages(plan: Plan, session: SiteSession, earlier: int | None) -> int | None:
    """The signature of the page that the site serves, with 200, for addresses that cannot exist."""
    signature = await _probe(plan, session, earlier)
    if session.worker.renderer:
        await session.worker.renderer.rest()  # the crawl's workers bring their own
    return signature


async def _probe(plan: Plan, session: SiteSession, earlier: int | None) -> int | None:
    landing = session.records.get(session.landing)
    if plan.settings.start.list or not landing:
        return None
    signatures = []
    for url in soft404.probe_urls(session.site.base):
        if session.robots.forbids_fetching(url):
            return None
        record = await visit_patiently(session.worker, url, min(2, plan.settings.pace.retries))
        if is_unreachable(record):
            return earlier
        if record.status != 200 and record.text:
            session.missing_page = url, record.text
        if record.facts is None or record.facts.signature is None:
            return None
        signatures.append(record.facts.signature)
    return soft404.learn(*signatures)
