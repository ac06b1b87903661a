"""Fetching a sitemap's URLs with the crawl's own loop and rules, on a throwaway state file."""

import logging
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler import runtime
from crawler.engine.admission import Admission
from crawler.engine.features import Features
from crawler.engine.final_passes import FinalPasses
from crawler.engine.loop import CrawlLoop, Progress, SiteDownError
from crawler.engine.plan import make_plan
from crawler.engine.session import SiteSession
from crawler.engine.state import CrawlState, Rulebook
from crawler.engine.verdict import Judge
from crawler.engine.workers.worker import Worker, WorkerConfig
from crawler.errors import SitecombError
from crawler.model import Seed
from crawler.net.logins import network_for
from crawler.page.extract import ExtractOptions
from crawler.robots.file import parse_robots
from crawler.robots.rules import RobotsRules
from crawler.settings.all import Settings
from crawler.settings.crawl import Scope, Start
from crawler.store import results
from crawler.store.database import Store, open_store
from crawler.store.notes import CrawlNote
from crawler.tools.requests import fetch_robots
from crawler.urls.site import Site

log = logging.getLogger(__name__)


@contextmanager
def left_out(
    urls: Iterable[str], site: Site, given: Settings, progress: Progress
) -> Iterator[Iterator[results.Visit]]:
    """Those of the site's `urls` that a crawl would not list.

    A crawl moves to wherever its start URL redirects. Here the site stays as it is listed, or a
    sitemap full of http URLs on an https site would pass.
    """
    settings = Settings(
        start=Start(url=(site.base,), list=True),
        scope=Scope(engine=given.scope.engine, action_link=given.scope.action_link),
        network=network_for(given.network, site),
        pace=given.pace,
    )
    with (
        tempfile.TemporaryDirectory(prefix="sitecomb-") as folder,
        open_store(Path(folder, "state.db"), write=True) as store,
    ):
        runtime.run(_visit_all(urls, site, settings, store, progress))
        yield results.unlisted_seeds(store, Seed.SITEMAP)


async def _visit_all(
    urls: Iterable[str], site: Site, settings: Settings, store: Store, progress: Progress
) -> None:
    robots_txt, now = (await fetch_robots(site, settings)).rules(), int(time.time())
    robots = RobotsRules(parse_robots(robots_txt), settings.scope.engine)
    admission = Admission(site, robots, make_plan(settings, Features()).patterns, max_depth=None)
    judge = Judge(admission, settings.scope, now, front_pages={site.base})
    note = CrawlNote(number=1, site=site.base, settings={}, started_at=now, progressed_at=now)
    state = CrawlState(store, note, Rulebook(admission, judge, options_hash=0), settings)
    for url in urls:
        state.seed(url, Seed.SITEMAP)

    options = ExtractOptions(settings.reading, keep_links=False)
    config, rate = WorkerConfig(site, settings.network, options), settings.pace.rate
    interval = max(1 / rate if rate else 0.0, robots.crawl_delay)
    if interval == robots.crawl_delay >= 1:
        log.info("robots.txt asks for %g s between requests (Crawl-delay).", interval)
    known_to_answer = f"{site.base}robots.txt"
    session = SiteSession(
        site, site.base, known_to_answer, robots_txt, robots, interval, Worker(config)
    )
    try:
        await _drain(state, session, config, settings, store, progress, note)
    except SiteDownError as error:
        raise SitecombError(f"The site stopped answering ({error}). Try again later.") from None
    finally:
        await session.worker.close()


async def _drain(
    state: CrawlState,
    session: SiteSession,
    config: WorkerConfig,
    settings: Settings,
    store: Store,
    progress: Progress,
    note: CrawlNote,
) -> None:
    runner = await Features().start_runner(config, settings.pace, session.worker.fetcher)
    try:
        loop = CrawlLoop(state, runner, session, settings, progress)
        final_passes = FinalPasses(store, state, session.site, settings)
        await loop.drain()
        while final_passes.find_more_work():
            await loop.drain()
        final_passes.finish(note)
    finally:
        state.crashes.report()
        await runner.close()
