"""Session ids: a token in the URL that changes while the page stays the same."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from crawler.engine.traps.model import ObservedPage, Trap, excluding, remember
from crawler.engine.traps.positions import PAGE_PICKERS

_COPIES = 60
_WEAK_COPIES = 1000
_REVIEWS = (200, 1200)
_FIRST_PAGES = 2000
_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([^&;?]*)")
_LONG_VALUE = re.compile(r"=[^&;?]{6}")
_SEGMENT = re.compile(r"/(\(S\(\w+\)\)|(?:[a-z]+[-_=])?(?:[\da-fA-F-]{8,}|[\dA-Za-z]{16,}))(?=/)")
_TOKEN = re.compile(r"(?![A-Z]?[a-z_+.-]+$|\d{4}-\d\d-)[\w%.~+=-]{6,}")


@dataclass(slots=True)
class _Slot:
    """What became of pages when only the token in one parameter or segment changed."""

    twins: dict[int, tuple[int, int]] = field(default_factory=dict)
    copies: int = 0
    lookalikes: int = 0
    others: int = 0
    copied: set[int] = field(default_factory=set)
    matches_bare_page: bool = False
    has_label: bool = False

    def add(self, twin: str, page: ObservedPage) -> None:
        first = self.twins.get(hash(twin))
        if first is None:
            remember(self.twins, hash(twin), (page.digest, page.wording_hash), 1000)
        elif first[0] == page.digest:
            self.copies += 1
        elif first[1] == page.wording_hash:
            self.lookalikes += 1
        else:
            self.others += 1
        if first and first[1] == page.wording_hash and len(self.copied) < 3:
            self.copied.add(hash(twin.partition("?")[0]))

    def is_session(self) -> bool:
        # An item's id changes the page, if only by a number; a session id does not.
        changes = self.lookalikes + self.others
        if len(self.copied) < 2:
            return self.copies >= _WEAK_COPIES and not changes
        if self.copies > 4 * changes:
            return self.copies >= (_COPIES if self.matches_bare_page else _WEAK_COPIES)
        # Pages that print the id or the time are never exact copies.
        alike = self.copies + self.lookalikes
        return (
            self.matches_bare_page
            and len(self.copied) >= 3
            and alike >= max(_WEAK_COPIES, 4 * self.others)
        )


class Sessions:
    """A slot is a parameter's name or, for a path segment, the path before it."""

    def __init__(self) -> None:
        self._slots: dict[str, _Slot] = {}
        self._first_pages: dict[str, ObservedPage] = {}
        self._first_digests: set[int] = set()
        self._copies_with: dict[str, int] = {}
        self._traps: dict[str, Trap] = {}
        self._labelled: set[str] = set()

    def observe(self, page: ObservedPage) -> bool:
        target = page.target
        if "=" in target and page.digest in self._first_digests:
            self._note_copy(target)
        if len(self._first_pages) < _FIRST_PAGES:
            self._first_pages[target] = replace(page, found_on="", new_links=())
            self._first_digests.add(page.digest)
        if _LONG_VALUE.search(target) or (target.count("/") > 1 and _SEGMENT.search(target)):
            for name, twin in _tokens(target):
                slot = self._slots.get(name) or remember(self._slots, name, _Slot(), 100)
                self._weigh(slot, name, twin, page)
        return bool(self._traps)

    def blocks(self, target: str) -> Trap | None:
        return next((self._traps[name] for name, _ in self._known(target)), None)

    def twin(self, target: str) -> str | None:
        for name, twin in self._known(target):
            return _without_label(name, twin) if name in self._labelled else twin
        return None

    def traps(self) -> Iterable[Trap]:
        return self._traps.values()

    def _known(self, target: str) -> Iterator[tuple[str, str]]:
        for match in _PARAMETER.finditer(target):
            if match[1] in self._traps:
                yield match[1], _without(match)
        yield from (token for token in _segments(target) if token[0] in self._traps)

    def _weigh(self, slot: _Slot, name: str, twin: str, page: ObservedPage) -> None:
        slot.add(twin, page)
        if self._has_wording(twin, page):
            slot.matches_bare_page = True
        elif self._has_wording(_without_label(name, twin), page):
            slot.matches_bare_page = slot.has_label = True
        if name not in self._traps and slot.is_session():
            self._traps[name] = _trap(name, twin)
            if slot.has_label:
                self._labelled.add(name)

    def _has_wording(self, target: str, page: ObservedPage) -> bool:
        bare = self._first_pages.get(target)
        return bare is not None and bare.wording_hash == page.wording_hash

    def _note_copy(self, target: str) -> None:
        """An id that looks like no token, such as a counter, shows by turning up on copies."""
        for name in {match[1] for match in _PARAMETER.finditer(target)} - PAGE_PICKERS:
            copies = remember(self._copies_with, name, self._copies_with.get(name, 0) + 1, 1000)
            if copies in _REVIEWS and name not in self._traps:
                self._review(name)

    def _review(self, name: str) -> None:
        """Judge a parameter by the crawl's first pages, if its values are seldom reused."""
        uses = [
            (match, page)
            for target, page in self._first_pages.items()
            for match in _PARAMETER.finditer(target)
            if match[1] == name
        ]
        if 2 * len({match[2] for match, _ in uses}) <= len(uses):
            return
        slot = _Slot()
        for match, page in uses:
            slot.add(_without(match), page)
            slot.matches_bare_page |= self._has_wording(_without(match), page)
        if len(slot.copied) > 1 and slot.is_session():
            self._traps[name] = _trap(name, "")


def _tokens(target: str) -> Iterator[tuple[str, str]]:
    """Each slot that holds something like a token, and the target without it."""
    for match in _PARAMETER.finditer(target):
        if match[1] not in PAGE_PICKERS and _TOKEN.fullmatch(match[2]):
            yield match[1], _without(match)
    yield from _segments(target)


def _segments(target: str) -> Iterator[tuple[str, str]]:
    for match in _SEGMENT.finditer(target.partition("?")[0]):
        yield target[: match.start() + 1], target[: match.start()] + target[match.end() :]


def _without(parameter: re.Match[str]) -> str:
    before, after = parameter.string[: parameter.start()], parameter.string[parameter.end() :]
    return before + ("?" + after[1:] if after and parameter[0][0] == "?" else after)


def _without_label(slot: str, twin: str) -> str:
    """Drop the segment that announced the token too, as "s" does in /s/TOKEN/page."""
    if not slot.startswith("/") or slot == "/":
        return twin
    return slot[: slot.rfind("/", 0, -1)] + twin[len(slot) - 1 :]


def _trap(slot: str, twin: str) -> Trap:
    if slot.startswith("/"):
        return excluding("session_id", f"{slot}*{twin[len(slot) - 1 :] if slot == '/' else '/'}")
    return Trap("session_id", f"/*{slot}=", f"--strip-param {slot}")
