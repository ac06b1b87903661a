"""Crawl one site into a sitemap, and read what the crawl found. See docs/python.md."""

from crawler.version import VERSION as __version__  # noqa: N811

# Importing `typing` for this name alone would take longer than the rest of this module.
TYPE_CHECKING = False

__all__ = [
    "CrawlResult",
    "LockedError",
    "Progress",
    "SitecombError",
    "UsageError",
    "__version__",
    "crawl",
    "crawl_async",
    "open_crawl",
]

if TYPE_CHECKING:
    from crawler.api.public import (
        CrawlResult,
        LockedError,
        Progress,
        SitecombError,
        UsageError,
        crawl,
        crawl_async,
        open_crawl,
    )
else:  # Loaded on first use, or every command and worker process would wait for them.

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from crawler.api import public

        return getattr(public, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
