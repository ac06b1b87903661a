"""Site-wide questions about the extensions' facts, answered on disk so that memory stays flat."""

from collections.abc import Iterator
from functools import lru_cache

import msgspec

from crawler.model import Verdict
from crawler.publish import inherited
from crawler.store.database import Store

Versions = dict[str, str]  # an hreflang code to a URL

_LISTED = f"""visits CROSS JOIN responses USING (id) CROSS JOIN urls USING (id)
              WHERE verdict = '{Verdict.LISTED}'"""
_SCRATCH = (
    "sets (id INTEGER PRIMARY KEY, versions TEXT)",
    "declared (url TEXT PRIMARY KEY, versions INTEGER) WITHOUT ROWID",
    "nameless (url TEXT PRIMARY KEY, versions INTEGER, language TEXT) WITHOUT ROWID",
    "named (url TEXT, code TEXT, PRIMARY KEY (url, code)) WITHOUT ROWID",
    "grouped (url TEXT PRIMARY KEY, versions INTEGER) WITHOUT ROWID",
)


def count_html_pages(store: Store) -> int:
    query = (
        f"SELECT count(*) FROM {_LISTED} AND json_extract(facts, '$.content_type') LIKE '%html%'"
    )
    return int(store.value(query))


def images_on_many_pages(store: Store, at_least: int) -> set[str]:
    rows = store.sql.execute(
        f"""SELECT value FROM (SELECT facts FROM {_LISTED})
            CROSS JOIN json_each(facts, '$.extensions.images') GROUP BY 1 HAVING count(*) >= ?""",
        (at_least,),
    )
    return {url for (url,) in rows}


def pages_with_alternates(store: Store) -> Iterator[tuple[str, str, str]]:
    """The alternates as JSON, the URL and the language. Pages that agree come together."""
    return store.sql.execute(
        f"""SELECT json_extract(facts, '$.extensions.alternates') AS alternates, url,
                   coalesce(json_extract(facts, '$.extensions.language'), '')
            FROM {_LISTED} AND alternates NOT NULL ORDER BY 1, 2"""
    )


def pages_with_inherited_alternates(store: Store) -> Iterator[tuple[str, str, str]]:
    """The same, of the pages whose versions are known only from a sitemap that was taken over."""
    return store.sql.execute(inherited.PAGES)


class VersionTables:
    """Temporary tables of what each page declares, and of the group that it ends up in.

    A set never changes once it is saved, and those that are handed out must not be changed.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sql = store.sql
        self.load = lru_cache(maxsize=1024)(self._load)
        for table in _SCRATCH:
            self._sql.execute(f"DROP TABLE IF EXISTS temp.{table.split()[0]}")
            self._sql.execute(f"CREATE TEMP TABLE {table}")

    def save(self, versions: Versions) -> int:
        document = msgspec.json.encode(versions, order="sorted").decode()
        return self._sql.execute("INSERT INTO sets VALUES (NULL, ?)", (document,)).lastrowid or 0

    def declare(self, url: str, set_id: int) -> None:
        self._sql.execute("INSERT INTO declared VALUES (?, ?)", (url, set_id))

    def declare_nameless(self, url: str, set_id: int, language: str) -> None:
        """For a page that names others, but not itself."""
        self._sql.execute("INSERT INTO nameless VALUES (?, ?, ?)", (url, set_id, language))

    def nameless(self) -> Iterator[tuple[str, Versions, str, list[str]]]:
        """Each such page, its set, its language and the codes that other pages give it."""
        self._sql.execute(
            """INSERT OR IGNORE INTO named SELECT value, key FROM sets
               CROSS JOIN json_each(versions) WHERE value IN (SELECT url FROM nameless)"""
        )
        for url, set_id, language in self._sql.execute("SELECT * FROM nameless ORDER BY url"):
            codes = self._sql.execute("SELECT code FROM named WHERE url = ? ORDER BY 1", (url,))
            yield url, self.load(set_id), language, [code for (code,) in codes]

    def declarations(self) -> Iterator[tuple[str, Versions]]:
        for url, set_id in self._sql.execute("SELECT * FROM declared ORDER BY url"):
            yield url, self.load(set_id)

    def declared(self, url: str) -> Versions:
        return self._find("declared", url)

    def group(self, url: str) -> Versions:
        return self._find("grouped", url)

    def regroup(self, urls: set[str], versions: Versions) -> None:
        set_id = self.save(versions)
        self._sql.executemany("REPLACE INTO grouped VALUES (?, ?)", ((url, set_id) for url in urls))

    def _find(self, table: str, url: str) -> Versions:
        set_id = self._store.value(f"SELECT versions FROM {table} WHERE url = ?", url)
        return self.load(set_id) if set_id else {}

    def _load(self, set_id: int) -> Versions:
        document = self._store.value("SELECT versions FROM sets WHERE id = ?", set_id)
        versions: Versions = msgspec.json.decode(document)
        return versions
