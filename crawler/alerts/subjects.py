"""The pages or findings that each open alert is about."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.store.database import Store
from crawler.store.results import NOT_IMPORTED


class Topic(NamedTuple):
    """What makes an alert the same one from run to run."""

    kind: str
    section: str


def subjects(store: Store, topic: Topic, limit: int = -1) -> Iterator[tuple[str, str]]:
    """Those that are still in trouble, each with its cause."""
    return store.sql.execute(
        """SELECT coalesce(url, subject), cause FROM alerted LEFT JOIN urls ON key = subject
           WHERE kind = ? AND section = ? AND NOT is_over ORDER BY subject LIMIT ?""",
        (*topic, limit),
    )


def counts(store: Store) -> dict[Topic, tuple[int, int]]:
    """How many are still in trouble, and how many ever were."""
    query = "SELECT kind, section, sum(NOT is_over), count(*) FROM alerted GROUP BY 1, 2"
    return {Topic(*row[:2]): row[2:] for row in store.sql.execute(query)}


def commonest_cause(store: Store, topic: Topic) -> tuple[str, int]:
    row: tuple[str, int] = store.sql.execute(
        """SELECT cause, count(*) FROM alerted WHERE kind = ? AND section = ? AND NOT is_over
           GROUP BY 1 ORDER BY 2 DESC, 1""",
        topic,
    ).fetchone()
    return row


def forget(store: Store, topic: Topic) -> None:
    store.sql.execute("DELETE FROM alerted WHERE kind = ? AND section = ?", topic)


def write_off_unmet(store: Store, spared_kind: str) -> None:
    """Once most of an alert's pages are well, those that no link leads to have left the site."""
    store.sql.execute(
        f"""UPDATE alerted SET is_over = 1 WHERE NOT is_over AND (kind, section) IN (
               SELECT kind, section FROM alerted WHERE kind != ?
               GROUP BY 1, 2 HAVING avg(is_over) > 0.5)
           AND NOT EXISTS (SELECT 1 FROM urls CROSS JOIN visits USING (id)
                           WHERE key = subject AND {NOT_IMPORTED})""",
        (spared_kind,),
    )
