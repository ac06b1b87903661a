"""What follows a closed crawl, published or not: its timeline, then its alerts."""

from collections.abc import Iterator
from contextlib import contextmanager

from crawler.alerts.review import Review
from crawler.errors import Exit
from crawler.publish.summary import Alert, AlertsNote, Outcome, Summary
from crawler.settings.all import Settings
from crawler.settings.audit import ON_ALERT
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.timeline.recording import has_other_reach, record


def open_alerts(store: Store) -> list[Alert]:
    return (store.load(AlertsNote) or AlertsNote()).alerts


@contextmanager
def tracking(store: Store, settings: Settings, summary: Summary) -> Iterator[None]:
    """Runs after the block, also if that fails: a broken report must not silence the alerts."""
    try:
        yield
    except Exception:
        store.sql.rollback()
        _track(store, settings, summary)
        raise
    _track(store, settings, summary)


def _track(store: Store, settings: Settings, summary: Summary) -> None:
    crawl = store.load(CrawlNote)
    if crawl is None or crawl.phase != "closed":
        return
    is_other = has_other_reach(store, crawl)
    is_spot_check = is_other and summary.outcome not in (Outcome.PUBLISHED, Outcome.UNCHANGED)
    is_trial = settings.guard.dry_run or is_spot_check
    record(store, crawl, settings, is_trial=is_trial)
    summary.alerts = Review(store, crawl, settings).run(is_trial=is_trial, has_other_reach=is_other)
    store.commit()
    is_open = any(alert.state != "over" for alert in summary.alerts)
    if is_open and ON_ALERT in settings.audit.fail_on and summary.exit_code is Exit.DONE:
        summary.exit_code = Exit.FINDINGS
