"""What the trap detectors take and give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Literal, Protocol, TypeVar

Kind = Literal["calendar", "deep_path", "filters", "session_id", "endless"]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


@dataclass(frozen=True, slots=True)
class Trap:
    """A family of URLs without end."""

    kind: Kind
    pattern: str
    advice: str


@dataclass(slots=True)
class ObservedPage:
    """A page that answered 200. Its addresses are targets: path and query, with no origin."""

    target: str
    found_on: str
    digest: int
    wording_hash: int
    new_links: Sequence[str]


class Detector(Protocol):
    """Knows one kind of trap."""

    def observe(self, page: ObservedPage) -> bool:
        """Take in a page. The answer is true, at the latest, when a trap first shows."""

    def blocks(self, target: str) -> Trap | None:
        """The trap that the target belongs to, if any."""

    def traps(self) -> Iterable[Trap]:
        """The traps found so far."""


@lru_cache(maxsize=256)
def excluding(kind: Kind, pattern: str, *more: str) -> Trap:
    """A trap that `--exclude` with these patterns would keep out of the crawl."""
    quoted = (each.replace("'", "'\\''") for each in (pattern, *more))
    return Trap(kind, pattern, " ".join(f"--exclude '{each}'" for each in quoted))


def remember(memory: dict[_Key, _Value], key: _Key, value: _Value, limit: int) -> _Value:
    """Store a value; at the limit, first forget the older half."""
    if len(memory) >= limit:
        for old in list(islice(memory, limit // 2)):
            del memory[old]
    memory[key] = value
    return value
