"""Counting each visit once, whichever files it comes in.

A visit's mark is made of its time, status, engine and target, and of nothing that tells who made
it. A file adds only those of its marks that the state has fewer of. So its name, its compression
and where it begins make no difference, while equal lines in one file all count.
"""

import heapq
import sys
from array import array
from bisect import bisect_left

from crawler.store.database import Store

HOUR = 3600
# What is known of a visit's origin: a mark's two lowest bits. A later import may only raise it.
CLAIMED, IMPOSTOR, VERIFIED = 0, 1, 2
# What `Marks.add` may return besides.
NEW, FORGOTTEN = -1, -2

MOST_KEPT = 5_000_000
_RECENT_HOURS = 48  # their logs may still grow, so they are kept in any case
_UNMATCHED = 255
_SORTED_AT_ONCE = 200_000


class _Hour:
    def __init__(self, stored: bytes) -> None:
        self.stored = _sorted(_in_file_order(array("Q", stored)))
        # For each of those, its standing once a line has matched it. Of equal marks, the matched
        # ones come first.
        self.matched = bytearray([_UNMATCHED]) * len(self.stored)
        self.is_raised = False
        self.added = array("Q")

    def match(self, mark: int, standing: int) -> int:
        stored = self.stored
        start = bisect_left(stored, mark)
        if start == len(stored) or stored[start] >> 2 != mark >> 2:
            return NEW
        if stored[start] & 3 == standing and self.matched[start] == _UNMATCHED:
            self.matched[start] = standing  # the usual case, without the searches
            return standing
        for earlier in (standing, CLAIMED, VERIFIED, IMPOSTOR):
            first = bisect_left(stored, mark | earlier, start)
            end = bisect_left(stored, (mark | earlier) + 1, first)
            if (free := bisect_left(self.matched, _UNMATCHED, first, end)) < end:
                self.matched[free] = standing
                self.is_raised |= standing > earlier
                return earlier
        return NEW

    def all_marks(self) -> "array[int]":
        if self.is_raised:
            for index, standing in enumerate(self.matched):
                if standing != _UNMATCHED:
                    self.stored[index] = max(self.stored[index], self.stored[index] & ~3 | standing)
        self.added += self.stored
        return self.added


class Marks:
    """The marks of one file. It holds 8 bytes for each until `save`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._hours: dict[int, _Hour | None] = {}

    def add(self, at: int, status: int, checksum: int, standing: int) -> int:
        """NEW, FORGOTTEN if that cannot be told any more, or the standing that the visit had."""
        try:
            hour = self._hours[at // HOUR]
        except KeyError:
            hour = self._hours[at // HOUR] = self._load(at // HOUR)
        if hour is None:
            return FORGOTTEN
        mark = (at % HOUR << 10 | status) << 34 | checksum << 2
        earlier = hour.match(mark, standing) if hour.stored else NEW
        if earlier == NEW:
            hour.added.append(mark | standing)
        return earlier

    def _load(self, number: int) -> _Hour | None:
        query = "SELECT marks FROM bot_hours WHERE hour = ?"
        (stored,) = self._store.sql.execute(query, (number,)).fetchone() or (b"",)
        return None if stored is None else _Hour(stored)

    def save(self) -> None:
        while self._hours:
            number, hour = self._hours.popitem()
            if hour and (hour.added or hour.is_raised):
                row = number, memoryview(_in_file_order(hour.all_marks()))
                self._store.sql.execute("INSERT OR REPLACE INTO bot_hours VALUES (?, ?)", row)


def forget_old_marks(store: Store, most: int = MOST_KEPT) -> None:
    """Their hours are closed: no more visits are taken for them."""
    rows = store.sql.execute(
        "SELECT hour, length(marks) / 8 FROM bot_hours WHERE marks NOT NULL ORDER BY hour DESC"
    )
    kept = 0
    for place, (hour, count) in enumerate(rows.fetchall()):
        kept += count
        if kept > most and place >= _RECENT_HOURS:
            store.sql.execute("UPDATE bot_hours SET marks = NULL WHERE hour = ?", (hour,))


def _sorted(marks: "array[int]") -> "array[int]":
    """In parts, since a list takes five times the memory."""
    if len(marks) <= _SORTED_AT_ONCE:
        return array("Q", sorted(marks))
    starts = range(0, len(marks), _SORTED_AT_ONCE)
    return array("Q", heapq.merge(*(_sorted(marks[at : at + _SORTED_AT_ONCE]) for at in starts)))


def _in_file_order(marks: "array[int]") -> "array[int]":
    if sys.byteorder == "big":
        marks.byteswap()
    return marks
