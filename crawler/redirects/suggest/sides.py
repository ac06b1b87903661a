"""Which stored pages need a successor, and which can be one."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from crawler.model import MAX_REDIRECTS, Verdict
from crawler.page.content.text import PageText, unpack_text
from crawler.redirects.check.landmarks import is_root
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import identity

_TITLE = "coalesce((SELECT json_extract(facts, '$.title') FROM responses WHERE id = u.id), '')"
_STAGING = 10  # times as many pages under noindex as listed ones


class Stored(NamedTuple):
    id: int
    url: str
    digest: int | None
    title: str  # for a page with no stored text
    at: float  # as in `Page`


class Side:
    """One crawl."""

    def __init__(self, store: Store, crawl: CrawlNote) -> None:
        self.store, self.base = store, crawl.site
        self._landing = self._end_of(self._id_of(self.base))

    def text(self, page: Stored) -> PageText | None:
        query = "SELECT packed FROM texts WHERE id = ? AND digest = ?"
        packed = self.store.value(query, page.id, page.digest)
        return unpack_text(packed) if packed else None

    def is_home(self, url: str) -> bool:
        """In any spelling or language, or as the place that it redirects to."""
        if self._landing and url == self._landing[0]:
            return True
        return is_root("https://invalid/" + url.removeprefix(self.base))

    def pages(self) -> Iterator[Stored]:
        """Those that are listed, and those that a staging site keeps from the index as a whole."""
        count = "SELECT count(*) FROM visits WHERE verdict = ?"
        listed, hidden = (self.store.value(count, v) for v in (Verdict.LISTED, Verdict.NOINDEX))
        staged = Verdict.NOINDEX if listed * _STAGING < hidden else None
        rows = self.store.sql.execute(
            f"""SELECT id, url, r.digest, {_TITLE}, coalesce(first_seen, ?),
                    iif(verdict = ?, NULL, json_extract(facts, '$.canonicals[0][0]'))
                FROM visits CROSS JOIN urls u USING (id) LEFT JOIN responses r USING (id)
                LEFT JOIN history USING (id) WHERE verdict IN (?, ?, ?) ORDER BY id""",
            (inf, Verdict.LISTED, Verdict.LISTED, Verdict.CANONICALISED, staged),
        )
        for *fields, canonical in rows:
            page = Stored._make(fields)
            # A staging page often names itself by its public address.
            if canonical is None or _path_of(canonical) == _path_of(page.url):
                yield page

    def lost_pages(self) -> Iterator[Stored]:
        """Once published, and gone when last asked for: also while the guard holds that back."""
        rows = self.store.sql.execute(
            f"""SELECT id, url, digest, {_TITLE}, coalesce(dropped_at, ?)
                FROM history CROSS JOIN urls u USING (id) LEFT JOIN visits v USING (id)
                WHERE v.verdict IS NOT ? ORDER BY id""",
            (inf, Verdict.LISTED),
        )
        pages = map(Stored._make, rows)
        return (page for page in pages if self._leads_somewhere(page.id, page.url) is False)

    def serves(self, url: str) -> bool:
        """Whether the crawl found a page there, or a redirect to a fit one."""
        url_id = self._id_of(url)
        return url_id is not None and bool(self._leads_somewhere(url_id, url))

    def _leads_somewhere(self, url_id: int, url: str) -> bool | None:
        """None if no crawl has asked."""
        end = self._end_of(url_id)
        if end is None or end[1] is None:
            query = "SELECT ?, status, verdict FROM last_seen WHERE id = ? AND status NOT NULL"
            end = self.store.sql.execute(query, (url, url_id)).fetchone() or end
        if end is None:
            return None
        final, status, verdict = end
        if status in (404, 410) or verdict == Verdict.SOFT_404:
            return False
        return final == url or self.is_home(url) or not self.is_home(final)

    def _id_of(self, url: str) -> int | None:
        url_id: int | None = self.store.value("SELECT id FROM urls WHERE key = ?", identity(url))
        return url_id

    def _end_of(self, url_id: int | None) -> tuple[str, int | None, str] | None:
        """The URL, status and verdict at the end of its redirects in the latest crawl."""
        query = "SELECT url, status, verdict, target FROM visits JOIN urls USING (id) WHERE id = ?"
        end = None
        for _ in range(MAX_REDIRECTS):
            if (row := self.store.sql.execute(query, (url_id,)).fetchone()) is None:
                break
            end, url_id = row[:3], row[3] if row[2] == Verdict.REDIRECTED else None
        return end


def _path_of(url: str) -> str:
    return identity(url).split("/", 3)[-1]
