"""Settling each URL's shortest click distance, which the order of responses may have hidden."""

from array import array
from collections.abc import Mapping

from crawler.model import Rule, Seed, Verdict
from crawler.store.database import Store, unpack

_UNREACHED = -1


def settle_depths(store: Store) -> None:
    _save(store, *walk_depths(store, {}))


def walk_depths(store: Store, stand_ins: Mapping[int, int]) -> tuple["array[int]", "array[int]"]:
    """By id, the depth (-1 if none) and parent: a breadth-first walk from the user's start URLs.

    A redirect costs no click, and nor does the step from a key of `stand_ins` to its value.
    """
    size = (store.value("SELECT max(id) FROM urls") or 0) + 1
    depths, parents = array("i", [_UNREACHED]) * size, array("I", [0]) * size
    awaited = bytearray(size)
    for (url_id,) in store.sql.execute("SELECT id FROM visits WHERE NOT provisional AND seed >= 0"):
        awaited[url_id] = 1
    free_steps = dict(
        store.sql.execute(
            """SELECT id, target FROM visits
               WHERE target IS NOT NULL AND (verdict IN (?, ?) OR rule IN (?, ?))""",
            (Verdict.REDIRECTED, Verdict.TRAP, Rule.OTHER_SCHEME, Rule.CLEAN_PARAM),
        )
    )
    free_steps.update(stand_ins)
    left = awaited.count(1)

    def reach(url_id: int | None, parent: int, depth: int, level: "array[int]") -> None:
        nonlocal left
        while url_id and awaited[url_id]:
            awaited[url_id], depths[url_id], parents[url_id] = 0, depth, parent
            left -= 1
            level.append(url_id)
            parent, url_id = url_id, free_steps.get(url_id)

    level = array("I")
    for (url_id,) in store.sql.execute("SELECT id FROM visits WHERE seed >= ?", (Seed.USER,)):
        reach(url_id, 0, 0, level)
    depth = 0
    while level and left:
        current, level, depth = level, array("I"), depth + 1
        for page in current:
            for url_id in [link for link in _steps(store, page) if awaited[link]]:
                reach(url_id, page, depth, level)
            if not left:
                break
    return depths, parents


def _save(store: Store, depths: "array[int]", parents: "array[int]") -> None:
    wrong = array("I")
    query = "SELECT id, depth, coalesce(parent, 0) FROM visits WHERE NOT provisional"
    for url_id, depth, parent in store.sql.execute(query):
        # The first finder will do as the parent if it is one step closer.
        if depths[url_id] != depth or (parent != parents[url_id] and depths[parent] != depth - 1):
            wrong.append(url_id)
    store.sql.execute("UPDATE visits SET depth = NULL WHERE provisional AND parent IS NULL")
    store.sql.executemany(
        """UPDATE visits SET depth = nullif(?1, -1), parent = iif(?1 < 0, parent, nullif(?2, 0))
           WHERE id = ?3""",
        ((depths[url_id], parents[url_id], url_id) for url_id in wrong),
    )


def _steps(store: Store, page: int) -> "array[int]":
    target, links = store.sql.execute(
        """SELECT target, links FROM visits v LEFT JOIN responses r ON r.id = v.id AND followed
           WHERE v.id = ?""",
        (page,),
    ).fetchone()
    steps = unpack(links or b"")
    if target:
        steps.append(target)
    return steps
