"""Reading the latest crawl in a state file."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from msgspec import defstruct

from crawler.api.why import Explanation, explain
from crawler.errors import UsageError
from crawler.publish.summary import Frozen
from crawler.store.database import Store, naming_errors, open_store
from crawler.store.notes import CrawlNote


def latest_crawl(store: Store) -> CrawlNote:
    if note := store.load(CrawlNote):
        return note
    raise UsageError(f"{store.path} holds no crawl yet. Run `sitecomb crawl` first.")


@contextmanager
def open_stored(path: Path) -> Iterator["StoredCrawl"]:
    # Closed without a look at the caller's exception, which may be from a database of its own.
    with closing(ExitStack()) as stack:
        store = stack.enter_context(open_store(path))
        with naming_errors(path):
            crawl = StoredCrawl(store)
        yield crawl


class StoredCrawl:
    """What a crawl found. It never uses the network, and reads rows only as they are taken.

    The rows are those of `sitecomb export`, with its JSON keys as attributes.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._note = latest_crawl(store)

    @property
    def finished(self) -> bool:
        """False for a crawl that is running or was stopped, whose rows are those so far."""
        return self._note.phase == "closed"

    def pages(self) -> Iterator[Any]:
        """Each of the site's URLs that the crawl met, listed or not."""
        return self._rows("pages", "Page")

    def links(self) -> Iterator[Any]:
        return self._rows("links", "Link")

    def findings(self) -> Iterator[Any]:
        """One for each finding and page to edit."""
        return self._rows("findings", "Finding")

    def why(self, url: str) -> Explanation:
        """Takes a URL, or a path on the site."""
        with self._reading():
            return explain(self._store, self._note, url)[0]

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with naming_errors(self._store.path):
            try:
                yield
            except sqlite3.ProgrammingError as error:
                raise UsageError(
                    "Read a crawl inside its `with open_crawl(...)` block, and in that thread."
                ) from error

    def _rows(self, name: str, class_name: str) -> Iterator[Any]:
        from crawler.export.selection import Selection
        from crawler.export.tables import open_table

        with self._reading():
            table = open_table(self._store, name, Selection())
            keys = [column.key for column in table.own_columns]
            more = ["extracted"] if name == "pages" else []
            make = defstruct(class_name, keys + more, bases=(Frozen,), frozen=True)
            for row in table.rows:
                cells, extracted = table.split(row)
                yield make(*cells, **dict.fromkeys(more, extracted))
