"""What follows a closed crawl, published or not: its timeline."""

from crawler.publish.summary import Outcome, Summary
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.timeline.recording import is_trial, record


def track(store: Store, crawl: CrawlNote, settings: Settings, summary: Summary) -> None:
    if crawl.phase != "closed":
        return
    is_published = summary.outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED)
    trial = is_trial(store, crawl, is_dry_run=settings.guard.dry_run, is_published=is_published)
    record(store, crawl, settings, is_trial=trial)
    store.commit()
