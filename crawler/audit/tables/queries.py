"""Queries that narrow the site down to what one check has to look at."""

from collections.abc import Iterator, Sequence
from typing import Literal

from crawler.audit.tables.pages import Page, pages_where
from crawler.model import Rule, Seed, Verdict
from crawler.store.database import Store, unpack

_CONTENT = f"""
    FROM audit_pages CROSS JOIN visits USING (id)
    WHERE verdict = '{Verdict.LISTED}' AND status = 200 AND NOT is_app_shell
"""


def groups(store: Store, topic: str) -> Iterator[tuple[str, Sequence[int]]]:
    """Each subject, in order, with its pages."""
    query = "SELECT subject, sources FROM audit_groups WHERE topic = ? ORDER BY subject"
    return ((subject, unpack(ids)) for subject, ids in store.sql.execute(query, (topic,)))


def sharing(
    store: Store, column: Literal["title", "description", "h1", "text_hash"]
) -> Iterator[tuple[str, list[int]]]:
    """Each value that several listed pages have, with those pages."""
    rows = store.sql.execute(
        f"""SELECT {column}, group_concat(id) {_CONTENT} AND {column} != ''
            GROUP BY {column} HAVING count(*) > 1"""
    )
    return ((str(value), sorted(map(int, ids.split(",")))) for value, ids in rows)


def sketches(store: Store) -> Iterator[tuple[int, bytes]]:
    """Of the listed pages; of exact duplicates, only the first."""
    return store.sql.execute(
        f"""SELECT id, sketch FROM audit_sketches
            WHERE id IN (SELECT min(id) {_CONTENT} GROUP BY text_hash) ORDER BY id"""
    )


def failing(store: Store) -> Iterator[Page]:
    """Those that gave an error or no usable answer, in their grace period or not."""
    condition = "v.status >= 400 OR v.verdict = ? OR v.rule = ?"
    return pages_where(store, condition, Verdict.NO_RESPONSE, Rule.GRACE)


def with_rule(store: Store, rule: Rule) -> Iterator[Page]:
    return pages_where(store, "v.rule = ?", rule)


def slower_than(store: Store, seconds: float) -> Iterator[Page]:
    return pages_where(store, "v.status = 200 AND seconds > ?", seconds)


def larger_than(store: Store, size: int) -> Iterator[Page]:
    """With those that were too large to read."""
    condition = "v.rule = ? OR (SELECT size FROM audit_pages x WHERE x.id = v.id) > ?"
    return pages_where(store, condition, Rule.TOO_LARGE, size)


def with_detail(store: Store, field: str, at_least: int = 1) -> Iterator[Page]:
    """Those with so many values in a field of their `details`."""
    condition = "v.id IN (SELECT id FROM audit_pages WHERE json_array_length(details, ?) >= ?)"
    return pages_where(store, condition, f"$.{field}", at_least)


def app_shells(store: Store) -> Iterator[Page]:
    condition = "v.id IN (SELECT id FROM audit_pages WHERE is_app_shell) AND v.verdict = ?"
    return pages_where(store, condition, Verdict.LISTED)


def only_nofollowed(store: Store) -> Iterator[Page]:
    """Those that nothing leads to but nofollow links."""
    condition = """
        v.id IN (SELECT id FROM audit_inlinks WHERE sources = x'') AND seed < ?
        AND (v.verdict = ? OR v.rule = ?)
        AND v.id NOT IN (SELECT target FROM visits WHERE target NOT NULL)"""
    return pages_where(store, condition, Seed.USER, Verdict.LISTED, Rule.NOFOLLOW)


def trap_entrances(store: Store, pattern: str) -> list[int]:
    """The pages outside a trap on which its URLs were found."""
    rows = store.sql.execute(
        """SELECT DISTINCT p.id FROM visits v CROSS JOIN visits p ON p.id = v.parent
           WHERE v.verdict = ?1 AND p.verdict != ?1 AND substr(v.evidence, -length(?2)) = ?2""",
        (Verdict.TRAP, f": {pattern}"),
    )
    return [row[0] for row in rows]


def copies(store: Store) -> dict[int, int]:
    """Each URL that stands for another and has the same bytes, with that other."""
    rows = store.sql.execute(
        """SELECT v.id, t.id FROM visits v CROSS JOIN visits t ON t.id = v.target
           CROSS JOIN responses a ON a.id = v.id CROSS JOIN responses b ON b.id = t.id
           WHERE v.answered AND t.answered AND t.target IS NULL
           AND json_extract(a.facts, '$.body_hash') = json_extract(b.facts, '$.body_hash')"""
    )
    return dict(rows)


def own_urls(store: Store) -> Iterator[str]:
    query = "SELECT url FROM visits CROSS JOIN urls USING (id) WHERE verdict != ?"
    return (url for (url,) in store.sql.execute(query, (Verdict.EXTERNAL,)))
