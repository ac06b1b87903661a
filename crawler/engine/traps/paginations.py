"""A "next page" link that goes on past the last real page."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from crawler.engine.traps.model import ObservedPage, Trap, excluding, remember
from crawler.engine.traps.positions import PAGE_NUMBER
from crawler.page.wording_hash import says_empty

_EMPTY_PAGES = 25
_EMPTY_ITEMS = 1000
# Pages that differ only in their numbers may be real, so a long pagination must fit.
_LOOKALIKE_PAGES = 2050
_LONGEST_STEP = 1000  # ten pages ahead, where the number counts items
_LIMIT = 50_000
_LAST_NUMBER = re.compile(r"(?<!\d)(\d{1,15})(?=\D*$)")


class _Seen(NamedTuple):
    digest: int
    wording_hash: int
    productive: bool
    is_next_step: bool  # from the page that led to it


@dataclass(slots=True)
class _Sequence:
    """URLs that differ in one number. From `end` on, they are the trap's."""

    paginated: bool
    # "?p=" numbers a list's pages on some sites and its posts on others.
    may_be_items: bool
    pages: dict[int, _Seen] = field(default_factory=dict)
    next_check: int = _EMPTY_PAGES
    end: int | None = None
    filler: int = 0

    def holds(self, number: int) -> bool:
        seen = self.pages.get(number)
        if seen and (seen.productive or seen.wording_hash != self.filler):
            return False
        return self.end is not None and number >= self.end

    def find_end(self) -> None:
        """Look for a long enough run of unproductive pages at the top."""
        numbers = sorted(self.pages, reverse=True)
        top = self.pages[numbers[0]]
        is_list = self.paginated and not (self.may_be_items and self._lists_nothing(top))
        copies = self._run(numbers, exact=not says_empty(top.wording_hash), unbroken=not is_list)
        # Lookalikes that hang from a list or a tree are a catalogue; only a chain has no end.
        chain = list(takewhile(lambda number: self.pages[number].is_next_step, numbers))
        alike = self._run(chain, exact=False, unbroken=False) if is_list and chain else 0
        if copies >= (_EMPTY_PAGES if is_list else _EMPTY_ITEMS):
            self._end_at(numbers[copies - 1 - self._copies_last_page(numbers, copies)])
        elif alike >= _LOOKALIKE_PAGES:
            self._end_at(numbers[alike - 1])
        self.next_check = len(numbers) + (1 if self.end else 1 + len(numbers) // 50)

    def _end_at(self, number: int) -> None:
        self.end, self.filler = number, self.pages[number].wording_hash

    def _lists_nothing(self, top: _Seen) -> bool:
        return (
            sum(
                seen.productive and seen.wording_hash != top.wording_hash
                for seen in self.pages.values()
            )
            < 3
        )

    def _run(self, numbers: list[int], *, exact: bool, unbroken: bool) -> int:
        top = self.pages[numbers[0]]
        for length, number in enumerate(numbers):
            seen = self.pages[number]
            differs = seen.digest != top.digest if exact else seen.wording_hash != top.wording_hash
            # Among items only the repeats are recorded, so a gap is a real page.
            if seen.productive or differs or (unbroken and number != numbers[0] - length):
                return length
        return len(numbers)

    def _copies_last_page(self, numbers: list[int], run: int) -> bool:
        """Whether the run's first page may be the real last one, which the others repeat."""
        first = self.pages[numbers[run - 1]]
        if not self.paginated or says_empty(first.wording_hash) or run == len(numbers):
            return False
        before = self.pages[numbers[run]]
        return before.digest != first.digest and (
            before.wording_hash == first.wording_hash or not before.productive
        )


class Paginations:
    """Follows every pagination, and other numbered pages once they repeat or are empty."""

    def __init__(self) -> None:
        self._sequences: dict[str, _Sequence] = {}
        self._endless: dict[str, _Sequence] = {}
        self._digests: dict[int, None] = {}
        self._size = 0

    def observe(self, page: ObservedPage) -> bool:
        match = PAGE_NUMBER.search(page.target)
        paginated = match is not None
        if match is None:
            if page.digest not in self._digests and not says_empty(page.wording_hash):
                remember(self._digests, page.digest, None, 2000)
                return False
            match = _LAST_NUMBER.search(page.target)
            # Deleted items that lists still link to are no chain.
            if match is None or _key(_LAST_NUMBER.search(page.found_on)) != _key(match):
                return False
        key = _key(match)
        sequence = self._sequence(key, paginated)
        sequence.pages[int(match[1])] = _Seen(
            page.digest, page.wording_hash, _is_productive(page, key), _is_next_step(page, match)
        )
        if len(sequence.pages) >= sequence.next_check:
            sequence.find_end()
            if sequence.end is not None:
                self._endless[key] = sequence
        return key in self._endless

    def blocks(self, target: str) -> Trap | None:
        match = PAGE_NUMBER.search(target) or _LAST_NUMBER.search(target)
        sequence = self._endless.get(_key(match))
        if match and sequence and sequence.holds(int(match[1])):
            return excluding("endless", _key(match))
        return None

    def traps(self) -> Iterable[Trap]:
        return (excluding("endless", key) for key in self._endless)

    def _sequence(self, key: str, paginated: bool) -> _Sequence:
        self._size += 1
        if self._size > _LIMIT:
            self._sequences.clear()
            self._size = 0
        if known := self._endless.get(key) or self._sequences.get(key):
            return known
        may_be_items = "?p=*" in key or "&p=*" in key
        return self._sequences.setdefault(key, _Sequence(paginated, may_be_items))


def _key(number: re.Match[str] | None) -> str:
    if number is None:
        return ""
    return f"{number.string[: number.start(1)]}*{number.string[number.end(1) :]}"


def _is_next_step(page: ObservedPage, number: re.Match[str]) -> bool:
    before = PAGE_NUMBER.search(page.found_on)
    if before is None or _key(before) != _key(number):
        return int(number[1]) <= _LONGEST_STEP
    return 0 < int(number[1]) - int(before[1]) <= _LONGEST_STEP


def _is_productive(page: ObservedPage, key: str) -> bool:
    """Whether the page led to anything but more pages, or links that carry its address."""
    return any(
        not PAGE_NUMBER.search(unquote(link)) and _key(_LAST_NUMBER.search(link)) != key
        for link in page.new_links
    )
