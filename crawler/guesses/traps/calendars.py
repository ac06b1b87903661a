"""Endless calendars: dated pages that run on into the future with the same wording."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from crawler.guesses.gist import says_empty
from crawler.guesses.traps.model import Page, Trap, excluding, remember
from crawler.guesses.traps.positions import DIGITS, calendar_shape, day_of, offset_of

_YEAR = 366
_BARREN = 400
_FAR_BARREN = 40
_FUTURE_WITH_NEW_WORDING = 900
_OFFSET_BARREN = 1500
_YEAR_1900 = -25567
_PAGES = 5000
_FAMILIES = 500
# Passes every target that could hold a date or an offset, and few others.
_MAY_BE_DATED = re.compile(
    r"[12]\d\d\d(?:[-/._%&]\d|[-/]?[wW]|\d{4})|\d[-/.F][12]\d\d\d|[=/]-\d|\d{9}"
)
_WORDS = re.compile(
    rb"al[e/?.=]|agenda|year|month|week|da[yt]|ym|y=|ts=|time"
    rb"|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec"
)


@dataclass(slots=True)
class _Family:
    """Pages of one shape. A position is a day or, if not `dated`, an offset."""

    dated: bool
    pages: dict[int, tuple[float, int]] = field(default_factory=dict)
    wordings: Counter[int] = field(default_factory=Counter)
    filler: set[int] = field(default_factory=set)
    barren: int = 0
    far: set[float] = field(default_factory=set)
    future: int = 0
    runs_backwards: bool = False
    all_filler: bool = False
    real_span: tuple[float, float] | None = None
    trap: Trap | None = None

    def add(self, page: Page, position: float) -> None:
        remember(self.pages, hash(page.target), (position, page.gist), _PAGES)
        if len(self.wordings) >= _PAGES:
            self.wordings.clear()
        self.wordings[page.gist] += 1
        self.runs_backwards |= position < 0

    def is_endless(self) -> bool:
        if not self.dated:
            return self.barren >= (_BARREN if self.runs_backwards else _OFFSET_BARREN)
        return self.barren >= _BARREN or len(self.far) >= _FAR_BARREN or self.all_filler

    def note_real(self, position: float, gist: int) -> None:
        if gist not in self.filler:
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
    """Counts barren pages on dates that can have no content yet, and learns their wording."""

    def __init__(self, now: float) -> None:
        self._today = now / 86400
        self._families: dict[str, _Family] = {}
        self._endless: dict[str, _Family] = {}
        self._undated_shapes: dict[bytes, bool] = {}

    def observe(self, page: Page) -> bool:
        target = page.target
        raw = target.encode()
        shape = raw.translate(None, DIGITS)
        if len(shape) == len(raw) or (shape in self._undated_shapes and not self._endless):
            return False
        place = _place(target) if _MAY_BE_DATED.search(target) or _WORDS.search(shape) else None
        if place is None:
            # Where /a/7/3 is a page, /a/2031/3 is no date.
            remember(self._undated_shapes, shape, True, 20_000)
            return False
        key, dated, position = place
        family = self._endless.get(key) or self._families.get(key)
        if family is None:
            family = remember(self._families, key, _Family(dated), _FAMILIES)
        family.add(page, position)
        self._weigh(family, page, position)
        if family.trap:
            family.note_real(position, page.gist)
        elif family.is_endless() and shape not in self._undated_shapes:
            family.trap = excluding("calendar", key.removeprefix("+"))
            self._endless[key] = family
            for seen in family.pages.values():
                family.note_real(*seen)
        return family.trap is not None

    def blocks(self, target: str) -> Trap | None:
        if place := _place(target):
            family = self._endless.get(place[0])
            if family and family.holds(target, place[2]):
                return family.trap
        return None

    def traps(self) -> Iterable[Trap]:
        return (family.trap for family in self._endless.values() if family.trap)

    def _weigh(self, family: _Family, page: Page, position: float) -> None:
        ahead = position - self._today
        implausible = not family.dated or ahead > 2 or position < _YEAR_1900
        if not (implausible or says_empty(page.gist)):
            return
        repeats = family.wordings[page.gist] > 1
        if repeats and len(family.filler) < _PAGES:
            family.filler.add(page.gist)
        if _place(page.found_on) is None or not all(map(_place, page.new_links)):
            return
        if repeats:
            # Empty days in the past are common in a real archive, so they count for less.
            family.barren += implausible or family.wordings[page.gist] % 4 == 0
            if family.dated and ahead > 2 * _YEAR:
                family.far.add(position)
        elif family.dated and ahead > 2 and family.trap is None:
            family.future += 1
            family.all_filler = family.future >= _FUTURE_WITH_NEW_WORDING and ahead > 2 * _YEAR


def _place(target: str) -> tuple[str, bool, float] | None:
    """A target's family, whether that is dated, and its position there."""
    if (day := day_of(target)) is not None:
        return calendar_shape(target), True, day
    if (offset := offset_of(target)) is not None:
        return "+" + calendar_shape(target), False, offset
    return None
