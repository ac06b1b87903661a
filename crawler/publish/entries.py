"""The listed pages as the writer's entries."""

import logging
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache

from crawler.publish import history
from crawler.publish.layout import entry_decorator
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from sitemap_writer.entries import Entry

log = logging.getLogger(__name__)

_NEED_ONLY_URLS = frozenset({"xml", "txt"})


@lru_cache(maxsize=1024)
def _moment(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def entries(store: Store, crawl: CrawlNote, settings: Settings) -> Iterator[Entry]:
    """Once the last one is taken, warns of what the extensions had to leave out."""
    _warn_of_idle_settings(settings)
    extender = None
    if settings.extensions.is_on:
        from crawler.publish.extensions.extender import Extender

        extender = Extender(store, crawl, settings)
    decorate = entry_decorator(settings.output)
    with_facts = bool(extender) or not _NEED_ONLY_URLS.issuperset(settings.output.format)
    for page in history.listed(store, with_facts=with_facts):
        entry = Entry(page.url, _moment(page.lastmod) if page.lastmod else None)
        if with_facts:
            entry.title = page.facts.title if page.facts else None
            entry.first_seen = _moment(page.first_seen or crawl.started_at)
        if extender:
            extender.extend(entry, page.facts)
        yield decorate(entry) if decorate else entry
    if extender:
        extender.omissions.report()


def _warn_of_idle_settings(settings: Settings) -> None:
    wanted, formats = settings.extensions, settings.output.format
    lacks_xml = "xml" not in formats
    needs = (
        ("--hreflang", wanted.hreflang and lacks_xml, "--format xml"),
        ("--images", wanted.images and lacks_xml, "--format xml"),
        ("--videos", wanted.videos and lacks_xml and "mrss" not in formats, "--format xml or mrss"),
        ("--news", wanted.news and formats == ("html",), "a format other than html"),
        ("--news-name", wanted.news_name and not wanted.news, "--news"),
        ("--news-language", wanted.news_language and not wanted.news, "--news"),
        (
            "--html-template",
            settings.output.html_template and "html" not in formats,
            "--format html",
        ),
    )
    for flag, is_idle, missing in needs:
        if is_idle:
            log.warning("%s yields nothing without %s.", flag, missing)
