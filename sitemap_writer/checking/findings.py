"""What a check can find. The codes are stable: scripts match on them."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning"]
Problem = tuple[str, str]  # a code and a message
Located = tuple[int, str, str]  # the same, after a line number

# An error is what engines reject; a warning is what they put up with, or ignore.
SEVERITIES: dict[str, Severity] = {
    "unreadable": "error",
    "not-a-sitemap": "error",
    "unsupported-format": "error",
    "malformed-xml": "error",
    "wrong-namespace": "error",
    "wrong-encoding": "error",
    "no-urls": "error",
    "too-many-urls": "error",
    "too-large": "error",
    "nested-index": "error",
    "missing-sitemap": "error",
    "unexpected-element": "error",
    "missing-url": "error",
    "relative-url": "error",
    "invalid-url": "error",
    "unescaped-url": "error",
    "long-url": "error",
    "other-host": "error",
    "other-scheme": "error",
    "bad-date": "error",
    "bad-image": "error",
    "bad-video": "error",
    "bad-news": "error",
    "bad-hreflang": "error",
    "empty": "warning",
    "leading-whitespace": "warning",
    "duplicate-url": "warning",
    "duplicate-sitemap": "warning",
    "sitemap-elsewhere": "warning",
    "not-checked": "warning",
    "unescaped-character": "warning",
    "double-escaped": "warning",
    "url-fragment": "warning",
    "future-date": "warning",
    "placeholder-date": "warning",
    "same-date": "warning",
    "bad-priority": "warning",
    "bad-changefreq": "warning",
    "retired-element": "warning",
    "long-video-title": "warning",
    "old-news": "warning",
    "hreflang-conflict": "warning",
    "hreflang-no-self": "warning",
    "hreflang-no-return": "warning",
    "hreflang-unlisted": "warning",
}


@dataclass(frozen=True, slots=True)
class Finding:
    """One fault. `line` is None where it concerns the whole file."""

    severity: Severity
    code: str
    file: str
    line: int | None
    message: str


class FindingLog:
    """Counts every finding, and holds the first few of each code until they are taken."""

    def __init__(self, max_per_code: int | None) -> None:
        self.totals: Counter[str] = Counter()
        self._max_per_code = max_per_code
        self._waiting: list[Finding] = []

    def add(self, file: str, line: int | None, code: str, message: str) -> None:
        self.totals[code] += 1
        if self._max_per_code is None or self.totals[code] <= self._max_per_code:
            self._waiting.append(Finding(SEVERITIES[code], code, file, line, message))

    def take(self) -> list[Finding]:
        taken, self._waiting = self._waiting, []
        return taken
