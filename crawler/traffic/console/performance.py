"""The figures in a performance export. Headings are translated, but their order is fixed."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, permutations, starmap
from math import isclose
from typing import NamedTuple, TypeVar

from crawler.errors import UsageError
from crawler.traffic.console import numbers
from crawler.traffic.console.numbers import SpoiltNumberError, is_empty, read_decimal
from crawler.traffic.console.table import UrlTable
from sitemap_writer.reading.rows import quote

_Number = TypeVar("_Number", int, float)
_FIX = "Import the file as it was downloaded from Search Console."
# A lone count has no place to go by. It is taken for impressions unless it is headed so.
_CLICKS = re.compile(r"(?i)clic|klik|klick|клик|клік")


class Figures(NamedTuple):
    clicks: int | None
    impressions: int | None
    position: float | None


class _Layout(NamedTuple):
    """The column of each figure."""

    clicks: int | None = None
    impressions: int | None = None
    ctr: int | None = None
    position: int | None = None


def read_figures(table: UrlTable, columns: Sequence[int]) -> list[Figures]:
    """One for each row, from the `columns` that hold numbers. Of two periods, the first is read."""
    first_error = None
    for period in _periods(table, columns):
        try:
            if layout := _layout(table, period):
                return _read(table, layout)
        except UsageError as error:
            first_error = first_error or error
    raise first_error or _other_columns(table)


def _periods(table: UrlTable, columns: Sequence[int]) -> Iterator[Sequence[int]]:
    """The columns that may be those of one period. A comparison has each figure twice."""
    headings = [table.heading(column) for column in columns]
    words = [set(re.findall(r"[^\W\d]+", heading.casefold())) for heading in headings]
    for step in (2, 3):  # the third is their difference
        groups = [words[start : start + step] for start in range(0, len(words), step)]
        repeats = len(columns) % step == 0 and all(set.intersection(*group) for group in groups)
        # Two plain headings may share a word too, but count no days or months.
        if repeats and (len(groups) > 1 or re.search(r"\d", headings[0])):
            yield columns[::step]
            yield columns[: len(columns) // 2]
            return
    yield columns


def _layout(table: UrlTable, columns: Sequence[int]) -> _Layout | None:
    """Clicks, impressions, CTR and position stand in this order, but any may be left out."""
    if len(columns) == 4:
        if _is_rate(table.column(columns[2])):
            return _Layout(*columns)
        # Columns that were moved about show their places by their arithmetic.
        fits = [each for each in starmap(_Layout, permutations(columns)) if _adds_up(table, each)]
        return fits[0] if len(fits) == 1 or _Layout(*columns) in fits else None
    if len(columns) > 4:
        return None
    counts, ctr, position = list(columns), None, None
    last = table.column(columns[-1])
    if not _is_rate(last) and (len(counts) == 3 or (len(counts) == 2 and _has_fractions(last))):
        position = counts.pop()
    if len(counts) > 1 and _is_rate(table.column(counts[-1])):
        ctr = counts.pop()
    if len(counts) == 2:
        return _Layout(counts[0], counts[1], ctr, position)
    if _CLICKS.search(table.heading(counts[0])):
        return _Layout(counts[0], None, ctr, position)
    return _Layout(None, counts[0], ctr, position)


def _has_fractions(cells: Sequence[str]) -> bool:
    return any(re.fullmatch(r"\d{1,3}[.,](?!0+$)\d\d?", text) for text in cells)


def _is_rate(cells: Sequence[str]) -> bool:
    """A workbook holds 6% as 0.06. No position or count of impressions is below 1."""
    values = [read_decimal(text) for text in cells if not is_empty(text)]
    are_shares = all(value is not None and value <= 1 for value in values) and set(values) != {1}
    return are_shares or any("%" in text for text in cells)


def _adds_up(table: UrlTable, layout: _Layout) -> bool:
    """Whether the CTR is the clicks by the impressions, as a share or a percentage."""
    fitting = tested = 0
    for clicks, impressions, ctr in islice(zip(*map(table.column, layout[:3]), strict=True), 50):
        try:
            part, whole = numbers.read_count(clicks), numbers.read_count(impressions)
        except SpoiltNumberError:
            return False
        if part and whole:
            rate = read_decimal(ctr.rstrip("% \xa0")) or 0
            tested += 1
            fitting += any(isclose(by * part / whole, rate, rel_tol=0.1) for by in (1, 100))
    return fitting * 2 > tested


def _read(table: UrlTable, layout: _Layout) -> list[Figures]:
    decimals = [*table.column(layout.ctr), *table.column(layout.position)]
    clicks = _counts(table, layout.clicks, decimals)
    impressions = _counts(table, layout.impressions, decimals)
    if layout.impressions is not None and _total(clicks) > _total(impressions):
        raise _other_columns(table)
    positions = _each(table, layout.position, table.column(layout.position), numbers.read_position)
    return list(map(Figures, clicks, impressions, positions))


def _total(counts: Sequence[int | None]) -> int:
    return sum(filter(None, counts))


def _counts(table: UrlTable, column: int | None, decimals: Sequence[str] = ()) -> list[int | None]:
    cells = table.column(column)
    try:
        cells = numbers.without_zero_decimals(cells, decimals)
    except SpoiltNumberError as error:
        raise _spoilt(table, 0, column, error) from None
    return _each(table, column, cells, numbers.read_count)


def _each(
    table: UrlTable, column: int | None, cells: Sequence[str], read: Callable[[str], _Number | None]
) -> list[_Number | None]:
    values: list[_Number | None] = []
    try:
        values.extend(map(read, cells))
    except SpoiltNumberError as error:
        raise _spoilt(table, len(values), column, error) from None
    return values


def _spoilt(table: UrlTable, row: int, column: int | None, error: SpoiltNumberError) -> UsageError:
    value, heading = quote(table.column(column)[row]), quote(table.heading(column), 40)
    line = table.rows[row][0]
    return UsageError(f"{table.name}, line {line}: {value} under {heading} {error}. {_FIX}")


def _other_columns(table: UrlTable) -> UsageError:
    return UsageError(
        f"{table.name} does not have the columns of Search Console's performance export: the page,"
        f" then clicks, impressions, CTR and position. {_FIX}"
    )
