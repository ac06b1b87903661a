"""Zip files: Excel workbooks, and the bundles of CSV files that Search Console exports."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from itertools import chain, islice
from typing import IO

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import tidy
from sitemap_writer.reading.rows import ReadContext, quote
from sitemap_writer.reading.source import Source, TooLargeError, refuse_oversize
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.columns import SAMPLE_ROWS, has_urls
from sitemap_writer.reading.tables.delimited import csv_rows, find_delimiter
from sitemap_writer.reading.tables.headers import fold
from sitemap_writer.reading.tables.table import Numbered

MAX_ARCHIVE_BYTES = 100 * 2**20
MAX_CELLS = 20_000_000
MAX_SHEETS = 100
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""")

Sheets = Iterator[tuple[str, Iterator[Numbered]]]
Split = Callable[[Iterator[str]], Iterator[Numbered]]


def archive_cells(source: Source, context: ReadContext) -> Iterator[Numbered]:
    """The rows of the sheet that holds the URLs."""

    def split(lines: Iterator[str]) -> Iterator[Numbered]:
        delimiter, lines = find_delimiter(lines, context)
        return csv_rows(lines, delimiter or "\t", context.name)

    with open_sheets(source, context, split) as sheets:
        return _choose(sheets, context)


@contextmanager
def open_sheets(source: Source, context: ReadContext, split: Split) -> Iterator[Sheets]:
    """Each worksheet, or each CSV file as `split` parts its lines into cells."""
    name, data = context.name, io.BytesIO(source.stream.read(MAX_ARCHIVE_BYTES + 1))
    if source.size > MAX_ARCHIVE_BYTES:
        raise TooLargeError(f"{name} is over {MAX_ARCHIVE_BYTES >> 20} MB. Save it as CSV.")
    try:
        archive = zipfile.ZipFile(data)
        refuse_oversize(name, sum(member.file_size for member in archive.infolist()), source.size)
        is_workbook = "xl/workbook.xml" in archive.namelist()
        if is_workbook:
            _refuse_vast_sheets(archive, name)
        else:
            archive.testzip()  # fails now, not between two rows
        yield _worksheets(data, name) if is_workbook else _csv_files(archive, context, split)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
        raise SitemapError(
            f"{name} is a damaged or password-protected zip or .xlsx file. Save or export it again."
        ) from None


def _choose(sheets: Sheets, context: ReadContext) -> Iterator[Numbered]:
    """The first sheet with URLs; one that heads them as such goes before one that does not."""
    found: list[tuple[bool, str, Iterator[Numbered]]] = []
    first: list[Numbered] | None = None
    first_rest: Iterator[Numbered] = iter(())
    for title, rows in islice(sheets, MAX_SHEETS):
        sample = list(islice((row for row in rows if any(row[1])), SAMPLE_ROWS))
        if not first:
            first, first_rest = sample, rows
        if has_urls([cells for _, cells in sample]):
            names = headers.URL if context.column is None else {fold(context.column)}
            headed = any(fold(text) in names for _, cells in sample[:10] for text in cells)
            found.append((headed, title, chain(sample, rows)))
    if first is None:
        raise SitemapError(
            f"{context.name} is a zip file with no worksheet or CSV file that can be read. "
            "Save the list as .xlsx or CSV."
        )
    if not found:
        return chain(first, first_rest)
    _, chosen, rows = max(found, key=lambda sheet: sheet[0])
    if others := [quote(title) for _, title, _ in found if title != chosen]:
        context.note(
            f"only {quote(chosen)} was read, though there are URLs in "
            f"{', '.join(others)} too. Save each as a file of its own to read it."
        )
    return rows


def _csv_files(archive: zipfile.ZipFile, context: ReadContext, split: Split) -> Sheets:
    for member in archive.namelist():
        if member.lower().endswith((".csv", ".tsv", ".txt")) and "__MACOSX" not in member:
            yield member, split(_lines(archive.open(member), context))


def _lines(member: IO[bytes], context: ReadContext) -> Iterator[str]:
    source = Source(member, context.name, context.encoding)
    yield from source.lines()
    context.note_guess(source.decoder.guessed)


def _refuse_vast_sheets(archive: zipfile.ZipFile, name: str) -> None:
    """A sheet is loaded as a full grid, so one stray cell in a far corner would take gigabytes."""
    cells = 0
    for member in archive.infolist():
        width = height = 0
        with archive.open(member) as part:
            tail = b""
            while chunk := part.read(2**20):
                if places := _FILLED_CELL.findall(tail + chunk):
                    width = max(width, *map(_column_number, {column for column, _ in places}))
                    height = max(height, *map(int, {row for _, row in places}))
                tail = chunk[-200:]
        cells += width * height
        if cells > MAX_CELLS:
            raise TooLargeError(
                f"{name} spans over {MAX_CELLS:,} cells. Delete stray cells, or save it as CSV."
            )


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(reversed(letters)))


def _worksheets(data: io.BytesIO, name: str) -> Sheets:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    data.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(data)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                grid = workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                yield sheet.name, enumerate(([_text(value) for value in row] for row in grid), 1)
    except CalamineError as error:
        raise SitemapError(
            f"{name} cannot be read as a workbook ({quote(str(error))}). Save it again, or as CSV."
        ) from None


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return tidy(str(value))
