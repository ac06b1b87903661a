"""The XML URL set, with its hreflang, image, video and news extensions."""

from sitemap_writer import limits
from sitemap_writer.entries import Entry, News, Video
from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import clean_text, escape_url, xml_text, xml_url
from sitemap_writer.formats.markup import SITEMAP_NAMESPACE, XML_START, w3c_date

_OPEN = f'{XML_START}<urlset xmlns="{SITEMAP_NAMESPACE}"'
_GOOGLE = "http://www.google.com/schemas"

HEAD = f"{_OPEN}>\n".encode()
EXTENDED_HEAD = (
    f'{_OPEN} xmlns:xhtml="http://www.w3.org/1999/xhtml"'
    f' xmlns:image="{_GOOGLE}/sitemap-image/1.1" xmlns:video="{_GOOGLE}/sitemap-video/1.1">\n'
).encode()
NEWS_HEAD = f'{_OPEN} xmlns:news="{_GOOGLE}/sitemap-news/0.9">\n'.encode()
TAIL = b"</urlset>\n"

CHANGE_FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")


def url_element(entry: Entry, loc: str, lastmod: str, extensions: str) -> bytes:
    """One page on one line, in the order that the schema demands."""
    body = f"<lastmod>{lastmod}</lastmod>" if lastmod else ""
    if entry.changefreq is not None or entry.priority is not None:
        body += _hints(entry)
    return f"<url><loc>{xml_url(loc)}</loc>{body}{extensions}</url>\n".encode()


def extension_elements(entry: Entry) -> str:
    parts = [
        f'<xhtml:link rel="alternate" hreflang="{xml_text(alternate.hreflang)}"'
        f' href="{_address(alternate.url)}"/>'
        for alternate in entry.alternates
    ]
    parts += [
        f"<image:image><image:loc>{_address(image)}</image:loc></image:image>"
        for image in entry.images[: limits.MAX_IMAGES_PER_URL]
    ]
    parts += [_video(video, entry.url) for video in entry.videos]
    return "".join(parts)


def news_element(news: News) -> str:
    return (
        "<news:news><news:publication>"
        f"<news:name>{xml_text(news.publication)}</news:name>"
        f"<news:language>{xml_text(_news_language(news.language))}</news:language>"
        "</news:publication>"
        f"<news:publication_date>{w3c_date(news.published)}</news:publication_date>"
        f"<news:title>{xml_text(news.title)}</news:title></news:news>"
    )


def check_video(video: Video, page_url: str) -> None:
    if not (video.content_url or video.player_url):
        raise SitemapError(
            f"The video {clean_text(video.title)!r} on {page_url!r} has no address. "
            "Give it a content_url or a player_url, or leave it out."
        )


def _hints(entry: Entry) -> str:
    hints = ""
    if entry.changefreq is not None:
        if entry.changefreq not in CHANGE_FREQUENCIES:
            raise SitemapError(
                f"The changefreq of {entry.url!r} is {entry.changefreq!r}. "
                f"Choose from {', '.join(CHANGE_FREQUENCIES)}."
            )
        hints += f"<changefreq>{entry.changefreq}</changefreq>"
    if entry.priority is not None:
        if not 0 <= entry.priority <= 1:
            raise SitemapError(
                f"The priority of {entry.url!r} is {entry.priority}. Choose from 0.0 to 1.0."
            )
        hints += f"<priority>{round(float(entry.priority), 4)}</priority>"
    return hints


def _video(video: Video, page_url: str) -> str:
    check_video(video, page_url)
    fields = {
        "thumbnail_loc": _address(video.thumbnail_url),
        "title": xml_text(video.title, limits.MAX_VIDEO_TITLE),
        "description": xml_text(video.description, limits.MAX_VIDEO_DESCRIPTION),
    }
    if video.content_url:
        fields["content_loc"] = _address(video.content_url)
    if video.player_url:
        fields["player_loc"] = _address(video.player_url)
    if video.seconds and 1 <= video.seconds <= limits.MAX_VIDEO_SECONDS:
        fields["duration"] = str(video.seconds)
    if video.published:
        fields["publication_date"] = w3c_date(video.published)
    body = "".join(f"<video:{tag}>{text}</video:{tag}>" for tag, text in fields.items())
    return f"<video:video>{body}</video:video>"


def _news_language(language: str) -> str:
    """Google News takes no region, except for the two ways of writing Chinese."""
    primary, *subtags = language.strip().lower().replace("_", "-").split("-")
    if primary == "zh" and subtags:
        return "zh-tw" if subtags[0] in ("tw", "hk", "mo", "hant") else "zh-cn"
    return primary


def _address(url: str) -> str:
    return xml_url(escape_url(url))
