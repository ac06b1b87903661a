"""Where the engines' crawl budget goes: the bots' visits by verdict and by URL family."""

import heapq
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter, itemgetter

from msgspec import Struct

from crawler.model import Verdict
from crawler.store.database import Store
from crawler.traffic.logs.grouping import NOT_MET, family_name, unmet_verdict
from crawler.traffic.logs.note import logs_note

_NAMED_FAMILIES = 10


class FamilyVisits(Struct):
    family: str
    visits: int
    urls: int  # one that was dropped counts again if it comes back
    by_verdict: dict[str, int]  # visits, the most first


class Spending(Struct):
    visits: int
    by_verdict: dict[str, int]
    families: list[FamilyVisits]  # the most visited


def spending(store: Store) -> Spending:
    by_verdict = Counter({NOT_MET: logs_note(store).unsorted_visits})

    def counted() -> Iterator[FamilyVisits]:
        for family in visits_by_family(store):
            by_verdict.update(family.by_verdict)
            yield family

    families = heapq.nlargest(_NAMED_FAMILIES, counted(), key=attrgetter("visits"))
    return Spending(by_verdict.total(), dict((+by_verdict).most_common()), families)


def visits_by_family(store: Store, since: int = 0) -> Iterator[FamilyVisits]:
    """Of the URLs that a bot has visited since that time. SQLite sorts them, on disk if need be."""
    store.sql.create_function("family_name", 1, family_name, deterministic=True)
    store.sql.create_function("unmet_verdict", 2, unmet_verdict, deterministic=True)
    rows = store.sql.execute(
        f"""SELECT family_name(b.key) AS family,
                   CASE WHEN b.key LIKE '%/robots.txt' THEN '{Verdict.NOT_A_PAGE}'
                   ELSE coalesce(v.verdict, unmet_verdict(b.key, last_status)) END AS outcome,
                   sum(b.visits), count(*)
            FROM (SELECT key, sum(visits) AS visits, max(last_at) AS last_at, last_status
                  FROM bot_visits GROUP BY key) b
            LEFT JOIN urls u ON u.key = b.key LEFT JOIN visits v ON v.id = u.id
            WHERE last_at >= ? GROUP BY family, outcome ORDER BY family, outcome""",
        (since,),
    )
    earlier = sorted(
        (each.family, each.verdict, each.visits, each.urls)
        for each in logs_note(store).groups
        if each.last_at >= since
    )
    for family, parts in groupby(heapq.merge(rows, earlier), itemgetter(0)):
        by_verdict: Counter[str] = Counter()
        all_urls = 0
        for _, verdict, visits, urls in parts:
            by_verdict[verdict] += visits
            all_urls += urls
        yield FamilyVisits(family, by_verdict.total(), all_urls, dict(by_verdict.most_common()))


def all_visits(store: Store) -> int:
    note = logs_note(store)
    kept = int(store.value("SELECT total(visits) FROM bot_visits"))
    return kept + note.unsorted_visits + sum(each.visits for each in note.groups)
