"""Working out what a finished crawl would change, and whether the guard lets it."""

import logging
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from crawler.advice import describe
from crawler.engine.resume import changed_settings
from crawler.model import RULES_VERSION, TEMPORARY_REDIRECTS, Rule, Ruling, Seed, Verdict
from crawler.publish import changes as stored_changes
from crawler.publish import guard, history
from crawler.publish.baseline import with_served_dates
from crawler.publish.lastmod import queries
from crawler.publish.lastmod.judgement import TemplateChanges
from crawler.publish.lastmod.redating import Redating
from crawler.settings.nightly import Guard
from crawler.store import crawls, replaced, results
from crawler.store.database import Store
from crawler.store.notes import CrawlNote, PublishNote
from crawler.urls.identity import split_origin
from crawler.urls.site import is_same_site
from crawler.urls.twins import parameters, twin_key

if TYPE_CHECKING:
    from crawler.publish.sampling import Sampling

log = logging.getLogger(__name__)

_MOST_TWINS = 200_000


class Comparison:
    """Sets a crawl against what is published. It writes `changes`, and never the history."""

    def __init__(
        self,
        store: Store,
        crawl: CrawlNote,
        published: PublishNote,
        *,
        is_list: bool = False,
        omitted: Collection[str] = (),
    ) -> None:
        self._is_list = is_list
        self._store = store
        self._crawl = crawl
        before = published.settings
        self._changed = None if before is None else changed_settings(before, crawl.settings)
        self.is_upgrade = before is not None and published.rules < RULES_VERSION
        self.dropped_by_new_rules = Counter[Verdict]()
        # New rules follow other links and find other seeds, so what they add may be years old.
        has_new_reach = not guard.REACH_SETTINGS.isdisjoint(self._changed or ())
        # Omitting more brings nothing old to light, so new pages keep their dates and their guard.
        has_new_reach |= "omit" in (self._changed or ()) and not {*published.omitted} <= {*omitted}
        self._reach_changed = has_new_reach or self.is_upgrade or published.has_backlog
        self.knows_site = before is not None and not self._reach_changed
        self.sampling: Sampling | None = None  # under --budget, once the changes are saved
        self._former_twins: dict[int, str] = {}  # dropped URLs, by `_place`
        self._former_origins: set[str] = set()  # known once the removals are

    def save_changes(self, now: int) -> TemplateChanges:
        redating = Redating(
            self._store, now, self._crawl.content_recipe, knows_site=self.knows_site
        )
        pages = self._candidates()
        if self._changed is None:  # the first publish
            pages = with_served_dates(self._store, pages, now)
        dated = redating.dates(pages)
        stored_changes.replace_changes(self._store, dated, self._removed())
        if self._crawl.is_rationed:
            from crawler.publish.sampling import Sampling

            self.sampling = Sampling(self._store, self._crawl)
        return redating.template

    def recall_changes(self) -> None:
        """In place of `save_changes`, for a crawl that has ended. It writes nothing."""
        if self._crawl.is_rationed:
            from crawler.publish.sampling import Sampling

            self.sampling = Sampling(self._store, self._crawl, is_settled=True)

    def objections(self, listed: int, settings: Guard) -> list[str]:
        dropped = stored_changes.count_unexcused(
            self._store,
            excused=guard.Cause.SETTINGS,
            patient=guard.Cause.GONE,
            crawls=guard.PATIENCE_RUNS,
            since=self._crawl.started_at - guard.PATIENCE_SECONDS,
        )
        unreachable, unlinked = history.count_failing(self._store, self._crawl.number)
        tally = guard.Tally(
            published=history.count_published(self._store),
            listed=listed,
            dropped=dropped,
            unreachable=unreachable,
            reach_changed=self._reach_changed,
            unasked=stored_changes.count_cause(self._store, guard.Cause.UNASKED),
            suspicious=stored_changes.count_suspicious(self._store),
            lost_lately=stored_changes.count_lost_lately(self._store, self._crawl.started_at),
            most_lately=stored_changes.most_published_lately(self._store, self._crawl.started_at),
            unlinked=unlinked,
            returning=stored_changes.count_returning(self._store),
        )
        reasons = guard.objections(tally, settings)
        if self.sampling and not reasons:
            return self.sampling.objections(tally, settings)
        if reasons and settings.dry_run and tally.unasked:
            asked = replace(tally, dropped=dropped - tally.unasked, unasked=0)
            if not guard.objections(asked, settings):  # the spot check that the guard advises
                log.warning("Without --dry-run, the guard would hold this back. %s", reasons[0])
                return []
        return reasons

    def _removed(self) -> Iterator[tuple[int, Verdict, str, guard.Cause]]:
        detour = self._detour()
        for url_id, url, ruling, status in stored_changes.drops(self._store):
            cause = guard.cause_of_drop(
                ruling.verdict, ruling.rule, status, self._changed, is_list=self._is_list
            )
            if status in TEMPORARY_REDIRECTS and ruling.target == detour:
                cause = guard.Cause.OTHER
            elif ruling.verdict is Verdict.EXTERNAL and self._is_left_behind(url):
                self._former_origins.add(split_origin(url)[0])
                if cause is guard.Cause.OTHER:
                    cause = guard.Cause.GONE  # the whole site redirects
            elif self.is_upgrade and self._is_new_rule(url_id, url, ruling):
                cause = guard.Cause.SETTINGS
                self.dropped_by_new_rules[ruling.verdict] += 1
            if len(self._former_twins) < _MOST_TWINS:
                is_kept_twin = ruling.target and twin_key(ruling.target) == twin_key(url)
                self._former_twins.setdefault(_place(ruling.target if is_kept_twin else url), url)
            yield url_id, ruling.verdict, describe(ruling), cause

    def _is_new_rule(self, url_id: int, url: str, ruling: Ruling) -> bool:
        """Whether the page is as it was, and only judged otherwise. Else it may be an accident."""
        store = self._store
        if ruling.rule is Rule.NOFOLLOW:  # as are pages behind a soft 404
            visit = results.visit_of(store, url)
            parent = results.click_path(store, visit)[-2:][0] if visit else None
            if parent and parent.ruling and parent.ruling.verdict is Verdict.SOFT_404:
                url_id, ruling = parent.id, parent.ruling
        if not guard.may_be_new_rule(ruling):
            return False
        return not (replaced.is_replaced(store, url_id) or crawls.is_failing(store, url_id))

    def _detour(self) -> str | None:
        """Where a published start page redirects for the time being, as to a maintenance page."""
        for start in results.unlisted_seeds(self._store, Seed.START):
            if start.status in TEMPORARY_REDIRECTS and crawls.is_published(self._store, start.id):
                return start.ruling.target if start.ruling else None
        return None

    def _is_left_behind(self, url: str) -> bool:
        """Whether the URL is the site's, from before it moved to https, or to or from `www.`."""
        site = self._crawl.site
        return split_origin(url)[0] != split_origin(site)[0] and is_same_site(url, site)

    def _candidates(self) -> Iterator[queries.Candidate]:
        """A page that moved, with the site or to a twin address, is compared with what it was."""
        for page in queries.candidates(self._store, self._crawl.content_recipe):
            for former in () if page.is_published else self._former_addresses(page.url):
                if found := history.published_dating(self._store, former):
                    yield page._replace(earlier_id=found[0], earlier=found[1])
                    break
            else:
                yield page

    def _former_addresses(self, url: str) -> Iterator[str]:
        yield from (origin + split_origin(url)[1] for origin in sorted(self._former_origins))
        if self._former_twins and (twin := self._former_twins.get(_place(url))):
            yield twin


def _place(url: str) -> int:
    """The same for the spellings of an address that need no other query."""
    return hash((twin_key(url), parameters(url)))
