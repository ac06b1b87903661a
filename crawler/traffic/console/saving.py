"""Putting exports into the state file, where a newer one takes an older one's place."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from crawler.errors import UsageError
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.traffic.console.export import Export
from crawler.traffic.console.performance import Figures
from crawler.urls.identity import Cleaner, identity, join, split_origin

log = logging.getLogger(__name__)


class ImportedExport(Struct, kw_only=True):
    """What `--json` prints of one file."""

    file: str
    kind: Literal["performance", "indexing"]
    date: str | None
    urls: int = 0  # that were saved
    clicks: int | None = None
    impressions: int | None = None
    index_status: str | None = None
    other_sites: dict[str, int] = {}  # rows that were left out, by origin
    is_outdated: bool = False  # a newer export is held, so nothing was saved


def save_exports(store: Store, crawl: CrawlNote, exports: Sequence[Export]) -> list[ImportedExport]:
    """The oldest first, and those without a date last."""
    saver = _Saver(store, crawl)
    return [saver.save(each) for each in sorted(exports, key=lambda each: each.day or "z")]


def merged(rows: Sequence[Figures]) -> Figures:
    """The sums for one page's addresses, and their position as Search Console would average it."""
    clicks = [row.clicks for row in rows if row.clicks is not None]
    impressions = [row.impressions for row in rows if row.impressions is not None]
    weighed = [(row.position, row.impressions or 1) for row in rows if row.position]
    weight = sum(share for _, share in weighed)
    return Figures(
        sum(clicks) if clicks else None,
        sum(impressions) if impressions else None,
        round(sum(place * share for place, share in weighed) / weight, 2) if weighed else None,
    )


class _Saver:
    """Exports of one day join, as parts of one. So do undated ones that are given together."""

    def __init__(self, store: Store, crawl: CrawlNote) -> None:
        self._store, self._sql, self._site = store, store.sql, crawl.site
        self._clean = Cleaner(crawl.stripped)
        self._begun: set[str | None] = set()  # the statuses saved so far; "" stands for figures

    def save(self, export: Export) -> ImportedExport:
        result = ImportedExport(
            file=export.name,
            kind="indexing" if export.figures is None else "performance",
            date=export.day,
        )
        # By the address as written, so that a row that is there twice counts once.
        own: dict[str, int] = {}
        others: Counter[str] = Counter()
        for row, written in enumerate(export.urls):
            url = join(written, written) or ""
            if (cleaned := self._clean(url)).startswith(self._site):
                own[url] = row
            elif cleaned:
                others[split_origin(cleaned)[0]] += 1
        result.other_sites = dict(others.most_common())
        if not own:
            such_as = f" Its addresses are on {next(iter(result.other_sites))}." if others else ""
            raise UsageError(
                f"{export.name} has no page of {self._site}, the site that was crawled.{such_as}"
                " Choose that site's crawl with --state or --config."
            )
        if export.figures is None:
            self._save_status(export, list(own), result)
        else:
            rows = {url: export.figures[row] for url, row in own.items()}
            self._save_figures(export.day, rows, result)
        return result

    def _make_way(self, table: str, day: str | None, status: str = "") -> bool:
        """Drops what an earlier export of this kind said. False if a later one is held."""
        of_kind = "status = ?1" if status else "?1 = ''"
        held = self._store.value(f"SELECT max(day) FROM {table} WHERE {of_kind}", status)
        if day and held and held > day:
            return False
        if day or status not in self._begun:
            self._sql.execute(
                f"DELETE FROM {table} WHERE {of_kind} AND (day = ?2) IS NOT 1", (status, day)
            )
        self._begun.add(status)
        return True

    def _save_figures(
        self, day: str | None, rows: dict[str, Figures], result: ImportedExport
    ) -> None:
        if not self._make_way("search_figures", day):
            result.is_outdated = True
            return
        by_key: defaultdict[str, list[Figures]] = defaultdict(list)
        spellings: dict[str, str] = {}
        for written, figures in rows.items():
            url = self._clean(written)
            spellings.setdefault(key := identity(url), url)
            by_key[key].append(figures)
        self._sql.executemany(
            "INSERT OR REPLACE INTO search_figures VALUES (?, ?, ?, ?, ?, ?)",
            ((key, spellings[key], *merged(each), day) for key, each in by_key.items()),
        )
        result.urls = len(by_key)
        result.clicks, result.impressions, _ = merged(list(rows.values()))

    def _save_status(self, export: Export, urls: list[str], result: ImportedExport) -> None:
        status = result.index_status = export.status
        if status is None:
            log.warning(
                "%s does not say whether its pages are indexed, so they get no status. Import the"
                " whole zip or .xlsx file, under the name that it was downloaded with.",
                export.name,
            )
        elif not self._make_way("index_statuses", export.day, status):
            result.is_outdated = True
            return
        # What Google says of /page?utm_source=x or /page#part, it does not say of the page.
        pages = {identity(url): url for url in urls if self._clean(url) == url}
        self._sql.executemany(
            """INSERT INTO index_statuses VALUES (?1, ?2, ?3, ?4)
               ON CONFLICT (key) DO UPDATE SET status = ?3, day = ?4
               WHERE ?3 NOT NULL AND (status IS NULL OR (day > ?4) IS NOT 1)""",
            ((key, url, status, export.day) for key, url in pages.items()),
        )
        result.urls = len(pages)
