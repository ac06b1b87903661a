"""What a pattern would strike off."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Struct

from crawler.model import Verdict
from crawler.search.processes import map_in_processes
from crawler.store.database import Store
from crawler.store.results import visit_of
from crawler.urls.patterns import Patterns, is_one_page

_SHOWN = 8
_BATCH = 2_000


class Matches(Struct):
    pattern: str  # as it would be saved
    count: int
    examples: list[str]


def listed_matches(store: Store, pattern: str) -> Matches:
    matches = Matches(pattern, 0, [])
    for urls in _matching(store, pattern):
        matches.count += len(urls)
        matches.examples += urls[: _SHOWN - len(matches.examples)]
    return matches


def _matching(store: Store, pattern: str) -> Iterable[list[str]]:
    if is_one_page(pattern):
        visit = visit_of(store, pattern) or visit_of(store, pattern.replace("%2A", "*"))
        is_listed = visit and visit.ruling and visit.ruling.verdict is Verdict.LISTED
        return [[visit.url]] if visit and is_listed else []
    among = partial(_among, Patterns([pattern]))
    if not pattern.startswith("re:"):
        return map(among, _listed(store))
    # An expression may never end, and would take the server with it.
    work = ((None, urls, sum(map(len, urls))) for urls in _listed(store))
    return (urls for _, urls in map_in_processes(among, work))


def _listed(store: Store) -> Iterator[list[str]]:
    query = "SELECT url FROM visits CROSS JOIN urls USING (id) WHERE verdict = ?"
    rows = store.sql.execute(query, (Verdict.LISTED,))
    while batch := rows.fetchmany(_BATCH):
        yield [url for (url,) in batch]


def _among(patterns: Patterns, urls: list[str]) -> list[str]:
    return list(filter(patterns.match, urls))
