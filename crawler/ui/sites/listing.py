"""The first screen's line for each site. Like `sitecomb status`, it takes no lock."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from crawler.errors import SitecombError
from crawler.publish.summary import Outcome
from crawler.sites.configs import SiteConfig, clashes, read_config
from crawler.sites.status import find_state, status_of
from crawler.store.database import peek_store
from crawler.store.last_run import INTERRUPTED, read_last_run, running_since
from crawler.store.notes import CrawlNote
from crawler.ui.audited import stamp_of
from crawler.ui.folder import SitesFolder
from crawler.ui.secrets import without_secrets
from crawler.ui.watch.jobs import Job, Jobs

PUBLISHING = (Outcome.PUBLISHED, Outcome.UNCHANGED, Outcome.ROLLED_BACK)
_TREND_RUNS = 30
_FRESH_SECONDS = 300  # a site also becomes overdue by itself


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


class Listing:
    """The page asks every few seconds, so a site is read anew only when its line may differ."""

    def __init__(self, folder: SitesFolder) -> None:
        self._folder = folder
        self._known: dict[str, tuple[object, Entry]] = {}

    def entries(self, jobs: Jobs, now: float) -> list[Entry]:
        """It blocks."""
        paths = self._folder.configs()
        configs = {name: read_config(path, {}, os.environ) for name, path in paths.items()}
        shared, known = clashes(list(configs.values())), dict[str, tuple[object, Entry]]()
        for name, config in configs.items():
            clash, job = shared.get(config.path), jobs.latest(name)
            ended = job and (job.started_at, job.ended_at)
            key = config, clash, ended, _traces(config), now // _FRESH_SECONDS
            old = self._known.get(name)
            entry = old[1] if old and old[0] == key else _entry(name, config, clash, job, now)
            known[name] = key, entry
        self._known = known
        return [entry for _, entry in known.values()]


def _traces(config: SiteConfig) -> object:
    """What any run changes."""
    with suppress(OSError):  # reading it says what is wrong
        if state := find_state(config.settings):
            return stamp_of(state), read_last_run(state), running_since(state)
    return None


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
    if latest and latest.outcome == Outcome.UNFINISHED and status.outcome == INTERRUPTED:
        latest = None  # it is that run's, and a killed run is dated by its start
    last = entry.last_run
    if latest and (not last or latest.at > last.at or (latest.at == last.at and latest.reasons)):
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
