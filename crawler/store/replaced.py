"""The earlier responses of published pages that now show something quite different."""

from crawler.model import Facts
from crawler.store.database import Store
from crawler.store.frontier import decode_facts

_RESPONSE = "fetched_at, recipe, digest, header_date, facts, links, nofollow_links, audit"
_SIZE_SHARE = 20  # a twentieth


def is_much_the_same(before: Facts, now: Facts) -> bool:
    """By what every release has stored, so that it also tells across an upgrade."""
    return before.title == now.title and abs(before.size - now.size) * _SIZE_SHARE <= before.size


def note(store: Store, url_id: int, crawl: int, facts: Facts, likeness: int) -> None:
    """Call it before the new response is saved. A page that has recovered is forgotten."""
    kept = store.value("SELECT facts FROM replaced WHERE id = ?", url_id)
    if kept and is_much_the_same(decode_facts(kept), facts):
        store.sql.execute("DELETE FROM replaced WHERE id = ?", (url_id,))
        return
    store.sql.execute(
        f"""INSERT INTO replaced SELECT id, ?2, ?3, {_RESPONSE} FROM responses WHERE id = ?1
            AND EXISTS (SELECT 1 FROM history WHERE id = ?1 AND dropped_at IS NULL)
            ON CONFLICT (id) DO UPDATE SET crawl = ?2, likeness = ?3""",
        (url_id, crawl, likeness),
    )


def is_replaced(store: Store, url_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM replaced WHERE id = ?", url_id))


def shared_likenesses(store: Store, crawl: int, fewest: int) -> list[int]:
    """The texts that have taken the place of so many different ones."""
    rows = store.sql.execute(
        """SELECT likeness FROM replaced WHERE crawl = ? GROUP BY 1
           HAVING count(DISTINCT coalesce(json_extract(facts, '$.notice_hash'), digest)) >= ?""",
        (crawl, fewest),
    )
    return [likeness for (likeness,) in rows]


def earlier_digest(store: Store, url_id: int) -> int:
    digest: int = store.value("SELECT digest FROM replaced WHERE id = ?", url_id)
    return digest


def restore(store: Store, crawl: int, likeness: int, others: list[int]) -> list[int]:
    """Puts the earlier responses back, forgets those of `others`, and returns the ids of both."""
    which = "SELECT id FROM replaced WHERE crawl = ? AND likeness = ?"
    store.sql.execute(
        f"""UPDATE responses SET ({_RESPONSE}) =
                (SELECT {_RESPONSE} FROM replaced WHERE replaced.id = responses.id)
            WHERE id IN ({which})""",
        (crawl, likeness),
    )
    store.sql.executemany("DELETE FROM responses WHERE id = ?", zip(others))
    return [url_id for (url_id,) in store.sql.execute(which, (crawl, likeness))] + others
