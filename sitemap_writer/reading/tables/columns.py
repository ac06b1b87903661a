"""Finds a table's header row and its URL column from the first rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import form_of, is_url
from sitemap_writer.reading.rows import ReadContext, quote
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.headers import fold

Cells = Sequence[str]
SAMPLE_ROWS = 1000
_HEADER_WITHIN = 30


@dataclass(frozen=True, slots=True)
class Columns:
    """Where a table's header and its URLs are."""

    header: Cells  # empty if there is none
    first_row: int  # index of the first row below the header
    url: int


def cell(row: Cells, index: int | None) -> str:
    return row[index] if index is not None and index < len(row) else ""


def letter(index: int) -> str:
    """A column's name in a spreadsheet: A, B, … AA."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(65 + index % 26)


def find_columns(rows: Sequence[Cells], context: ReadContext) -> Columns | None:
    """None if no column holds URLs."""
    first_row = _first_data_row(rows)
    header, body = rows[first_row - 1] if first_row else (), rows[first_row:]
    if context.column is not None:
        return Columns(header, first_row, named_column(context.column, header, rows, context.name))
    columns = _narrow(_columns_of(is_url, body), header, body)
    if not columns:
        named = [i for i, name in enumerate(header) if fold(name) in headers.URL]
        columns = [i for i in named if not body or any(form_of(cell(row, i)) for row in body)]
    if len(columns) > 1:
        raise SitemapError(
            f"{context.name} has URLs in more than one column: "
            f"{describe_columns(columns, header)}. "
            "Choose one with --column, by name, letter or number."
        )
    return Columns(header, first_row, columns[0]) if columns else None


def has_urls(rows: Sequence[Cells]) -> bool:
    return bool(_columns_of(is_url, rows[_first_data_row(rows) :]))


def _first_data_row(rows: Sequence[Cells]) -> int:
    """The header is the fullest row above the URLs; what stands over it is a title."""
    best, best_rank, url_rows = 0, (False, 0), 0
    for index, row in enumerate(rows[:_HEADER_WITHIN]):
        if any(map(is_url, row)):
            url_rows += 1
            if url_rows > 1 or best_rank[0]:
                break
            continue
        rank = (any(fold(text) in headers.URL for text in row), sum(map(bool, row)))
        # One URL may be a title ("Site: https://…"), but only above an unmistakable header.
        if rank >= best_rank and (rank[0] or not (url_rows or best_rank[0])):
            best, best_rank = index + 1, rank
    return best


def _columns_of(test: Callable[[str], bool], rows: Sequence[Cells]) -> list[int]:
    """The columns in which at least half of the filled cells pass the test."""
    filled = Counter(i for row in rows for i, text in enumerate(row) if text)
    passed = Counter(i for row in rows for i, text in enumerate(row) if text and test(text))
    return sorted(i for i, count in passed.items() if count * 2 >= filled[i])


def _narrow(columns: list[int], header: Cells, body: Sequence[Cells]) -> list[int]:
    """Drops the columns that cannot be meant."""
    if len(columns) < 2:
        return columns
    names = {i: fold(cell(header, i)) for i in columns}
    addresses = [i for i in columns if names[i] in headers.ADDRESS]
    statuses = _columns_of(lambda text: len(text) == 3 and text.isdecimal(), body)
    if len(addresses) == 1 and statuses:
        return addresses  # a crawler's export
    columns = [i for i in columns if not headers.ABOUT_THE_PAGE.search(names[i])] or columns
    distinct = {tuple(cell(row, i) for row in body): i for i in reversed(columns)}
    return sorted(distinct.values())


def named_column(
    column: str, header: Cells, rows: Sequence[Cells], name: str, flag: str = "--column"
) -> int:
    every = range(max(map(len, rows), default=0))
    wanted = column.strip()
    matches = (
        [i for i in every if cell(header, i) == wanted]
        or [i for i in every if fold(wanted) and fold(cell(header, i)) == fold(wanted)]
        or [i for i in every if wanted.upper() in (letter(i), str(i + 1))]
    )
    if len(matches) == 1:
        return matches[0]
    raise SitemapError(
        f"{name} has {'more than one' if matches else 'no'} column {quote(column)}. "
        f"Give {flag} one of: {describe_columns(matches or every[:30], header)}."
    )


def describe_columns(columns: Sequence[int], header: Cells) -> str:
    return ", ".join(
        f"{letter(i)} ({quote(cell(header, i), 40)})" if cell(header, i) else letter(i)
        for i in columns
    )
