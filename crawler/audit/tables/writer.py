"""Writing the audit's tables, in batches of bounded size."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from crawler.model import Rule, Verdict
from crawler.store.database import Store, pack, unpack
from crawler.store.notes import CrawlNote
from crawler.store.results import NOT_IMPORTED

_BATCH_ROWS = 2_000
_MOST_KEYS = 200_000
_MOST_SOURCES = 10_000_000
_DERIVED = ("pages", "inlinks", "scores", "sketches", "groups", "findings")


class PageRow(NamedTuple):
    """A row of audit_pages, in the order of its columns."""

    id: int
    content_type: str
    size: int
    title: str
    description: str | None
    h1: str | None
    words: int | None
    meta_robots: str
    x_robots_tag: str
    canonical: str
    outlinks: int
    unique_outlinks: int
    external_outlinks: int
    unique_external_outlinks: int
    details: str
    is_noindex: bool
    is_app_shell: bool
    text_hash: int | None


@contextmanager
def writing(store: Store) -> Iterator[None]:
    """Saves what the block wrote. A reader keeps its one view of the file afterwards."""
    was_reading = store.sql.in_transaction
    yield
    store.commit()
    if was_reading:
        store.sql.execute("BEGIN")


def clear(store: Store, crawl: CrawlNote) -> None:
    """The probes of this crawl stay, and under --budget all: only requests bring them back."""
    for name in _DERIVED:
        store.sql.execute(f"DELETE FROM audit_{name}")
    if not crawl.is_rationed:
        store.sql.execute("DELETE FROM audit_probes WHERE crawl != ?", (crawl.number,))


class RowWriter:
    """Inserts into one of the audit_ tables. Call `flush` at the end."""

    def __init__(self, store: Store, name: str) -> None:
        self._sql, self._name = store.sql, name
        self._rows: list[Sequence[object]] = []

    def add(self, row: Sequence[object]) -> None:
        self._rows.append(row)
        if len(self._rows) >= _BATCH_ROWS:
            self.flush()

    def flush(self) -> None:
        if self._rows:
            marks = ", ".join("?" * len(self._rows[0]))
            statement = f"INSERT OR REPLACE INTO audit_{self._name} VALUES ({marks})"
            self._sql.executemany(statement, self._rows)
            self._rows.clear()


class Groups:
    """Collects the pages that share a subject. Call `flush` at the end."""

    def __init__(self, store: Store) -> None:
        self._sql = store.sql
        self._sources: defaultdict[tuple[str, str], list[int]] = defaultdict(list)
        self._count = 0

    def add(self, page_id: int, keys: Collection[tuple[str, str]]) -> None:
        """`keys` are distinct pairs of a topic and a subject."""
        for key in keys:
            self._sources[key].append(page_id)
        self._count += len(keys)
        if len(self._sources) > _MOST_KEYS or self._count > _MOST_SOURCES:
            self.flush()

    def flush(self) -> None:
        self._sql.executemany(
            """INSERT INTO audit_groups VALUES (?, ?, ?)
               ON CONFLICT (topic, subject)
               DO UPDATE SET sources = CAST(sources || excluded.sources AS BLOB)""",
            ((*key, pack(ids)) for key, ids in self._sources.items()),
        )
        self._sources.clear()
        self._count = 0


class Inlinks:
    """Turns the links round. Call `flush` at the end."""

    def __init__(self, store: Store) -> None:
        self._sql = store.sql
        self._followed: defaultdict[int, list[int]] = defaultdict(list)
        self._nofollow: defaultdict[int, list[int]] = defaultdict(list)
        self._links: Counter[int] = Counter()
        self._count = 0

    def add(self, source: int, links: list[int], followed: set[int], nofollow: set[int]) -> None:
        """`links` holds a target once for each link to it."""
        self._links.update(links)
        for sources, targets in ((self._followed, followed), (self._nofollow, nofollow)):
            for target in targets:
                sources[target].append(source)
        self._count += len(links)
        if len(self._links) > _MOST_KEYS or self._count > _MOST_SOURCES:
            self.flush()

    def flush(self) -> None:
        self._sql.executemany(
            """INSERT INTO audit_inlinks VALUES (?1, ?2, (length(?3) + length(?4)) / 4, ?3, ?4)
               ON CONFLICT (id) DO UPDATE SET inlinks = inlinks + ?2,
               unique_inlinks = unique_inlinks + excluded.unique_inlinks,
               sources = CAST(sources || ?3 AS BLOB),
               nofollow_sources = CAST(nofollow_sources || ?4 AS BLOB)""",
            (
                (i, count, pack(self._followed.get(i, ())), pack(self._nofollow.get(i, ())))
                for i, count in sorted(self._links.items())
            ),
        )
        for pending in (self._followed, self._nofollow, self._links):
            pending.clear()
        self._count = 0


def highest_id(store: Store) -> int:
    return int(store.value("SELECT max(id) FROM urls") or 0)


def external_ids(store: Store) -> set[int]:
    """Links to the site under its other scheme are not among them."""
    query = "SELECT id FROM visits WHERE verdict = ? AND rule != ?"
    return {row[0] for row in store.sql.execute(query, (Verdict.EXTERNAL, Rule.OTHER_SCHEME))}


def forwardings(store: Store) -> Iterator[tuple[int, int]]:
    """Each URL that stands for another, by a redirect, a canonical or as its twin; and that one."""
    return store.sql.execute(
        f"""SELECT v.id, t.id FROM visits v CROSS JOIN visits t ON t.id = v.target
           WHERE t.id != v.id AND v.{NOT_IMPORTED} AND (t.verdict != ? OR t.rule = ?)""",
        (Verdict.EXTERNAL, Rule.OTHER_SCHEME),
    )


def followed_sources(store: Store) -> Iterator[tuple[int, Sequence[int]]]:
    """Each of the site's own URLs, with the pages whose links to it count."""
    rows = store.sql.execute(
        f"""SELECT id, coalesce(sources, x'') FROM visits LEFT JOIN audit_inlinks USING (id)
           WHERE (verdict != ? OR rule = ?) AND {NOT_IMPORTED} ORDER BY seq""",
        (Verdict.EXTERNAL, Rule.OTHER_SCHEME),
    )
    return ((url_id, unpack(sources)) for url_id, sources in rows)


def save_scores(store: Store, scores: Iterable[tuple[int, int]]) -> None:
    store.sql.executemany("INSERT INTO audit_scores VALUES (?, ?)", scores)
