"""Learning what is published from the files themselves, when the state does not know them."""

import logging
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from pathlib import Path

from xxhash import xxh3_64

from crawler.publish import history
from crawler.store.database import Store
from crawler.store.notes import PublishNote
from crawler.urls.identity import Cleaner, join
from sitemap_writer.errors import SitemapError
from sitemap_writer.layout import Layout
from sitemap_writer.published import is_ours, published_files, read_head

log = logging.getLogger(__name__)


def files_stamp(folder: Path, layout: Layout) -> str:
    """A hash of the published pages' files; empty if there are none."""
    hasher = xxh3_64()
    paths = published_files(folder, layout)
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(2**20):
                hasher.update(block)
    return hasher.hexdigest() if paths else ""


def adopt_published_files(store: Store, folder: Path, layout: Layout, now: int) -> None:
    """After a lost state, a hand edit or another tool, the guard goes by the files."""
    note = store.load(PublishNote) or PublishNote()
    stamp = files_stamp(folder, layout)
    if stamp and stamp != note.files_stamp:
        history.adopt(store, _pages(folder, layout), now)
        note.files_stamp = stamp
        store.save(note)


def _pages(folder: Path, layout: Layout) -> Iterator[tuple[str, int | None]]:
    from sitemap_writer.reading import read_urls

    clean = Cleaner()
    for path in published_files(folder, layout):
        has_true_dates = is_ours(read_head(path))  # other tools stamp every page with today
        try:
            with path.open("rb") as file:
                for row in read_urls(file, name=str(path), base=layout.site_url):
                    if not row.is_sitemap and (url := clean(join(row.url, row.url))):
                        yield url, _seconds(row.lastmod) if has_true_dates else None
        except (SitemapError, OSError) as error:
            log.warning("The guard cannot compare with all of the published sitemap. %s", error)


def _seconds(moment: datetime | date | None) -> int | None:
    if moment is None:
        return None
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time(), UTC)
    return int(moment.timestamp())
