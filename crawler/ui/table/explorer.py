"""A site's table as the page asks for it: a screen of rows, or all of them for a download."""

import math
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from crawler.errors import UsageError
from crawler.export.table import Column, Row, Table
from crawler.search.results import make_query
from crawler.ui.audited import Audited
from crawler.ui.table.cells import Cells, Order
from crawler.ui.table.filters import Choice, choose
from crawler.ui.table.reader import Reader
from crawler.ui.table.text_search import TextSearch

_PATIENCE = 0.6  # seconds to wait for all rows, after which those so far are shown
_MANY_ROWS = 20_000  # past these, the wait is in vain
_KEPT_SEARCHES = 2
_BATCH_ROWS = 500
_MATCH_COLUMNS = (Column("Matches", "matches", str), Column("Context", "context", str, wide=True))


class Explorer:
    """Its methods block, so they are for threads."""

    def __init__(self, audited: Audited) -> None:
        self.cells = Cells(audited)
        self._searches: dict[tuple[str, bool], TextSearch] = {}
        self._lock = threading.Lock()

    def abandon(self) -> None:
        self.cells.reader.is_wanted = False
        for search in list(self._searches.values()):
            search.reader.is_wanted = False

    def screen(self, params: Mapping[str, str], start: int, count: int) -> dict[str, object]:
        """`progress` is the share that has been read or searched, and None once all is."""
        cells, search = self.cells, self._search(params)
        patience = 0 if start or cells.count > _MANY_ROWS else _PATIENCE
        shares = [reader.share for reader in self._readers(search) if not reader.wait(patience)]
        total, order = self._order(params, search, start + count)
        return {
            "columns": cells.columns.described() if cells.columns else [],
            "total": total,
            "rows": cells.rows(order[start : start + count], search.number if search else None),
            "progress": min(shares, default=None),
            "version": cells.version,
        }

    def table(self, params: Mapping[str, str]) -> Table:
        """Its rows wait until the whole crawl is read, so that a download can begin before."""
        search = self._search(params)
        if self.cells.columns is None:
            self.cells.wait()
        offered: list[Column[Any]] = [*(self.cells.columns.all if self.cells.columns else ())]
        places = {column.key: place for place, column in enumerate(offered)}
        keys = dict.fromkeys(params["columns"].split(",") if params.get("columns") else places)
        if unknown := keys.keys() - places.keys():
            raise UsageError(f"This crawl has no column named {min(unknown)!r}.")
        chosen = [places[key] for key in keys]
        has_matches = bool(params.get("text"))
        columns = [offered[place] for place in chosen] + [*_MATCH_COLUMNS] * has_matches
        self._choice(params, search)  # a bad filter is refused now
        return Table("pages", columns, self._rows(params, chosen, search))

    def _readers(self, search: TextSearch | None) -> list[Reader]:
        return [self.cells.reader, search.reader] if search else [self.cells.reader]

    def _rows(
        self, params: Mapping[str, str], places: list[int], search: TextSearch | None
    ) -> Iterator[Row]:
        for reader in self._readers(search):
            reader.wait()
        order = self._order(params, search, math.inf).seqs
        for start in range(0, len(order), _BATCH_ROWS):
            for row in self.cells.rows(
                order[start : start + _BATCH_ROWS], search.number if search else None
            ):
                cells = [row[place] for place in places]
                if params.get("text"):
                    cells += row[-2], " | ".join(map("".join, row[-1] or ()))
                yield cells

    def _order(self, params: Mapping[str, str], search: TextSearch | None, needed: float) -> Order:
        choice = self._choice(params, search)
        return self.cells.order(choice, search and search.found, needed) if choice else Order(0, ())

    def _choice(self, params: Mapping[str, str], search: TextSearch | None) -> Choice | None:
        """None until the table has its columns."""
        if self.cells.columns is None:
            return None
        choice = choose(params, self.cells.names, self.cells.columns.kinds)
        if search is None:
            return choice
        is_match = f"id IN (SELECT id FROM matches WHERE search = {search.number})"
        return choice._replace(condition=f"{is_match} AND {choice.condition}")

    def _search(self, params: Mapping[str, str]) -> TextSearch | None:
        if not (text := (params.get("text") or params.get("lacks", "")).strip()):
            return None
        lacks = not params.get("text")
        with self._lock:
            search = self._searches.pop((text, lacks), None)
            if search is None or search.reader.has_failed:
                query = make_query(
                    text, is_regex=False, is_case_sensitive=False, in_source=False, lacks=lacks
                )
                search = TextSearch(self.cells, query)
            if len(self._searches) == _KEPT_SEARCHES:
                oldest = self._searches.pop(next(iter(self._searches)))
                oldest.reader.is_wanted = False
            self._searches[text, lacks] = search
        return search
