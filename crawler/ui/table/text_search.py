"""A search of the pages' text, whose matches join the table as they are found."""

from collections.abc import Iterator
from itertools import count
from weakref import WeakValueDictionary

import msgspec

from crawler.search.pages import require_text
from crawler.search.processes import map_in_processes
from crawler.search.query import Query
from crawler.store.database import Store
from crawler.ui.table.cells import Cells
from crawler.ui.table.reader import Reader, visits_in_batches

_EXCERPTS = 3
_TEXTS = """
    SELECT v.id, packed FROM visits v CROSS JOIN responses r ON r.id = v.id
    CROSS JOIN texts t ON t.id = r.id AND t.digest = r.digest
    WHERE seq BETWEEN ? AND ? AND answered AND r.status = 200"""
_numbers = count()
_in_use: "WeakValueDictionary[int, TextSearch]" = WeakValueDictionary()


class TextSearch:
    def __init__(self, cells: Cells, query: Query) -> None:
        self.number = next(_numbers)  # its name in `matches`
        self.found = 0
        self.reader = Reader()
        self._cells, self._query = cells, query
        self._unsaved: list[tuple[object, ...]] = []
        _in_use[self.number] = self
        self.reader.start(self._search)

    def _search(self) -> None:
        for number in range(self.number):
            if number not in _in_use:
                self._cells.query("DELETE FROM matches WHERE search = ?", number)
        with self._cells.audited.open() as (store, _, _):
            require_text(store)
            for url_id, matches in map_in_processes(self._query, self._texts(store)):
                if matches is not None:
                    excerpts = msgspec.msgpack.encode(matches.excerpts[:_EXCERPTS])
                    self._unsaved.append((self.number, url_id, matches.total, excerpts))
        self._save()

    def _texts(self, store: Store) -> Iterator[tuple[int, bytes, int]]:
        last = store.value("SELECT max(seq) FROM visits")
        for ids in visits_in_batches(store):
            for url_id, packed in store.sql.execute(_TEXTS, (min(ids), max(ids))):
                yield url_id, packed, len(packed)
            self._save()
            self.reader.advance(min(1, max(ids) / (last + 1)))

    def _save(self) -> None:
        self._cells.insert("matches", self._unsaved)
        self.found += len(self._unsaved)
        self._unsaved = []
