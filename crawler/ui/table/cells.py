"""Every cell of a site's table, in a temporary database that SQLite deletes, however the app ends.

The exports' columns are Python functions, too slow to run on a million rows for each filter. So
they run once, in the background, and queries meanwhile see the rows so far. `keys` holds what is
compared, and `rows` what is shown.
"""

import math
import re
import secrets
import sqlite3
import threading
import weakref
from array import array
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import msgspec

from crawler.audit.tables.pages import Page, with_accounts
from crawler.errors import SitecombError
from crawler.export.table import Cell
from crawler.store.database import Store
from crawler.traffic.account import Accounts
from crawler.ui.audited import Audited
from crawler.ui.table.filters import Choice, fold, fold_address, names_in_sql
from crawler.ui.table.reader import Reader, visits_in_batches
from crawler.urls.identity import split_origin
from crawler.web.columns import EXTRACTED, Columns, amount, milliseconds, path_of
from crawler.web.marks import Marks
from crawler.web.queries import pages_by_ids

_KEPT_ORDERS = 4
_FIRST_ROWS = 1000
_SETUP = """
    PRAGMA page_size = 32768; PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384;
    PRAGMA secure_delete = OFF; PRAGMA threads = 2;
    CREATE TABLE rows (seq INTEGER PRIMARY KEY, id INTEGER, cells BLOB);
    CREATE TABLE matches (search, id, total, excerpts, PRIMARY KEY (search, id)) WITHOUT ROWID;
"""
_PIECE = re.compile(r"\d.{0,100000}\d*")  # a million numbers at once would take 40 MB
_decode_row = msgspec.msgpack.Decoder(list[Cell]).decode


class Order(NamedTuple):
    total: int
    seqs: Sequence[int]  # of all the chosen rows, or of the first


class Cells:
    """Any thread may use it."""

    def __init__(self, audited: Audited) -> None:
        self.audited = audited
        self.version = secrets.token_hex(4)
        self.columns: Columns | None = None  # set once `keys` exists
        self.names: dict[str, str] = {}  # of the columns in `keys`
        self.count = 0
        self.reader = Reader()
        self._sql = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._sql.executescript(_SETUP)
        weakref.finalize(self, self._sql.close).atexit = False
        self._lock = threading.RLock()
        self._orders: dict[object, Order] = {}
        self.reader.start(self._read)

    def wait(self) -> None:
        self.reader.wait()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._lock:
            return self._sql.execute(sql, values).fetchall()

    def insert(self, table: str, rows: Sequence[Sequence[object]]) -> None:
        if not rows:
            return
        try:
            with self._lock:
                self._sql.execute("BEGIN")
                marks = ", ".join("?" * len(rows[0]))
                self._sql.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)
                self._sql.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise SitecombError(
                f"Cannot write the table's temporary file: {error}. Free some disk space, or name"
                " another folder in TMPDIR."
            ) from None

    def order(self, choice: Choice, progress: object = None, needed: float = math.inf) -> Order:
        """As far as `needed`, at least. `progress` differs whenever the same choice may."""
        with self._lock:
            key = choice, self.count, progress
            found = self._orders.pop(key, None)
            if found is None or len(found.seqs) < min(needed, found.total):
                found = self._sorted(choice, needed)
            self._orders = dict([*self._orders.items(), (key, found)][-_KEPT_ORDERS:])
            return found

    def _sorted(self, choice: Choice, needed: float) -> Order:
        """Finding the first few and counting the rest is quicker than sorting all."""
        limit = f"LIMIT {_FIRST_ROWS}" if needed <= _FIRST_ROWS else ""
        chosen = f"FROM keys WHERE {choice.condition}"
        ((text,),) = self.query(
            f"SELECT group_concat(seq) FROM (SELECT seq {chosen} ORDER BY {choice.order} {limit})",
            *(*choice.values, *choice.order_values),
        )
        seqs = array("I")
        for piece in _PIECE.finditer(text or ""):
            seqs.extend(msgspec.json.decode(f"[{piece[0]}]"))
        if not limit or len(seqs) < _FIRST_ROWS:
            return Order(len(seqs), seqs)
        return Order(self.query(f"SELECT count(*) {chosen}", *choice.values)[0][0], seqs)

    def rows(self, seqs: Sequence[int], search: int | None) -> list[list[Any]]:
        """Each has a cell for each column, then the number and excerpts of its matches."""
        found = self.query(
            """SELECT cells, total, excerpts FROM json_each(?) j CROSS JOIN rows r ON seq = j.value
               LEFT JOIN matches m ON search = ? AND m.id = r.id ORDER BY j.key""",
            *(str(list(seqs)), search),
        )
        return [
            [*_decode_row(cells), total, excerpts and msgspec.msgpack.decode(excerpts)]
            for cells, total, excerpts in found
        ]

    def _read(self) -> None:
        with self.audited.open() as (store, crawl, audit):
            self._fill(store, Columns(store, Marks(store, audit)), split_origin(crawl.site)[0])

    def _fill(self, store: Store, columns: Columns, origin: str) -> None:
        self.names = names_in_sql([column.key for column in columns.all])
        names = ", ".join(f'"{name}"' for name in self._keys([], columns.cells([]), origin))
        self.query(f"CREATE TABLE keys (seq INTEGER PRIMARY KEY, {names})")
        self.columns = columns
        accounts, encode = Accounts(store), msgspec.msgpack.Encoder().encode
        last = store.value("SELECT max(seq) FROM visits")
        for ids in visits_in_batches(store):
            pages = list(with_accounts(accounts, pages_by_ids(store, list(ids.values()))))
            cells = columns.cells(pages)
            keys = self._keys(pages, cells, origin).values()
            shown = map(encode, zip(*cells.values(), strict=True))
            with self._lock:
                self.insert("rows", list(zip(ids, ids.values(), shown, strict=True)))
                self.insert("keys", list(zip(ids, *keys, strict=True)))
                self.count += len(ids)
            self.reader.advance(max(ids) / (last + 1))

    def _keys(
        self, pages: Sequence[Page], cells: dict[str, list[Cell]], origin: str
    ) -> dict[str, Iterable[object]]:
        """SQLite reaches the first columns of a row soonest, and each query asks the verdict."""
        paths = [path_of(page.url, origin) for page in pages]
        keys: dict[str, Iterable[object]] = {
            "verdict": cells["verdict"],
            "id": [page.id for page in pages],
            "answer": [page.status for page in pages],  # the export's is 0 if robots.txt forbade
            "time": map(milliseconds, pages),
            "path": paths,
            "health": cells["health"],
            "url": map(fold_address, paths),
        }
        for key, name in self.names.items():
            keys.setdefault(name, _folded(cells[key]))
            if key.startswith(EXTRACTED):
                keys[f"{name}_amount"] = map(amount, cells[key])
        return keys


def _folded(cells: list[Cell]) -> list[Cell]:
    return [(fold(cell) or None) if type(cell) is str else cell for cell in cells]
