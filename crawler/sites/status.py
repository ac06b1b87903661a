"""A site's status. It takes no lock and upgrades no file, so a running crawl never notices."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from crawler.errors import SitecombError
from crawler.publish.history import count_published
from crawler.publish.summary import Alert, AlertsNote, Outcome
from crawler.settings.all import Settings
from crawler.sites.configs import SiteConfig
from crawler.store.database import is_blank, peek_crawl, peek_store
from crawler.store.last_run import INTERRUPTED, Ending, read_last_run
from crawler.store.location import default_state_path, expected_state_path, known_state_paths
from crawler.store.notes import CrawlNote
from crawler.text import timestamp

_KILLED = "The run ended without a word, as when it is killed. The same command resumes."


class SiteStatus(Struct, kw_only=True):
    """An entry of `status --json`: add keys, never change one."""

    config: str
    site: str | None = None
    state: str | None = None
    last_run: str | None = None
    outcome: str | None = None
    exit_code: int | None = None
    reasons: list[str] = []
    listed: int | None = None
    alerts: list[Alert] = []
    running: bool = False
    overdue: bool = False
    error: str | None = None  # why the config or the state cannot be used


def status_of(config: SiteConfig, now: float) -> SiteStatus:
    status = SiteStatus(config=str(config.path), site=config.site, error=config.problem)
    endings: list[Ending | None] = []
    started_at = 0
    if state := find_state(config.settings):
        status.state, last = str(state), read_last_run(state)
        status.running, started_at = last.is_running(), last.started_at
        if last.pid and not status.running:
            endings.append(Ending(last.started_at, INTERRUPTED, reasons=[_KILLED]))
        endings.append(last.ending)
        try:
            endings.append(_read_state(state, status))
        except SitecombError as error:
            status.error = status.error or str(error)
    # The state's own log of runs serves where it was upgraded, or copied without the record.
    ending = max(filter(None, endings), key=lambda each: each.at, default=None)
    if ending:
        status.last_run, status.outcome = timestamp(ending.at), ending.outcome
        status.exit_code, status.reasons = ending.exit_code, ending.reasons
    age = now - (ending.at if ending else started_at)
    is_known = bool(ending) or not status.error
    status.overdue = is_known and age > config.settings.watch.overdue_days * 86_400
    return status


def find_state(settings: Settings) -> Path | None:
    if path := expected_state_path(settings):
        with suppress(OSError):  # opening it then says what is wrong
            if not path.exists():
                return None
        return path
    out, name = settings.output.out, settings.output.name
    for path in known_state_paths() if settings.start.seeds or settings.start.list else ():
        with suppress(SitecombError):  # only its list of URLs names the site
            if (crawl := peek_crawl(path)) and default_state_path(crawl.site, out, name) == path:
                return path
    return None


def _read_state(path: Path, status: SiteStatus) -> Ending | None:
    if is_blank(path):
        return None
    with peek_store(path) as store:
        if crawl := store.load(CrawlNote):
            status.site = crawl.site
        status.listed = count_published(store)
        status.alerts = (store.load(AlertsNote) or AlertsNote()).alerts
        query = "SELECT finished_at, outcome FROM runs WHERE outcome != ? ORDER BY crawl DESC"
        row = store.sql.execute(query, (Outcome.DRY_RUN,)).fetchone()
        return Ending(*row) if row else None
