"""Where a site's crawl stands, whoever runs it."""

import time
from pathlib import Path
from typing import Literal

from msgspec import Struct

from crawler.errors import Exit, SitecombError
from crawler.model import Verdict
from crawler.publish.remarks import explain_empty
from crawler.publish.summary import Outcome, Summary
from crawler.sites.configs import SiteConfig
from crawler.sites.status import find_state
from crawler.store.database import peek_store
from crawler.store.last_run import Ending, read_last_run, running_since
from crawler.store.notes import CrawlNote
from crawler.ui.watch.exclusions import Doubt, doubt_of
from crawler.ui.watch.figures import Figures, FiguresReader
from crawler.ui.watch.jobs import BUSY_ELSEWHERE, Job

Stage = Literal["new", "starting", "crawling", "finishing", "paused", "finished", "failed"]
_STOPPED = (Exit.INTERRUPTED, Exit.TERMINATED)


class Status(Struct, kw_only=True):
    stage: Stage = "new"
    is_running: bool = False
    is_elsewhere: bool = False  # cron or a terminal runs it
    is_publishing: bool = False  # the app's job is no dry run
    has_hook: bool = False  # the config has an `on-publish`, which the app does not run
    now: float
    figures: Figures | None = None
    reasons: list[str] = []  # why it failed, stopped by itself, or is not to be published
    result: Summary | None = None  # of the app's latest job, until another run comes after it
    questions: list[Doubt] = []  # of that result


def crawl_status(config: SiteConfig, job: Job | None, reader: FiguresReader) -> Status:
    # Asked first, so that the figures of a run that has ended are its last.
    is_ours = job is not None and job.is_running
    state = find_state(config.settings)
    since = int(job.started_at) if job and is_ours else state and running_since(state)
    status = Status(now=time.time(), has_hook=bool(config.settings.notify.on_publish))
    problem, crawl = config.problem, None
    try:
        if found := state and reader.read(state, is_running=bool(since)):
            crawl, status.figures = found
    except SitecombError as error:
        problem = problem or str(error)
    if since:
        status.is_running, status.is_elsewhere = True, not is_ours
        status.is_publishing = bool(job and is_ours and not job.is_dry_run)
        status.stage = _running_stage(crawl, since)
        if status.stage == "starting" and crawl and crawl.phase == "closed":
            status.figures = None  # those of the crawl before
        return status
    _add_ending(status, job, read_last_run(state).ending if state else None)
    if problem:
        status.stage, status.reasons = "failed", [problem]
    elif state and status.figures and status.stage == "finished" and _is_empty(status.figures):
        status.stage, status.reasons = "failed", [_why_empty(state, status.figures.site, config)]
    return status


def _add_ending(status: Status, job: Job | None, ending: Ending | None) -> None:
    """The latest word counts: that of the crawl, of the app's job, or of another run."""
    summary, latest = job and job.summary, 0
    if figures := status.figures:
        status.stage = "finished" if figures.is_finished else "paused"
        latest = figures.progressed_at
    if job and summary and job.ended_at >= max(latest, ending.at if ending else 0):
        status.result = summary
        if status.stage == "finished":
            status.questions = list(map(doubt_of, summary.questions))
        reasons = [BUSY_ELSEWHERE] if summary.exit_code is Exit.LOCKED else summary.reasons
        ending = Ending(int(job.ended_at), summary.outcome, summary.exit_code, reasons)
    if ending and ending.at >= latest and ending.exit_code not in _STOPPED:
        if ending.outcome == Outcome.FAILED:
            status.stage = "failed"
        if ending.outcome in (Outcome.FAILED, Outcome.UNFINISHED, Outcome.HELD_BACK):
            status.reasons = ending.reasons


def _is_empty(figures: Figures) -> bool:
    return all(each.verdict is not Verdict.LISTED for each in figures.counts)


def _why_empty(state: Path, site: str, config: SiteConfig) -> str:
    """A dry run's own words are gone once the app has been stopped."""
    with peek_store(state) as store:
        return explain_empty(store, site, is_list=config.settings.start.list)


def _running_stage(crawl: CrawlNote | None, since: int) -> Stage:
    """A run saves its crawl only once it has read robots.txt and the sitemaps."""
    if crawl and crawl.phase == "crawling":
        return "crawling"
    return "finishing" if crawl and crawl.progressed_at > since else "starting"
