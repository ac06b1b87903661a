"""The HTML that --keep-html stores.

A row counts only while its `body_hash` is that of the page's response, so none is ever stale.
"""

from crawler.store.database import Store

# Joins it as `k` to the responses `r`.
JOIN_KEPT_HTML = "kept_html k ON k.id = r.id AND k.body_hash = json_extract(r.facts, '$.body_hash')"


def has_html(store: Store, url_id: int, body_hash: int) -> bool:
    return bool(store.value("SELECT body_hash FROM kept_html WHERE id = ?", url_id) == body_hash)


def forget_html(store: Store) -> None:
    store.sql.execute("DELETE FROM kept_html")


def prune_html(store: Store) -> None:
    store.sql.execute(
        """DELETE FROM kept_html WHERE body_hash IS NOT
           (SELECT json_extract(facts, '$.body_hash') FROM responses r WHERE r.id = kept_html.id)"""
    )
