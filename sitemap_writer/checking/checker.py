"""Checks a set of sitemaps, following each index to its files."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from typing import BinaryIO

from sitemap_writer.checking.alternates import HreflangLinks
from sitemap_writer.checking.files import CheckContext, FileCheck, Rules
from sitemap_writer.checking.findings import SEVERITIES, Finding, FindingLog
from sitemap_writer.checking.pages import OnUrl, SeenPages
from sitemap_writer.checking.values import inspect_url, origin_of
from sitemap_writer.errors import DeclinedError, SitemapError
from sitemap_writer.index_walk import IndexWalk, Mention
from sitemap_writer.reading.addresses import site_url
from sitemap_writer.reading.rows import quote
from sitemap_writer.scope import FILES_ADVICE, PAGES_ADVICE, folder_of, is_outside


class Checker:
    """One check: iterate `check(...)` once, then read the totals.

    `open_` gets each start, then the URL of each file that an index lists, and raises
    SitemapError for one that it cannot or will not open; the streams are closed here.
    Pages must be on `site`; by default that is the start's host or, for a local file, the one
    that most of the first pages have. `on_url(url, file, line)` gets each distinct page.
    `landing` tells where the redirects of a start that has been opened ended. `in_robots`
    tells whether robots.txt names a sitemap, which frees it and its files from their folders.
    """

    def __init__(
        self,
        open_: Callable[[str], BinaryIO],
        *,
        site: str | None = None,
        rules: Rules | None = None,
        max_per_code: int | None = 20,
        on_url: OnUrl | None = None,
        landing: Callable[[str], str] | None = None,
        in_robots: Callable[[str], bool] | None = None,
        now: datetime | None = None,
    ) -> None:
        self.files = 0
        self.urls = 0
        self._open = open_
        self._landing = landing
        self._in_robots = in_robots or (lambda _: False)
        self._site = site_url(site) if site else None
        self._rules = rules or Rules()
        self._now = now or datetime.now(UTC)
        self._log = FindingLog(max_per_code)
        self._pages = SeenPages(self._log, on_url)
        self._is_index: dict[str, bool] = {}  # for each file met

    @property
    def totals(self) -> Counter[str]:
        """The number of findings of each code, those past `max_per_code` included."""
        return self._log.totals

    @property
    def errors(self) -> int:
        return sum(count for code, count in self.totals.items() if SEVERITIES[code] == "error")

    @property
    def warnings(self) -> int:
        return self.totals.total() - self.errors

    def check(self, *starts: str) -> Iterator[Finding]:
        """Yield the findings. A lone start that cannot be opened raises SitemapError."""
        log, pages = self._log, self._pages
        with closing(HreflangLinks()) as alternates:
            context = CheckContext(self._rules, self._now, log, pages, alternates)
            for start in starts:
                url = inspect_url(start)[0]
                if (url or start) in self._is_index:
                    continue  # robots.txt may name both an index and its files
                try:
                    stream = self._open(start)
                except SitemapError as error:
                    if len(starts) == 1:
                        raise
                    log.add(start, None, _unopened(error), str(error))
                    continue
                name = self._landing(start) if self._landing else start
                if name in self._is_index:
                    stream.close()
                    continue
                pages.expect(self._site or inspect_url(name)[0])
                yield from self._walk(start, name, stream, context)
            pages.choose_site()
            for problem in alternates.one_way(pages.distinct):
                log.add(*problem)
                yield from log.take()
        yield from log.take()

    def _walk(
        self, start: str, name: str, stream: BinaryIO, context: CheckContext
    ) -> Iterator[Finding]:
        """Checks an opened start, whose redirects ended at `name`, and the files below it."""
        log, files = self._log, IndexWalk([name])
        listed: set[tuple[str, str]] = set()
        for url, index, line, _ in files.mentions(after=self._flag_nesting):
            if index is None:
                yield from self._file(url, stream, context, files, start)
            elif (index, url) in listed:
                log.add(index, line, "duplicate-sitemap", f"{quote(url)} is listed more than once.")
            else:
                listed.add((index, url))
                self._check_place(url, index, line)
                if url not in self._is_index:
                    try:
                        child = self._open(url)
                    except SitemapError as error:
                        log.add(index, line, _unopened(error), str(error))
                    else:
                        yield from self._file(url, child, context, files, start)
            yield from log.take()

    def _file(
        self, name: str, stream: BinaryIO, context: CheckContext, files: IndexWalk, start: str
    ) -> Iterator[Finding]:
        url = inspect_url(name)[0]
        file = FileCheck(name, context, folder_of(url) if url else None)
        with stream:
            yield from file.check(stream)
        self.files += 1
        self._is_index[url or name] = file.kind == "index"
        if file.kind != "index":
            self.urls += file.entries
        if file.first_outside and not any(map(self._in_robots, (start, name))):
            page, line = file.first_outside
            more = f" and {file.outside - 1:,} more" if file.outside > 1 else ""
            message = f"Outside the sitemap's folder: {quote(page)}{more}. {PAGES_ADVICE}"
            self._log.add(name, line, "sitemap-elsewhere", message)
        try:
            for child in file.children:
                files.add(*child)
        except SitemapError as error:
            self._log.add(name, None, "not-checked", str(error))

    def _check_place(self, url: str, index: str, line: int) -> None:
        if not (index_url := inspect_url(index)[0]):
            return
        if origin_of(url) != origin_of(index_url):
            message = f"{quote(url)} is on another site, which engines must know to be yours."
            self._log.add(index, line, "sitemap-elsewhere", message)
        elif is_outside(url, folder_of(index_url)):
            message = f"{quote(url)} is outside the index's folder. {FILES_ADVICE}"
            self._log.add(index, line, "sitemap-elsewhere", message)

    def _flag_nesting(self, file: Mention) -> None:
        if file.listed_in and self._is_index.get(file.url):
            message = f"{quote(file.url)} is an index too. List its sitemaps here instead."
            self._log.add(file.listed_in, file.line, "nested-index", message)


def _unopened(error: SitemapError) -> str:
    return "not-checked" if isinstance(error, DeclinedError) else "missing-sitemap"
