"""Reads a redirect map, or any list of old URLs, from a path, an address or standard input."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import BinaryIO, cast

from crawler.errors import UsageError
from crawler.net.lists import ListOpener, is_url, locate, report_skipped, report_skips
from crawler.redirects.maps.cells import numbered_cells
from crawler.redirects.maps.columns import NO_TARGET, MapColumns, find_map_columns
from crawler.settings.all import Settings
from crawler.urls.identity import split_origin
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading import walk
from sitemap_writer.reading.addresses import form_of, resolve
from sitemap_writer.reading.listing import MAX_SKIPPED_KEPT, check_encoding
from sitemap_writer.reading.rows import ReadContext, Skipped, quote
from sitemap_writer.reading.source import Source
from sitemap_writer.reading.tables.columns import SAMPLE_ROWS, Cells, cell, letter
from sitemap_writer.reading.tables.table import Numbered, is_comment

log = logging.getLogger(__name__)

_SLUG = re.compile(r"[\w%.~-]+")
# Our CSV sets an apostrophe after a semicolon, where Excel could see the start of a formula.
_DEFUSED = re.compile(r"(?<=;)'(?=[=+@-]|$)")


@dataclass(frozen=True, slots=True)
class MapRow:
    """Both URLs are absolute and spelled as a browser would, with any fragment."""

    old: str
    new: str | None = None  # None if the list has no targets; empty if this row has none
    line: int = 0
    is_whole: bool = True  # the target was written with its scheme and host
    cells: Mapping[str, str] = field(default_factory=dict)  # the whole row, by heading or letter


def read_map(
    source: str,
    settings: Settings,
    *,
    site: str | None = None,
    new_site: str | None = None,
    target_column: str | None = None,
) -> Iterator[MapRow]:
    """The rows in their order. Those that cannot be read are logged. Raises UsageError.

    Old paths are on `site`. New ones are on `new_site`, else on the site of their old URL.
    Neither is contacted. `settings.start` names the column of old URLs and the encoding.
    """
    name, start = locate(source), settings.start
    opener = ListOpener(name, settings.network)
    base = site or (name if is_url(name) else None)
    context = ReadContext(name, base, start.column, False, start.encoding)
    try:
        check_encoding(start.encoding)
        with opener(name) as stream:
            content = Source(stream, name, start.encoding)
            if content.shape in ("text", "zip"):
                rows = numbered_cells(content, context)
                yield from _table_rows(rows, context, new_site, target_column)
                return

            def reopen(child: str) -> BinaryIO:
                return cast(BinaryIO, content.stream) if child == name else opener(child)

            pages = walk(name, reopen, base=site, encoding=start.encoding, on_read=report_skips)
            yield from (MapRow(page.url, line=page.line) for page in pages)
    except SitemapError as error:
        raise UsageError(str(error)) from None


def _table_rows(
    rows: Iterator[Numbered], context: ReadContext, new_site: str | None, target_column: str | None
) -> Iterator[MapRow]:
    filled = (row for row in rows if any(row[1]) and not is_comment(row[1]))
    if not (sample := list(islice(filled, SAMPLE_ROWS))):
        return
    grid = [cells for _, cells in sample]
    columns = find_map_columns(grid, context.name, context.column, target_column)
    reader = _RowReader(columns, grid[columns.first_row :], context, new_site)
    skipped: list[Skipped] = []
    skipped_count = 0
    for line, cells in chain(sample[columns.first_row :], filled):
        row = reader.row(line, cells)
        if isinstance(row, MapRow):
            yield row
        elif cells != columns.header:  # lists that were joined repeat it
            skipped_count += 1
            if len(skipped) < MAX_SKIPPED_KEPT:
                skipped.append(row)
    for note in context.notes:
        log.warning("%s", note)
    report_skipped(context.name, skipped, skipped_count)
    if reader.odd_targets:
        log.warning("%s", reader.odd_targets_note())


class _RowReader:
    def __init__(
        self, columns: MapColumns, sample: list[Cells], context: ReadContext, new_site: str | None
    ) -> None:
        self._columns, self._context, self._new_site = columns, context, new_site
        self._target_context = replace(context, base=new_site)
        # Where paths are written with no leading slash, a bare word is one too.
        forms = [form_of(cell(row, columns.old)) for row in sample]
        self._has_slugs = forms.count("loose") * 2 > len(forms) - forms.count(None)
        self.odd_targets = 0
        self._first_odd = ""

    def row(self, line: int, cells: Cells) -> MapRow | Skipped:
        columns = self._columns
        if not (text := cell(cells, columns.old)):
            return Skipped(line, "", "the old URL's cell is empty")
        old = self._resolve(text, line, self._context)
        if isinstance(old, Skipped):
            return old
        named = {cell(columns.header, i) or letter(i): value for i, value in enumerate(cells)}
        if columns.new is None:
            return MapRow(old, None, line, cells=named)
        target = cell(cells, columns.new)
        return MapRow(old, self._target(target, old, line), line, is_url(target), named)

    def odd_targets_note(self) -> str:
        more = f", nor are {self.odd_targets - 1:,} more" if self.odd_targets > 1 else ""
        return (
            f"{self._context.name}, {self._first_odd} is not a URL or a path{more}. "
            "Such a row counts as one with no target."
        )

    def _target(self, text: str, old: str, line: int) -> str:
        if text.lower() in NO_TARGET:
            return ""
        base = self._new_site or f"{split_origin(old)[0]}/"
        if base != self._target_context.base:
            self._target_context = replace(self._context, base=base)
        new = self._resolve(text, line, self._target_context)
        if isinstance(new, str):
            return new
        self.odd_targets += 1
        self._first_odd = self._first_odd or f"line {line}: the target {quote(text)}"
        return ""

    def _resolve(self, text: str, line: int, context: ReadContext) -> str | Skipped:
        text = _DEFUSED.sub("", text)
        if self._has_slugs and not form_of(text) and _SLUG.fullmatch(text):
            text = f"./{text}"
        return resolve(text, line, context)
