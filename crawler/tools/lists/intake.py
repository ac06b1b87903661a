"""Reading a list into the entries of one site, and counting what is left out."""

import logging
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from typing import BinaryIO

from msgspec import Struct

from crawler.net.lists import STANDARD_INPUT, ListOpener
from crawler.settings.all import Settings
from crawler.tools.lists.claims import Claim, claim_of, makes_claims
from crawler.tools.lists.details import drop_unsound
from crawler.urls.identity import Cleaner, split_origin
from crawler.urls.site import Site
from sitemap_writer.entries import Entry
from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import sitemap_url
from sitemap_writer.formats import urlset
from sitemap_writer.formats.markup import as_utc
from sitemap_writer.reading import Listing, Row, walk

log = logging.getLogger(__name__)

_VOTERS = 1_000
_KEPT = 100
_NO_CLAIM = Claim(is_page=True, objection=None)


class SkippedRow(Struct, order=True):
    file: str
    line: int
    text: str
    reason: str


class Intake:
    """With no `site`, takes the one that most of the first rows are on."""

    def __init__(self, source: str, site: Site | None, settings: Settings) -> None:
        self.site = site
        self.skipped = 0
        self.skipped_rows: list[SkippedRow] = []  # the first few
        self.non_indexable = 0
        self._source = self._file = source
        self._start = settings.start
        self._clean = Cleaner(settings.reading.strip_param)
        self._opener = ListOpener(source, settings.network, site)
        self._tomorrow = datetime.now(UTC) + timedelta(days=1)
        self._dropped: dict[str, list[int]] = {}  # of each kind: the first line, and how many

    def __iter__(self) -> Iterator[Entry]:
        rows = self._rows()
        first = list(islice(rows, _VOTERS))
        if first and self.site is None:
            votes = Counter(split_origin(row.url)[0] for row, _ in first)
            self.site = Site(f"{votes.most_common(1)[0][0]}/")
        home = f"{self.site.origin}/" if self.site else ""
        for row, file in chain(first, rows):
            claim = claim_of(row.url, row.cells) if makes_claims(row.cells) else _NO_CLAIM
            if reason := _why_unfit(row.url, home) if claim.is_page else "not a page":
                self.skipped += 1
                if len(self.skipped_rows) < _KEPT:
                    self.skipped_rows.append(SkippedRow(file, row.line, row.url[:200], reason))
            elif claim.objection:
                self.non_indexable += 1
            else:
                yield self._entry(row)
        self.skipped_rows = sorted(self.skipped_rows)[:_KEPT]
        for what, (line, count) in self._dropped.items():
            log.warning("Left out invalid %s in %s of the rows, from line %s.", what, count, line)

    def _rows(self) -> Iterator[tuple[Row, str]]:
        base = self.site.base if self.site else None
        for row in walk(
            self._source,
            self._open,
            base=base,
            column=self._start.column,
            encoding=self._start.encoding,
            with_dates=True,
            on_read=self._take_notes,
        ):
            row.url = self._clean(row.url)
            yield row, self._file

    def _open(self, name: str) -> BinaryIO:
        self._file = "standard input" if name == STANDARD_INPUT else name
        return self._opener(name)

    def _take_notes(self, listing: Listing) -> None:
        for note in listing.notes:
            log.warning("%s", note)
        self.skipped += listing.skipped_count
        if len(self.skipped_rows) <= _KEPT:
            self.skipped_rows += [
                SkippedRow(self._file, row.line, row.text, row.reason) for row in listing.skipped
            ]

    def _entry(self, row: Row) -> Entry:
        """A detail that the writer or an engine would refuse costs only itself, not the page."""
        entry = row.entry()
        if entry.lastmod and as_utc(entry.lastmod) > self._tomorrow:
            entry.lastmod = None
            self._drop("lastmod (in the future)", row)
        if entry.changefreq and entry.changefreq not in urlset.CHANGE_FREQUENCIES:
            entry.changefreq = None
            self._drop("changefreq", row)
        if entry.alternates or entry.images or entry.videos or entry.news:
            for what in drop_unsound(entry, self._clean):
                self._drop(what, row)
        return entry

    def _drop(self, what: str, row: Row) -> None:
        self._dropped.setdefault(what, [row.line, 0])[1] += 1


def _why_unfit(url: str, home: str) -> str | None:
    if not url.startswith(home):
        return f"not on {home}"
    try:
        sitemap_url(url)
    except SitemapError:
        return "too long for a sitemap, or not a valid URL"
    return None
