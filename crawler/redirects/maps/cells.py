"""A map's rows of cells, from a workbook, from CSV, or from lines typed as `/old -> /new`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice, product

from crawler.redirects.maps.headings import side
from sitemap_writer.reading.addresses import is_url, tidy
from sitemap_writer.reading.rows import ReadContext
from sitemap_writer.reading.source import Source
from sitemap_writer.reading.tables.delimited import TRAILING_COMMENT, csv_rows, find_delimiter
from sitemap_writer.reading.tables.table import Numbered

_SAMPLE_LINES = 200
# Each is legal inside a URL, so it parts two only where a second one starts right after it.
_BETWEEN = re.compile(r"\s*(?:[-=]+>|→)\s*|(?:\s*[,;|]\s*|\s+)(?=/|https?://)", re.IGNORECASE)
_RULE_END = re.compile(r"\s+30[1278]!?;?$")


def numbered_cells(source: Source, context: ReadContext) -> Iterator[Numbered]:
    if source.shape == "zip":
        from sitemap_writer.reading.tables.archives import archive_cells

        yield from archive_cells(source, context)
        return
    # A list of pages doubts a line of two paths, and says so. In a map that is the usual form.
    delimiter, lines = find_delimiter(source.lines(), replace(context, notes=[]))
    head = list(islice(lines, _SAMPLE_LINES))
    lines = chain(head, lines)
    if delimiter := delimiter or _between_headings(head) or _between_urls(head):
        yield from csv_rows(lines, delimiter, context.name)
    else:
        yield from _typed_rows(lines)
    context.note_guess(source.decoder.guessed)


def _between_headings(head: list[str]) -> str | None:
    """What parts "old" from "new" in a header, where the cells below are too plain to tell."""
    for line, delimiter in product(head, "\t;,|"):
        sides = [side(text) for text in line.split(delimiter)]
        if min(sides) < 0 < max(sides) and "/" not in line:
            return delimiter
    return None


def _between_urls(head: list[str]) -> str | None:
    """What makes two URLs of most lines, so that a column of remarks joins neither."""
    lines = [line for line in head if is_url(tidy(line))]
    for delimiter in ";,|":
        pairs = sum(sum(is_url(tidy(x)) for x in line.split(delimiter)) > 1 for line in lines)
        if pairs and pairs * 2 >= len(lines):
            return delimiter
    return None


def _typed_rows(lines: Iterator[str]) -> Iterator[Numbered]:
    texts = (tidy(TRAILING_COMMENT.split(line)[0]) for line in lines)
    head = list(islice(texts, _SAMPLE_LINES))
    widths = [len(cells) for cells in map(_pair, head) if is_url(cells[0])]
    has_pairs = widths.count(2) * 2 >= len(widths)
    for number, text in enumerate(chain(head, texts), 1):
        if text.strip(",;") and not text.startswith("#"):
            yield number, _pair(text) if has_pairs else [text]


def _pair(text: str) -> list[str]:
    return [tidy(part) for part in _BETWEEN.split(_RULE_END.sub("", text), maxsplit=1)]
