"""What can only be decided once the frontier is empty. Each step may be taken twice."""

import logging
from collections.abc import Mapping
from itertools import islice

from crawler.engine.evidence import canonicals, missing
from crawler.engine.evidence.duplicates import mark_duplicates
from crawler.engine.evidence.outages import find_error_texts
from crawler.engine.evidence.pages import ListedPages
from crawler.engine.evidence.stand_ins import STAND_IN, find_stand_ins
from crawler.engine.features import Orphans
from crawler.engine.lost_links import grant_grace
from crawler.engine.rationing import Ration
from crawler.engine.state import UNLINKED, CrawlState
from crawler.model import Rule, Ruling, Seed, Verdict
from crawler.settings.all import Settings
from crawler.store import crawls, results
from crawler.store.database import Store
from crawler.store.depths import settle_depths
from crawler.store.frontier import Discovery
from crawler.store.notes import CrawlNote
from crawler.urls.identity import Cleaner
from crawler.urls.patterns import Patterns
from crawler.urls.site import Site

log = logging.getLogger(__name__)

_UNLINKED_FILE = Ruling(Verdict.EXCLUDED, "a file that no link leads to", Rule.UNLINKED)
_NOT_IN_LIST = Ruling(Verdict.EXCLUDED, "not in the list", Rule.UNLINKED)


