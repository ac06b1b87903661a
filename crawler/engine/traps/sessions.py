"""Session ids: a part of the URL that changes while the page stays the same."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from crawler.engine.traps.model import Trap, excluding
from crawler.model import Ruling
from crawler.urls.identity import split_origin

_COPIES = 60
_TOKEN_LENGTH = 16
_MAX_SLOTS, _MAX_PAGES = 100, 2_000
_PARAMETER = re.compile(r"[?&;]([\w.-]+)=([^&;?]+)")
_SEGMENT = re.compile(r"/(?=[^/]*\d)([\w()=-]{16,})(?=/)")


@dataclass(slots=True)
class _Slot:
    """What became of pages when only one parameter or segment changed."""

    texts: dict[int, int] = field(default_factory=dict)  # by the rest of the URL
    values: set[str] = field(default_factory=set)
    copied: set[int] = field(default_factory=set)
    copies: int = 0
    doubts: int = 0


class Sessions:
    """Finds the slots whose value changes none of several pages, and gives URLs without them."""

    def __init__(self, is_page: Callable[[str], bool]) -> None:
        self._is_page = is_page
        self.traps: dict[str, Trap] = {}
        self._slots: dict[str, _Slot] = {}
        self._labels: set[str] = set()

    def observe(self, url: str, blocks: Sequence[str]) -> None:
        origin, target = split_origin(url)
        for name, value, twin in _slots(target):
            if name not in self._slots and len(self._slots) >= _MAX_SLOTS:
                del self._slots[min(self._slots, key=lambda each: self._slots[each].copies)]
            slot = self._slots.setdefault(name, _Slot())
            if len(slot.texts) >= _MAX_PAGES or slot.copies >= _MAX_PAGES:
                continue
            if name.startswith("/") and self._is_page(origin + _unlabelled(name, twin)):
                self._labels.add(name)
            if len(value) < _TOKEN_LENGTH:  # page numbers and filters recur; a counter does not
                slot.doubts += value in slot.values
                slot.values.add(value)
            digest = hash("".join(blocks).replace(value, ""))
            if hash(twin) not in slot.texts:
                slot.texts[hash(twin)] = digest
            elif slot.texts[hash(twin)] == digest:
                slot.copies += 1
                slot.copied.add(digest)
            else:
                slot.doubts += 1
            if len(slot.copied) > 1 and slot.copies >= _COPIES * (1 + slot.doubts):
                self.traps.setdefault(name, _trap(name, twin))

    def ruling(self, url: str) -> Ruling | None:
        if not self.traps:
            return None
        origin, target = split_origin(url)
        for name, _, twin in _slots(target):
            if trap := self.traps.get(name):
                twin = _unlabelled(name, twin) if name in self._labels else twin
                return trap.ruling(origin + twin)
        return None


def _slots(target: str) -> Iterator[tuple[str, str, str]]:
    """A parameter's name or the path before a segment, its value, and the target without it."""
    for match in _PARAMETER.finditer(target):
        before, after = target[: match.start()], target[match.end() :]
        yield match[1], match[2], before + ("?" + after[1:] if after and "?" in match[0] else after)
    for match in _SEGMENT.finditer(target.partition("?")[0]):
        yield target[: match.start() + 1], match[1], target[: match.start()] + target[match.end() :]


def _unlabelled(slot: str, twin: str) -> str:
    """Drops the segment that announced the token too, as "s" does in /s/TOKEN/page."""
    return twin if slot == "/" else slot[: slot.rfind("/", 0, -1)] + twin[len(slot) - 1 :]


def _trap(slot: str, twin: str) -> Trap:
    if not slot.startswith("/"):
        return Trap("session_id", f"/*{slot}=", f"--strip-param {slot}")
    return excluding("session_id", f"{slot}*{twin if slot == '/' else '/'}")
