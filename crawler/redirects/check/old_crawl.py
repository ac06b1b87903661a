"""What a crawl from before the move knows: the old URLs, and the text of their pages."""

from collections.abc import Iterator

from crawler.model import Verdict
from crawler.page.content.overlap import kept_share
from crawler.page.content.text import unpack_text
from crawler.redirects.maps.reader import MapRow
from crawler.store import results
from crawler.store.database import Store
from crawler.store.other_crawl import page_text, template_of
from crawler.urls.identity import split_origin
from crawler.urls.site import is_same_site


class OldCrawl:
    def __init__(self, store: Store, site: str) -> None:
        self.site = site
        self._store = store
        self._template = template_of(store)

    @property
    def has_texts(self) -> bool:
        return bool(self._store.value("SELECT 1 FROM texts"))

    def rows(self) -> Iterator[MapRow]:
        """The pages that it listed."""
        visits = results.visits_where(self._store, "verdict = ? ORDER BY u.url", Verdict.LISTED)
        return (MapRow(visit.url) for visit in visits)

    def text_kept(self, url: str, packed: bytes) -> float | None:
        """How much of the old page's own text is in another. None if there is none to go by."""
        if is_same_site(url, self.site):
            url = split_origin(self.site)[0] + split_origin(url)[1]
        visit = results.visit_of(self._store, url)
        text = page_text(self._store, visit.id) if visit and visit.status == 200 else None
        if text is None:
            return None
        own = self._template.own_blocks
        return kept_share(own(text), own(unpack_text(packed)))
