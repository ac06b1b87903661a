"""Each redirect, followed to its end."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.audit.tables.pages import Page, page_by_id, pages
from crawler.engine.workers.cookies import TEMPORARY_REDIRECTS
from crawler.model import MAX_REDIRECTS, Rule, Verdict
from crawler.store.database import Store


class Redirect(NamedTuple):
    """`page.evidence` says how it redirects: "HTTP 301", "meta refresh" or "Refresh header"."""

    page: Page
    hops: tuple[Page, ...]  # its target, that one's target, and so on; empty with no Location
    is_loop: bool  # the last hop was met before, or there is no end in sight

    @property
    def final(self) -> Page:
        return self.hops[-1] if self.hops else self.page

    @property
    def steps(self) -> tuple[Page, ...]:
        return self.page, *self.hops

    @property
    def urls(self) -> list[str]:
        return [step.url for step in self.steps]

    @property
    def is_temporary(self) -> bool:
        return any(step.status in TEMPORARY_REDIRECTS for step in self.steps)


def redirects(store: Store) -> Iterator[Redirect]:
    return (follow(store, page) for page in pages(store, [Verdict.REDIRECTED]))


def follow(store: Store, page: Page) -> Redirect:
    hops, seen, last = [], {page.id}, page
    while last.verdict is Verdict.REDIRECTED and (hop := page_by_id(store, last.target_id)):
        hops.append(hop)
        if hop.id in seen or hop.rule is Rule.REDIRECT_LIMIT or len(hops) > MAX_REDIRECTS:
            return Redirect(page, tuple(hops), True)
        seen.add(hop.id)
        last = hop
    return Redirect(page, tuple(hops), False)
