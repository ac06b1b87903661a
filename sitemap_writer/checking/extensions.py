"""Google's rules for images, videos and news."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from sitemap_writer import limits
from sitemap_writer.checking.findings import Located
from sitemap_writer.checking.values import date_problem, inspect_url, w3c_moment
from sitemap_writer.reading.rows import quote
from sitemap_writer.reading.xml.document import Node
from sitemap_writer.reading.xml.entries import media_videos

_MAX_VIDEO_TAGS = 32
_MAX_UPLOADER = 255
_RETIRED = {
    *(f"image:{tag}" for tag in ("caption", "title", "geo_location", "license")),
    *(f"video:{tag}" for tag in ("category", "gallery_loc", "price", "tvshow")),
}
_YES_OR_NO = ("video:family_friendly", "video:requires_subscription", "video:live")
_NEWS_LANGUAGE = re.compile(r"[a-z]{2,3}|zh-cn|zh-tw", re.I)


def extension_problems(entry: Node, page: str | None, now: datetime) -> Iterator[Located]:
    """The faults in the image, video and news elements of one `<url>`."""
    images = 0
    for node in entry.children:
        if node.tag == "image:image":
            images += 1
            yield from _required(node, "bad-image", "image:loc")
            yield from _addresses(node, "bad-image", "image:loc")
        elif node.tag == "video:video":
            yield from _video(node, page)
        elif node.tag == "news:news":
            yield from _news(node, now)
        elif node.tag.startswith(("image:", "video:", "news:")):
            prefix = node.tag.partition(":")[0]
            message = f"{quote(node.tag)} belongs inside <{prefix}:{prefix}>."
            yield node.line, f"bad-{prefix}", message
        for child in node.children:
            if child.tag in _RETIRED:
                yield child.line, "retired-element", f"Google no longer reads <{child.tag}>."
    if images > limits.MAX_IMAGES_PER_URL:
        message = f"{images:,} images; a URL may have {limits.MAX_IMAGES_PER_URL:,}."
        yield entry.line, "bad-image", message


def media_problems(item: Node) -> Iterator[Located]:
    """The faults in the videos of one mRSS item."""
    for content, parts in media_videos(item):
        texts = {tag: node.attributes.get("url", node.text) for tag, node in parts.items()}
        texts["media:content"] = content.attributes.get("url", "")
        for tag in ("media:title", "media:description", "media:thumbnail"):
            if not texts.get(tag):
                yield content.line, "bad-video", f"The video needs <{tag}>."
        if not (texts["media:content"] or texts.get("media:player")):
            yield content.line, "bad-video", "The video needs a url or a <media:player>."
        for tag in ("media:content", "media:player", "media:thumbnail"):
            yield from _address(content.line, "bad-video", tag, texts.get(tag, ""))
        yield from _video_sizes(
            content.line,
            texts.get("media:title", ""),
            texts.get("media:description", ""),
            content.attributes.get("duration", ""),
        )


def _required(node: Node, code: str, *tags: str) -> Iterator[Located]:
    for tag in tags:
        if not node.text_of(tag):
            yield node.line, code, f"<{node.tag}> needs <{tag}>."


def _addresses(node: Node, code: str, *tags: str) -> Iterator[Located]:
    for child in node.children:
        if child.tag in tags:
            yield from _address(child.line, code, child.tag, child.text)


def _address(line: int, code: str, tag: str, text: str) -> Iterator[Located]:
    if text:
        url, problems = inspect_url(text)
        for own_code, message in problems:
            if own_code != "url-fragment":  # players take a start time there
                yield line, own_code if url else code, f"<{tag}> {message}"


def _video(video: Node, page: str | None) -> Iterator[Located]:
    sources = ("video:content_loc", "video:player_loc")
    yield from _required(
        video, "bad-video", "video:thumbnail_loc", "video:title", "video:description"
    )
    yield from _addresses(video, "bad-video", "video:thumbnail_loc", *sources)
    if not any(map(video.text_of, sources)):
        yield video.line, "bad-video", "The video needs <video:content_loc> or <video:player_loc>."
    yield from _video_sizes(
        video.line, *map(video.text_of, ("video:title", "video:description", "video:duration"))
    )
    if sum(node.tag == "video:tag" for node in video.children) > _MAX_VIDEO_TAGS:
        yield video.line, "bad-video", f"A video may have {_MAX_VIDEO_TAGS} tags."
    for node in video.children:
        if (
            node.tag in sources
            and page
            and "#" not in node.text
            and inspect_url(node.text)[0] == page
        ):
            yield node.line, "bad-video", f"<{node.tag}> must not be the page's own URL."
        elif expected := _expected_of(node):
            yield node.line, "bad-video", f"<{node.tag}> {quote(node.text)} should be {expected}."


def _expected_of(node: Node) -> str | None:
    """What an optional video element should hold, if it does not."""
    if node.tag == "video:rating" and not re.fullmatch(r"[0-4](\.\d+)?|5(\.0+)?", node.text):
        return "from 0.0 to 5.0"
    if node.tag == "video:uploader" and len(node.text) > _MAX_UPLOADER:
        return f"{_MAX_UPLOADER} characters at most"
    if node.tag in _YES_OR_NO and node.text.lower() not in ("yes", "no"):
        return "yes or no"
    if node.tag in ("video:publication_date", "video:expiration_date"):
        return None if w3c_moment(node.text) else "a date such as 2024-05-31"
    return None


def _video_sizes(line: int, title: str, description: str, duration: str) -> Iterator[Located]:
    if len(title) > limits.MAX_VIDEO_TITLE:
        yield line, "long-video-title", f"The title is over {limits.MAX_VIDEO_TITLE} characters."
    if len(description) > limits.MAX_VIDEO_DESCRIPTION:
        message = f"The description is over {limits.MAX_VIDEO_DESCRIPTION:,} characters."
        yield line, "bad-video", message
    seconds = int(duration) if re.fullmatch(r"[0-9]{1,9}", duration) else 0
    if duration and not 1 <= seconds <= limits.MAX_VIDEO_SECONDS:
        message = f"The duration {quote(duration)} should be 1 to {limits.MAX_VIDEO_SECONDS:,} s."
        yield line, "bad-video", message


def _news(news: Node, now: datetime) -> Iterator[Located]:
    yield from _required(news, "bad-news", "news:publication_date", "news:title")
    if publication := news.find("news:publication"):
        yield from _required(publication, "bad-news", "news:name", "news:language")
        language = publication.text_of("news:language")
        if language and not _NEWS_LANGUAGE.fullmatch(language):
            message = f"The language {quote(language)} should be 2 or 3 letters, zh-cn or zh-tw."
            yield publication.line, "bad-news", message
    else:
        yield news.line, "bad-news", "<news:news> needs <news:publication>."
    if (node := news.find("news:publication_date")) and node.text:
        # A date with no time lasts until the end of its day.
        allowed = timedelta(days=limits.NEWS_DAYS + ("T" not in node.text))
        if problem := date_problem(node.tag, node.text, now):
            yield node.line, *problem
        elif (published := w3c_moment(node.text)) and now - published > allowed:
            yield node.line, "old-news", f"The article is over {limits.NEWS_DAYS} days old."
