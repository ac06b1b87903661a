"""RSS 2.0, Media RSS and Atom 1.0: the pages that changed last."""

import heapq
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from sitemap_writer import limits
from sitemap_writer.entries import Entry, Video
from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import escape_url, xml_text, xml_url
from sitemap_writer.formats.markup import XML_START, as_utc, site_title, site_url, w3c_date
from sitemap_writer.formats.urlset import check_video
from sitemap_writer.layout import Layout

MAX_FEED_PAGES = 1_000

_ATOM = "http://www.w3.org/2005/Atom"


class _FeedItem(NamedTuple):
    """Sorts by date, undated pages lowest, and then against the order of arrival."""

    timestamp: float
    rank: int
    loc: str
    title: str | None
    moment: datetime | None
    videos: tuple[Video, ...]


class Feed:
    """Keeps the newest pages of a stream."""

    def __init__(self, kind: str, layout: Layout) -> None:
        self.kind = kind
        self.name = f"{layout.name}.{kind}"
        self._layout = layout
        self._room = min(MAX_FEED_PAGES, layout.max_urls)
        self._newest: list[_FeedItem] = []
        self._rank = 0

    def add(self, entry: Entry, loc: str) -> None:
        changed = entry.lastmod or (entry.first_seen if self.kind == "atom" else None)
        if (self.kind == "atom" and not changed) or (self.kind == "mrss" and not entry.videos):
            return
        moment = as_utc(changed) if changed else None
        timestamp = moment.timestamp() if moment else float("-inf")
        is_full = len(self._newest) == self._room
        if is_full and timestamp <= self._newest[0].timestamp:
            return
        self._rank -= 1
        page = _FeedItem(timestamp, self._rank, loc, entry.title, moment, entry.videos)
        (heapq.heapreplace if is_full else heapq.heappush)(self._newest, page)

    def render(self) -> tuple[bytes, int]:
        """The document, and how many pages fitted in it."""
        pages = sorted(self._newest, reverse=True)
        head, tail = self._atom_frame(pages) if self.kind == "atom" else self._rss_frame()
        render_item = {"rss": _rss_item, "atom": _atom_entry, "mrss": _media_items}[self.kind]
        room = self._layout.max_bytes - len(head.encode()) - len(tail)
        items = []
        for page in pages:
            item = render_item(page)
            room -= len(item.encode())
            if room < 0:
                break
            items.append(item)
        if room < 0 and not items:
            raise SitemapError(
                f"{self.name} cannot hold one page in {self._layout.max_bytes:,} bytes. "
                "Allow larger files."
            )
        return f"{head}{''.join(items)}{tail}".encode(), len(items)

    def _rss_frame(self) -> tuple[str, str]:
        title = xml_text(site_title(self._layout))
        is_media = self.kind == "mrss"
        media = ' xmlns:media="http://search.yahoo.com/mrss/"' if is_media else ""
        return (
            f'{XML_START}<rss version="2.0" xmlns:atom="{_ATOM}"{media}>\n<channel>\n'
            f"<title>{title}</title>\n<link>{xml_url(site_url(self._layout))}</link>\n"
            f"<description>{'Videos' if is_media else 'Recent changes'}</description>\n"
            f'<atom:link rel="self" type="application/rss+xml" href="{self._address()}"/>\n',
            "</channel>\n</rss>\n",
        )

    def _atom_frame(self, pages: list[_FeedItem]) -> tuple[str, str]:
        if not pages or pages[0].moment is None:
            raise SitemapError(
                "An Atom feed needs dates, and no page has one. "
                "Give the pages a lastmod, or use the rss format."
            )
        title = xml_text(site_title(self._layout))
        return (
            f'{XML_START}<feed xmlns="{_ATOM}">\n<id>{self._address()}</id>\n'
            f"<title>{title}</title>\n<updated>{w3c_date(pages[0].moment)}</updated>\n"
            f"<author><name>{title}</name></author>\n"
            f'<link href="{xml_url(site_url(self._layout))}"/>\n'
            f'<link rel="self" type="application/atom+xml" href="{self._address()}"/>\n',
            "</feed>\n",
        )

    def _address(self) -> str:
        return xml_url(self._layout.url_of(self.name))


def _title(page: _FeedItem) -> str:
    return xml_text(page.title or "") or xml_url(page.loc)


def _atom_entry(page: _FeedItem) -> str:
    loc = xml_url(page.loc)
    updated = f"<updated>{w3c_date(page.moment)}</updated>" if page.moment else ""
    return (
        f'<entry><id>{loc}</id><title>{_title(page)}</title><link href="{loc}"/>{updated}</entry>\n'
    )


def _rss_item(page: _FeedItem, media: str = "") -> str:
    from email.utils import format_datetime

    loc, title = xml_url(page.loc), _title(page)
    dated = f"<pubDate>{format_datetime(page.moment, usegmt=True)}</pubDate>" if page.moment else ""
    return (
        f"<item><title>{title}</title><link>{loc}</link><description>{_as_html(title)}"
        f"</description><guid>{loc}</guid>{dated}{media}</item>\n"
    )


def _as_html(escaped: str) -> str:
    """Readers take an RSS description for HTML, so text in it is escaped twice."""
    return escaped.replace("&amp;", "&amp;amp;").replace("&lt;", "&amp;lt;")


def _media_items(page: _FeedItem) -> str:
    return _rss_item(page, "".join(part for video in page.videos for part in _media(video, page)))


def _media(video: Video, page: _FeedItem) -> Iterator[str]:
    check_video(video, page.loc)
    yield '<media:content medium="video"'
    if video.content_url:
        yield f' url="{xml_url(escape_url(video.content_url))}"'
    if video.seconds and 1 <= video.seconds <= limits.MAX_VIDEO_SECONDS:
        yield f' duration="{video.seconds}"'
    yield ">"
    if video.player_url:
        yield f'<media:player url="{xml_url(escape_url(video.player_url))}"/>'
    title = xml_text(video.title, limits.MAX_VIDEO_TITLE)
    description = xml_text(video.description, limits.MAX_VIDEO_DESCRIPTION)
    yield f'<media:title type="plain">{title}</media:title>'
    yield f'<media:description type="plain">{description}</media:description>'
    yield f'<media:thumbnail url="{xml_url(escape_url(video.thumbnail_url))}"/></media:content>'
