"""Which files to write, and where they will be served from."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from sitemap_writer.errors import SitemapError
from sitemap_writer.escaping import escape_url, sitemap_url
from sitemap_writer.limits import MAX_BYTES_PER_FILE, MAX_URLS_PER_FILE

FEED_FORMATS = ("rss", "atom", "mrss")
# In the order in which they are preferred as the address to announce.
FORMATS = ("xml", "txt", *FEED_FORMATS, "html")
MIN_BYTES_PER_FILE = 1_024
NEWS_SECTION = "news"


@dataclass(frozen=True, slots=True)
class Section:
    """Pages that get files of their own. `matches` is asked about each entry's URL."""

    name: str
    matches: Callable[[str], bool]

    def __post_init__(self) -> None:
        _check_name("section name", self.name)


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    """The shape of a sitemap. `base_url` is the public address of its folder."""

    base_url: str
    name: str = "sitemap"
    formats: tuple[str, ...] = ("xml",)
    gzip: bool = False
    max_urls: int = MAX_URLS_PER_FILE
    max_bytes: int = MAX_BYTES_PER_FILE
    news: bool = False
    sections: tuple[Section, ...] = ()
    extra_sitemaps: tuple[str, ...] = ()
    title: str | None = None
    site_url: str | None = None
    html_template: Path | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[^?#]*/", escape_url(self.base_url)):
            raise SitemapError(
                f"The sitemap's folder, {self.base_url!r}, must end in / and have no query, "
                "such as https://example.com/sitemaps/."
            )
        _check_name("sitemap name", self.name)
        if numbered := re.fullmatch(r"(.+)-([1-9][0-9]*)", self.name):
            stem, number = numbered.groups()
            raise SitemapError(
                f"A sitemap named {stem!r} would take {self.name!r} for one of its own chunks, "
                f"and remove it. Use the name '{stem}_{number}'."
            )
        _check_formats(self.formats)
        _check_range("URLs in a file", self.max_urls, 1, MAX_URLS_PER_FILE)
        _check_range("bytes in a file", self.max_bytes, MIN_BYTES_PER_FILE, MAX_BYTES_PER_FILE)
        self._check_sections()
        for url in self.extra_sitemaps:
            sitemap_url(url)
        if self.site_url is not None:
            escape_url(self.site_url)

    def url_of(self, file_name: str) -> str:
        """The public address of one of the sitemap's files."""
        return escape_url(self.base_url) + file_name

    def section_of(self, url: str) -> str:
        """The name of the first section that takes the URL, or "" if none does."""
        for section in self.sections:
            if section.matches(url):
                return section.name
        return ""

    def _check_sections(self) -> None:
        # Several rules may feed one section, but some file systems cannot tell Blog from blog.
        spellings: dict[str, str] = {}
        for section in self.sections:
            first = spellings.setdefault(section.name.lower(), section.name)
            if first != section.name:
                raise SitemapError(
                    f"The sections {first!r} and {section.name!r} differ only in case. Rename one."
                )
        if self.news and NEWS_SECTION in spellings:
            raise SitemapError(
                f"A section named {NEWS_SECTION!r} would share its files with the news sitemap. "
                "Rename the section, say to 'articles'."
            )


def _check_name(what: str, name: str) -> None:
    # Names go unescaped into URLs and into an XML comment, where "--" is not allowed.
    if len(name) > 100 or not re.fullmatch(r"[A-Za-z0-9_]+(?:[-.][A-Za-z0-9_]+)*", name):
        raise SitemapError(
            f"The {what} {name!r} cannot be part of a file's address. Use up to 100 ASCII "
            "letters, digits and underscores, with single dashes or dots between them."
        )
    stem, dot, extension = name.removesuffix(".gz").rpartition(".")
    if dot and extension.lower() in FORMATS:
        raise SitemapError(f"The {what} {name!r} gets its extension added. Write just {stem!r}.")


def _check_formats(formats: tuple[str, ...]) -> None:
    choices = ", ".join(FORMATS)
    if not formats or isinstance(formats, str):
        raise SitemapError(f"Give a list of one or more formats from {choices}.")
    for name in formats:
        if name not in FORMATS:
            raise SitemapError(f"There is no format {name!r}. Choose from {choices}.")


def _check_range(what: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise SitemapError(
            f"The limit on {what} cannot be {value:,}. Choose from {least:,} to {most:,}."
        )
