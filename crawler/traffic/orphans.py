"""The pages that only the imported files name, which a crawl checks once it has met all others."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from crawler.model import DAY, Verdict
from crawler.store.database import Store
from crawler.traffic.account import INDEXED
from crawler.urls.identity import Cleaner, split_origin

_LOG_DAYS = 90  # before the logs' last visit
_ENDING = re.compile(r"\.[a-z][a-z\d]*$|$").search
_PLAIN_PAGES = {(ending, frozenset[str]()) for ending in ("", ".html", ".htm", ".pdf")}


class Source(IntEnum):
    """What names a URL. The lower, the more it matters."""

    SEARCH_RESULTS = 0
    INDEX = 1
    LOGS = 2
    OTHER_STATUS = 3  # mostly dead addresses, which Google remembers for years


class Orphan(NamedTuple):
    url: str
    source: Source
    clicks: int | None


_UNMET = f"""
    SELECT url, min(source), clicks FROM (
        SELECT key, url, {Source.SEARCH_RESULTS} AS source, clicks, impressions AS weight
        FROM search_figures UNION ALL
        SELECT key, url, iif(status = '{INDEXED}', {Source.INDEX}, {Source.OTHER_STATUS}), NULL, 0
        FROM index_statuses UNION ALL
        SELECT key, url, {Source.LOGS}, NULL, visits FROM bot_visits
        WHERE visits AND last_status IN (200, 304)
        AND last_at > (SELECT max(last_at) FROM bot_visits) - {_LOG_DAYS * DAY}) AS named
    WHERE NOT EXISTS (SELECT 1 FROM urls u CROSS JOIN visits USING (id) WHERE u.key = named.key)
    GROUP BY key ORDER BY 2, clicks DESC, weight DESC, key"""


def unmet_pages(store: Store, site: str, stripped: tuple[str, ...]) -> Iterator[Orphan]:
    """Those that the latest crawl has not met, with the most at stake first.

    Bots also ask for assets and endless parameters, and scanners in their name for anything. So
    a URL that is not in Google's index must have the form of the site's listed pages.
    """
    clean, forms = Cleaner(stripped), None
    for url, source, clicks in store.sql.execute(_UNMET):
        if not url.startswith(site) or clean(url) != url:
            continue
        if source >= Source.LOGS:
            forms = forms or _PLAIN_PAGES | _listed_forms(store)
            if "/." in url or _form(url) not in forms:
                continue
        yield Orphan(url, Source(source), clicks)


def _listed_forms(store: Store) -> set[tuple[str, frozenset[str]]]:
    query = "SELECT key FROM visits CROSS JOIN urls USING (id) WHERE verdict = ?"
    return {_form(url) for (url,) in store.sql.execute(query, (Verdict.LISTED,))}


def _form(url: str) -> tuple[str, frozenset[str]]:
    """Its file ending, and the names of its parameters."""
    path, _, query = split_origin(url)[1].lower().partition("?")
    ending = _ENDING(path)
    names = frozenset(pair.partition("=")[0] for pair in query.split("&") if pair)
    return ending[0] if ending else "", names
