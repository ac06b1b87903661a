"""Queries that a crawl needs now and then: at its start, after a failure, and at its end."""

from collections.abc import Callable, Iterable, Iterator

from crawler.model import CLOCK_SKEW, DateSource, Rule, Seed, Verdict
from crawler.store.database import Store

OMITTED_BY = "struck off by --omit "  # and the pattern


def clear_visits(store: Store) -> None:
    store.sql.execute("DELETE FROM visits")


def count_requested(store: Store) -> int:
    return int(store.value("SELECT count(status) FROM visits"))


def failing_since(store: Store, url_id: int, now: int, crawl: int) -> int:
    """Notes that the URL is unreachable, and returns since when it has been."""
    store.sql.execute(
        "INSERT INTO failing VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET crawl = ?3",
        (url_id, now, crawl),
    )
    return int(store.value("SELECT since FROM failing WHERE id = ?", url_id))


def forget_recovered(store: Store, crawl: int) -> None:
    """A published page that a list or a limit left unasked has not recovered."""
    store.sql.execute(
        """DELETE FROM failing WHERE crawl != ? AND NOT EXISTS (
           SELECT 1 FROM visits v CROSS JOIN history USING (id) WHERE v.id = failing.id
           AND dropped_at IS NULL AND status IS NULL AND rule IN (?, ?, ?))""",
        (crawl, Rule.MAX_URLS, Rule.MAX_DEPTH, Rule.UNLINKED),
    )


def shelve_response(store: Store, url_id: int) -> None:
    """Sets it aside for a run that is undone unless it is published: a list's, or a budget's."""
    store.sql.execute(
        "INSERT OR IGNORE INTO shelved SELECT * FROM responses WHERE id = ?", (url_id,)
    )


def restore_shelved(store: Store) -> None:
    store.sql.execute("REPLACE INTO responses SELECT * FROM shelved")
    store.sql.execute("DELETE FROM shelved")


def suspend_failures(store: Store, ids: Iterable[int]) -> None:
    """These get another try: they count as recovered unless they fail again."""
    store.sql.executemany("UPDATE failing SET crawl = 0 WHERE id = ?", ((each,) for each in ids))


def failing_ids(store: Store, crawl: int) -> list[int]:
    return [row[0] for row in store.sql.execute("SELECT id FROM failing WHERE crawl = ?", (crawl,))]


def is_failing(store: Store, url_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM failing WHERE id = ?", url_id))


def is_published(store: Store, url_id: int) -> bool:
    return bool(store.value("SELECT 1 FROM history WHERE id = ? AND dropped_at IS NULL", url_id))


def published_but_unmet(store: Store) -> list[int]:
    """A link from our own HTML sitemap does not count."""
    rows = store.sql.execute(
        """SELECT id FROM history LEFT JOIN visits USING (id) WHERE dropped_at IS NULL
           AND (seq IS NULL OR provisional AND rule = ? AND seed = ?)""",
        (Rule.UNLINKED, Seed.NONE),
    )
    return [row[0] for row in rows]


def page_with_unknown_links(store: Store) -> str | None:
    """A page in its grace period of which no response is stored."""
    url: str | None = store.value(
        """SELECT url FROM visits CROSS JOIN urls USING (id)
           WHERE rule = ? AND NOT answered ORDER BY key""",
        Rule.GRACE,
    )
    return url


def omit_listed(store: Store, pattern_for: Callable[[str], str | None]) -> None:
    store.sql.create_function("pattern_for", 1, pattern_for)
    pattern = "pattern_for((SELECT url FROM urls WHERE urls.id = visits.id))"
    store.sql.execute(
        f"""UPDATE visits SET verdict = ?, rule = ?, evidence = ? || {pattern}
            WHERE verdict = ? AND {pattern} NOT NULL""",
        (Verdict.EXCLUDED, Rule.OMITTED, OMITTED_BY, Verdict.LISTED),
    )


def remembered_seeds(store: Store) -> list[str]:
    query = "SELECT url FROM remembered CROSS JOIN urls USING (id)"
    return [row[0] for row in store.sql.execute(query)]


def remember_orphans(store: Store) -> None:
    """Keeps the pages that only another tool's sitemap led to, as that file may be replaced."""
    store.sql.execute(
        """INSERT OR IGNORE INTO remembered
           SELECT id FROM visits WHERE seed = ? AND depth IS NULL AND status = 200""",
        (Seed.SITEMAP,),
    )


def redirects(store: Store) -> dict[int, tuple[int, bool]]:
    """For each URL that redirects: its target, and whether it set a cookie."""
    rows = store.sql.execute(
        """SELECT id, target, json_extract(facts, '$.sets_cookie') FROM visits
           CROSS JOIN responses USING (id) WHERE verdict = ? AND target IS NOT NULL""",
        (Verdict.REDIRECTED,),
    )
    return {url_id: (target, bool(sets_cookie)) for url_id, target, sets_cookie in rows}


def was_denied(store: Store, url_id: int) -> bool:
    return store.value("SELECT status FROM visits WHERE id = ?", url_id) in (401, 403)


def met_urls(store: Store, prefix: str) -> Iterator[str]:
    query = "SELECT url FROM visits CROSS JOIN urls USING (id) WHERE seed > ?"
    return (url for (url,) in store.sql.execute(query, (Seed.FORMER,)) if url.startswith(prefix))


def has_imports(store: Store) -> bool:
    return bool(
        store.value(
            """SELECT 1 FROM search_figures UNION ALL SELECT 1 FROM index_statuses
               UNION ALL SELECT 1 FROM bot_visits LIMIT 1"""
        )
    )


def last_run_times(store: Store) -> list[int]:
    query = "SELECT finished_at FROM runs ORDER BY crawl DESC LIMIT 2"
    return [ended for (ended,) in store.sql.execute(query)]


def rewind_future(store: Store, now: int) -> None:
    """Brings back the times that a run with its clock ahead has left."""
    for table, column, also in (
        ("failing", "since", ""),
        ("gone", "since", ""),
        ("history", "first_seen", ""),
        ("history", "dropped_at", ""),
        ("history", "lastmod", f", source = '{DateSource.CLOCK}'"),
    ):
        store.sql.execute(
            f"UPDATE {table} SET {column} = ?1{also} WHERE {column} > ?1 + {CLOCK_SKEW}", (now,)
        )
