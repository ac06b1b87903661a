"""The listed pages as the writer's entries."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache

from crawler.publish.layout import entry_decorator
from crawler.settings.all import Settings
from crawler.store import history
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from sitemap_writer.entries import Entry

_NEED_ONLY_URLS = frozenset({"xml", "txt"})


@lru_cache(maxsize=1024)
def _moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def entries(store: Store, crawl: CrawlNote, settings: Settings) -> Iterator[Entry]:
    with_facts = not _NEED_ONLY_URLS.issuperset(settings.output.format)
    decorate = entry_decorator(settings.output)
    for page in history.listed(store, with_facts=with_facts):
        entry = Entry(page.url, _moment(page.lastmod) if page.lastmod else None)
        if with_facts:
            entry.title = page.facts.title if page.facts else None
            entry.first_seen = _moment(page.first_seen or crawl.started_at)
        yield decorate(entry) if decorate else entry
