"""Session ids: a token in the URL that changes while the page stays the same."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crawler.guesses.traps.model import Page, Trap, excluding, remember

_COPIES = 60
_WEAK_COPIES = 1000
_FIRST_PAGES = 2000
_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([\w%.~+=-]{6,})(?![^&;?])")
_SEGMENT = re.compile(r"/(\(S\(\w+\)\)|(?:[a-z]+[-_=])?(?:[\da-fA-F-]{8,}|[\dA-Za-z]{16,}))(?=/)")
_WORDS = re.compile(r"[A-Z]?[a-z_+.-]+")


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

    def add(self, twin: str, page: Page) -> None:
        first = self.twins.get(hash(twin))
        if first is None:
            remember(self.twins, hash(twin), (page.digest, page.gist), 1000)
        elif first[0] == page.digest:
            self.copies += 1
        elif first[1] == page.gist:
            self.lookalikes += 1
        else:
            self.others += 1
        if first and first[1] == page.gist and len(self.copied) < 3:
            self.copied.add(hash(twin.partition("?")[0]))

    def is_session(self) -> bool:
        # An item's id changes the page, if only by a number; a session id does not.
        if self.copies > 4 * (self.lookalikes + self.others):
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
        self._first_pages: dict[str, int] = {}
        self._traps: dict[str, Trap] = {}
        self._labelled: set[str] = set()

    def observe(self, page: Page) -> bool:
        target = page.target
        if len(self._first_pages) < _FIRST_PAGES:
            self._first_pages[target] = page.gist
        if not (_PARAMETER.search(target) if "=" in target else None) and (
            target.count("/") < 2 or not _SEGMENT.search(target)
        ):
            return False
        for name, twin in _tokens(target):
            slot = self._slots.get(name) or remember(self._slots, name, _Slot(), 100)
            slot.add(twin, page)
            slot.matches_bare_page |= self._first_pages.get(twin) == page.gist
            if (
                self._first_pages.get(_without_label(name, twin))
                == page.gist
                != self._first_pages.get(twin)
            ):
                slot.matches_bare_page = slot.has_label = True
            if name not in self._traps and slot.is_session():
                self._traps[name] = _trap(name, twin)
                if slot.has_label:
                    self._labelled.add(name)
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
        return (token for token in _tokens(target) if token[0] in self._traps)


def _tokens(target: str) -> Iterator[tuple[str, str]]:
    """Each slot that holds something like a token, and the target without it."""
    for match in _PARAMETER.finditer(target):
        if not _WORDS.fullmatch(match[2]):
            before, after = target[: match.start()], target[match.end() :]
            yield match[1], before + ("?" + after[1:] if after and match[0][0] == "?" else after)
    for match in _SEGMENT.finditer(target.partition("?")[0]):
        yield target[: match.start() + 1], target[: match.start()] + target[match.end() :]


def _without_label(slot: str, twin: str) -> str:
    """Drop the segment that announced the token too, as "s" does in /s/TOKEN/page."""
    if not slot.startswith("/") or slot == "/":
        return twin
    return slot[: slot.rfind("/", 0, -1)] + twin[len(slot) - 1 :]


def _trap(slot: str, twin: str) -> Trap:
    if slot.startswith("/"):
        return excluding("session_id", f"{slot}*{twin[len(slot) - 1 :] if slot == '/' else '/'}")
    return Trap("session_id", f"/*{slot}=", f"--strip-param {slot}", slot)
