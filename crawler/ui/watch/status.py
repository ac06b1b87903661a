"""Where a site's crawl stands, whoever runs it."""

import time
from typing import Literal

from msgspec import Struct

from crawler.errors import Exit, SitecombError
from crawler.publish.summary import Outcome, Summary
from crawler.sites.configs import SiteConfig
from crawler.sites.status import find_state
from crawler.store.last_run import Ending, read_last_run, running_since
from crawler.store.notes import CrawlNote
from crawler.ui.secrets import without_secrets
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
    reasons: list[str] = []  # why it failed, or stopped by itself
    result: Summary | None = None  # of the app's latest job, until another run comes after it
    questions: list[Doubt] = []  # of that result


def crawl_status(config: SiteConfig, job: Job | None, reader: FiguresReader) -> Status:
    # In this order, so that the figures of a run that has ended are its last.
    summary = job and job.summary
    is_ours = job is not None and summary is None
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
    ending, latest = read_last_run(state).ending if state else None, 0
    if crawl:
        status.stage = "finished" if crawl.phase == "closed" else "paused"
        latest = crawl.progressed_at
    if job and summary and job.ended_at >= max(latest, ending.at if ending else 0):
        status.result = summary
        if status.stage == "finished":
            status.questions = list(map(doubt_of, summary.questions))
        reasons = [BUSY_ELSEWHERE] if summary.exit_code is Exit.LOCKED else summary.reasons
        ending = Ending(int(job.ended_at), summary.outcome, summary.exit_code, reasons)
    if problem:
        status.stage, status.reasons = "failed", [problem]
    elif ending and ending.at >= latest and ending.exit_code not in _STOPPED:
        if ending.outcome == Outcome.FAILED:
            status.stage = "failed"
        if ending.outcome in (Outcome.FAILED, Outcome.UNFINISHED):
            status.reasons = ending.reasons
    status.reasons = [without_secrets(each, config.settings) for each in status.reasons]
    return status


def _running_stage(crawl: CrawlNote | None, since: int) -> Stage:
    """A run saves its crawl only once it has read robots.txt and the sitemaps."""
    if crawl and crawl.phase == "crawling":
        return "crawling"
    return "finishing" if crawl and crawl.progressed_at > since else "starting"
