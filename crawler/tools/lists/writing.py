"""One run of `sitecomb write`."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from msgspec import Struct

from crawler.errors import SitecombError, UsageError
from crawler.publish.layout import entry_decorator, make_layout
from crawler.publish.rollback.keeping import publish
from crawler.publish.summary import File, files_in
from crawler.settings.address import first_address, folder_address
from crawler.settings.all import Settings
from crawler.settings.output import Output
from crawler.store.lock import lock_output
from crawler.tools.lists.intake import Intake, SkippedRow
from crawler.tools.lists.sorting import SortedEntries
from crawler.urls.site import Site
from sitemap_writer.entries import Entry
from sitemap_writer.errors import SitemapError
from sitemap_writer.formats.markup import as_utc
from sitemap_writer.limits import NEWS_DAYS
from sitemap_writer.writing.writer import stage

log = logging.getLogger(__name__)


class Written(Struct, kw_only=True):
    """The document that `write --json` prints: add keys, never change one."""

    site: str
    listed: int
    duplicates: int
    skipped: int
    skipped_rows: list[SkippedRow]  # the first hundred
    non_indexable: int
    files: list[File]
    sitemap_url: str


def named_site(given: str | None, settings: Settings) -> Site | None:
    """The site of --site, else that of the config."""
    start = settings.start
    if given:
        return Site(folder_address(given, "--site"))
    if start.public_url:
        return Site(folder_address(start.public_url, "--public-url"))
    return first_address(start.url[0], None)[0] if start.url else None


def write_list(source: str, site: Site | None, settings: Settings) -> Written:
    """Reads the whole list before it touches the output, which may hold that very list."""
    output, intake = settings.output, Intake(source, site, settings)
    with SortedEntries() as entries:
        has_news = _gather(intake, entries)
        if not entries.added or intake.site is None:
            raise UsageError(_why_empty(source, intake))
        layout = make_layout(output, settings.scope.engine, intake.site.base)
        with lock_output(output.out):
            try:
                layout = replace(layout, news=has_news and "xml" in layout.formats)
                staged = stage(_finished(entries, source, output), output.out, layout)
                publication = publish(staged, output.out, layout, settings.run.state)
            except SitemapError as error:
                raise SitecombError(str(error)) from None
    if intake.non_indexable:
        log.warning(
            "The list itself marks %s of its rows as non-indexable or not 200, and they were left"
            " out. If that is out of date, check them with `sitecomb crawl --list`.",
            f"{intake.non_indexable:,}",
        )
    return Written(
        site=intake.site.base,
        listed=entries.distinct,
        duplicates=entries.added - entries.distinct,
        skipped=intake.skipped,
        skipped_rows=intake.skipped_rows,
        non_indexable=intake.non_indexable,
        files=files_in(output.out, publication.files),
        sitemap_url=publication.address,
    )


def _gather(intake: Intake, entries: SortedEntries) -> bool:
    """Returns whether any article is recent enough for a news sitemap."""
    oldest, has_news = datetime.now(UTC) - timedelta(days=NEWS_DAYS), False
    try:
        for entry in intake:
            entries.add(entry)
            if entry.news and as_utc(entry.news.published) >= oldest:
                has_news = True
    except SitemapError as error:
        raise UsageError(str(error)) from None
    return has_news


def _finished(entries: Iterable[Entry], source: str, output: Output) -> Iterator[Entry]:
    # Atom needs a date for every page. The list's own keeps the feed the same from run to run.
    first_seen, decorate = datetime.now(UTC), entry_decorator(output)
    with suppress(OSError):
        first_seen = datetime.fromtimestamp(Path(source).stat().st_mtime, UTC)
    for entry in entries:
        entry.first_seen = first_seen
        yield decorate(entry) if decorate else entry


def _why_empty(source: str, intake: Intake) -> str:
    name = "Standard input" if source == "-" else source
    if intake.non_indexable:
        return (
            f"{name} marks all of its pages as non-indexable or not 200, so nothing was written."
            " To list them all the same, delete those columns."
        )
    if not intake.skipped_rows:
        return f"{name} holds no URLs, so nothing was written."
    row = intake.skipped_rows[0]
    return (
        f"{name} holds no usable URL, so nothing was written. Line {row.line}, {row.text!r}, is"
        f" {row.reason}. Check the list, --site and --column."
    )
