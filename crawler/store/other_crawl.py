"""Reading a crawl to set it against another one. Nothing here writes to its file or locks it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.errors import UsageError
from crawler.model import Verdict
from crawler.page.content.overlap import SAMPLE, Template
from crawler.page.content.text import PageText, unpack_text
from crawler.store.database import Store, open_untouched
from crawler.store.notes import CrawlNote

_SQLITE = b"SQLite format 3\0"


def is_state_file(path: Path) -> bool:
    """Whether it is a database, and so no list or export. A pipe is not read to find out."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:
        return False


@contextmanager
def open_finished(path: Path, flag: str) -> Iterator[tuple[Store, CrawlNote]]:
    """The latest crawl in a state file of any release. Errors name `flag`, which gave the path."""
    if not path.exists():
        raise UsageError(f"{flag}: there is no state file at {path}. Check the name.")
    if not is_state_file(path):
        raise UsageError(
            f"{flag}: {path} is no state file, or cannot be read. Name the file that a crawl was"
            " given as --state."
        )
    with open_untouched(path) as store:
        crawl = store.load(CrawlNote)
        if crawl is None or crawl.phase == "crawling":
            raise UsageError(
                f"{flag}: the latest crawl in {path} has not finished. Wait for it, or run"
                " `sitecomb crawl` to its end."
            )
        yield store, crawl


def page_text(store: Store, url_id: int) -> PageText | None:
    """That of its latest response. The first release kept none."""
    query = "SELECT packed FROM responses CROSS JOIN texts USING (id, digest) WHERE id = ?"
    packed = store.value(query, url_id)
    return unpack_text(packed) if packed else None


def template_of(*stores: Store) -> Template:
    """What the pages of any of these crawls repeat. Use the same one for both sides of a pair."""
    return Template(*map(_sample, stores))


def _sample(store: Store) -> Iterator[PageText]:
    # Pages that are kept from the index count too, as all of a staging site may be.
    query = "SELECT id FROM visits WHERE status = 200 AND verdict IN (?, ?) ORDER BY id"
    ids = [url_id for (url_id,) in store.sql.execute(query, (Verdict.LISTED, Verdict.NOINDEX))]
    count = min(SAMPLE, len(ids))
    texts = (page_text(store, ids[number * len(ids) // count]) for number in range(count))
    return filter(None, texts)
