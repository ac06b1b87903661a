"""Reading the latest crawl's verdicts."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.model import Rule, Ruling, Seed, Verdict
from crawler.store.database import Store
from crawler.urls.identity import identity

# Of a visit. Under --budget, a stored answer stands in for most pages, with its status.
FETCHED = "(status NOT NULL AND stored_at IS NULL)"
# An imported URL is checked for its own sake. It is in no total, timeline, alert or comparison.
NOT_IMPORTED = f"seed != {Seed.IMPORTED}"

_VISIT = """
    SELECT v.id, u.url, verdict, rule, evidence, t.url, status, seed, depth, parent
    FROM visits v JOIN urls u USING (id) LEFT JOIN urls t ON t.id = target
"""


class Visit(NamedTuple):
    id: int
    url: str
    ruling: Ruling | None  # None while it is queued
    status: int | None
    seed: Seed
    depth: int | None
    parent: int | None


def visits_where(store: Store, condition: str, *parameters: object) -> Iterator[Visit]:
    """`condition` is SQL, in which `v` is the visit and `u` its URL."""
    for url_id, url, verdict, rule, evidence, target, status, seed, *way in store.sql.execute(
        f"{_VISIT} WHERE {condition}", parameters
    ):
        ruling = verdict and Ruling(Verdict(verdict), evidence, Rule(rule), target or "")
        yield Visit(url_id, url, ruling, status, Seed(seed), *way)


def visit_of(store: Store, url: str) -> Visit | None:
    return next(visits_where(store, "u.key = ?", identity(url)), None)


def click_path(store: Store, visit: Visit) -> list[Visit]:
    """From a seed to `visit`."""
    path, seen = [visit], {visit.id}
    while (parent := path[-1].parent) and parent not in seen:
        seen.add(parent)
        path.extend(visits_where(store, "v.id = ?", parent))
    return path[::-1]


def unlisted_seeds(store: Store, at_least: Seed) -> Iterator[Visit]:
    return visits_where(store, "seed >= ? AND verdict != ? ORDER BY seq", at_least, Verdict.LISTED)


def with_rule(store: Store, rule: Rule) -> Iterator[Visit]:
    return visits_where(store, "rule = ? ORDER BY seq", rule)


def first_left_out(store: Store, limit: int) -> list[Visit]:
    return list(visits_where(store, "verdict != ? ORDER BY seq LIMIT ?", Verdict.LISTED, limit))


def first_app_shell(store: Store) -> str | None:
    """A listed page that needs a browser and did not get one."""
    return _first_listed(
        store, "json_extract(facts, '$.is_app_shell') AND json_extract(facts, '$.rendering') ISNULL"
    )


def first_with_fragment_routes(store: Store) -> str | None:
    return _first_listed(store, "json_extract(facts, '$.rendering.has_fragment_routes')")


def _first_listed(store: Store, condition: str) -> str | None:
    url: str | None = store.value(
        f"""SELECT url FROM visits CROSS JOIN responses USING (id) CROSS JOIN urls USING (id)
            WHERE verdict = ? AND {condition}""",
        Verdict.LISTED,
    )
    return url


def count_verdicts(store: Store) -> dict[Verdict, int]:
    query = f"SELECT verdict, count(*) FROM visits WHERE {NOT_IMPORTED} GROUP BY verdict"
    counts = dict(store.sql.execute(query))
    return {verdict: counts[verdict] for verdict in Verdict if verdict in counts}


def count_rule(store: Store, rule: Rule) -> int:
    return int(store.value("SELECT count(*) FROM visits WHERE rule = ?", rule))


def count_exclusions(store: Store) -> dict[Rule, int]:
    query = f"""SELECT rule, count(*) FROM visits WHERE verdict = ? AND {NOT_IMPORTED}
                GROUP BY 1 ORDER BY 2 DESC, 1"""
    return {Rule(rule): count for rule, count in store.sql.execute(query, (Verdict.EXCLUDED,))}
