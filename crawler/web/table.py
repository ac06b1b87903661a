"""The table of URLs, column by column. The page loads all of it."""

from collections import defaultdict
from typing import Any

from crawler.audit.check import BROKEN
from crawler.audit.tables.pages import Page
from crawler.model import Verdict
from crawler.web.findings import Marks
from crawler.web.rows import RowNumbers, numbering

_LONGEST_TITLE = 300
# These repeat, so each distinct value is written once.
_NUMBERED = ("verdict", "evidence", "type", "change", "health", "checks")


class UrlTable:
    def __init__(self, origin: str, rows: RowNumbers, marks: Marks) -> None:
        self._origin, self._rows, self._marks = origin, rows, marks
        self._columns: defaultdict[str, list[Any]] = defaultdict(list)
        self._values: dict[str, defaultdict[Any, int]] = {name: numbering() for name in _NUMBERED}

    def add(self, page: Page, change: str) -> None:
        row = self._rows[page.id]
        is_own = page.url.startswith(f"{self._origin}/")
        cells = {
            "path": page.url[len(self._origin) :] if is_own else page.url,
            "title": page.title[:_LONGEST_TITLE],
            "verdict": page.verdict,
            "evidence": page.evidence,
            "type": page.content_type,
            "change": change,
            "health": _health(page.verdict, bool(self._marks.needs_work[row])),
            "checks": self._marks.to_edit[row],
            "status": page.status,
            "depth": page.depth,
            "parent": None if page.parent is None else self._rows[page.parent],
            "time": None if page.seconds is None else int(page.seconds * 1000),
            "size": page.size,
            "words": page.words,
            "inlinks": page.unique_inlinks,
            "score": page.link_score,
        }
        for name, numbers in self._values.items():
            cells[name] = numbers[cells[name]]
        for name, cell in cells.items():
            self._columns[name].append(cell)

    def content(self) -> dict[str, object]:
        values = {name: list(numbers) for name, numbers in self._values.items()}
        values["checks"] = [_bits(mask) for mask in values["checks"]]
        return {"columns": self._columns, "values": values}


def _health(verdict: Verdict, needs_work: bool) -> str:
    if verdict in BROKEN:
        return "broken"
    if verdict is not Verdict.LISTED:
        return "left-out"
    return "needs-work" if needs_work else "healthy"


def _bits(mask: int) -> list[int]:
    return [number for number in range(mask.bit_length()) if mask >> number & 1]
