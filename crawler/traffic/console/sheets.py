"""An export's sheets of cells, from a zip file, a workbook or one CSV file."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from crawler.errors import UsageError
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.rows import ReadContext
from sitemap_writer.reading.source import Source
from sitemap_writer.reading.tables.archives import MAX_SHEETS, open_sheets
from sitemap_writer.reading.tables.delimited import csv_rows, find_delimiter
from sitemap_writer.reading.tables.table import Numbered

# Search Console exports 1,000 rows. These leave room for files that were made with its API.
MAX_ROWS, MAX_CELLS = 200_000, 2_000_000
_LONGEST_LINE = 20_000


class Sheet(NamedTuple):
    name: str  # with the file's, for messages
    rows: list[Numbered]  # none is empty


def read_sheets(path: Path) -> list[Sheet]:
    """No sheet for a file that holds no table."""
    name = str(path)
    context = ReadContext(name, base=None, column=None, with_dates=False, encoding=None)
    try:
        with path.open("rb") as file:
            source = Source(file, name)
            if source.shape == "text":
                return _collect([(name, _split(context, source.lines()))], name)
            if source.shape != "zip":
                return []
            with open_sheets(source, context, partial(_split, context)) as sheets:
                named = ((f"{name} ({title})", rows) for title, rows in sheets)
                return _collect(islice(named, MAX_SHEETS), name)
    except SitemapError as error:
        raise UsageError(str(error)) from None


def _split(context: ReadContext, lines: Iterator[str]) -> Iterator[Numbered]:
    """A sheet without URLs shows its delimiter in its first lines."""
    lines = map(partial(_short, context.name), lines)
    head = list(islice(lines, 2))
    delimiter, lines = find_delimiter(chain(head, lines), context)
    delimiter = delimiter or max("\t;,", key=lambda mark: sum(mark in line for line in head))
    return csv_rows(lines, delimiter, context.name)


def _short(name: str, line: str) -> str:
    if len(line) > _LONGEST_LINE:
        raise UsageError(
            f"{name} has a line of over {_LONGEST_LINE:,} characters, which no export of Search"
            " Console has. Export it again."
        )
    return line


def _collect(sheets: Iterable[tuple[str, Iterator[Numbered]]], name: str) -> list[Sheet]:
    collected, rows_read, cells_read = [], 0, 0
    for title, rows in sheets:
        collected.append(sheet := Sheet(title, []))
        for line, cells in rows:
            rows_read, cells_read = rows_read + 1, cells_read + len(cells)
            if rows_read > MAX_ROWS or cells_read > MAX_CELLS:
                raise UsageError(
                    f"{name} has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. Split it, and"
                    " import the parts together."
                )
            if any(cells):
                sheet.rows.append((line, cells))
    return collected
