"""One crawl, begun or resumed, up to the point where every URL has its verdict."""

import asyncio
import logging
import time
from dataclasses import astuple, replace

from crawler.engine.admission import Admission
from crawler.engine.final_passes import Closing
from crawler.engine.loop import CrawlLoop, Progress, SiteDownError
from crawler.engine.plan import Plan
from crawler.engine.resume import changed_settings, why_not_resume
from crawler.engine.seeding import OwnFiles, Seeder
from crawler.engine.session import Opening, open_site, probe_missing_pages
from crawler.engine.state import Ledger, Rulebook
from crawler.engine.verdict import Judge
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import SitecombError
from crawler.page.content.main import DIGEST_VERSION
from crawler.page.extract import ExtractOptions
from crawler.store import crawls
from crawler.store.database import Store
from crawler.store.fingerprints import number_hash, rules_hash
from crawler.store.notes import CrawlNote
from crawler.version import VERSION

log = logging.getLogger(__name__)


class UnfinishedError(Exception):
    """The crawl stopped early, and the same command resumes it."""


async def crawl(plan: Plan, store: Store, progress: Progress, own: OwnFiles) -> CrawlNote:
    max_time = plan.settings.pace.max_time
    try:
        async with asyncio.timeout(max_time) as limit:
            recipe = ExtractOptions(
                plan.settings.reading,
                plan.features.gatherers,
                keep_links=not plan.settings.start.list,
            )
            opening = await open_site(plan, recipe)
            try:
                return await _crawl_site(plan, opening, recipe, store, progress, own)
            finally:
                await opening.worker.close()
    except TimeoutError:
        if not limit.expired():
            raise
        raise UnfinishedError(f"Stopped at --max-time, after {max_time:g} s.") from None


async def _crawl_site(
    plan: Plan,
    opening: Opening,
    recipe: ExtractOptions,
    store: Store,
    progress: Progress,
    own: OwnFiles,
) -> CrawlNote:
    note = await _resume_or_begin(plan, opening, store)
    progress.done = crawls.count_requested(store)
    if note.phase != "crawling":
        return note
    brief = WorkerConfig(
        opening.site,
        plan.settings.network,
        replace(recipe, sign_pages=note.not_found is not None),
        opening.robots_txt,
        plan.features.rendering,
    )
    ledger = Ledger(store, note, _rulebook(plan, opening, brief, note, own), plan.settings)
    runner = await plan.features.start_runner(brief, plan.settings.pace, opening.worker.fetcher)
    try:
        runner.expect(max(ledger.frontier.queued, ledger.frontier.urls.highest))
        ledger.relearn_traps()
        if not note.is_seeded:
            await Seeder(plan, opening, ledger, own).seed()
            note.is_seeded = True
        runner.pool.share_cookies(opening.worker.fetcher.new_cookies())
        loop = CrawlLoop(ledger, runner, opening, plan.settings, progress)
        closing = Closing(store, ledger, opening.site, plan.settings)
        await loop.drain()
        while closing.find_more_work():
            await loop.drain()
        closing.finish(note)
    except SiteDownError as error:
        ledger.try_again(crawls.failing_ids(store, note.number))
        crawls.forget_unlinked(store)  # the pages that failed may yet link to them
        ledger.checkpoint()
        raise UnfinishedError(f"The site stopped answering ({error}).") from None
    except (asyncio.CancelledError, SitecombError):
        ledger.checkpoint()
        raise
    finally:
        await runner.close()
    ledger.checkpoint()
    return note


async def _resume_or_begin(plan: Plan, opening: Opening, store: Store) -> CrawlNote:
    now, earlier = int(time.time()), store.load(CrawlNote)
    robots_hash = rules_hash(opening.robots.essence)
    if earlier and earlier.phase != "closed":
        reason = "--fresh was given" if plan.settings.run.fresh else None
        reason = reason or why_not_resume(
            changed_settings(earlier.settings, plan.shape),
            now - earlier.progressed_at,
            site_moved=earlier.site != opening.site.base,
            robots_changed=earlier.robots_hash != robots_hash,
        )
        if reason is None:
            log.info("Resuming the unfinished crawl.")
            return earlier
        log.warning("Starting afresh instead of resuming the unfinished crawl: %s.", reason)
    reading = plan.settings.reading
    note = CrawlNote(
        number=earlier.number + 1 if earlier else 1,
        site=opening.site.base,
        copy=opening.site.copy,
        stripped=reading.strip_param,
        is_audited=plan.settings.audit.gathering is not None,
        settings=plan.shape,
        robots_txt=opening.robots_txt,
        robots_hash=robots_hash,
        started_at=now,
        progressed_at=now,
        content_recipe=number_hash(
            DIGEST_VERSION,
            reading.content_selector,
            reading.ignore_selector,
            plan.settings.render.is_on,
        ),
        not_found=await probe_missing_pages(plan, opening, earlier.not_found if earlier else None),
    )
    crawls.clear_visits(store)
    store.save(note)
    return note


def _rulebook(
    plan: Plan, opening: Opening, brief: WorkerConfig, note: CrawlNote, own: OwnFiles
) -> Rulebook:
    scope = plan.settings.scope
    admission = Admission(opening.site, opening.robots, plan.patterns, scope.max_depth)
    landing = opening.records.get(opening.landing)
    directives = landing.facts.directives if landing and landing.facts else ()
    judge = Judge(
        admission,
        scope,
        note.started_at,
        not_found=note.not_found,
        front_pages={opening.site.base, opening.landing},
        set_aside=[each for each in directives if scope.ignore_noindex_header and not each.name],
    )
    recipe = number_hash(
        VERSION,
        DIGEST_VERSION,
        astuple(brief.site),
        astuple(brief.options),
        astuple(plan.settings.render),
        brief.network.user_agent,
    )
    own_pages = frozenset(opening.site.origin + path for path in own.html_paths)
    return Rulebook(admission, judge, recipe, own_pages)
