"""Opening a state file, and the small documents in it."""

import sqlite3
import sys
from array import array
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from crawler.errors import SitecombError, UsageError
from crawler.store.notes import Note
from crawler.store.schema import APPLICATION_ID, FORMAT_VERSION, TABLES

N = TypeVar("N", bound=Note)

# A larger file would take seconds to check; damage in it is reported when it is met.
_CHECKED_UP_TO = 64 * 2**20
_CACHE_KIB = 48 * 1024


class Store:
    """Nothing is saved until `commit`, so a killed run leaves the last consistent state."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.sql = connection

    def commit(self) -> None:
        self.sql.commit()

    def value(self, query: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        row = self.sql.execute(query, parameters).fetchone()
        return row and row[0]

    def load(self, kind: type[N]) -> N | None:
        text = self.value("SELECT value FROM notes WHERE name = ?", kind.stored_as)
        return None if text is None else msgspec.json.decode(text, type=kind)

    def save(self, note: Note) -> None:
        row = note.stored_as, msgspec.json.encode(note).decode()
        self.sql.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", row)


@contextmanager
def open_store(path: Path, *, write: bool = False) -> Iterator[Store]:
    """Whatever SQLite raises inside the block comes out as an error that names the file."""
    if not write and not path.is_file():
        raise UsageError(f"There is no state file at {path}. Run `sitecomb crawl` first.")
    try:
        address = f"{path.absolute().as_uri()}?mode={'rwc' if write else 'rw'}"
        with closing(sqlite3.connect(address, uri=True, timeout=30)) as connection:
            store = Store(path, connection)
            _prepare(store, write=write)
            yield store
    except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
        raise _explain(path, error) from error


def _prepare(store: Store, *, write: bool) -> None:
    sql, path = store.sql, store.path
    is_empty = not store.value("SELECT count(*) FROM sqlite_master")
    if is_empty and write and path.stat().st_size != 1:  # SQLite takes any one byte for empty
        from crawler.store.views import VIEWS

        sql.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN; {TABLES}{VIEWS}"
            f"PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
        )
    if store.value("PRAGMA application_id") != APPLICATION_ID:
        raise UsageError(f"{path} is not a sitecomb state file. Name another one with --state.")
    if (version := store.value("PRAGMA user_version")) > FORMAT_VERSION:
        raise UsageError(
            f"{path} was written by a newer sitecomb (format {version}; this one reads"
            f" {FORMAT_VERSION}). Upgrade sitecomb, or name another file with --state."
        )
    sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    if not write:
        sql.execute("BEGIN")  # one view throughout, even while a crawl is writing
        return
    if path.stat().st_size <= _CHECKED_UP_TO and store.value("PRAGMA quick_check(1)") != "ok":
        raise _damaged(path)
    sql.executescript(
        "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000;"
        f"PRAGMA journal_size_limit = {64 * 2**20};"
    )


def _explain(path: Path, error: Exception) -> SitecombError:
    name = getattr(error, "sqlite_errorname", "")
    if isinstance(error, msgspec.DecodeError) or name.startswith(
        ("SQLITE_CORRUPT", "SQLITE_NOTADB")
    ):
        return _damaged(path)
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return SitecombError(
            f"Cannot write the state file {path}: {error}. Free some disk space; the same command"
            " resumes."
        )
    return SitecombError(
        f"Cannot use the state file {path}: {error}. Check --state and its folder."
    )


def _damaged(path: Path) -> UsageError:
    return UsageError(
        f"The state file {path} is damaged, or is no state file. It was left as it is. Restore it"
        " from a backup, or move it away to start anew: the published sitemap keeps its dates."
    )


def pack(ids: Iterable[int]) -> bytes:
    packed = array("I", ids)
    if sys.byteorder == "big":
        packed.byteswap()
    return packed.tobytes()


def unpack(blob: bytes) -> "array[int]":
    ids = array("I", blob)
    if sys.byteorder == "big":
        ids.byteswap()
    return ids
