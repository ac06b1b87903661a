"""A page that many others redirect to for the time being, as to a notice of maintenance."""

from collections.abc import Collection

from crawler.engine.evidence.missing import MANY
from crawler.model import TEMPORARY_REDIRECTS, Ruling, Seed, Verdict
from crawler.store.database import Store, unpack

STAND_IN = Ruling(
    Verdict.SOFT_404, "published pages redirect to it for the time being, and no link leads to it"
)


def find_stand_ins(store: Store, known: Collection[str]) -> dict[int, str]:
    """Those `known` from the last crawl stay so, though the pages behind them have been dropped."""
    rows = store.sql.execute(
        f"""SELECT t.id, url, count(h.id) FROM visits v CROSS JOIN visits t ON t.id = v.target
            CROSS JOIN urls u ON u.id = t.id
            LEFT JOIN history h ON h.id = v.id AND h.dropped_at IS NULL
            WHERE v.status IN {TEMPORARY_REDIRECTS} AND t.verdict = ? AND t.hops AND t.seed < ?
            AND NOT EXISTS (SELECT 1 FROM history WHERE id = t.id AND dropped_at IS NULL)
            GROUP BY t.id""",
        (Verdict.LISTED, Seed.USER),
    )
    found = {url_id: url for url_id, url, pages in rows if pages >= MANY or url in known}
    if found:
        query = "SELECT id, links FROM visits CROSS JOIN responses USING (id) WHERE followed"
        for page_id, links in store.sql.execute(query):
            for url_id in (found.keys() & unpack(links)) - {page_id}:
                del found[url_id]
    return found
