"""The clicks from search that each URL of the crawl had."""

from crawler.store.database import Store


def clicks_by_id(store: Store) -> dict[int, int]:
    """Only URLs that had any. It is empty if no performance export has been imported."""
    query = "SELECT id, clicks FROM search_figures CROSS JOIN urls USING (key) WHERE clicks"
    return dict(store.sql.execute(query))
