"""Keeping `bot_visits` bounded, though bots in a trap find new URLs without end.

Only URLs that no crawl knows go without a row. Their visits still count for their families.
"""

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

import msgspec

from crawler.model import DAY
from crawler.store.database import Store
from crawler.traffic.logs.grouping import family_name, unmet_verdict
from crawler.traffic.logs.note import Group, logs_note
from crawler.traffic.logs.table import Tally

MOST_UNMET = 250_000
MOST_OF_A_FAMILY = 100_000  # in one import
_KEPT_DAYS = 365
_KEPT_GROUPS, _MOST_GROUPS = 200, 50_000
_UNMET = "NOT EXISTS (SELECT 1 FROM urls u WHERE u.key = bot_visits.key)"


class _Groups:
    """The note's groups, while visits are added to them."""

    def __init__(self, store: Store) -> None:
        self._store, self._note = store, logs_note(store)
        self._groups = {(each.family, each.verdict): each for each in self._note.groups}
        self._previous = ""

    def add(self, family: str, url: str, visits: int, at: int, status: int) -> None:
        name = family, unmet_verdict(url, status)
        if not (group := self._groups.get(name)):
            if len(self._groups) >= _MOST_GROUPS:
                self._keep_largest()
            group = self._groups[name] = Group(*name)
        group.visits += visits
        group.urls += url != self._previous
        group.last_at = max(group.last_at, at)
        self._previous = url

    def save(self) -> None:
        self._keep_largest()
        self._store.save(self._note)

    def _keep_largest(self) -> None:
        ranked = sorted(self._groups.values(), key=attrgetter("visits"), reverse=True)
        self._note.groups = ranked[:_KEPT_GROUPS]
        self._note.unsorted_visits += sum(each.visits for each in ranked[_KEPT_GROUPS:])
        self._groups = {(each.family, each.verdict): each for each in self._note.groups}


class FloodGate:
    """Keeps one trap from pushing all other URLs out of the table."""

    def __init__(self, store: Store, most: int = MOST_OF_A_FAMILY) -> None:
        self._store, self._most = store, most
        self._admitted: dict[str, int] = {}

    def admit(self, tallies: Iterable[Tally]) -> list[Tally]:
        """Those that get a row. The others are counted here."""
        admitted, surplus, counts = [], [], self._admitted
        for tally in tallies:
            if tally.visits == 1:  # a URL that bots come back to is worth its row
                family = family_name(tally.key)
                if (count := counts.get(family, 0)) >= self._most:
                    surplus.append((family, tally))
                    continue
                counts[family] = count + 1
            admitted.append(tally)
        if len(counts) > _MOST_GROUPS:
            self._admitted = dict(Counter(counts).most_common(_KEPT_GROUPS))
        if surplus:
            known, groups = self._known([tally.key for _, tally in surplus]), _Groups(self._store)
            for family, tally in surplus:
                if tally.key in known:
                    admitted.append(tally)
                else:
                    groups.add(family, tally.key, 1, tally.last_at, tally.last_status)
            groups.save()
        return admitted

    def _known(self, keys: list[str]) -> set[str]:
        query = "SELECT u.key FROM json_each(?) j CROSS JOIN urls u ON u.key = j.value"
        rows = self._store.sql.execute(query, (msgspec.json.encode(keys).decode(),))
        return {key for (key,) in rows}


def drop_unmet(store: Store, end: int, most: int = MOST_UNMET) -> None:
    """Those visited longest before the logs' `end` go first."""
    before = max(end - _KEPT_DAYS * DAY, _time_that_leaves(store, most))
    old_rows = f"FROM bot_visits WHERE last_at < {before} AND {_UNMET}"
    groups = _Groups(store)
    for row in store.sql.execute(f"SELECT key, visits, last_at, last_status {old_rows}"):
        groups.add(family_name(row[0]), *row)
    groups.save()
    store.sql.execute(f"DELETE {old_rows}")


def _time_that_leaves(store: Store, most: int) -> int:
    if store.value("SELECT count(*) FROM bot_visits") > most:
        minutes = Counter(store.sql.execute(f"SELECT last_at / 60 FROM bot_visits WHERE {_UNMET}"))
        for (minute,), count in sorted(minutes.items(), reverse=True):
            if (most := most - count) < 0:
                return int(minute + 1) * 60
    return 0
