"""The table of URLs, column by column. The page loads all of it."""

from collections import defaultdict
from typing import Any

from crawler.audit.tables.pages import Page
from crawler.web.marks import Marks, bits
from crawler.web.rows import RowNumbers, numbering

_LONGEST_TITLE = 300
_IMPORTED = ("clicks", "impressions", "position", "index", "bots")  # left out if empty


class UrlTable:
    """Collects a row for each page, in the order of `RowNumbers`. All columns are equally long."""

    def __init__(self, origin: str, rows: RowNumbers, marks: Marks) -> None:
        self._origin, self._rows, self._marks = origin, rows, marks
        self._columns: defaultdict[str, list[Any]] = defaultdict(list)
        self._values: defaultdict[str, defaultdict[Any, int]] = defaultdict(numbering)

    def add(self, page: Page, change: str) -> None:
        plain, repeating = self._add_cell, self._add_repeating_cell
        is_own = page.url.startswith(f"{self._origin}/")
        plain("path", page.url[len(self._origin) :] if is_own else page.url)
        plain("title", page.title[:_LONGEST_TITLE])
        repeating("verdict", page.verdict)
        repeating("evidence", page.evidence)
        repeating("type", page.content_type)
        repeating("change", change)
        repeating("health", self._marks.health(page.id, page.verdict))
        repeating("checks", self._marks.to_edit[page.id])
        plain("status", page.status)
        plain("depth", page.depth)
        plain("parent", None if page.parent is None else self._rows[page.parent])
        plain("time", None if page.seconds is None else int(page.seconds * 1000))
        plain("size", page.size)
        plain("words", page.words)
        plain("inlinks", page.unique_inlinks)
        plain("score", page.link_score)
        account = page.account
        plain("clicks", account.clicks)
        plain("impressions", account.impressions)
        plain("position", account.position)
        repeating("index", account.index_status)
        plain("bots", sum(bot.visits for bot in account.bots.values()) if account.bots else None)

    def content(self) -> dict[str, object]:
        values = {name: list(numbers) for name, numbers in self._values.items()}
        for name in _IMPORTED:
            if all(cell is None for cell in values.get(name, self._columns[name])):
                del self._columns[name]
                values.pop(name, None)
        values["checks"] = [bits(mask) for mask in self._values["checks"]]
        return {"columns": self._columns, "values": values}

    def _add_cell(self, column: str, cell: object) -> None:
        self._columns[column].append(cell)

    def _add_repeating_cell(self, column: str, cell: object) -> None:
        """Each distinct value is written once, and the cell holds its number."""
        self._columns[column].append(self._values[column][cell])
