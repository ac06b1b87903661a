"""Adds to each entry what the chosen extensions say of its page."""

import time
from collections.abc import Iterator
from datetime import UTC, date, datetime

import msgspec

from crawler.model import Facts
from crawler.publish.extensions import access
from crawler.publish.extensions.facts import ArticleFacts, ExtensionFacts, VideoFacts
from crawler.publish.extensions.hreflang import LanguageGroups
from crawler.publish.extensions.omissions import Omission, Omissions, is_writable, shortened
from crawler.publish.extensions.queries import count_html_pages, images_on_many_pages
from crawler.robots.file import parse_robots
from crawler.settings.all import Settings
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import bare_host
from crawler.urls.site import Site
from sitemap_writer import limits
from sitemap_writer.entries import Entry, News, Video
from sitemap_writer.formats import urlset

_DAY = 86_400
_FRAME_BYTES = len(urlset.EXTENDED_HEAD) + 200  # with the tail, the date and the hints
# More than the largest element can take, however it has to be escaped.
_MAX_ELEMENT_BYTES = 60_000


class Extender:
    """Works from stored facts alone, so a 304 or a page in its grace period loses nothing."""

    def __init__(self, store: Store, crawl: CrawlNote, settings: Settings) -> None:
        self._wanted = wanted = settings.extensions
        self._output = settings.output
        self._site = Site(crawl.site)
        self._now = time.time()
        self.omissions = Omissions()
        robots = parse_robots(crawl.robots_txt)
        self._image_policies = access.image_policies(robots, settings.scope.engine)
        self._news_policy = access.news_policy(robots)
        self._site_wide = _site_wide_images(store) if wanted.images else set()
        self._groups = (
            LanguageGroups(store, self._site, self.omissions) if wanted.hreflang else None
        )

    def extend(self, entry: Entry, facts: Facts | None) -> None:
        wanted, url = self._wanted, entry.url
        if self._groups:
            entry.alternates = self._groups.alternates(url)
        if facts and facts.extensions:
            found = msgspec.convert(facts.extensions, ExtensionFacts)
            if wanted.images and not access.forbids_images(facts.directives):
                entry.images = tuple(self._images(url, found.images))
            if wanted.videos:
                entry.videos = tuple(self._videos(url, found.videos))
            if wanted.news and found.article and not access.forbids_news(facts.directives):
                entry.news = self._news(url, found.article)
        self._fit(entry)

    def _images(self, page: str, urls: tuple[str, ...]) -> Iterator[str]:
        origin = f"{self._site.origin}/"
        for url in urls:
            if url in self._site_wide:
                continue
            if not is_writable(url):
                self.omissions.add(Omission.BAD_ADDRESS, page, shortened(url))
            elif url.startswith(origin) and not all(p.allows(url) for p in self._image_policies):
                self.omissions.add(Omission.BLOCKED_IMAGE, page, shortened(url))
            else:
                yield url

    def _videos(self, page: str, videos: tuple[VideoFacts, ...]) -> Iterator[Video]:
        for video in videos:
            thumbnail, content, player = (
                url if url and is_writable(url) else ""
                for url in (video.thumbnail, video.content, video.player)
            )
            required = {
                "title": video.title,
                "description": video.description,
                "thumbnail": thumbnail,
                "file or player": content or player,
            }
            if missing := [f"no {name}" for name, value in required.items() if not value]:
                self.omissions.add(Omission.INCOMPLETE_VIDEO, page, ", ".join(missing))
                continue
            yield Video(
                title=video.title,
                description=video.description,
                thumbnail_url=thumbnail,
                content_url=content or None,
                player_url=player or None,
                seconds=video.seconds,
                published=_when(video.published) if video.published else None,
            )

    def _news(self, page: str, article: ArticleFacts) -> News | None:
        age = self._now - article.published
        if age > limits.NEWS_DAYS * _DAY or not self._news_policy.allows(page):
            return None
        if age < -14 * 3600:  # a time without its zone may be this far ahead
            self.omissions.add(Omission.FUTURE_ARTICLE, page)
            return None
        if not (language := self._wanted.news_language or article.language):
            self.omissions.add(Omission.NO_LANGUAGE, page)
            return None
        name = self._wanted.news_name or article.publication or self._output.title
        return News(
            publication=name or bare_host(page),
            language=language,
            title=article.title or page,
            published=_when(article.published),
        )

    def _fit(self, entry: Entry) -> None:
        """A page that would not fit in a file loses extension data, rather than stop the run."""
        elements = len(entry.alternates) + len(entry.images) + len(entry.videos) + bool(entry.news)
        if not elements or (elements + 1) * _MAX_ELEMENT_BYTES < self._output.max_bytes:
            return
        room = self._output.max_bytes - _FRAME_BYTES - len(entry.url.replace("&", "&amp;"))
        is_cut = False
        if entry.news and len(urlset.news_element(entry.news).encode()) > room:
            entry.news, is_cut = None, True
        while len(urlset.extension_elements(entry).encode()) > max(room, 0):
            is_cut = True
            if entry.images:
                entry.images = entry.images[: len(entry.images) // 2]
            elif entry.videos:
                entry.videos = entry.videos[: len(entry.videos) // 2]
            else:
                entry.alternates = ()
        if is_cut:
            self.omissions.add(Omission.TOO_LARGE, entry.url)


def _site_wide_images(store: Store) -> set[str]:
    """Those on most pages. Translations share pictures, so a small site needs clearer proof."""
    pages = count_html_pages(store)
    return images_on_many_pages(store, max(pages // 2 + 1, min(pages, 5), 3))


def _when(seconds: int) -> datetime | date:
    """Midnight stands for a date that came without a time."""
    moment = datetime.fromtimestamp(seconds, UTC)
    return moment if seconds % _DAY else moment.date()
