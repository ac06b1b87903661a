"""The columns that the table of URLs offers: those of `export pages`, and three of its own."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from crawler.audit.tables.pages import Page
from crawler.export.pages import pages_table
from crawler.export.selection import Selection
from crawler.export.table import Cell, Column
from crawler.store.database import Store
from crawler.web.marks import Marks, bits
from crawler.web.queries import change_kinds

EXTRACTED = "extracted."  # starts the key of a column that the user named
_AMOUNT = re.compile(
    r"[^\w-]{0,3}(-?(?:[1-9]\d{0,2}(?:[\s.,']\d{3}){1,4}|\d{1,15}))(?:[.,](\d{1,9}))?\D{0,8}"
)
_GROUPING = re.compile(r"[^-\d]")


class Columns:
    """Learns from the cells which columns hold numbers, and which hold nothing."""

    def __init__(self, store: Store, marks: Marks) -> None:
        table = pages_table(store, Selection())
        # The address separates keys by commas.
        extracted = [
            Column(name, EXTRACTED + name.replace(",", "，"), partial(_extracted, name))
            for name in table.extracted
        ]
        exported = [*table.columns, *extracted, *table.later_columns]
        self._store = store
        self._changes: dict[int, str] = {}
        self.all: list[Column[Page]] = [
            *(
                Column(heading, each.key, each.value, each.wide)
                for heading, each in zip(table.headings, exported, strict=True)
            ),
            Column("Findings", "findings", _findings(marks), wide=True),
            Column("Health", "health", lambda page: marks.health(page.id, page.verdict)),
            Column("Change", "change", lambda page: self._changes.get(page.id)),
        ]
        self.kinds: dict[str, str] = {}  # "number" or "text", for those that hold anything

    def cells(self, pages: Sequence[Page]) -> dict[str, list[Cell]]:
        """Of some hundreds of pages, by the column's key."""
        self._changes = change_kinds(self._store, [page.id for page in pages])
        cells = {column.key: list(map(column.value, pages)) for column in self.all}
        for key in cells.keys() - self.kinds.keys():
            if types := {type(cell) for cell in cells[key] if cell is not None}:
                self.kinds[key] = "text" if str in types else "number"
        return cells

    def described(self) -> list[dict[str, object]]:
        return [
            {
                "key": each.key,
                "name": each.heading,
                "kind": self.kinds.get(each.key),
                "wide": each.wide,
            }
            for each in self.all
        ]


def amount(cell: Cell) -> float | None:
    """What an extracted cell such as "1 299,50 Kč" is sorted and compared by."""
    if not isinstance(cell, str):
        return cell
    match = _AMOUNT.fullmatch(cell)
    return float(_GROUPING.sub("", match[1]) + f".{match[2] or 0}") if match else None


def path_of(url: str, origin: str) -> str:
    """Another site's URL stays whole."""
    return url[len(origin) :] if url.startswith(f"{origin}/") else url


def milliseconds(page: Page) -> int | None:
    return None if page.seconds is None else int(page.seconds * 1000)


def _extracted(name: str, page: Page) -> Cell:
    return page.details.extracted.get(name)


def _findings(marks: Marks) -> Callable[[Page], Cell]:
    @lru_cache(4096)
    def named(mask: int) -> str | None:
        return " ".join(marks.check_ids[number] for number in bits(mask)) or None

    return lambda page: named(marks.to_edit[page.id])
