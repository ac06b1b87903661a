"""What the imported files say of one URL. None is unknown, which is not zero."""

from msgspec import Struct

from crawler.store.crawls import has_imports
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.text import timestamp
from crawler.urls.identity import identity
from sitemap_writer.engines import ENGINES

INDEXED = "Indexed"  # the status of a URL in the export of indexed pages


class BotVisits(Struct, frozen=True):
    """One engine's requests for a URL, in the imported logs."""

    visits: int = 0
    verified: int = 0  # those that came from the engine's published ranges
    last_visit: str | None = None
    last_status: int | None = None


class Account(Struct, frozen=True):
    clicks: int | None = None
    impressions: int | None = None
    position: float | None = None
    index_status: str | None = None
    bots: dict[str, BotVisits] = {}  # by engine, for each that the logs show at any URL


NO_ACCOUNT, _NO_VISITS = Account(), BotVisits()


class Accounts:
    """Looks the site's URLs up. With nothing imported, that costs no query."""

    def __init__(self, store: Store) -> None:
        crawl = store.load(CrawlNote)
        self._store, self._site = store, crawl.site if crawl else ""
        self._has_any = has_imports(store)
        shown = "SELECT 1 FROM bot_visits WHERE engine = ? AND visits"
        self._unvisited = {name: _NO_VISITS for name in ENGINES if store.value(shown, name)}

    def of(self, url: str) -> Account:
        if not (self._has_any and url.startswith(self._site)):
            return NO_ACCOUNT
        sql, key = self._store.sql, (identity(url),)
        clicks, impressions, position, status = sql.execute(
            """SELECT clicks, impressions, position, status FROM (SELECT ? AS key)
               LEFT JOIN search_figures USING (key) LEFT JOIN index_statuses USING (key)""",
            key,
        ).fetchone()
        bots = self._unvisited | {
            engine: BotVisits(visits, verified, timestamp(last_at), last_status)
            for engine, visits, verified, last_at, last_status in sql.execute(
                """SELECT engine, visits, verified, last_at, last_status FROM bot_visits
                   WHERE key = ? AND visits""",
                key,
            )
        }
        return Account(clicks, impressions, position, status, bots)
