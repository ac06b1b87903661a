"""One crawl, begun or resumed, up to the point where every URL has its verdict."""

import asyncio
import logging
import time
from collections.abc import Iterable
from dataclasses import astuple, replace

from crawler.engine.admission import Admission
from crawler.engine.clock import is_confirmed, trusted_time
from crawler.engine.final_passes import FinalPasses
from crawler.engine.loop import CrawlLoop, SiteDownError
from crawler.engine.plan import Plan
from crawler.engine.progress import Progress
from crawler.engine.resume import changed_settings, spoiling_answers, why_not_resume
from crawler.engine.seeding import OwnFiles, Seeder
from crawler.engine.session import SiteSession, open_site, probe_missing_pages, start_session
from crawler.engine.state import CrawlState, Rulebook
from crawler.engine.traps.queries import known_size
from crawler.engine.verdict import Judge
from crawler.engine.workers.worker import WorkerConfig
from crawler.errors import SitecombError
from crawler.model import RULES_VERSION, Seed
from crawler.page.content.text import DIGEST_VERSION
from crawler.page.extract import ExtractOptions
from crawler.store import crawls, kept
from crawler.store.database import Store
from crawler.store.fingerprints import number_hash, rules_hash
from crawler.store.kept_html import forget_html
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.identity import Cleaner
from crawler.version import VERSION

log = logging.getLogger(__name__)

_NO_OWN_FILES = OwnFiles(includes=lambda _url: False, html_paths=[])


class UnfinishedError(Exception):
    """The crawl stopped early, and the same command resumes it."""


async def crawl(plan: Plan, store: Store, progress: Progress, own: OwnFiles) -> CrawlNote:
    max_time = plan.settings.pace.max_time
    if plan.features.rationer and not plan.features.rationer.prepare(store):
        plan = replace(plan, features=replace(plan.features, rationer=None))
    try:
        async with asyncio.timeout(max_time) as limit:
            session = await open_site(plan, _extract_options(plan))
            try:
                if rationer := plan.features.rationer:
                    rationer.opened()
                note = await _resume_or_begin(plan, session, store)
                if not plan.settings.run.keep_html:
                    forget_html(store)
                note.certificate_expires_at = session.worker.fetcher.certificate_expires_at
                progress.done = crawls.count_requested(store)
                if note.phase == "crawling":
                    await _visit_all(plan, session, note, store, progress, own)
                return note
            finally:
                await session.worker.close()
    except SiteDownError as error:
        raise UnfinishedError(str(error)) from None
    except TimeoutError:
        if not limit.expired():
            raise
        raise UnfinishedError(f"Stopped at --max-time, after {max_time:g} s.") from None


async def judge_urls(plan: Plan, urls: Iterable[str], store: Store, progress: Progress) -> None:
    """Gives a sitemap's `urls` their verdicts, in an empty store. Raises SiteDownError.

    A crawl moves to wherever its start URL redirects. Here the site stays as it is listed, or a
    sitemap full of http URLs on an https site would pass.
    """
    site, options, now = plan.site, _extract_options(plan), int(time.time())
    fetcher = WorkerConfig(site, plan.settings.network, options).open_fetcher()
    try:
        session = await start_session(plan, site, plan.start, fetcher, options)
        session.landing = f"{site.base}robots.txt"  # the only URL that is known to answer
        note = CrawlNote(number=1, site=site.base, settings={}, started_at=now, progressed_at=now)
        await _visit_all(plan, session, note, store, progress, _NO_OWN_FILES, only=urls)
    finally:
        await fetcher.close()


def _extract_options(plan: Plan) -> ExtractOptions:
    settings = plan.settings
    return ExtractOptions(
        settings.reading,
        plan.features.gatherers,
        keep_links=not settings.start.list,
        keep_html=settings.run.keep_html,
    )


async def _visit_all(
    plan: Plan,
    session: SiteSession,
    note: CrawlNote,
    store: Store,
    progress: Progress,
    own: OwnFiles,
    only: Iterable[str] | None = None,
) -> None:
    """Puts the parts together and runs them. `only` takes the place of the plan's seeds."""
    config = WorkerConfig(
        session.site,
        plan.settings.network,
        replace(_extract_options(plan), sign_pages=note.not_found is not None),
        session.robots_txt,
        plan.features.rendering,
        session.worker.admission,
        session.worker.start_cookies,
    )
    state = CrawlState(store, note, _rulebook(plan, session, config, note, own), plan.settings)
    runner = await plan.features.start_runner(config, plan.settings.pace, session.worker.fetcher)
    ration = plan.features.rationer.ration(note, state) if plan.features.rationer else None
    loop = CrawlLoop(state, runner, session, plan.settings, progress, store, ration)
    try:
        runner.expect(max(state.frontier.queued, state.frontier.urls.highest))
        state.traps.relearn()
        if only is not None:
            for url in only:
                state.seed(url, Seed.SITEMAP)
        elif not note.is_seeded:
            await Seeder(plan, session, state, store, own).seed()
            note.is_seeded = True
        runner.pool.share_cookies(session.worker.fetcher.new_cookies())
        if ration:
            ration.plan()
        final_passes = FinalPasses(
            store, note, state, session.site, plan.settings, ration, plan.features.orphans
        )
        await loop.drain()
        while final_passes.find_more_work():
            await loop.drain()
        final_passes.finish(plan.patterns.omit)
        progress.families = ()
    except SiteDownError:
        state.try_again(crawls.failing_ids(store, note.number))
        state.frontier.forget_unlinked()  # the pages that failed may yet link to them
        state.checkpoint()
        loop.name_what_is_left()
        raise
    except (asyncio.CancelledError, SitecombError):
        state.checkpoint()
        loop.name_what_is_left()
        raise
    finally:
        state.crashes.report()
        await runner.close()
    state.checkpoint()


