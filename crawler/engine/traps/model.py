"""What a trap is called, and the flag that keeps it out. Only here does a URL's look matter."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from crawler.model import Ruling, Verdict
from crawler.urls.families import is_pager
from crawler.urls.identity import split_origin

Kind = Literal["calendar", "deep_path", "filters", "session_id", "endless", "runaway"]

_MOST_FLAGS = 8
_CALENDAR = re.compile(r"(?<!\d)(?:1[6-9]|2[0-4])\d\d(?:[01]\d(?:[0-3]\d)?)?(?!\d)|(?<!\d)\d{10}\b")
_NAMES = re.compile(r"[?&]([^&=*$]+)=").findall


class Trap(NamedTuple):
    kind: Kind
    pattern: str
    advice: str

    def ruling(self, twin: str = "") -> Ruling:
        evidence = f"{self.kind.replace('_', ' ')} trap: {self.pattern}"
        return Ruling(Verdict.TRAP, evidence, target=twin)


def excluding(kind: Kind, *patterns: str) -> Trap:
    advice = " ".join(f"--exclude {shlex.quote(pattern)}" for pattern in patterns)
    return Trap(kind, patterns[0], advice)


def describe_family(urls: Sequence[str], kind: Kind | None = None) -> Trap:
    """Names the trap that these URLs, all of one shape, are samples of."""
    targets = [split_origin(url)[1] for url in urls]
    is_calendar = 10 * sum(1 for each in targets if _CALENDAR.search(each)) >= 9 * len(targets)
    kind = kind or ("calendar" if is_calendar else "endless")
    path = _shared_path(targets)
    if names := _commonest(name for each in targets for name in _NAMES(each)):
        return excluding(kind, f"{path.rstrip('*')}*?{names[0]}=")
    has_query = all("?" in each for each in targets)
    return excluding(kind, f"{path.rstrip('*')}*?" if has_query else path)


def describe_filters(
    urls: Sequence[str], added: Iterable[Sequence[str]], lists: Iterable[str]
) -> Trap:
    """`added` holds the words by which the addresses of `lists` have grown into `urls`."""
    targets = [split_origin(url)[1] for url in urls]
    path = _shared_path([*targets, *(split_origin(url)[1] for url in lists)]).partition("*")[0]
    words = {word for each in added for word in each}
    names = _commonest(name for each in targets for name in _NAMES(each))
    chosen = [name for name in names if any(word in name.lower() for word in words)]
    if chosen := [name for name in chosen if not is_pager(name)]:
        return excluding("filters", *(f"{path}*?{name}=" for name in sorted(chosen[:_MOST_FLAGS])))
    joint = next((mark for mark in "+,;" if all(mark in each for each in targets)), "")
    return excluding("filters", f"{path}*{joint}" if joint else f"{path.rstrip('/')}/*/")


def describe_deep_path(urls: Sequence[str]) -> Trap | None:
    """None unless their folders repeat, as a wrong relative link makes them."""
    repeated: list[str] = []
    for url in urls:
        folders = re.sub(r"[\d*$]+", "*", split_origin(url)[1]).partition("?")[0].split("/")[1:-1]
        repeated += [name for name, count in Counter(folders).most_common(1) if count > 1]
    if 2 * len(repeated) < len(urls):
        return None
    patterns = (f"*/{name}/*{name}/" for name in sorted(_commonest(repeated)[:_MOST_FLAGS]))
    return excluding("deep_path", *(pattern.replace("**", "*") for pattern in patterns))


def _commonest(items: Iterable[str]) -> list[str]:
    return [item for item, _ in Counter(items).most_common()]


def _shared_path(targets: Sequence[str]) -> str:
    """With * for what differs."""
    paths = [each.partition("?")[0].split("/") for each in targets]
    shared = []
    for segments in zip(*paths, strict=False):
        first, last = min(segments), max(segments)
        same = next((first[:n] for n, char in enumerate(first) if char != last[n]), first)
        shared.append(first if first == last else re.sub(r"(?:%|\d).*|[a-zA-Z]+$", "", same) + "*")
    path = "/".join(shared)
    return re.sub(r"\*[*/]*$", "*", path.replace("$", "*"))
