"""The URLs on the site that a crawl knows of, fetched or not."""

from collections.abc import Iterator

from crawler.audit.tables.assets import known_assets
from crawler.store.crawls import met_urls
from crawler.store.database import Store


def known_urls(store: Store, site_base: str) -> Iterator[tuple[str, str]]:
    """Each URL once, with its kind: "page", or after an audited crawl "style" or "script"."""
    assets = {
        url: kind
        for url, kind in known_assets(store)
        if kind in ("style", "script") and url.startswith(site_base)
    }
    yield from ((url, "page") for url in met_urls(store, site_base) if url not in assets)
    yield from assets.items()
