"""Keeping `bot_visits` bounded, though bots in a trap find new URLs without end.

Only URLs that no crawl knows are dropped. Their visits go on counting for their families.
"""

from collections import Counter
from operator import attrgetter

from crawler.model import DAY
from crawler.store.database import Store
from crawler.traffic.logs.grouping import family_name, unmet_verdict
from crawler.traffic.logs.note import Group, LogsNote, logs_note

MOST_UNMET = 250_000
_KEPT_DAYS = 365
_KEPT_GROUPS, _MOST_GROUPS = 200, 50_000
_UNMET = "NOT EXISTS (SELECT 1 FROM urls u WHERE u.key = bot_visits.key)"


def drop_unmet(store: Store, end: int, most: int = MOST_UNMET) -> None:
    """Those visited longest before the logs' `end` go first."""
    before = max(end - _KEPT_DAYS * DAY, _time_that_leaves(store, most))
    old_rows = f"FROM bot_visits WHERE last_at < {before} AND {_UNMET}"
    note = logs_note(store)
    groups = {(each.family, each.verdict): each for each in note.groups}
    previous = None
    for url, visits, at, status in store.sql.execute(
        f"SELECT key, visits, last_at, last_status {old_rows} ORDER BY key"
    ):
        name = family_name(url), unmet_verdict(url, status)
        if not (group := groups.get(name)):
            if len(groups) >= _MOST_GROUPS:
                groups = _largest(groups, note)
            group = groups[name] = Group(*name)
        group.visits += visits
        group.urls += url != previous
        group.last_at = max(group.last_at, at)
        previous = url
    if previous:
        note.groups = list(_largest(groups, note).values())
        store.save(note)
        store.sql.execute(f"DELETE {old_rows}")


def _time_that_leaves(store: Store, most: int) -> int:
    if store.value("SELECT count(*) FROM bot_visits") > most:
        minutes = Counter(store.sql.execute(f"SELECT last_at / 60 FROM bot_visits WHERE {_UNMET}"))
        for (minute,), count in sorted(minutes.items(), reverse=True):
            if (most := most - count) < 0:
                return int(minute + 1) * 60
    return 0


def _largest(groups: dict[tuple[str, str], Group], note: LogsNote) -> dict[tuple[str, str], Group]:
    ranked = sorted(groups.values(), key=attrgetter("visits"), reverse=True)
    note.unsorted_visits += sum(each.visits for each in ranked[_KEPT_GROUPS:])
    return {(each.family, each.verdict): each for each in ranked[:_KEPT_GROUPS]}
