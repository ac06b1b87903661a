"""The figures of recent runs. `crawler.publish.changes.of_kind` lists the latest one's changes."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from crawler.model import Verdict
from crawler.store.database import Store


class PastRun(NamedTuple):
    crawl: int
    finished_at: int  # seconds since the epoch
    outcome: str
    listed: int
    added: int
    removed: int
    changed: int
    left_out: dict[Verdict, int]


def runs(store: Store) -> Iterator[PastRun]:
    """The oldest first."""
    for *figures, left_out in store.sql.execute(
        """SELECT crawl, finished_at, outcome, listed, added, removed, changed, left_out
           FROM runs ORDER BY crawl"""
    ):
        counts = {Verdict(verdict): count for verdict, count in json.loads(left_out).items()}
        yield PastRun._make((*figures, counts))
