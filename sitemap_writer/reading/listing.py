"""The one way in: finds a file's format from its content and hands it to that reader."""

from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.addresses import site_url
from sitemap_writer.reading.decoding import is_encoding
from sitemap_writer.reading.rows import Kind, ReadContext, Row, Skipped
from sitemap_writer.reading.source import Source
from sitemap_writer.reading.tables.delimited import read_lines
from sitemap_writer.reading.tables.table import table_rows
from sitemap_writer.reading.xml.document import KINDS, Document, XmlError, wrong_root
from sitemap_writer.reading.xml.entries import xml_rows

MAX_SKIPPED_KEPT = 100
_MAX_SKIPPED_TEXT = 200


class Listing:
    """A file's URLs, streamed: iterate once, while the stream is open.

    After that, `skipped` holds the first rows that had no usable URL, `skipped_count` counts
    them all, and `notes` tells of choices that the user should hear of.
    """

    def __init__(self, source: Source, context: ReadContext) -> None:
        self.name = context.name
        self.kind, items = _open(source, context)
        self.skipped: list[Skipped] = []
        self.skipped_count = 0
        self.notes = context.notes
        self._rows = self._sift(items, source, context)

    def __iter__(self) -> Iterator[Row]:
        return self._rows

    def _sift(
        self, items: Iterator[Row | Skipped], source: Source, context: ReadContext
    ) -> Iterator[Row]:
        for item in items:
            if isinstance(item, Row):
                yield item
                continue
            self.skipped_count += 1
            if len(self.skipped) < MAX_SKIPPED_KEPT:
                text = "".join(c if c.isprintable() else " " for c in item.text[:_MAX_SKIPPED_TEXT])
                self.skipped.append(replace(item, text=text))
        if source.shape != "zip":
            context.note_guess(source.decoder.guessed)


def read_urls(
    stream: BinaryIO,
    *,
    name: str,
    base: str | None = None,
    column: str | None = None,
    with_dates: bool = False,
    encoding: str | None = None,
) -> Listing:
    """Read a list, table, sitemap or feed. SitemapError may come now or while iterating.

    `name` is for messages. Paths resolve against `base`. `column` picks a table's URL column by
    header, letter or number. `with_dates` reads a table's lastmod column, and makes a lastmod
    that is unreadable or ambiguous an error in any format. `encoding` is that of text which is
    not marked as Unicode; without it, what is not UTF-8 is guessed at, with a note.
    """
    check_encoding(encoding)
    context = ReadContext(name, site_url(base) if base else None, column, with_dates, encoding)
    return Listing(Source(stream, name, encoding), context)


def check_encoding(encoding: str | None) -> None:
    if encoding and not is_encoding(encoding):
        raise SitemapError(f"{encoding!r} is no encoding. Name one such as windows-1250.")


def _open(source: Source, context: ReadContext) -> tuple[Kind, Iterator[Row | Skipped]]:
    match source.shape:
        case "text":
            return read_lines(source.lines(), context)
        case "xml":
            document = Document(source.decoder.blocks(), context.name)
            if (kind := KINDS.get(document.root.tag)) is None:
                raise XmlError(context.name, document.root.line, wrong_root(document.root))
            return kind, xml_rows(document, kind, context)
        case "zip":
            from sitemap_writer.reading.tables.archives import archive_cells

            return "table", table_rows(archive_cells(source, context), context)
        case shape:
            what = "an HTML page" if shape == "html" else "JSON"
            raise SitemapError(
                f"{context.name} is {what}, not a list of URLs. "
                "Give a sitemap, a feed, a spreadsheet or a text file with one URL a line."
            )
