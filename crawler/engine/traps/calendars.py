"""Endless calendars: dated pages that run on into the future with the same wording."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.engine.traps.model import ObservedPage, Trap, excluding, remember
from crawler.engine.traps.positions import (
    DIGITS,
    calendar_shape,
    day_of,
    names_a_calendar,
    offset_of,
)
from crawler.page.wording_hash import says_empty

_YEAR = 366
_UNPRODUCTIVE = 400
_FAR_UNPRODUCTIVE = 40
_FUTURE_WITH_NEW_WORDING = 900
_OFFSET_UNPRODUCTIVE = 1500
_NEGATIVE_UNPRODUCTIVE = 300
_YEAR_1900 = -25567
_PAGES = 5000
_FAMILIES = 500
_SHAPES = 5000
_FIRST_OF_SHAPE = 12
# Quick tests that pass every target that could hold a date or an offset, and few others.
_DATE_DIGITS = re.compile(r"[12]\d\d\d|\d{9}")
_DATE_WORDS = re.compile(rb"alend|cal|agenda|year|month|week|da[yt]|y[mr=/]|ts=|time")


@dataclass(slots=True)
class _Family:
    """Pages of one shape. A position is a day or, if not `dated`, an offset."""

    dated: bool
    pages: dict[int, tuple[float, int]] = field(default_factory=dict)
    wordings: Counter[int] = field(default_factory=Counter)
    filler: set[int] = field(default_factory=set)
    unproductive: int = 0
    far: set[float] = field(default_factory=set)
    future: int = 0
    all_filler: bool = False
    real_span: tuple[float, float] | None = None
    trap: Trap | None = None

    def add(self, target: str, wording_hash: int, position: float) -> None:
        remember(self.pages, hash(target), (position, wording_hash), _PAGES)
        if len(self.wordings) >= _PAGES:
            self.wordings.clear()
        self.wordings[wording_hash] += 1

    def is_endless(self) -> bool:
        if not self.dated:
            return (
                self.unproductive >= _OFFSET_UNPRODUCTIVE or len(self.far) >= _NEGATIVE_UNPRODUCTIVE
            )
        return (
            self.unproductive >= _UNPRODUCTIVE
            or len(self.far) >= _FAR_UNPRODUCTIVE
            or self.all_filler
        )

    def note_real(self, position: float, wording_hash: int) -> None:
        if wording_hash not in self.filler:
            low, high = self.real_span or (position, position)
            self.real_span = min(low, position), max(high, position)

    def holds(self, target: str, position: float) -> bool:
        if self.all_filler:
            return True
        if fetched := self.pages.get(hash(target)):
            return fetched[1] in self.filler
        # Look a year past the real pages: an archive may go on after a gap.
        span = self.real_span
        return span is None or not span[0] - _YEAR <= position <= span[1] + _YEAR


class Calendars:
    """Counts unproductive pages on dates that can have no content yet, and learns their wording."""

    def __init__(self, now: float) -> None:
        self._today = now / 86400
        self._families: dict[str, _Family] = {}
        self._endless: dict[str, _Family] = {}
        self._undated: dict[bytes, list[tuple[str, int]]] = {}
        self._signed: dict[bytes, None] = {}
        self._endless_prefixes: tuple[str, ...] = ()

    def observe(self, page: ObservedPage) -> bool:
        target = page.target
        shape = target.encode().translate(None, DIGITS)
        if len(shape) == len(target):
            return False
        if "=-" in target or "/-" in target:
            shape = self._note_negative(target)
        undated = self._undated.get(shape)
        place = None
        if (undated is None or target.startswith(self._endless_prefixes)) and (
            shape in self._signed
            or _DATE_DIGITS.search(target)
            or _DATE_WORDS.search(shape.lower())
        ):
            place = self._place(target)
        if place is None:
            # Where /a/7/3 is a page, /a/2031/3 is no date.
            undated = undated or remember(self._undated, shape, [], _SHAPES)
            if len(undated) < _FIRST_OF_SHAPE:
                undated.append((target, page.wording_hash))
            return False
        key, dated, position = place
        family = self._family(key, dated)
        family.add(target, page.wording_hash, position)
        self._weigh(family, page, position)
        if family.trap:
            family.note_real(position, page.wording_hash)
        elif family.is_endless() and undated is None:
            family.trap = excluding("calendar", key.removeprefix("+"))
            self._endless[key] = family
            self._endless_prefixes += (family.trap.pattern.partition("*")[0],)
            for seen in family.pages.values():
                family.note_real(*seen)
        return family.trap is not None

    def blocks(self, target: str) -> Trap | None:
        if target.startswith(self._endless_prefixes) and (place := self._place(target)):
            family = self._endless.get(place[0])
            if family and family.holds(target, place[2]):
                return family.trap
        return None

    def traps(self) -> Iterable[Trap]:
        return (family.trap for family in self._endless.values() if family.trap)

    def _weigh(self, family: _Family, page: ObservedPage, position: float) -> None:
        ahead = position - self._today
        implausible = not family.dated or ahead > 2 or position < _YEAR_1900
        if not (implausible or says_empty(page.wording_hash)):
            return
        repeats = family.wordings[page.wording_hash] > 1
        if repeats and len(family.filler) < _PAGES:
            family.filler.add(page.wording_hash)
        if self._place(page.found_on) is None or not all(map(self._place, page.new_links)):
            return
        if repeats and not family.dated:
            family.unproductive += names_a_calendar(page.target.lower())
            if position < 0:
                family.far.add(position)
        elif repeats:
            # Empty days in the past are common in a real archive, so they count for less.
            family.unproductive += implausible or family.wordings[page.wording_hash] % 4 == 0
            if ahead > 2 * _YEAR:
                family.far.add(position)
        elif family.dated and ahead > 2 and family.trap is None:
            family.future += 1
            family.all_filler = family.future >= _FUTURE_WITH_NEW_WORDING and ahead > 2 * _YEAR

    def _family(self, key: str, dated: bool) -> _Family:
        known = self._endless.get(key) or self._families.get(key)
        return known or remember(self._families, key, _Family(dated), _FAMILIES)

    def _note_negative(self, target: str) -> bytes:
        """A negative number shows that the shape's numbers were offsets all along."""
        shape = _unsigned_shape(target)
        if shape not in self._signed:
            remember(self._signed, shape, None, _SHAPES)
            for earlier, wording_hash in self._undated.pop(shape, ()):
                if place := self._place(earlier):
                    self._family(*place[:2]).add(earlier, wording_hash, place[2])
        return shape

    def _place(self, target: str) -> tuple[str, bool, float] | None:
        """A target's family, whether that is dated, and its position there."""
        if (day := day_of(target)) is not None:
            return calendar_shape(target), True, day
        offset = offset_of(target)
        if offset is not None and (
            offset < 0
            or _unsigned_shape(target) in self._signed
            or names_a_calendar(target.lower())
        ):
            return "+" + calendar_shape(target), False, offset
        return None


def _unsigned_shape(target: str) -> bytes:
    return target.replace("=-", "=").replace("/-", "/").encode().translate(None, DIGITS)
