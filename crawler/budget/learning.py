"""Carrying what one crawl showed into `checks`, by which the next one chooses."""

from array import array

from crawler.budget.series import Link, members
from crawler.model import ChangeKind, Rule, Seed, Verdict
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.store.results import FETCHED

_FADING = 0.95  # of a page's finds, with each run
_MOST_FINDS = 3  # that count in one run
_FLOOD = 0.2  # so large a share of new pages comes from a setting or a relaunch, not from a habit
# How many finds a page's place in the site is worth, before it has any of its own.
_FIRST_PAGE, _LAST_PAGE, _MIDDLE_PAGE, _SINGLE_LIST = 1.0, 0.7, 0.1, 0.8
_FULL_LIST = 10  # pages first found on it


def has_facts(store: Store) -> bool:
    has_run = store.value("SELECT 1 FROM runs WHERE listed")
    return bool(has_run and store.value("SELECT 1 FROM responses"))


def learn_from(store: Store, crawl: CrawlNote) -> None:
    """While `visits` and `changes` hold that crawl.

    A budgeted crawl that was not published has been undone, and leaves the choice as it was: the
    next one asks the same pages, and so sees at once whether the trouble lasts or is mended.
    """
    outcome = store.value("SELECT outcome FROM runs WHERE crawl = ?", crawl.number)
    is_live = outcome in ("published", "unchanged")
    store.sql.execute("UPDATE checks SET is_sampled = 0 WHERE is_sampled")
    if is_live:
        _learn_habits(store, crawl)
    _note_fetches(store, crawl, is_live=is_live)
    if is_live or not crawl.is_rationed:
        _weigh_places(store, is_whole=is_live)


def _note_fetches(store: Store, crawl: CrawlNote, *, is_live: bool) -> None:
    sql = store.sql
    is_undone = crawl.is_rationed and not is_live
    # What an unpublished crawl held against a page may have been an accident.
    is_suspect = f"""NOT ?3 AND verdict != '{Verdict.LISTED}' AND (?4 OR id IN
                     (SELECT id FROM history WHERE dropped_at IS NULL))"""
    sql.execute(
        f"""INSERT INTO checks (id, crawl, fetched_at, is_suspect, failure)
            SELECT id, ?1, ?2, {is_suspect},
                   iif(seed != {Seed.FORMER:d} AND id IN (SELECT id FROM failing),
                       json_array(status, verdict, rule, evidence), NULL)
            FROM visits WHERE {FETCHED} AND verdict NOT NULL
            ON CONFLICT (id) DO UPDATE SET crawl = ?1, fetched_at = ?2,
            is_suspect = excluded.is_suspect, failure = excluded.failure WHERE NOT ?4""",
        (crawl.number, crawl.started_at, is_live, is_undone),
    )
    sql.execute(
        "UPDATE checks SET is_suspect = 1 WHERE id IN (SELECT id FROM visits WHERE rule = ?)",
        (Rule.BUDGET,),
    )
    sql.execute(
        """INSERT INTO checks (id, crawl, fetched_at) SELECT id, 0, fetched_at FROM responses
           WHERE id NOT IN (SELECT id FROM checks)"""
    )
    sql.execute(
        """DELETE FROM checks WHERE id NOT IN (SELECT id FROM responses) AND (failure IS NULL
           OR ? AND id NOT IN (SELECT id FROM visits WHERE status NOT NULL))""",
        (is_live,),
    )


def _learn_habits(store: Store, crawl: CrawlNote) -> None:
    """Before `checks.crawl` moves on, since a find counts for less the longer it took."""
    sql = store.sql
    added, listed = sql.execute(
        "SELECT added, listed FROM runs WHERE crawl = ?", (crawl.number,)
    ).fetchone()
    sql.execute("UPDATE checks SET finds = iif(finds < 0.01, 0, finds * ?) WHERE finds", (_FADING,))
    sql.execute(
        f"""UPDATE checks SET edits = iif(edits < 0.1, 0, edits / 2)
            WHERE edits AND id IN (SELECT id FROM visits WHERE {FETCHED})"""
    )
    sql.execute(
        "UPDATE checks SET edits = edits + 1 WHERE id IN (SELECT id FROM changes WHERE kind = ?)",
        (ChangeKind.CHANGED,),
    )
    if added <= max(_FLOOD * listed, _FULL_LIST):
        sql.execute(
            """UPDATE checks SET finds = finds + 2.0 * min(found, ?1) / (1 + max(1, ?2 - crawl))
               FROM (SELECT parent, count(*) AS found FROM changes CROSS JOIN visits USING (id)
                     WHERE kind = ?3 GROUP BY 1) WHERE id = parent""",
            (_MOST_FINDS, crawl.number, ChangeKind.ADDED),
        )


def _weigh_places(store: Store, *, is_whole: bool) -> None:
    """New entries turn up at either end of a list, and the nearer the start page, the likelier."""
    sql = store.sql
    if is_whole:
        # A list that has gone blank is worth watching for a while.
        sql.execute(
            """UPDATE checks SET promise = iif(series OR promise < ?1, 0, promise * ?2),
               series = NULL WHERE promise""",
            (_MIDDLE_PAGE, _FADING),
        )
    sql.execute("CREATE TEMP TABLE lists (id INTEGER PRIMARY KEY, entries, series, head, number)")
    sql.execute(
        """INSERT INTO lists (id, entries) SELECT parent, count(*) FROM visits
           WHERE parent NOT NULL AND (status NOT NULL OR rule = ?) GROUP BY 1""",
        (Rule.BUDGET,),
    )
    links = sql.execute(
        """SELECT v.id, u.url, parent, p.url FROM lists CROSS JOIN visits v USING (id)
           CROSS JOIN urls u ON u.id = v.id CROSS JOIN urls p ON p.id = parent
           WHERE u.key GLOB '*/*/*/*[0-9]*' ORDER BY depth, seq"""
    )
    series_of = array("I", [0]) * (store.value("SELECT max(id) FROM urls") + 1)
    sql.executemany(
        "UPDATE lists SET series = ?2, head = ?3, number = ?4 WHERE id = ?1",
        members(map(Link._make, links), series_of),
    )
    sql.execute(
        """UPDATE checks SET series = place.series,
           promise = weight / (1 + coalesce(depth, 9) / 10.0)
           FROM (SELECT id, depth, series, CASE
                     WHEN id IN (SELECT head FROM lists) THEN ?1
                     WHEN series IS NULL THEN ?4 * min(entries, ?5) / ?5
                     WHEN number = max(number) OVER (PARTITION BY series) THEN ?2
                     ELSE ?3 END AS weight
                 FROM lists CROSS JOIN visits USING (id)) place
           WHERE checks.id = place.id""",
        (_FIRST_PAGE, _LAST_PAGE, _MIDDLE_PAGE, _SINGLE_LIST, _FULL_LIST),
    )
    sql.execute("DROP TABLE temp.lists")
