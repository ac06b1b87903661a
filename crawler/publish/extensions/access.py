"""What a site denies to the engines' special crawlers, though the page itself may be listed."""

import re
from collections.abc import Iterable

from crawler.model import Directive
from crawler.robots.file import RobotsFile
from crawler.robots.policy import Policy
from sitemap_writer.engines import ENGINES

_IMAGE_CRAWLERS = {"google": "Googlebot-Image", "yandex": "YandexImages"}
_NEWS_CRAWLER = "Googlebot-News"
_NO_INDEX = re.compile(r"(?i)(?:^|,)\s*(?:noindex|none)\s*(?:,|$)").search


def image_policies(robots: RobotsFile, engines: Iterable[str]) -> list[Policy]:
    tokens = (_IMAGE_CRAWLERS.get(name, ENGINES[name].robots_token) for name in engines)
    return [Policy(robots, token) for token in tokens]


def news_policy(robots: RobotsFile) -> Policy:
    return Policy(robots, _NEWS_CRAWLER)


def forbids_images(directives: Iterable[Directive]) -> bool:
    return any(
        each.name in ("", "robots", "googlebot") and "noimageindex" in each.value.lower()
        for each in directives
    )


def forbids_news(directives: Iterable[Directive]) -> bool:
    for directive in directives:
        name, value = directive.name, directive.value
        if not name:  # a header names its crawler in front
            name, _, value = value.partition(":")
        if name.strip().lower() == _NEWS_CRAWLER.lower() and _NO_INDEX(value):
            return True
    return False
