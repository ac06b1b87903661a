"""Where a sitemap may be that robots.txt does not name."""

from crawler.model import DAY
from crawler.store.notes import SitemapsNote
from crawler.urls.identity import split_origin

USUAL_NAME = "sitemap.xml"
OTHER_NAMES = (
    "sitemap_index.xml",  # Yoast, Rank Math, Bitrix
    "sitemap-index.xml",  # Astro, Gatsby
    "wp-sitemap.xml",
    "1_index_sitemap.xml",  # PrestaShop
    "sitemap.xml.gz",
)
_DAYS_BETWEEN_SEARCHES = 7


def beside(start: str) -> list[str]:
    """For a site in a sub-path: in the start URL's top folder, and in its own."""
    origin, target = split_origin(start)
    folders = target.partition("?")[0].split("/")[1:]
    if not folders[-1] or "." in folders[-1]:
        folders.pop()
    paths = dict.fromkeys(("/".join(folders[:1]), "/".join(folders)))
    return [f"{origin}/{path}/{USUAL_NAME}" for path in paths if path]


def is_search_due(last: SitemapsNote, start: str, now: int) -> bool:
    return last.start != start or not 0 <= now - last.searched_at < _DAYS_BETWEEN_SEARCHES * DAY
