"""Numbering URLs. A bounded cache stands in front of the exact table."""

from collections.abc import Iterable

from crawler.memo import Memo
from crawler.store.database import Store
from crawler.urls.identity import identity

_CACHE_BYTES = 160 * 2**20
_ENTRY_OVERHEAD = 130


class UrlIds:
    """Gives all spellings of a URL one number, which is stored when it is first asked for."""

    def __init__(self, store: Store) -> None:
        self._cursor = store.sql.cursor()
        self._cache = Memo(self._look_up)
        self._cache_bytes = 0
        self.highest: int = store.value("SELECT max(id) FROM urls") or 0
        # URLs that were numbered a moment ago, and are about to be asked for.
        self._latest: dict[int, str] = {}

    def ids(self, urls: Iterable[str]) -> list[int]:
        self._latest.clear()
        return list(map(self._cache.__getitem__, urls))

    def id(self, url: str) -> int:
        return self._cache[url]

    def _look_up(self, url: str) -> int:
        key = identity(url)
        row = self._cursor.execute("SELECT id FROM urls WHERE key = ?", (key,)).fetchone()
        if row:
            url_id: int = row[0]
        else:
            url_id = self.highest = self.highest + 1
            spelling = None if url == key else url
            self._cursor.execute("INSERT INTO urls VALUES (?, ?, ?)", (url_id, key, spelling))
            if len(self._latest) < 10_000:
                self._latest[url_id] = url
        if self._cache_bytes > _CACHE_BYTES:
            self._cache.clear()
            self._cache_bytes = 0
        self._cache_bytes += len(url) + _ENTRY_OVERHEAD
        self._cache[url] = url_id
        return url_id

    def url(self, url_id: int) -> str:
        if url := self._latest.get(url_id):
            return url
        return str(
            self._cursor.execute("SELECT url FROM urls WHERE id = ?", (url_id,)).fetchone()[0]
        )

    def respell(self, url_id: int, url: str) -> None:
        self._cursor.execute(
            "UPDATE urls SET spelling = nullif(?, key) WHERE id = ?", (url, url_id)
        )
