"""Learning what is published from the files themselves, when the state does not know them."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64

from crawler.model import DateSource, Dating
from crawler.publish.lastmod.dates import deploy_minutes, is_plausible
from crawler.publish.lastmod.queries import Candidate
from crawler.publish.rollback import undo
from crawler.store.database import Store
from crawler.store.notes import PublishNote
from crawler.store.urls import UrlIds
from crawler.urls.identity import Cleaner, join
from sitemap_writer.errors import SitemapError
from sitemap_writer.formats.markup import as_utc
from sitemap_writer.layout import Layout
from sitemap_writer.published import is_ours, published_files, read_head

if TYPE_CHECKING:
    from sitemap_writer.reading.rows import Row

log = logging.getLogger(__name__)

# A generator that dates each page as it fetches it can take hours over a site of this many.
_MANY_PAGES, _DAY_MINUTES = 20, 24 * 60
_FEWEST_IN_FILE = 10


def files_stamp(folder: Path, layout: Layout) -> str:
    return stamp_of(published_files(folder, layout))


def stamp_of(paths: Iterable[Path]) -> str:
    """A hash of the published pages' files; empty if there are none."""
    hasher, stamp = xxh3_64(), ""
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(2**20):
                hasher.update(block)
        stamp = hasher.hexdigest()
    return stamp


def adopt_published_files(store: Store, folder: Path, layout: Layout, now: int) -> None:
    adopt_files(store, published_files(folder, layout), layout.site_url, now)


def adopt_files(store: Store, paths: Sequence[Path], site: str | None, now: int) -> bool:
    """After a lost state, a hand edit or another tool, the history goes by the files.

    Returns whether it had to. A page keeps a date that the state already has for it.
    """
    note, stamp, sql = store.load(PublishNote) or PublishNote(), stamp_of(paths), store.sql
    if not stamp or stamp == note.files_stamp:
        return False
    sql.execute("DROP TABLE IF EXISTS temp.adopted")
    sql.execute("CREATE TEMP TABLE adopted (id, file, lastmod, source, alternates)")
    foreign = [number for number, path in enumerate(paths) if not is_ours(read_head(path))]
    for number, path in enumerate(paths):
        source = DateSource.SITEMAP if number in foreign else None
        rows = ((i, number, date, source, links) for i, date, links in _read(store, path, site))
        sql.executemany("INSERT INTO adopted VALUES (?, ?, ?, ?, ?)", rows)
    if foreign:
        _drop_false_dates(store, now)
    sql.execute("UPDATE history SET dropped_at = ? WHERE dropped_at IS NULL", (now,))
    sql.execute(
        """INSERT INTO history (id, lastmod, first_seen, source)
           SELECT id, lastmod, ?, iif(lastmod, source, NULL) FROM adopted WHERE true
           ON CONFLICT (id) DO UPDATE SET dropped_at = NULL,
           lastmod = coalesce(lastmod, excluded.lastmod),
           source = iif(lastmod IS NULL, excluded.source, source)""",
        (now,),
    )
    sql.execute("DELETE FROM inherited WHERE id IN (SELECT id FROM adopted)")
    sql.execute(
        "REPLACE INTO inherited SELECT id, alternates, NULL FROM adopted WHERE alternates NOT NULL"
    )
    sql.execute("DROP TABLE adopted")
    undo.forget(store)
    note.files_stamp, note.is_foreign = stamp, bool(foreign)
    store.save(note)
    return True


def with_served_dates(store: Store, pages: Iterable[Candidate], now: int) -> Iterator[Candidate]:
    """Gives undated pages their date from a sitemap that the site serves, as if it were a file.

    Its URLs are no baseline for the guard, as publishing does not replace it.
    """
    sql = store.sql
    sql.execute("DROP TABLE IF EXISTS temp.adopted")
    sql.execute(
        f"""CREATE TEMP TABLE adopted AS
            SELECT id, file, lastmod, '{DateSource.SITEMAP}' AS source FROM served_dates"""
    )
    _drop_false_dates(store, now)
    sql.execute("CREATE INDEX temp.adopted_ids ON adopted (id)")

    def dated(page: Candidate) -> Candidate:
        if page.earlier and (page.earlier.lastmod or page.earlier.digest is not None):
            return page
        date = store.value("SELECT max(lastmod) FROM adopted WHERE id = ?", page.id)
        earlier = Dating(None, None, date, None, DateSource.SITEMAP)
        return page._replace(earlier=earlier) if date else page

    return map(dated, pages)


def pages_in(path: Path, site: str | None) -> Iterator["Row"]:
    from sitemap_writer.reading import read_urls

    try:
        with path.open("rb") as file:
            rows = read_urls(file, name=str(path), base=site)
            yield from (row for row in rows if not row.is_sitemap)
    except (SitemapError, OSError) as error:
        log.warning("The guard cannot compare with all of the published sitemap. %s", error)


def _read(
    store: Store, path: Path, site: str | None
) -> Iterator[tuple[int, int | None, str | None]]:
    """Each page's id, its date, and its language versions as a page's facts have them."""
    clean, urls = Cleaner(), UrlIds(store)
    for row in pages_in(path, site):
        if url := clean(join(row.url, row.url)):
            links = {(each.hreflang, clean(join(url, each.url))) for each in row.alternates}
            alternates = sorted(link for link in links if link[1])
            lastmod = int(as_utc(row.lastmod).timestamp()) if row.lastmod else None
            yield urls.id(url), lastmod, json.dumps(alternates) if alternates else None


def _drop_false_dates(store: Store, now: int) -> None:
    """Many tools stamp every page with the time of their run, some of them file by file."""
    sql = store.sql
    sql.execute("CREATE INDEX temp.adopted_dates ON adopted (lastmod / 60) WHERE source NOT NULL")
    counts = """SELECT lastmod / 60, count(*) FROM adopted
                WHERE source NOT NULL AND lastmod NOT NULL {} GROUP BY 1 ORDER BY 1"""
    drop = "UPDATE adopted SET lastmod = NULL WHERE source NOT NULL AND lastmod / 60 = ? {}"
    everywhere = sql.execute(counts.format("")).fetchall()
    false = {minute for minute, _ in everywhere if not is_plausible(minute * 60, now)}
    false |= deploy_minutes(everywhere) | deploy_minutes(everywhere, _MANY_PAGES, _DAY_MINUTES)
    files = sql.execute("SELECT min(rowid), max(rowid) FROM adopted GROUP BY file").fetchall()
    for first, last in files:
        in_file = f"AND rowid BETWEEN {first} AND {last}"
        stamps = deploy_minutes(sql.execute(counts.format(in_file)).fetchall(), _FEWEST_IN_FILE)
        sql.executemany(drop.format(in_file), ((minute,) for minute in stamps))
    sql.executemany(drop.format(""), ((minute,) for minute in false))
