"""Tells a one-a-line list from CSV, whose delimiters are also legal in URLs, and reads both."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import chain, islice

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import form_of, is_url, resolve, tidy
from sitemap_writer.reading.dates import is_date
from sitemap_writer.reading.rows import Kind, ReadContext, Row, Skipped, quote
from sitemap_writer.reading.tables import headers
from sitemap_writer.reading.tables.columns import Cells
from sitemap_writer.reading.tables.headers import fold
from sitemap_writer.reading.tables.table import Numbered, table_rows

_SAMPLE_LINES = 200
_SEP_LINE = re.compile(r'"?sep=([^\w"])"?[,;\t ]*', re.I)
TRAILING_COMMENT = re.compile(r"\s#(?:\s|$)|\s\s#")
_STATUS_OR_NAME = re.compile(r"[2-5][01][0-9]|429|[A-Z][a-z]+")


class _Evidence(IntEnum):
    """How sure it is that a character separates columns."""

    NONE = 0
    POSSIBLE = 1
    LIKELY = 2
    CLEAR = 3
    HEADER = 4


def read_lines(lines: Iterator[str], context: ReadContext) -> tuple[Kind, Iterator[Row | Skipped]]:
    delimiter, lines = find_delimiter(lines, context)
    if delimiter:
        return "table", table_rows(csv_rows(lines, delimiter, context.name), context)
    if context.column is not None:
        cells = ((number, [tidy(line)]) for number, line in enumerate(lines, 1))
        return "table", table_rows(cells, context)
    return "text", _list_rows(lines, context)


def find_delimiter(lines: Iterator[str], context: ReadContext) -> tuple[str | None, Iterator[str]]:
    """The delimiter, or None for a plain list, and the lines again."""
    head = list(islice(lines, _SAMPLE_LINES))
    if head and (stated := _SEP_LINE.fullmatch(head[0])):
        return stated[1], chain([""], head[1:], lines)
    sample = [line + "\n" for line in head if line.strip() and not _is_comment(line)]
    scores = {delimiter: _score(sample, delimiter) for delimiter in "\t;,|"}
    best = max(scores, key=scores.__getitem__)
    evidence = scores[best][0]
    if evidence is _Evidence.NONE:
        return None, chain(head, lines)
    if context.column is not None or evidence >= _Evidence.CLEAR:
        return best, chain(head, lines)
    if evidence is _Evidence.LIKELY:
        context.note(
            f"each line was split at {best!r}. If that is part of the URLs, "
            "put the header 'URL' on the first line."
        )
        return best, chain(head, lines)
    if len(sample) > 1 and all(best in line for line in sample):
        context.note(
            f"every line holds {best!r}, which was kept as part of the URL. "
            "If it separates columns, add a header row or give --column."
        )
    return None, chain(head, lines)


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


def _score(sample: Sequence[str], delimiter: str) -> tuple[_Evidence, int]:
    """The evidence for a delimiter, and how many cells it makes."""
    try:
        reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
        rows = [[tidy(text) for text in row] for row in reader]
    except csv.Error:
        return _Evidence.NONE, 0
    data = [row for row in rows if any(map(is_url, row)) and not _is_remark(row, delimiter)]
    above = rows[: rows.index(data[0])] if data else rows[:1]
    titles = [row for row in above if row and not _is_remark(row, delimiter)]
    return _evidence(titles, data, delimiter), max(map(len, data), default=0)


def _is_remark(row: Cells, delimiter: str) -> bool:
    """A comment, or a line of a plain list that ends in one."""
    return bool(re.match(r"#.", row[0]) or (delimiter != "\t" and TRAILING_COMMENT.search(row[0])))


def _evidence(above: Sequence[Cells], data: Sequence[Cells], delimiter: str) -> _Evidence:
    header_widths = [len(row) for row in above if not headers.URL.isdisjoint(map(fold, row))]
    if max(header_widths, default=0) > 1:
        return _Evidence.HEADER
    split = [row for row in data if len(row) > 1]
    if delimiter == "\t" and split:
        return _Evidence.CLEAR
    if len(split) * 2 <= len(data):
        return _Evidence.NONE
    has_header = any(len(row) == len(split[0]) for row in above)
    if has_header or sum(not is_url(row[0]) for row in data) * 2 > len(data):
        return _Evidence.CLEAR
    if above and len(above[-1]) == 1 and fold(above[-1][0]) in headers.URL:
        return _Evidence.NONE
    # With no header, every row has to show a cell that is no part of a URL.
    weakest = min(_evidence_in(row[1:]) for row in data)
    return _Evidence.POSSIBLE if weakest is _Evidence.LIKELY and len(data) < 2 else weakest


def _evidence_in(cells: Cells) -> _Evidence:
    if cells and not any(cells):
        return _Evidence.CLEAR
    if any(TRAILING_COMMENT.search(text) for text in cells):
        return _Evidence.POSSIBLE
    if any(" " in text or form_of(text) == "absolute" or is_date(text) for text in cells):
        return _Evidence.CLEAR
    if any(_STATUS_OR_NAME.fullmatch(text) or text.startswith("/") for text in cells):
        return _Evidence.LIKELY
    return _Evidence.POSSIBLE


def _list_rows(lines: Iterable[str], context: ReadContext) -> Iterator[Row | Skipped]:
    found, first_skipped = False, None
    for number, line in enumerate(lines, 1):
        if not line or not (text := tidy(line)).strip(",;") or text.startswith("#"):
            continue
        if "#" in text:
            text = tidy(TRAILING_COMMENT.split(text)[0])
        if not found and fold(text) in headers.URL and not is_url(text):
            continue
        url = resolve(text, number, context)
        if isinstance(url, Skipped):
            first_skipped = first_skipped or url
            yield url
        else:
            found = True
            yield Row(url, number)
    if first_skipped and not found:
        raise SitemapError(
            f"{context.name} holds no URLs: line {first_skipped.line} is "
            f"{quote(first_skipped.text)}. Write one a line, as https://example.com/page or /page."
        )