async def _resume_or_begin(plan: Plan, session: SiteSession, store: Store) -> CrawlNote:
    earlier, last_runs, clock = (
        store.load(CrawlNote),
        crawls.last_run_times(store),
        int(time.time()),
    )
    now = trusted_time(clock, last_runs)
    if now != clock:
        log.warning("The clock is behind the last two runs, so their time is used. Check it.")
    elif is_confirmed(now, last_runs):
        crawls.rewind_future(store, now)
    reading = plan.settings.reading
    selectors = reading.content_selector, reading.ignore_selector
    content_recipe = number_hash(DIGEST_VERSION, *selectors, plan.settings.render.is_on)
    robots_hash = rules_hash(session.robots.essence)
    takes_over, rationer = None, plan.features.rationer
    if earlier and (earlier.phase != "closed" or plan.revises):
        changed = changed_settings(earlier.settings, plan.shape)
        changed += ["budget"] if earlier.is_rationed != bool(rationer) else []
        reason = "--fresh was given" if plan.settings.run.fresh else None
        reason = reason or why_not_resume(
            spoiling_answers(changed, earlier.stripped, reading.strip_param),
            now - earlier.progressed_at,
            site_moved=earlier.site != session.site.base,
            robots_changed=earlier.robots_hash != robots_hash,
        )
        if reason is None and not changed and earlier.phase != "closed":
            log.info("Resuming the unfinished crawl.")
            earlier.content_recipe = content_recipe  # another release may have begun it
            if plan.settings.guard.force:
                earlier.known_size = 0
            return earlier
        if reason is None:
            log.info("Resuming the unfinished crawl with other settings (%s).", ", ".join(changed))
            takes_over = earlier
        else:
            log.warning("Starting afresh instead of resuming the unfinished crawl: %s.", reason)
    note = CrawlNote(
        number=earlier.number + 1 if earlier else 1,
        site=session.site.base,
        copy=session.site.copy,
        is_folder=session.site.folder is not None,
        stripped=reading.strip_param,
        is_audited=plan.settings.audit.fact_options is not None,
        is_rationed=bool(rationer),
        settings=plan.shape,
        robots_txt=session.robots_txt,
        robots_hash=robots_hash,
        started_at=now,
        progressed_at=now,
        content_recipe=content_recipe,
        not_found=await probe_missing_pages(plan, session, earlier.not_found if earlier else None),
        missing_page=session.missing_page,
        rules=RULES_VERSION,
    )
    if earlier:
        note.earlier_traps = earlier.traps if earlier.phase == "closed" else earlier.earlier_traps
        note.stand_ins = earlier.stand_ins
        note.known_size = _known_size(plan, store, earlier)
    # It walks the site from the start again, so that it finds just what a fresh crawl would.
    if takes_over:
        _take_over(store, takes_over, note)
    else:
        kept.forget_answers(store)
    if not (plan.settings.start.list or takes_over):
        crawls.restore_shelved(store)
    if rationer and earlier:
        rationer.begin(earlier, note, takes_over=bool(takes_over))
    crawls.clear_visits(store)
    store.save(note)
    return note


def _take_over(store: Store, earlier: CrawlNote, note: CrawlNote) -> None:
    kept.keep_answers(store, earlier.number)
    note.revised_from = earlier.revised_from
    if earlier.phase == "closed":
        note.revised_from = earlier.asked_until
        kept.keep_probes(store, earlier.number, note.number)
    if earlier.stripped != note.stripped:
        kept.clean_answers(store, Cleaner(note.stripped))


def _known_size(plan: Plan, store: Store, earlier: CrawlNote) -> int:
    """0 unless a crawl like this one has been published: other settings may reach much further."""
    published = store.load(PublishNote)
    if published is None or published.settings is None or plan.settings.guard.force:
        return 0
    if changed_settings(published.settings, plan.shape):
        return 0
    return known_size(store) if earlier.phase == "closed" else earlier.known_size


def _rulebook(
    plan: Plan, session: SiteSession, config: WorkerConfig, note: CrawlNote, own: OwnFiles
) -> Rulebook:
    scope = plan.settings.scope
    admission = Admission(session.site, session.robots, plan.patterns, scope.max_depth)
    landing = session.records.get(session.landing)
    directives = landing.facts.directives if landing and landing.facts else ()
    judge = Judge(
        admission,
        scope,
        note.started_at,
        not_found=note.not_found,
        front_pages={session.site.base, session.landing},
        set_aside=[each for each in directives if scope.ignore_noindex_header and not each.name],
    )
    options_hash = number_hash(
        VERSION,
        DIGEST_VERSION,
        astuple(config.site),
        astuple(replace(config.options, keep_html=False)),
        astuple(plan.settings.render),
        config.network.user_agent,
        config.network.keep_cookies or config.start_cookies.for_all,
    )
    own_pages = frozenset(session.site.origin + path for path in own.html_paths)
    return Rulebook(admission, judge, options_hash, own_pages)
