"""What each search engine calls itself, and what it accepts."""

from typing import NamedTuple

from sitemap_writer.limits import MAX_BYTES_PER_FILE, MAX_URLS_PER_FILE


class Engine(NamedTuple):
    """A search engine: the names that it answers to, and the sitemaps that it accepts."""

    name: str
    robots_token: str
    meta_name: str
    formats: frozenset[str]
    max_urls: int = MAX_URLS_PER_FILE
    max_bytes: int = MAX_BYTES_PER_FILE


ENGINES = {
    engine.name: engine
    for engine in (
        Engine(
            "google", "Googlebot", "googlebot", frozenset({"xml", "txt", "rss", "mrss", "atom"})
        ),
        Engine("bing", "bingbot", "bingbot", frozenset({"xml", "txt", "rss", "mrss", "atom"})),
        Engine("yandex", "YandexBot", "yandex", frozenset({"xml", "txt"})),
        Engine("seznam", "SeznamBot", "seznambot", frozenset({"xml"})),
    )
}
