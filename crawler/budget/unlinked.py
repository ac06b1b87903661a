"""Published pages that no known link leads to, though a page that was not fetched may have one.

A new entry pushes an old one from a list's first page to its second. If only the first was
fetched, the old entry seems to have lost its link.
"""

from typing import NamedTuple

from crawler.engine.resume import LINK_SETTINGS, changed_settings, users_own
from crawler.model import Rule, Seed
from crawler.store import crawls
from crawler.store.database import Store, unpack
from crawler.store.frontier import MET, Frontier
from crawler.store.notes import CrawlNote, PublishNote
from crawler.store.results import FETCHED

_ROUNDS = 2  # through the whole site, before a page counts as unlinked
_MANY = 10
_MASS_SHARE = 0.2  # more than lists can shift, and so a matter for the guard
_FEWEST_GONE, _NEARLY_ALL = 3, 0.9
_PRESUMED_GONE = "no link leads to it any more, and such pages that were fetched are gone"
_REACH = LINK_SETTINGS | {"max-urls", "max-depth"}


class Unmet(NamedTuple):
    perhaps_linked: list[int]
    unlinked: list[int]


def sort_unmet(store: Store, note: CrawlNote, frontier: Frontier) -> Unmet:
    """Call it once a crawl, when all links have been followed."""
    sql, unmet = store.sql, crawls.published_but_unmet(store)
    sql.execute(
        """UPDATE checks SET unlinked_in = NULL WHERE unlinked_in NOT NULL
           AND id IN (SELECT id FROM visits WHERE NOT provisional AND seed >= 0)"""
    )
    oldest = store.value(
        "SELECT min(crawl) FROM visits CROSS JOIN checks USING (id) WHERE stored_at NOT NULL"
    )
    if not unmet or oldest is None:
        return Unmet([], unmet)
    since = dict(sql.execute("SELECT id, unlinked_in FROM checks WHERE unlinked_in NOT NULL"))
    is_certain = _cut_off(store, frontier)
    fresh = [url_id for url_id in unmet if url_id not in since and not is_certain[url_id]]
    published = store.value("SELECT count(*) FROM history WHERE dropped_at IS NULL")
    if len(fresh) >= max(_MANY, _MASS_SHARE * published) or _is_users_doing(store, note):
        fresh = []
    rows = ((note.number, url_id) for url_id in fresh)
    sql.executemany("UPDATE checks SET unlinked_in = ? WHERE id = ?", rows)
    earliest = note.number - _ROUNDS * (note.number - oldest)
    in_doubt = {*fresh, *(url_id for url_id in unmet if since.get(url_id, earliest) > earliest)}
    return Unmet(sorted(in_doubt), [url_id for url_id in unmet if url_id not in in_doubt])


def presume_gone(store: Store) -> None:
    """If the unlinked pages that were fetched are deleted or moved, so are the others.

    After a relaunch they would otherwise pass for lost links, and be held back for ever. They are
    left with no status, as their stored one is not believed.
    """
    asked, gone = store.sql.execute(
        f"""SELECT count(*), count(*) FILTER (WHERE status IN (301, 308, 404, 410))
            FROM visits WHERE seed = ? AND {FETCHED}""",
        (Seed.FORMER,),
    ).fetchone()
    is_site_up = store.value(f"SELECT 1 FROM visits WHERE {FETCHED} AND verdict = 'listed'")
    if is_site_up and gone >= max(_FEWEST_GONE, _NEARLY_ALL * asked):
        store.sql.execute(
            """UPDATE visits SET status = NULL, evidence = ?
               WHERE seed = ? AND rule = ? AND stored_at NOT NULL""",
            (_PRESUMED_GONE, Seed.FORMER, Rule.UNLINKED),
        )


def _cut_off(store: Store, frontier: Frontier) -> bytearray:
    """By id: what lay behind a page that lost many links and gained none, and so did not shift.

    A list's later page does that when entries move up. Pages in grace were cut off earlier.
    """
    sql, is_cut_off = store.sql, bytearray(frontier.urls.highest + 1)
    for before, now in sql.execute(
        """SELECT s.links, iif(followed, r.links, x'') AS now FROM shelved s
           CROSS JOIN responses r USING (id) CROSS JOIN visits USING (id)
           CROSS JOIN checks USING (id) WHERE series IS NULL AND length(now) < length(s.links)"""
    ):
        if set(unpack(now)) <= set(unpack(before)):
            lost = frontier.below(MET, unpack(before))
            found = _reached(store, frontier, lost, is_cut_off)
            for url_id in found if len(found) < _MANY else ():
                is_cut_off[url_id] = 0
    for (url_id,) in sql.execute("SELECT id FROM unlinked"):
        is_cut_off[url_id] = 1
    return is_cut_off


def _reached(store: Store, frontier: Frontier, ids: list[int], marks: bytearray) -> list[int]:
    """Marks and returns the unmet URLs that stored links lead to from these, themselves too."""
    found: list[int] = []

    def add(unmet: list[int]) -> None:
        for url_id in unmet:
            if not marks[url_id]:
                marks[url_id] = 1
                found.append(url_id)

    add(ids)
    for url_id in found:
        links = store.value("SELECT links FROM responses WHERE id = ?", url_id)
        add(frontier.below(MET, unpack(links or b"")))
    return found


def _is_users_doing(store: Store, note: CrawlNote) -> bool:
    before = (store.load(PublishNote) or PublishNote()).settings or {}
    return not _REACH.isdisjoint(users_own(changed_settings(before, note.settings)))
