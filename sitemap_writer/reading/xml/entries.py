"""Turns the entries of a sitemap, an index or a feed into rows."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime

from ada_url import join_url

from sitemap_writer.entries import Alternate, News, Video
from sitemap_writer.reading.addresses import form_of, resolve
from sitemap_writer.reading.dates import DaylessDateError, date_error, known_date
from sitemap_writer.reading.rows import Kind, ReadContext, Row, Skipped
from sitemap_writer.reading.xml.document import ENTRY_TAGS, Document, Node, address_of

_DATE_TAGS = {
    "url": ("lastmod",),
    "sitemap": ("lastmod",),
    "item": ("pubDate", "dc:date"),
    "entry": ("updated", "published"),
}


def xml_rows(document: Document, kind: Kind, context: ReadContext) -> Iterator[Row | Skipped]:
    is_feed = kind in ("rss", "atom")
    for node in document:
        if node.tag != ENTRY_TAGS[kind]:
            if not is_feed and ":" not in node.tag:
                yield Skipped(node.line, node.text_of("loc"), f"<{node.tag}> does not belong here")
            continue
        text, line = address_of(node)
        url = resolve(text, line, context) if text else Skipped(line, "", "the entry has no URL")
        if isinstance(url, Skipped):
            yield url
            continue
        row = Row(url, line, _lastmod(node, context), None, kind == "index")
        if is_feed:
            row.title = node.text_of("title") or None
            row.videos = _media(node, url)
        else:
            _add_details(row, node)
        yield row


def _lastmod(entry: Node, context: ReadContext) -> datetime | date | None:
    for tag in _DATE_TAGS[entry.tag]:
        if (node := entry.find(tag)) and node.text:
            try:
                return known_date(node.text)
            except ValueError as error:
                if context.with_dates and not isinstance(error, DaylessDateError):
                    raise date_error(context.name, node.line, node.text, error) from None
    return None


def _add_details(row: Row, entry: Node) -> None:
    for node in entry.children:
        match node.tag:
            case "loc" | "lastmod":
                pass
            case "changefreq":
                row.changefreq = node.text.lower() or None
            case "priority":
                with suppress(ValueError):
                    row.priority = float(node.text) if 0 <= float(node.text) <= 1 else None
            case "xhtml:link":
                code = node.attributes.get("hreflang", "").strip()
                if code and (url := _link(row.url, node.attributes.get("href", ""))):
                    row.alternates += (Alternate(code, url),)
            case "image:image" if url := _link(row.url, node.text_of("image:loc")):
                row.images += (url,)
            case "video:video":
                row.videos += (_video(node, row.url),)
            case "news:news":
                row.news = _news(node)
                row.title = node.text_of("news:title") or None


def _video(node: Node, page: str) -> Video:
    return Video(
        title=node.text_of("video:title"),
        description=node.text_of("video:description"),
        thumbnail_url=_link(page, node.text_of("video:thumbnail_loc")) or "",
        content_url=_link(page, node.text_of("video:content_loc")),
        player_url=_link(page, node.text_of("video:player_loc")),
        seconds=_seconds(node.text_of("video:duration")),
        published=_date(node.text_of("video:publication_date")),
    )


def _news(node: Node) -> News | None:
    publication = node.find("news:publication")
    published = _date(node.text_of("news:publication_date"))
    if publication is None or published is None:
        return None
    return News(
        publication=publication.text_of("news:name"),
        language=publication.text_of("news:language"),
        title=node.text_of("news:title"),
        published=published,
    )


def media_videos(item: Node) -> Iterator[tuple[Node, dict[str, Node]]]:
    """Each video of an mRSS item, with the elements that it has or inherits, by tag."""
    for parent in (item, *(node for node in item.children if node.tag == "media:group")):
        for content in parent.children:
            medium = content.attributes.get("medium") or content.attributes.get("type", "")
            if content.tag != "media:content" or medium.startswith(("image", "audio")):
                continue
            parts = {n.tag: n for n in (*item.children, *parent.children, *content.children)}
            if medium.startswith("video") or parts.keys() & {"media:player", "media:thumbnail"}:
                yield content, parts


def _media(item: Node, page: str) -> tuple[Video, ...]:
    videos = []
    for content, parts in media_videos(item):
        texts = {tag: node.attributes.get("url", node.text) for tag, node in parts.items()}
        videos.append(
            Video(
                title=texts.get("media:title", ""),
                description=texts.get("media:description", ""),
                thumbnail_url=_link(page, texts.get("media:thumbnail", "")) or "",
                content_url=_link(page, content.attributes.get("url", "")),
                player_url=_link(page, texts.get("media:player", "")),
                seconds=_seconds(content.attributes.get("duration", "")),
            )
        )
    return tuple(videos)


def _link(page: str, text: str) -> str | None:
    try:
        url = join_url(page, text) if text.strip() else ""
    except ValueError:
        return None
    return url if form_of(url) == "absolute" else None


def _seconds(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _date(text: str) -> datetime | date | None:
    try:
        return known_date(text)
    except ValueError:
        return None
