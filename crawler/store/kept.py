"""The answers that a crawl takes over from an unfinished one with other limits or exclusions."""

import re

from crawler.model import Record
from crawler.store.database import Store, pack, unpack
from crawler.store.frontier import Pending
from crawler.store.urls import UrlIds
from crawler.urls.identity import Cleaner

_QUERIES = re.compile(r'\?[^"\s#]+').findall


class KeptAnswers:
    """Stands in for the site, for each URL that the unfinished crawl has already asked for."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._has_any = bool(store.value("SELECT 1 FROM kept"))

    def record_for(self, pending: Pending) -> Record | None:
        """It has no facts, which means that the stored response holds."""
        if not self._has_any or pending.status is None:
            return None
        seconds = self._store.value("SELECT seconds FROM kept WHERE id = ?", pending.id)
        return None if seconds is None else Record(pending.id, pending.status, seconds)


def keep_answers(store: Store, crawl: int) -> None:
    """Adds those of the latest crawl. A page that could not be reached is asked for again."""
    store.sql.execute(
        """INSERT OR IGNORE INTO kept SELECT id, coalesce(seconds, 0) FROM visits v
           WHERE answered AND status = (SELECT status FROM responses r WHERE r.id = v.id)
           AND stored_at IS NULL AND id NOT IN (SELECT id FROM failing WHERE crawl = ?)""",
        (crawl,),
    )


def keep_probes(store: Store, crawl: int, successor: int) -> None:
    store.sql.execute("UPDATE audit_probes SET crawl = ? WHERE crawl = ?", (successor, crawl))


def forget_answers(store: Store) -> None:
    store.sql.execute("DELETE FROM kept")


def clean_answers(store: Store, clean: Cleaner, among: str = "kept") -> None:
    """Strips further parameters from the links of the responses that the table `among` names.

    A page that names one elsewhere, as in a canonical or a redirect, is asked for again.
    """
    urls = UrlIds(store)
    queried = store.sql.execute("SELECT id, url FROM urls WHERE instr(key, '?')").fetchall()
    moved = {url_id: urls.id(new) for url_id, url in queried if (new := clean(url)) != url}
    for (url_id,) in store.sql.execute(f"SELECT id FROM {among}").fetchall() if moved else ():
        facts, is_audited, *packed = store.sql.execute(
            "SELECT facts, audit NOT NULL, links, nofollow_links FROM responses WHERE id = ?",
            (url_id,),
        ).fetchone()
        named = (f"https://invalid/{query}" for query in _QUERIES(facts))
        if any(clean(url) != url for url in named):
            store.sql.execute("DELETE FROM kept WHERE id = ?", (url_id,))
        elif not moved.keys().isdisjoint(unpack(b"".join(packed))):
            links, nofollow = ([moved.get(each, each) for each in unpack(ids)] for ids in packed)
            if not is_audited:  # the audit knows a link by its position
                followed = dict.fromkeys(links)
                links, nofollow = [*followed], sorted(set(nofollow) - followed.keys())
            # With no recipe, the next crawl reads the page anew.
            store.sql.execute(
                "UPDATE responses SET links = ?, nofollow_links = ?, recipe = 0 WHERE id = ?",
                (pack(links), pack(nofollow), url_id),
            )
