"""The report's table of URLs: one file that the page loads whole, and one for each other column."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from crawler.audit.tables.note import AuditNote
from crawler.audit.tables.pages import Page
from crawler.store.database import Store
from crawler.web.columns import EXTRACTED, Columns, amount, milliseconds, path_of
from crawler.web.folder import DataFiles
from crawler.web.marks import Marks, bits
from crawler.web.rows import RowNumbers, numbering

_LONGEST_TITLE = 300
_IMPORTED = ("clicks", "impressions", "position", "index")  # left out if empty
# The keys of columns that the first file holds, and its names for them.
_HELD = {
    "url": "path",
    "verdict": "verdict",
    "evidence": "evidence",
    "content_type": "type",
    "change": "change",
    "health": "health",
    "depth": "depth",
    "size": "size",
    "words": "words",
    "unique_inlinks": "inlinks",
    "link_score": "score",
    "clicks": "clicks",
    "impressions": "impressions",
    "position": "position",
    "index_status": "index",
}


class UrlTable:
    """Collects a row for each page, in the order of `RowNumbers`. All columns are equally long."""

    def __init__(self, store: Store, audit: AuditNote, origin: str, rows: RowNumbers) -> None:
        self._origin, self._rows, self._marks = origin, rows, Marks(store, audit)
        self._offered = Columns(store, self._marks)
        self._columns: defaultdict[str, list[Any]] = defaultdict(list)
        self._values: defaultdict[str, defaultdict[Any, int]] = defaultdict(numbering)
        self._batches: defaultdict[str, list[bytes]] = defaultdict(list)  # compressed JSON

    def add(self, pages: Sequence[Page]) -> None:
        cells = self._offered.cells(pages)
        for page, change in zip(pages, cells["change"], strict=True):
            self._add_row(page, change or "")
        for key in cells.keys() - _HELD.keys():
            amounts = list(map(amount, cells[key])) if key.startswith(EXTRACTED) else None
            batch = msgspec.json.encode({"cells": cells[key], "amounts": amounts})
            self._batches[key].append(zlib.compress(batch, 1))

    def write(self, files: DataFiles) -> None:
        values = {name: list(numbers) for name, numbers in self._values.items()}
        for name in _IMPORTED:
            if all(cell is None for cell in values.get(name, self._columns[name])):
                del self._columns[name]
                values.pop(name, None)
        values["checks"] = [bits(mask) for mask in self._values["checks"]]
        offered = self._offered.described()
        for number, (column, described) in enumerate(zip(self._offered.all, offered, strict=True)):
            if column.key in _HELD:
                described["held"] = _HELD[column.key]
            elif described["kind"]:
                batches = map(zlib.decompress, self._batches.pop(column.key))
                files.write(f"column-{number}", list(map(msgspec.Raw, batches)))
        files.write("urls", {"columns": self._columns, "values": values, "offered": offered})

    def _add_row(self, page: Page, change: object) -> None:
        plain, repeating = self._add_cell, self._add_repeating_cell
        plain("path", path_of(page.url, self._origin))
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
        plain("time", milliseconds(page))
        plain("size", page.size)
        plain("words", page.words)
        plain("inlinks", page.unique_inlinks)
        plain("score", page.link_score)
        account = page.account
        plain("clicks", account.clicks)
        plain("impressions", account.impressions)
        plain("position", account.position)
        repeating("index", account.index_status)

    def _add_cell(self, column: str, cell: object) -> None:
        self._columns[column].append(cell)

    def _add_repeating_cell(self, column: str, cell: object) -> None:
        """Each distinct value is written once, and the cell holds its number."""
        self._columns[column].append(self._values[column][cell])
