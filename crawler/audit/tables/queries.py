"""Queries that serve many checks. One that serves a single check stands beside it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from crawler.audit.tables.pages import Page, pages_where
from crawler.model import Verdict
from crawler.store.database import Store, unpack

FROM_CONTENT = f"""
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
        f"""SELECT {column}, group_concat(id) {FROM_CONTENT} AND {column} != ''
            GROUP BY {column} HAVING count(*) > 1"""
    )
    return _with_ids(rows)


def with_detail(store: Store, field: str, at_least: int = 1) -> Iterator[Page]:
    """The pages with so many values in a field of their `details`."""
    condition = """v.id IN (SELECT id FROM audit_pages
                            WHERE instr(details, ?) AND json_array_length(details, ?) >= ?)"""
    return pages_where(store, condition, *_key_and_path(field), at_least)


def by_detail(store: Store, field: str) -> Iterator[tuple[str, list[int]]]:
    """Each value in a field of `details`, in order, with the pages that have it."""
    rows = store.sql.execute(
        """SELECT value, group_concat(DISTINCT p.id) FROM audit_pages p, json_each(details, ?2)
           WHERE instr(details, ?1) GROUP BY value ORDER BY value""",
        _key_and_path(field),
    )
    return _with_ids(rows)


def _key_and_path(field: str) -> tuple[str, str]:
    """An empty field is not stored, so looking for its key spares most pages the JSON parser."""
    return f'"{field}":', f"$.{field}"


def _with_ids(rows: Iterable[tuple[object, str]]) -> Iterator[tuple[str, list[int]]]:
    return ((str(value), sorted(map(int, ids.split(",")))) for value, ids in rows)