class FinalPasses:
    """Finds the work that only shows once the frontier is empty, and then ends the crawl.

    Each pass can be repeated without harm, so a crawl that stops among them resumes.
    """

    def __init__(
        self,
        store: Store,
        note: CrawlNote,
        state: CrawlState,
        site: Site,
        settings: Settings,
        ration: Ration | None = None,
        orphans: Orphans | None = None,
    ) -> None:
        self._ration = ration
        self._orphans = orphans
        self._store = store
        self._note = note
        self._state = state
        self._frontier = state.frontier
        self._site = site
        self._settings = settings

    def find_more_work(self) -> bool:
        """Takes the steps in order, up to the first one that queues something."""
        ration = self._ration
        last = (
            (ration.keep_unlinked, self._recheck, ration.spend_rest)
            if ration
            else (self._recheck, self._check_orphans)
        )
        for step in (
            self._retry_with_cookies,
            self._retry_replaced,
            self._void_canonicals,
            self._sweep_traps,
            self._find_files,
            *last,
        ):
            self._frontier.flush()
            step()
            if self._frontier.queued:
                return True
        return False

    def finish(self, omitted: Patterns) -> None:
        self._frontier.flush()
        if not self._settings.guard.force:
            grant_grace(self._store, self._state, self._note)
        self._mark_soft_404s()
        mark_duplicates(ListedPages(self._store))
        if omitted:  # last, so that it alters no other verdict, and no twin takes a page's place
            crawls.omit_listed(self._store, omitted.match)
        settle_depths(self._store)
        crawls.remember_orphans(self._store)
        crawls.forget_recovered(self._store, self._note.number)
        self._note.phase = "crawled"

    def _retry_replaced(self) -> None:
        """Asked again, each page that still shows an error text counts as unreachable."""
        if again := find_error_texts(ListedPages(self._store), self._note):
            self._frontier.forget_unlinked()  # the stored links may lead to them
            self._state.try_again(again)

    def _void_canonicals(self) -> None:
        if self._settings.start.list:
            self._state.discover(canonicals.unasked_canonicals(self._store), Discovery(Seed.FORMER))
        for url_id, ruling in canonicals.void_canonicals(self._store, self._state.judge):
            self._frontier.overrule(url_id, ruling)

    def _mark_soft_404s(self) -> None:
        pages = ListedPages(self._store)
        for page, ruling in missing.soft_404s(pages, self._note):
            if not self._state.judge.is_beyond_doubt(page.url, page.seed):
                self._frontier.overrule(page.id, ruling)
        stand_ins = find_stand_ins(self._store, self._note.stand_ins)
        self._note.stand_ins = list(stand_ins.values())
        for url_id, url in stand_ins.items():
            if not self._state.judge.is_beyond_doubt(url, Seed.NONE):
                self._frontier.overrule(url_id, STAND_IN)

    def _retry_with_cookies(self) -> None:
        """A URL that fails alone is tried at the end of redirects that set a cookie on the way."""
        redirects, detours = crawls.redirects(self._store), self._state.detours
        setters = [url_id for url_id, (_, sets_cookie) in redirects.items() if sets_cookie]
        url, again = self._frontier.urls.url, dict[int, str]()
        for setter in sorted(setters, key=url):
            *hops, end = _chain(setter, redirects)
            if end != setter and not crawls.was_denied(self._store, end):
                continue
            for url_id in hops if end == setter else [end]:  # the cookie may break a circle
                if url_id not in detours:
                    again.setdefault(url_id, url(setter))
        if again:
            detours |= again
            self._state.try_again(sorted(again))

    def _sweep_traps(self) -> None:
        """Pages that were fetched before their trap showed are part of it too."""
        if not self._state.traps.traps:
            return

        from crawler.engine.traps.sweep import Sweep

        sweep = Sweep(self._store, self._state.traps)
        if pardoned := sweep.pardoned():
            self._state.traps.pardoned.update(visit.url for visit in pardoned)
            self._frontier.requeue([visit.id for visit in pardoned])
            return
        for visit, ruling in sweep.dropped():
            self._frontier.overrule(visit.id, ruling)
            if ruling.target:
                twin = self._frontier.urls.id(ruling.target)
                self._state.discover([twin], Discovery(Seed.NONE, visit.depth, visit.id))

    def _find_files(self) -> None:
        base, folder = self._site.base, self._site.folder
        if folder is None or self._settings.start.list:
            return

        from crawler.net.folder import Folder, html_files, is_redirect_stub

        files = Folder(base, folder)
        reached = {files.file_behind(url) for url in crawls.met_urls(self._store, base)}
        own = self._state.own_pages
        ids = [
            self._frontier.urls.id(url)
            for url, path in html_files(base, folder)
            if path not in reached and url not in own and not is_redirect_stub(path)
        ]
        if self._settings.start.list_unlinked:
            self._state.discover(ids, Discovery(Seed.FILE))
        elif not self._state.is_limited:
            self._state.skip(ids, Discovery(Seed.FILE), _UNLINKED_FILE)

    def _recheck(self) -> None:
        """Asks after published pages that no link led to, so that their reason is the true one."""
        clean, via = Cleaner(self._settings.reading.strip_param), Discovery(Seed.FORMER)
        unmet = crawls.published_but_unmet(self._store)
        unasked = _NOT_IN_LIST if self._settings.start.list else self._limit_reached(len(unmet))
        for url_id in unmet:
            url = self._frontier.urls.url(url_id)
            if clean(url) != url:
                stripped = Ruling(Verdict.EXCLUDED, "has a stripped parameter", Rule.STRIPPED)
                self._state.skip([url_id], via, stripped)
            elif unasked:
                self._state.skip([url_id], via, unasked)
            else:
                self._state.discover([url_id], via)

    def _check_orphans(self) -> None:
        """Only a crawl of the whole site shows that no link leads to a URL."""
        most = self._settings.pace.max_orphans
        if not (self._orphans and most) or self._settings.start.list:
            return
        if self._store.value("SELECT 1 FROM visits WHERE seed = ?", Seed.IMPORTED):
            return
        urls = list(islice(self._orphans(self._store, self._note), most))
        if urls and not self._limit_reached(len(urls)):
            log.info("Checking the URLs that only imported files name: %s.", f"{len(urls):,}")
            self._state.discover(self._frontier.urls.ids(urls), Discovery(Seed.IMPORTED))

    def _limit_reached(self, more: int) -> Ruling | None:
        for rule in (Rule.MAX_URLS, Rule.MAX_DEPTH) if self._state.is_limited else ():
            if visit := next(results.with_rule(self._store, rule), None):
                return visit.ruling
        most = self._settings.scope.max_urls
        return UNLINKED if most and crawls.count_requested(self._store) + more > most else None


def _chain(url_id: int, redirects: Mapping[int, tuple[int, bool]]) -> list[int]:
    """A URL and those that it leads to, up to one that is no redirect or closes a circle."""
    chain = [url_id]
    while chain[-1] in redirects and chain[-1] not in chain[:-1]:
        chain.append(redirects[chain[-1]][0])
    return chain
