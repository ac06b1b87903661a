"""Tells a one-a-line list from CSV, whose delimiters are also legal in URLs, and reads both."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import form_of, is_url, resolve, tidy
from sitemap_writer.reading.dates import is_date
from sitemap_writer.reading.rows import Kind, Reading, Row, Skipped, quote
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.columns import Cells
from sitemap_writer.reading.tables.headers import fold
from sitemap_writer.reading.tables.table import Numbered, table_rows

_SAMPLE_LINES = 200
_SEP_LINE = re.compile(r'"?sep=([^\w"])"?[,;\t ]*', re.I)
_TRAILING_COMMENT = re.compile(r"\s#(?:\s|$)|\s\s#")
# What follows a delimiter in a table, but hardly ever in a URL: a status, a name, prose.
_FIELD = re.compile(r"[1-5][01][0-9]|429|[A-Z][a-z]+|.*\s.*", re.DOTALL)


def read_lines(lines: Iterator[str], reading: Reading) -> tuple[Kind, Iterator[Row | Skipped]]:
    delimiter, lines = find_delimiter(lines, forced=reading.column is not None)
    if delimiter:
        return "table", table_rows(csv_rows(lines, delimiter, reading.name), reading)
    if reading.column is not None:
        cells = ((number, [tidy(line)]) for number, line in enumerate(lines, 1))
        return "table", table_rows(cells, reading)
    return "text", _list_rows(lines, reading)


def find_delimiter(lines: Iterator[str], *, forced: bool) -> tuple[str | None, Iterator[str]]:
    """The delimiter, or None for a plain list, and the lines again."""
    head = list(islice(lines, _SAMPLE_LINES))
    if head and (stated := _SEP_LINE.fullmatch(head[0])):
        return stated[1], chain([""], head[1:], lines)
    sample = [line + "\n" for line in head if line.strip() and not _is_comment(line)]
    scores = {delimiter: _score(sample, delimiter, forced) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    return best if any(scores[best]) else None, chain(head, lines)


def csv_rows(lines: Iterable[str], delimiter: str, name: str) -> Iterator[Numbered]:
    ended = False

    def feed() -> Iterator[str]:
        nonlocal ended
        for line in lines:
            yield "\n" if _is_comment(line) else line + "\n"
        ended = True

    reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=delimiter != " ")
    line = 1
    try:
        for cells in reader:
            if ended:  # the reader ran out of lines inside a quoted cell
                break
            yield line, [tidy(text) for text in cells]
            line = reader.line_num + 1
        else:
            return
    except csv.Error:
        pass
    raise SitemapError(
        f"{name}, line {line}: a quote is never closed, or a cell is over "
        f"{csv.field_size_limit():,} characters long. Mend that cell."
    )


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith("# ") and not re.match(r"\s*# +[,;|\t]", line)


def _score(sample: Sequence[str], delimiter: str, forced: bool) -> tuple[bool, int]:
    """Whether the delimiter splits a header, and how many cells it makes; zero for no table."""
    try:
        reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        rows = [[tidy(text) for text in row] for row in reader]
    except csv.Error:
        return False, 0
    data = [row for row in rows if any(map(is_url, row)) and not row[0].startswith("#")]
    above = rows[: rows.index(data[0])] if data else rows[:1]
    named = any(len(row) > 1 and not headers.URL.isdisjoint(map(fold, row)) for row in above)
    split = [row for row in data if len(row) > 1]
    if named or (len(split) * 2 > len(data) and (forced or _is_table(above, data, delimiter))):
        return named, max(map(len, split), default=1)
    return False, int(delimiter == "\t" and any(any(row[1:]) for row in split))


def _is_table(above: Sequence[Cells], data: Sequence[Cells], delimiter: str) -> bool:
    if delimiter == "\t" or sum(not is_url(row[0]) for row in data) * 2 > len(data):
        return True
    if any(len(row) == len(data[0]) > 1 and not row[0].startswith("#") for row in above):
        return True
    # With no header, every row has to show a cell that is no part of a URL.
    return all(
        len(row) > 1
        and not _TRAILING_COMMENT.search(delimiter.join(row))
        and (not any(row[1:]) or any(map(_is_field, row[1:])))
        for row in data
    )


def _is_field(text: str) -> bool:
    return bool(_FIELD.fullmatch(text)) or form_of(text) in ("absolute", "path") or is_date(text)


def _list_rows(lines: Iterable[str], reading: Reading) -> Iterator[Row | Skipped]:
    found, first_skipped = False, None
    for number, line in enumerate(lines, 1):
        if not line or not (text := tidy(line)).strip(",;") or text.startswith("#"):
            continue
        if "#" in text:
            text = tidy(_TRAILING_COMMENT.split(text)[0])
        if not found and fold(text) in headers.URL and not is_url(text):
            continue
        url = resolve(text, number, reading)
        if isinstance(url, Skipped):
            first_skipped = first_skipped or url
            yield url
        else:
            found = True
            yield Row(url, number)
    if first_skipped and not found:
        raise SitemapError(
            f"{reading.name} holds no URLs: line {first_skipped.line} is "
            f"{quote(first_skipped.text)}. Write one a line, as https://example.com/page or /page."
        )
