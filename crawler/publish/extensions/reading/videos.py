"""A page's videos, from JSON-LD, Open Graph and video elements."""

import re

from msgspec.structs import astuple
from selectolax.lexbor import LexborNode

from crawler.page.json_ld import Entity
from crawler.page.parsed import ParsedPage
from crawler.publish.extensions.facts import VideoFacts
from crawler.publish.extensions.reading.metadata import (
    Metadata,
    media_url,
    moment,
    plain,
    unescaped,
)

_MAX_VIDEOS = 100
_TAG = r"(?i)</?(?:p|br|div|span|a|b|i|em|strong)\b[^<>]*>"
_IS_FILE = re.compile(r"(?i)[^?]*\.(?:mp4|m4v|webm|ogv|mov|mkv|mpe?g|m3u8|avi|wmv)(?:\?|$)").match
_DURATION = (
    r"(?a)P(?:0+[YM])*(?:(\d{1,5})D)?T(?:(\d{1,5})H)?(?:(\d{1,5})M)?(?:(\d{1,7})(?:\.\d*)?S)?"
)


def read_videos(page: ParsedPage, metadata: Metadata) -> tuple[VideoFacts, ...]:
    """A video that is described twice comes once; the first source to give a field counts."""
    videos: list[VideoFacts] = []
    if b"VideoObject" in page.html:
        for entity in metadata.of_type("VideoObject")[:_MAX_VIDEOS]:
            if not entity.keys() <= {"@type", "@id"}:  # a mere reference
                _add(videos, _from_json_ld(page, metadata, entity))
    if b"og:video" in page.html and (shared := _from_open_graph(page, metadata)):
        # Open Graph repeats the page's main video, often with a player of its own.
        if len(videos) == 1:
            videos[0] = _filled(videos[0], shared)
        elif not videos or any(_is_same(video, shared) for video in videos):
            _add(videos, shared)
    for node in metadata.tree.tags("video")[:_MAX_VIDEOS]:
        if "autoplay" in node.attributes and "controls" not in node.attributes:
            continue  # a moving backdrop
        shown = _from_element(page, metadata, node, {video.content for video in videos})
        # A script fills an element that has no address, most likely with a video named above.
        if shown.content or not videos:
            _add(videos, shown)
    return tuple(videos)


def duration_seconds(text: str) -> int | None:
    """From an ISO 8601 duration, or a plain number of seconds."""
    if re.fullmatch(r"[0-9]{1,7}", text):
        return int(text)
    if not (match := re.fullmatch(_DURATION, text.upper())):
        return None
    days, hours, minutes, seconds = map(int, match.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds


def _from_json_ld(page: ParsedPage, metadata: Metadata, entity: Entity) -> VideoFacts:
    def text(key: str) -> str:
        return metadata.value(entity, key, "url", "contentUrl")

    return VideoFacts(
        title=unescaped(text("name") or text("headline")),
        description=unescaped(re.sub(_TAG, " ", text("description"))),
        thumbnail=media_url(page, text("thumbnailUrl") or text("thumbnail") or text("image")),
        content=_address(page, text("contentUrl")),
        player=_address(page, text("embedUrl")),
        seconds=duration_seconds(text("duration")),
        published=moment(text("uploadDate") or text("datePublished")),
    )


def _from_open_graph(page: ParsedPage, metadata: Metadata) -> VideoFacts | None:
    meta = metadata.meta
    url = _address(page, meta("og:video:secure_url", "og:video:url", "og:video"))
    if not url:
        return None
    is_file = meta("og:video:type").startswith("video/") or _IS_FILE(url)
    return VideoFacts(
        title=metadata.title,
        description=metadata.description,
        thumbnail=media_url(page, meta("og:image:secure_url", "og:image", "og:image:url")),
        content=url if is_file else "",
        player="" if is_file else url,
        seconds=duration_seconds(meta("video:duration", "og:video:duration")),
        published=moment(meta("video:release_date")),
    )


def _from_element(
    page: ParsedPage, metadata: Metadata, node: LexborNode, known: set[str]
) -> VideoFacts:
    attributes, parent = node.attributes, node.parent
    written = (
        source.attributes.get("src") or source.attributes.get("data-src")
        for source in (node, *node.css("source"))
    )
    urls = [url for address in written if (url := _address(page, address))]
    caption = parent.css_first("figcaption") if parent and parent.tag == "figure" else None
    return VideoFacts(
        title=plain(attributes.get("title") or attributes.get("aria-label") or metadata.title),
        description=plain(caption.text() if caption else "") or metadata.description,
        thumbnail=media_url(page, attributes.get("poster") or attributes.get("data-poster")),
        content=next((url for url in urls if url in known), urls[0] if urls else ""),
    )


def _address(page: ParsedPage, written: str | None) -> str:
    """Engines refuse a video whose address is that of its page."""
    url = media_url(page, written)
    return "" if url == page.url else url


def _add(videos: list[VideoFacts], new: VideoFacts) -> None:
    for at, video in enumerate(videos):
        if _is_same(video, new):
            videos[at] = _filled(video, new)
            return
    videos.append(new)


def _is_same(first: VideoFacts, second: VideoFacts) -> bool:
    if first.content and second.content:
        return first.content == second.content
    if first.player and second.player:
        return first.player == second.player
    return bool(first.thumbnail) and first.thumbnail == second.thumbnail


def _filled(video: VideoFacts, other: VideoFacts) -> VideoFacts:
    return VideoFacts(*(a or b for a, b in zip(astuple(video), astuple(other), strict=True)))
