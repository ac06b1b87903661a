"""Settings for the sitemap extensions."""

from dataclasses import dataclass

from crawler.settings import kinds
from crawler.settings.declare import setting
from crawler.settings.kinds import SWITCH

LANGUAGE = r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}"


@dataclass(frozen=True)
class Extensions:
    """Sitemap extensions"""

    hreflang: bool = setting(False, SWITCH, "List each page's language versions.")
    images: bool = setting(False, SWITCH, "List each page's own images.")
    videos: bool = setting(False, SWITCH, "List each page's videos.")
    news: bool = setting(False, SWITCH, "Write a news sitemap of the last two days' articles.")
    news_name: str | None = setting(
        None,
        kinds.text("NAME", ".+", "the publication's name"),
        "The publication's name in Google News, if not the one that the articles give.",
        '"The Example Times"',
    )
    news_language: str | None = setting(
        None,
        kinds.text("CODE", LANGUAGE, "a language code, such as en or zh-cn"),
        "The language of all articles, if not the one that each gives.",
        '"en"',
    )

    @property
    def is_on(self) -> bool:
        return self.hreflang or self.images or self.videos or self.news
