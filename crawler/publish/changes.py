"""Working out what a finished crawl would change, and whether the guard lets it."""

from collections.abc import Iterator

from crawler.records import ChangeKind, Dating
from crawler.rules import guard
from crawler.rules.advice import describe
from crawler.rules.lastmod import Dater, deploy_minutes
from crawler.rules.resume import changed_settings
from crawler.settings.nightly import Guard
from crawler.store import history
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, PublishNote


class Comparison:
    def __init__(self, store: Store, crawl: CrawlNote, published: PublishNote) -> None:
        self._store = store
        self._crawl = crawl
        before = published.settings
        self._changed = None if before is None else changed_settings(before, crawl.settings)
        self._reach_changed = not guard.REACH_SETTINGS.isdisjoint(self._changed or ())

    def save_changes(self, now: int) -> None:
        removed = (
            (
                url_id,
                ruling.verdict,
                describe(ruling),
                guard.cause_of_drop(ruling.verdict, ruling.rule, status, self._changed),
            )
            for url_id, ruling, status in history.drops(self._store)
        )
        history.replace_changes(self._store, self._dated(now), removed)

    def objections(self, listed: int, settings: Guard) -> list[str]:
        dropped = history.count_unexcused(
            self._store,
            excused=guard.Cause.SETTINGS,
            patient=guard.Cause.GONE,
            crawls=guard.PATIENCE_RUNS,
            since=self._crawl.started_at - guard.PATIENCE_SECONDS,
        )
        tally = guard.Tally(
            published=history.count_published(self._store),
            listed=listed,
            dropped=dropped,
            unreachable=history.count_unreachable(self._store),
            reach_changed=self._reach_changed,
        )
        return guard.objections(tally, settings)

    def _dated(self, now: int) -> Iterator[tuple[int, ChangeKind, Dating]]:
        recipe, dater = self._crawl.content_recipe, None
        for page in history.candidates(self._store, recipe):
            # Most nights nothing has changed, and the deploy stamps are not needed.
            dater = dater or Dater(
                now,
                recipe,
                deploy_minutes(history.pages_by_minute(self._store)),
                knows_site=self._changed is not None and not self._reach_changed,
            )
            kind, dating = dater(page.earlier, page.digest, page.declared_date, page.header_date)
            yield page.id, kind if page.is_published else ChangeKind.ADDED, dating
