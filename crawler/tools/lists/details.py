"""Sifting the extensions that came with a listed page, so that what is written passes `check`."""

import re
from dataclasses import replace

from crawler.publish.extensions.omissions import is_writable
from crawler.urls.identity import Cleaner
from sitemap_writer.entries import Alternate, Entry, News, Video
from sitemap_writer.hreflang import normalise_hreflang

_NEWS_LANGUAGE = re.compile(r"[a-z]{2,3}([-_].*)?", re.I)  # the writer drops the region


def drop_unsound(entry: Entry, clean: Cleaner) -> list[str]:
    """Takes out each item that engines would reject. Returns the kinds that lost any."""
    # Cleaned as the pages' own URLs are, or the two would no longer name each other.
    alternates = tuple(
        Alternate(code, clean(each.url))
        for each in entry.alternates
        if (code := normalise_hreflang(each.hreflang)) and is_writable(each.url)
    )
    images = tuple(filter(is_writable, entry.images))
    videos = tuple(sound for each in entry.videos if (sound := _sound_video(each, entry.url)))
    news = entry.news if entry.news and _is_complete(entry.news) else None
    losses = {
        "hreflang": len(alternates) < len(entry.alternates),
        "images": len(images) < len(entry.images),
        "videos": len(videos) < len(entry.videos),
        "news": news is not entry.news,
    }
    entry.alternates, entry.images, entry.videos, entry.news = alternates, images, videos, news
    return [kind for kind, has_lost in losses.items() if has_lost]


def _sound_video(video: Video, page: str) -> Video | None:
    content, player = (
        url if url and url != page and is_writable(url) else None
        for url in (video.content_url, video.player_url)
    )
    if (
        (content or player)
        and video.title
        and video.description
        and is_writable(video.thumbnail_url)
    ):
        return replace(video, content_url=content, player_url=player)
    return None


def _is_complete(news: News) -> bool:
    return bool(news.publication and news.title and _NEWS_LANGUAGE.fullmatch(news.language))
