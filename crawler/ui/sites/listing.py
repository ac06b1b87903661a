"""The first screen's line for each site. Like `sitecomb status`, it takes no lock."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from crawler.errors import SitecombError
from crawler.publish.summary import Outcome
from crawler.sites.configs import SiteConfig, clashes
from crawler.sites.status import status_of
from crawler.store.database import peek_store
from crawler.store.last_run import running_since
from crawler.store.notes import CrawlNote
from crawler.ui.secrets import without_secrets
from crawler.ui.watch.jobs import Job

PUBLISHING = (Outcome.PUBLISHED, Outcome.UNCHANGED, Outcome.ROLLED_BACK)
_TREND_RUNS = 30


class Run(Struct):
    at: int
    outcome: str
    reasons: list[str] = []


class Entry(Struct, kw_only=True):
    name: str
    site: str | None
    last_run: Run | None = None  # as for `sitecomb status`, and so no dry run
    later_crawl: Run | None = None  # a dry run, or what is unfinished
    listed: int | None = None  # None until it is first published
    found: int | None = None  # what the latest finished crawl would list
    trend: list[int] = []
    alerts: list[str] = []
    is_running: bool = False
    is_overdue: bool = False
    is_comparable: bool = False
    error: str | None = None


def entries(configs: Mapping[str, SiteConfig], jobs: Mapping[str, Job], now: float) -> list[Entry]:
    shared = clashes(list(configs.values()))
    return [
        _entry(name, config, shared.get(config.path), jobs.get(name), now)
        for name, config in configs.items()
    ]


def _entry(name: str, config: SiteConfig, clash: str | None, job: Job | None, now: float) -> Entry:
    def safe(text: str) -> str:
        return without_secrets(text, config.settings)

    status = status_of(config, now)
    entry = Entry(name=name, site=status.site and safe(status.site))
    entry.alerts = [safe(alert.message) for alert in status.alerts]
    entry.error = safe(error) if (error := status.error or clash) else None
    if status.last_run and status.outcome:
        at = int(datetime.fromisoformat(status.last_run).timestamp())
        reasons = [safe(each) for each in status.reasons if each != status.error]
        entry.last_run = Run(at, status.outcome, reasons)
    crawls = list(_failure_of(job))
    if status.state:
        entry.is_running = running_since(Path(status.state)) is not None
    if status.state and status.listed is not None:
        with suppress(SitecombError):  # the next look says what is wrong
            crawls += _read_runs(Path(status.state), status.listed, entry)
    latest = max(crawls, key=lambda each: each.at, default=None)
    if latest and (not entry.last_run or latest.at > entry.last_run.at):
        entry.later_crawl = latest
    entry.is_running |= bool(job and job.is_running)
    entry.is_overdue = status.overdue and entry.listed is not None and not entry.is_running
    return entry


def _failure_of(job: Job | None) -> Iterator[Run]:
    """A dry run that fails leaves no record of it."""
    if job and job.summary and job.summary.outcome is Outcome.FAILED and not job.is_stopping:
        yield Run(int(job.ended_at), Outcome.FAILED, job.summary.reasons)


def _read_runs(state: Path, published: int, entry: Entry) -> list[Run]:
    """Fills in the figures, and returns the crawl that `sitecomb status` may not know of."""
    with peek_store(state) as store:
        crawl = store.load(CrawlNote)
        query = "SELECT finished_at, outcome, listed FROM runs WHERE outcome != ? ORDER BY crawl"
        runs = store.sql.execute(query, (Outcome.FAILED,)).fetchall()
    if any(outcome in PUBLISHING for _, outcome, _ in runs):
        entry.listed = published
    real = [listed for _, outcome, listed in runs if outcome != Outcome.DRY_RUN]
    entry.trend = (real or [listed for *_, listed in runs])[-_TREND_RUNS:]
    entry.found = runs[-1][2] if runs else None
    entry.is_comparable = bool(crawl and crawl.phase != "crawling")
    if crawl and crawl.phase != "closed":
        return [Run(crawl.progressed_at, Outcome.UNFINISHED)]
    return [Run(at, outcome) for at, outcome, _ in runs[-1:] if outcome == Outcome.DRY_RUN]
