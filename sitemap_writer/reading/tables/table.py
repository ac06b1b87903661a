"""Turns the rows of a table, from CSV or a workbook, into URLs with their details."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import is_url, resolve
from sitemap_writer.reading.dates import date_error, is_date, known_date, order_of
from sitemap_writer.reading.rows import ReadContext, Row, Skipped, quote
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.columns import (
    SAMPLE_ROWS,
    Cells,
    Columns,
    cell,
    find_columns,
    letter,
)
from sitemap_writer.reading.tables.headers import fold

Numbered = tuple[int, Cells]
NO_VALUE = frozenset({"", "-", "–", "—", "n/a", "#n/a", "na", "none", "null", "nan"})


def table_rows(rows: Iterator[Numbered], context: ReadContext) -> Iterator[Row | Skipped]:
    """Settles the columns at once, so that a doubt about them is raised before any row."""
    filled = (row for row in rows if any(row[1]) and not is_comment(row[1]))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return iter(())
    columns = find_columns([cells for _, cells in sample], context)
    if columns is None:
        raise SitemapError(
            f"{context.name} has no column of URLs. Write them out in the cells, as "
            "https://example.com/page or /page, or name the column with --column."
        )
    body = sample[columns.first_row :]
    titles = [
        Skipped(line, cells[columns.url], "above the header row")
        for line, cells in sample[: columns.first_row]
        if is_url(cell(cells, columns.url))
    ]
    reader = _RowReader(columns, [cells for _, cells in body], context)
    return chain(titles, (reader.row(line, cells) for line, cells in chain(body, filled)))


def is_comment(cells: Cells) -> bool:
    """A lone "#" heads a column of row numbers, and "#12" or "#N/A" is a value."""
    return cells[0].startswith("#") and (is_url(cells[0].lstrip("# ")) or not any(cells[1:]))


class _RowReader:
    """Reads each row of a table by the columns that its first rows settled."""

    def __init__(self, columns: Columns, sample: Sequence[Cells], context: ReadContext) -> None:
        self._context = context
        self._header = columns.header
        self._url = columns.url
        self._title = self._find(headers.TITLE)
        self._priority = self._find(headers.PRIORITY)
        self._changefreq = self._find(headers.CHANGEFREQ)
        self._lastmod = self._find_lastmod(sample) if context.with_dates else None
        self._order = order_of(cell(row, self._lastmod) for row in sample)
        self._keys: list[str] = []
        for index, name in enumerate(columns.header):
            self._keys.append(name if name and name not in self._keys else letter(index))

    def row(self, line: int, cells: Cells) -> Row | Skipped:
        if not (text := cell(cells, self._url)):
            return Skipped(line, ", ".join(filter(None, cells)), "the URL cell is empty")
        url = resolve(text, line, self._context)
        if isinstance(url, Skipped):
            return url
        self._keys += map(letter, range(len(self._keys), len(cells)))
        others = dict.fromkeys(self._keys, "") | dict(zip(self._keys, cells, strict=False))
        others.pop(self._keys[self._url], None)
        row = Row(url, line, title=cell(cells, self._title) or None, cells=others)
        row.changefreq = cell(cells, self._changefreq).lower() or None
        if priority := cell(cells, self._priority):
            with suppress(ValueError):
                value = float(priority.replace(",", "."))
                row.priority = value if 0 <= value <= 1 else None
        if (lastmod := cell(cells, self._lastmod)).lower() not in NO_VALUE:
            try:
                row.lastmod = known_date(lastmod, self._order)
            except ValueError as error:
                raise date_error(self._context.name, line, lastmod, error) from None
        return row

    def _find(self, names: frozenset[str]) -> int | None:
        # "Last modified (UTC)" is "Last modified".
        found = (i for i, name in enumerate(self._header) if fold(name.split("(")[0]) in names)
        return next(found, None)

    def _find_lastmod(self, sample: Sequence[Cells]) -> int | None:
        if (named := self._find(headers.LASTMOD)) is not None:
            return named
        dated = [
            index
            for index in range(max(map(len, sample), default=0))
            if (texts := [cell(row, index) for row in sample[:50] if cell(row, index)])
            and all(map(is_date, texts))
            and not headers.CRAWL_TIME.search(fold(cell(self._header, index)))
        ]
        if len(dated) == 1 and not self._header:
            return dated[0]
        for index in dated:
            self._context.note(
                "the dates in column "
                f"{quote(cell(self._header, index) or letter(index))} were not used. "
                "If they are the pages' last changes, head the column 'lastmod'."
            )
        return None
