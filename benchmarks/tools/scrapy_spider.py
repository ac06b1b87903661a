"""A plain Scrapy spider. It runs in Scrapy's own environment, under `scrapy runspider`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

import scrapy.linkextractors  # type: ignore[import-not-found]


class SiteSpider(scrapy.Spider):  # type: ignore[misc]
    name = "site"
    custom_settings: ClassVar[dict[str, object]] = {
        "CONCURRENT_REQUESTS": 32,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 32,
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "LOG_LEVEL": "ERROR",
        # The first would download the public suffix list, the second would open a port.
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
    }

    def __init__(self, url: str, url_list: str) -> None:
        super().__init__()
        self.start_urls = [url]
        self.allowed_domains = [urlsplit(url).hostname]
        self.links = scrapy.linkextractors.LinkExtractor()
        self.url_list = Path(url_list)
        self.pages: list[str] = []

    def parse(self, response: Any) -> Iterator[Any]:
        self.pages.append(response.url)
        yield from response.follow_all(self.links.extract_links(response))

    def closed(self, reason: str) -> None:
        self.url_list.write_text("".join(f"{url}\n" for url in self.pages))
