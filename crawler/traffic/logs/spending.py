"""Where the engines' crawl budget goes: the bots' visits by verdict and by URL family."""

import heapq
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter

from msgspec import Struct

from crawler.model import VERDICT_LABELS, Verdict
from crawler.store.database import Store
from crawler.traffic.logs.table import dropped_visits
from crawler.urls.families import family_of

NOT_MET = "not_met"  # in place of a verdict: it answered well, and the crawl did not meet it
_NAMED_FAMILIES = 10
_IS_FILE = re.compile(
    r"(?i)[^?]*\.(?:jpe?g|png|gif|webp|avif|svg|ico|css|m?js|json|map|woff2?|[ot]tf|eot|mp[34]"
    r"|webm|txt|xml|gz)(?:\?|$)"
).match


class FamilyVisits(Struct):
    family: str
    visits: int
    urls: int
    by_verdict: dict[str, int]  # visits, the most first
    example: str  # its most visited URL


class Spending(Struct):
    visits: int
    by_verdict: dict[str, int]
    families: list[FamilyVisits]  # the most visited


def spending(store: Store) -> Spending:
    by_verdict = Counter({NOT_MET: dropped_visits(store)})

    def counted() -> Iterator[FamilyVisits]:
        for family in visits_by_family(store):
            by_verdict.update(family.by_verdict)
            yield family

    families = heapq.nlargest(_NAMED_FAMILIES, counted(), key=attrgetter("visits"))
    return Spending(by_verdict.total(), dict((+by_verdict).most_common()), families)


def visits_by_family(store: Store, since: int = 0) -> Iterator[FamilyVisits]:
    """Of the URLs that a bot has visited since that time. SQLite sorts them, on disk if need be."""
    store.sql.create_function("url_family", 1, lambda key: str(family_of(key)), deterministic=True)
    store.sql.create_function("unmet_verdict", 2, _unmet_verdict, deterministic=True)
    rows = store.sql.execute(
        f"""SELECT url_family(b.key) AS family,
                   CASE WHEN b.key LIKE '%/robots.txt' THEN '{Verdict.NOT_A_PAGE}'
                   ELSE coalesce(v.verdict, unmet_verdict(b.key, last_status)) END AS outcome,
                   sum(b.visits), count(*), max(b.visits), b.url
            FROM (SELECT key, url, sum(visits) AS visits, max(last_at) AS last_at, last_status
                  FROM bot_visits GROUP BY key) b
            LEFT JOIN urls u ON u.key = b.key LEFT JOIN visits v ON v.id = u.id
            WHERE last_at >= ? GROUP BY family, outcome ORDER BY family, outcome""",
        (since,),
    )
    for family, group in groupby(rows, itemgetter(0)):
        parts = sorted(group, key=itemgetter(2), reverse=True)
        by_verdict = {part[1]: part[2] for part in parts}
        urls, example = sum(part[3] for part in parts), parts[0][5]
        yield FamilyVisits(family, sum(by_verdict.values()), urls, by_verdict, example)


def _unmet_verdict(url: str, status: int) -> str:
    """By the last answer that a bot got."""
    if status >= 400:
        return (Verdict.SERVER_ERROR if status >= 500 else Verdict.CLIENT_ERROR).value
    if status >= 300 and status != 304:
        return Verdict.REDIRECTED.value
    return Verdict.NOT_A_PAGE.value if _IS_FILE(url) else NOT_MET


def label_of(verdict: str) -> str:
    return "Not met by the crawl" if verdict == NOT_MET else VERDICT_LABELS[Verdict(verdict)]
