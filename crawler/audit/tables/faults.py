"""Faults that pages store under a key, so that those of one template come together."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.audit.tables import queries
from crawler.store.database import Store


class SharedFault(NamedTuple):
    key: str
    example: str  # the value on the first of its pages
    source_ids: list[int]


def shared_faults(store: Store, field: str, *, is_listed: bool = True) -> Iterator[SharedFault]:
    """Each key in a dict of `Details`, in order. With `is_listed`, only on listed pages."""
    pages = queries.FROM_CONTENT if is_listed else "FROM audit_pages WHERE 1"
    rows = store.sql.execute(
        f"""SELECT key, value, min(page), group_concat(page)
            FROM (SELECT id AS page, details {pages} AND instr(details, ?)), json_each(details, ?)
            GROUP BY key ORDER BY key""",
        (f'"{field}":', f"$.{field}"),
    )
    for key, example, _, ids in rows:
        yield SharedFault(key, example, sorted(map(int, ids.split(","))))
