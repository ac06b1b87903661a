"""What a site denies to the engines' special crawlers, though the page itself may be listed."""

import re
from collections.abc import Iterable

from crawler.records import Directive
from crawler.robots.agents.access import policy_for
from crawler.robots.file import RobotsFile
from crawler.robots.policy import Policy
from sitemap_writer.engines import ENGINES

_IMAGE_CRAWLERS = {"google": "Googlebot-Image", "yandex": "YandexImages"}
_NEWS_CRAWLER = "Googlebot-News"
_NO_INDEX = re.compile(r"(?i)(?:^|,)\s*(?:noindex|none)\s*(?:,|$)").search


def image_policies(robots: RobotsFile, engines: Iterable[str]) -> list[Policy]:
    return [_policy(robots, _IMAGE_CRAWLERS.get(name, ""), name) for name in engines]


def news_policy(robots: RobotsFile) -> Policy:
    return _policy(robots, _NEWS_CRAWLER, "google")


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


def _policy(robots: RobotsFile, special: str, engine: str) -> Policy:
    """A special crawler obeys its own group if there is one, and else its engine's."""
    policy = policy_for(robots, special)
    if policy.token == special.lower():
        return policy
    return policy_for(robots, ENGINES[engine].robots_token)
