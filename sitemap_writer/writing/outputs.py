"""One pass over the entries that feeds every format, and the index that ties them together."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sitemap_writer import limits
from sitemap_writer.entries import Entry
from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import sitemap_url
from sitemap_writer.formats import urlset
from sitemap_writer.formats.index import render_index
from sitemap_writer.formats.markup import as_utc, w3c_date
from sitemap_writer.layout import FEED_FORMATS, Layout
from sitemap_writer.names import Series, news_series, page_series, root_name
from sitemap_writer.writing.chunking import Frame
from sitemap_writer.writing.existing import ExistingFiles
from sitemap_writer.writing.series import SeriesWriter
from sitemap_writer.writing.workspace import SitemapFile, Workspace, explain

if TYPE_CHECKING:
    from sitemap_writer.formats.feeds import Feed
    from sitemap_writer.writing.html_pages import HtmlPages

Dated = list[tuple[SitemapFile, str]]


class Outputs:
    """Every format of one run. Each entry is given once, and nothing is published here."""

    def __init__(
        self, layout: Layout, workspace: Workspace, existing: ExistingFiles, now: datetime
    ) -> None:
        self._layout = layout
        self._workspace = workspace
        self._existing = existing
        self._oldest_news = as_utc(now) - timedelta(days=limits.NEWS_DAYS)
        text = Frame(layout.max_urls, layout.max_bytes)
        xml = text._replace(head=urlset.HEAD, extended_head=urlset.EXTENDED_HEAD, tail=urlset.TAIL)
        self._xml = self._by_section("xml", xml)
        self._text = self._by_section("txt", text)
        self._news = None
        if layout.news:
            most = min(layout.max_urls, limits.MAX_NEWS_PER_FILE)
            frame = xml._replace(max_urls=most, head=urlset.NEWS_HEAD)
            self._news = self._writer(news_series(layout), frame)
        self._feeds: list[Feed] = []
        for kind in filter(layout.formats.__contains__, FEED_FORMATS):
            from sitemap_writer.formats import feeds

            self._feeds.append(feeds.Feed(kind, layout))
            existing.refuse_foreign(self._feeds[-1].name)
        self._html: HtmlPages | None = None
        if "html" in layout.formats:
            from sitemap_writer.writing import html_pages

            self._html = html_pages.HtmlPages(layout, workspace, existing)

    def consume(self, entries: Iterable[Entry]) -> None:
        previous_url = previous_loc = ""
        is_sorted = True
        for entry in entries:
            loc = sitemap_url(entry.url)
            if loc == previous_loc:
                continue
            if is_sorted and entry.url < previous_url:
                is_sorted = False
                for writer in (*self._xml.values(), *self._text.values(), self._news):
                    if writer:
                        writer.chunker.forget_published_starts()
            previous_url, previous_loc = entry.url, loc
            # Only our own I/O is explained: an error from `entries` is the caller's.
            try:
                self._add(entry, loc)
            except OSError as error:
                raise explain(error, self._workspace.folder) from error
        if not previous_loc:
            raise SitemapError(
                "There are no URLs to write, and an empty sitemap is not valid. Give at least one."
            )

    def stage(self) -> tuple[list[SitemapFile], str]:
        """Write every file. Returns them, and the name of the one to announce."""
        layout = self._layout
        text = _stage_all(self._text.values())
        news = _stage_all([self._news] if self._news else [])
        feeds = [(self._stage_feed(feed), "") for feed in self._feeds]
        html = self._html.stage() if self._html else []
        needs_index = bool(layout.news or layout.extra_sitemaps) or len(text) > 1
        xml = self._stage_xml(needs_index)
        pages = xml or text or feeds[:1]
        files = [file for file, _ in xml + news + text + feeds] + html
        if xml:
            needs_index = xml[0][0].name != root_name(layout)
        elif text:
            # Once an index of ours has been announced for the text files, it stays.
            indexed = {*self._existing.index.text_files} & {*self._existing.index.listed}
            needs_index = needs_index or bool(layout.sections or indexed)
        if not needs_index:
            return files, (pages[0][0] if pages else html[0]).name
        if not xml:
            self._existing.refuse_foreign(root_name(layout))
        return [*files, self._stage_index(pages + news, text)], root_name(layout)

    def _add(self, entry: Entry, loc: str) -> None:
        section = self._layout.section_of(entry.url) if self._layout.sections else ""
        lastmod = w3c_date(entry.lastmod) if entry.lastmod else ""
        if self._xml:
            is_extended = bool(entry.alternates or entry.images or entry.videos)
            extensions = urlset.extension_elements(entry) if is_extended else ""
            record = urlset.url_element(entry, loc, lastmod, extensions)
            self._xml[section].chunker.add(loc, record, lastmod, is_extended)
        if self._text:
            self._text[section].chunker.add(loc, f"{loc}\n".encode(), lastmod)
        if self._news and entry.news and as_utc(entry.news.published) >= self._oldest_news:
            record = urlset.url_element(entry, loc, lastmod, urlset.news_element(entry.news))
            self._news.chunker.add(loc, record, max(lastmod, w3c_date(entry.news.published)))
        for feed in self._feeds:
            feed.add(entry, loc)
        if self._html:
            self._html.add(loc, entry.title, lastmod, section)

    def _stage_xml(self, needs_index: bool) -> Dated:
        layout = self._layout
        if not self._xml or needs_index or layout.gzip or layout.sections:
            return _stage_all(self._xml.values())
        writer = self._xml[""]
        chunks = writer.chunker.chunks()
        if len(chunks) > 1:
            return writer.stage(chunks)
        content = writer.chunker.content(chunks[0])
        return [(self._workspace.add(root_name(layout), content, chunks[0].urls), "")]

    def _stage_feed(self, feed: "Feed") -> SitemapFile:
        document, pages = feed.render()
        return self._workspace.add(feed.name, [document], pages)

    def _stage_index(self, listed: Dated, text: Dated) -> SitemapFile:
        layout = self._layout
        lastmods = {layout.url_of(file.name): lastmod for file, lastmod in listed}
        for url in joined_sitemaps(layout.extra_sitemaps, layout):
            lastmods.setdefault(url, "")
        document = render_index(lastmods, [file.name for file, _ in text])
        return self._workspace.add(root_name(layout), [document], len(lastmods), is_index=True)

    def _by_section(self, extension: str, frame: Frame) -> dict[str, SeriesWriter]:
        if extension not in self._layout.formats:
            return {}
        names = dict.fromkeys(["", *(section.name for section in self._layout.sections)])
        return {
            name: self._writer(page_series(self._layout, extension, name), frame) for name in names
        }

    def _writer(self, series: Series, frame: Frame) -> SeriesWriter:
        return SeriesWriter(series, frame, self._layout.gzip, self._workspace, self._existing)


def joined_sitemaps(urls: Iterable[str], layout: Layout) -> list[str]:
    """Other people's sitemaps as the index will list them."""
    escaped = list(dict.fromkeys(map(sitemap_url, urls)))
    own_address = layout.url_of(root_name(layout))
    if own_address in escaped:
        raise SitemapError(
            f"{own_address} would be an index that lists itself. "
            "Leave it out, or give the index another name (--name)."
        )
    return escaped


def _stage_all(writers: Iterable[SeriesWriter]) -> Dated:
    return [dated for writer in writers for dated in writer.stage(writer.chunker.chunks())]
