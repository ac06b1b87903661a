"""The pages that we list, set against those that another crawl or tool holds to be indexable."""

from collections.abc import Collection, Iterable, Iterator
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from crawler.advice import describe
from crawler.audit.tables.pages import Page, page_by_id, pages, url_of
from crawler.model import Rule, Ruling, Seed, Verdict
from crawler.store.database import Store
from crawler.store.results import visit_of
from crawler.tools.lists.claims import Claim
from crawler.urls.identity import identity
from crawler.urls.site import Site, is_same_site

_FOUND_BY = {
    Seed.START: "it is a start URL",
    Seed.USER: "it is a seed",
    Seed.SITEMAP: "we found it in the site's sitemap",
    Seed.FILE: "it is a file in the folder",
}


class DifferenceCause(StrEnum):
    LEFT_OUT = "left_out"
    NEVER_LINKED = "never_linked"
    OTHER_ORIGIN = "other_origin"
    NON_INDEXABLE = "non_indexable"
    ABSENT = "absent"


class Difference(NamedTuple):
    """A URL that only one side holds to be indexable, and why."""

    url: str
    cause: DifferenceCause
    reason: str
    verdict: Verdict | None = None  # ours; None if the crawl never met the URL
    evidence: str | None = None
    target: str | None = None


class ToolComparison:
    """Gives a reason for each URL on which the crawl and another tool's table disagree.

    It reads all of `claims` at once. Of several for one URL, an indexable one counts.
    `also_listed` are the ids of pages that only their being on a staging copy keeps out.
    """

    def __init__(
        self,
        store: Store,
        site: Site,
        claims: Iterable[tuple[str, Claim]],
        also_listed: Collection[int],
    ) -> None:
        self._store, self._site, self._also_listed = store, site, also_listed
        self.external_rows = self.asset_rows = self.page_rows = 0
        self._agreed: set[int] = set()
        self._objections: dict[int, str] = {}  # theirs, to pages that we list
        self._left_out: set[int] = set()
        self._unmet: dict[str, str] = {}  # by identity
        for url, claim in claims:
            self._take(url, claim)

    @property
    def in_both(self) -> int:
        return len(self._agreed)

    def only_theirs(self) -> Iterator[Difference]:
        for url_id in sorted(self._left_out):
            if page := page_by_id(self._store, url_id):
                reason = describe(Ruling(page.verdict, page.evidence, page.rule, page.target or ""))
                cause = (
                    DifferenceCause.NEVER_LINKED
                    if page.rule is Rule.UNLINKED
                    else DifferenceCause.LEFT_OUT
                )
                ours = page.verdict, page.evidence or None, page.target
                yield Difference(page.url, cause, reason, *ours)
        for url in self._unmet.values():
            if self._site.owns(url):
                yield Difference(
                    url, DifferenceCause.NEVER_LINKED, "never linked from any crawled page"
                )
            else:
                reason = f"not under {self._site.base}, the site that was crawled"
                yield Difference(url, DifferenceCause.OTHER_ORIGIN, reason)

    def only_ours(self) -> Iterator[Difference]:
        staged = (page_by_id(self._store, url_id) for url_id in sorted(self._also_listed))
        for page in chain(pages(self._store, [Verdict.LISTED]), filter(None, staged)):
            if page.id in self._agreed:
                continue
            if objection := self._objections.get(page.id):
                cause, reason = (
                    DifferenceCause.NON_INDEXABLE,
                    f"theirs says non-indexable ({objection})",
                )
            else:
                cause, reason = DifferenceCause.ABSENT, f"absent from theirs; {self._way_to(page)}"
            yield Difference(page.url, cause, reason, page.verdict, page.evidence or None)

    def _take(self, url: str, claim: Claim) -> None:
        if not url or not is_same_site(url, self._site.base):
            self.external_rows += 1
            return
        visit = visit_of(self._store, url) if self._site.owns(url) else None
        is_listed = visit and visit.ruling and visit.ruling.verdict is Verdict.LISTED
        if visit and (is_listed or visit.id in self._also_listed):
            if claim.objection:
                self._objections[visit.id] = claim.objection
            else:
                self._agreed.add(visit.id)
        elif not claim.is_page:
            self.asset_rows += 1
            return
        elif not claim.objection:
            if visit:
                self._left_out.add(visit.id)
            else:
                self._unmet.setdefault(identity(url), url)
        self.page_rows += 1

    def _way_to(self, page: Page) -> str:
        if page.parent:
            return f"we reached it from {url_of(self._store, page.parent)}"
        return _FOUND_BY.get(page.seed, "no link leads to it")
