"""Checks one file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import BinaryIO

from sitemap_writer import limits
from sitemap_writer.checking import structure
from sitemap_writer.checking.alternates import HreflangLinks
from sitemap_writer.checking.extensions import extension_problems, media_problems
from sitemap_writer.checking.findings import Finding, FindingLog, Located
from sitemap_writer.checking.pages import SeenPages
from sitemap_writer.checking.values import inspect_url
from sitemap_writer.errors import SitemapError
from sitemap_writer.reading.rows import Kind, quote
from sitemap_writer.reading.source import Source, TooLargeError
from sitemap_writer.reading.xml.document import (
    ENTRY_TAGS,
    KINDS,
    Document,
    Node,
    XmlError,
    address_of,
    wrong_root,
)
from sitemap_writer.scope import is_outside

_SAME_DATE_FROM = 3
_FORMATS = {"urlset": "xml", "index": "xml", "text": "txt", "rss": "rss", "atom": "atom"}
_OTHER_FILES = {"html": "an HTML page", "json": "JSON", "zip": "a zip file or a workbook"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """What differs from one engine to the next."""

    max_urls: int = limits.MAX_URLS_PER_FILE
    max_bytes: int = limits.MAX_BYTES_PER_FILE
    formats: frozenset[str] = frozenset(_FORMATS.values())  # as in `Engine.formats`


@dataclass(frozen=True, slots=True)
class CheckContext:
    """What the files of one check share."""

    rules: Rules
    now: datetime
    log: FindingLog
    pages: SeenPages
    alternates: HreflangLinks


class FileCheck:
    """Checks one file as it streams by. A fault in the file is a finding, never an exception.

    `folder` is the address of the file's folder, where that is known.
    """

    def __init__(self, name: str, context: CheckContext, folder: str | None) -> None:
        self.kind: Kind | None = None
        self.entries = 0
        self.children: list[tuple[str, int]] = []  # an index's URLs, with their lines
        self.outside = 0  # pages outside the folder
        self.first_outside: tuple[str, int] | None = None
        self._folder = folder
        self._name = name
        self._context = context
        self._news = 0
        self._dates: set[str] = set()  # two are enough to show that they differ

    def check(self, stream: BinaryIO) -> Iterator[Finding]:
        log = self._context.log
        try:
            source = Source(stream, "The file")
            if (shape := source.shape) in _OTHER_FILES:
                self._add(None, "not-a-sitemap", f"This is {_OTHER_FILES[shape]}, not a sitemap.")
                return
            try:
                yield from self._xml(source) if shape == "xml" else self._text(source)
            except XmlError as error:
                self._add(error.line, "malformed-xml", error.problem)
            else:
                self._check_whole(source)
            self._add_all(structure.encoding_problems(source))
        except SitemapError as error:
            code = "too-large" if isinstance(error, TooLargeError) else "unreadable"
            self._add(None, code, str(error))
        yield from log.take()

    def _text(self, source: Source) -> Iterator[Finding]:
        self.kind = "text"
        for number, line in enumerate(source.lines(), 1):
            if text := line.strip():
                if url := self._address(text, number):
                    self._page(url, number, "text")
                yield from self._context.log.take()

    def _xml(self, source: Source) -> Iterator[Finding]:
        document = Document(source.decoder.blocks(), source.name)
        self.kind = kind = KINDS.get(document.root.tag)
        if kind is None:
            self._add(document.root.line, "not-a-sitemap", wrong_root(document.root))
            return
        is_feed = kind in ("rss", "atom")
        self._add_all(structure.root_problems(document))
        for node in document:
            if node.tag == ENTRY_TAGS[kind]:
                self._entry(node, kind)
            elif not is_feed and ":" not in node.tag:
                message = f"{quote(node.tag)} is not allowed in <{document.root.tag}>."
                self._add(node.line, "unexpected-element", message)
            yield from self._context.log.take()
        self._add_all(structure.namespace_problems(document))

    def _entry(self, entry: Node, kind: Kind) -> None:
        context = self._context
        text, line = address_of(entry)
        url = self._address(text, line)
        self._add_all(structure.element_problems(entry, context.now))
        group: str = kind
        if kind == "urlset":
            if len(self._dates) < 2:
                # To the minute: a generator's clock moves on as it writes.
                self._dates.add(entry.text_of("lastmod")[:16])
            if extensions := {node.tag for node in entry.children if ":" in node.tag}:
                self._add_all(extension_problems(entry, url, context.now))
                if url and "xhtml:link" in extensions:
                    self._add_all(context.alternates.add(entry, url, self._name))
                if "news:news" in extensions:
                    self._news += 1
                    group = "news"
        elif kind == "rss":
            self._add_all(media_problems(entry))
        if url and kind != "index":
            self._page(url, line, group)
        elif url and len(self.children) < limits.MAX_FILES_PER_INDEX:
            self.children.append((url, line))

    def _page(self, url: str, line: int, group: str) -> None:
        self._context.pages.add(url, self._name, line, group)
        if self._folder and is_outside(url, self._folder):
            self.outside += 1
            self.first_outside = self.first_outside or (url, line)

    def _address(self, text: str, line: int) -> str | None:
        self.entries += 1
        if not text:
            self._add(line, "missing-url", "This entry has no URL.")
            return None
        url, problems = inspect_url(text)
        for code, message in problems:
            self._add(line, code, message)
        return url

    def _check_whole(self, source: Source) -> None:
        rules, size = self._context.rules, source.size
        if self.kind and _FORMATS[self.kind] not in rules.formats:
            message = f"The engine takes {', '.join(sorted(rules.formats))}, not {self.kind}."
            self._add(None, "unsupported-format", message)
        most = limits.MAX_FILES_PER_INDEX if self.kind == "index" else rules.max_urls
        if self.entries > most:
            message = f"{self.entries:,} URLs; a file may hold {most:,}. Split it."
            self._add(None, "too-many-urls", message)
        if size > rules.max_bytes:
            message = f"{size:,} bytes uncompressed; a file may hold {rules.max_bytes:,}. Split it."
            self._add(None, "too-large", message)
        if self._news > limits.MAX_NEWS_PER_FILE:
            message = f"{self._news:,} articles; a file may hold {limits.MAX_NEWS_PER_FILE:,}."
            self._add(None, "bad-news", message)
        if self.kind and not self.entries:
            if self.kind in ("rss", "atom") or b"/sitemap-news/" in source.head:
                self._add(None, "empty", "The file lists no URLs.")
            else:
                self._add(None, "no-urls", "The file lists no URLs. Fill it, or stop naming it.")
        if self.entries >= _SAME_DATE_FROM and len(self._dates) == 1 and "" not in self._dates:
            message = (
                f"Every URL has the lastmod {quote(self._dates.pop())}. If that is when the file "
                "was made, leave it out: engines stop trusting such dates."
            )
            self._add(None, "same-date", message)

    def _add(self, line: int | None, code: str, message: str) -> None:
        self._context.log.add(self._name, line, code, message)

    def _add_all(self, problems: Iterable[Located]) -> None:
        for line, code, message in problems:
            self._add(line, code, message)
