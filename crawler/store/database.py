"""Opening a state file, and the small documents in it."""

import os
import sqlite3
import sys
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from crawler.errors import LockedError, SitecombError, UsageError
from crawler.store.lock import lock_state
from crawler.store.migrations import STEPS, Step, latest_format, migrate, stored_format
from crawler.store.notes import CrawlNote, Note
from crawler.store.schema import APPLICATION_ID, TABLES

N = TypeVar("N", bound=Note)

# A larger file would take seconds to check; damage in it is reported when it is met.
_CHECKED_UP_TO = 64 * 2**20
_CACHE_KIB = 48 * 1024


class Store:
    """Nothing is saved until `commit`, so a killed run leaves the last consistent state."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.sql = connection
        self.is_copy = False  # private, so that writing to it leaves the file as it is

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
def open_store(
    path: Path, *, write: bool = False, steps: Sequence[Step] = STEPS
) -> Iterator[Store]:
    """The file in the current format. Whoever passes `write` holds `lock_state`.

    What SQLite raises inside the block, and whatever damage causes there, comes out as an error
    that names the file.
    """
    if not write:
        _require_file(path)
    with _connect(path) as store:
        if write:
            _create_if_empty(store, steps)
        is_old = _check_format(store, steps) < latest_format(steps)
        if (write or is_old) and _fails_quick_check(store):
            raise _damaged(path)
        if write:
            migrate(store.sql, steps)
            store.sql.executescript(
                "PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 8000;"
                f"PRAGMA journal_size_limit = {64 * 2**20};"
            )
        elif is_old:
            _migrate_for_reading(store, steps)
        store.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        if not write:
            store.sql.execute("BEGIN")  # one view throughout, even while a crawl is writing
        yield store


@contextmanager
def open_untouched(path: Path, *, is_hurried: bool = False) -> Iterator[Store]:
    """For reading, with no lock. The file keeps its format, so its own release still opens it.

    `is_hurried`: damage is reported when it is met, and not looked for first.
    """
    _require_file(path)
    with _connect(path) as store:
        is_old = _check_format(store, STEPS) < latest_format(STEPS)
        if (is_old or not is_hurried) and _fails_quick_check(store):
            raise _damaged(path)
        if is_old:
            continue_on_copy(store)
            migrate(store.sql, STEPS)
        store.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        store.sql.execute("BEGIN")
        yield store


@contextmanager
def peek_store(path: Path) -> Iterator[Store]:
    """The file in whatever format it has, for reading what all formats share. Takes no lock."""
    with _connect(path) as store:
        _check_format(store, STEPS)
        yield store


def is_blank(path: Path) -> bool:
    """Whether it has no tables yet, as while a first run is creating it."""
    with _connect(path) as store:
        return not store.value("SELECT count(*) FROM sqlite_master")


def peek_crawl(path: Path) -> CrawlNote | None:
    """For choosing among state files: those that are passed over keep their format."""
    with peek_store(path) as store:
        return store.load(CrawlNote)


def require_sqlite() -> None:
    with closing(sqlite3.connect(":memory:")) as sql, suppress(sqlite3.OperationalError):
        if sqlite3.sqlite_version_info >= (3, 34) and sql.execute("SELECT json('1')"):
            return
    raise SitecombError(
        "sitecomb needs SQLite 3.34 or later, with its JSON functions, and this Python has"
        f" {sqlite3.sqlite_version}. Install sitecomb with a Python that has a newer one."
    )


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise UsageError(f"There is no state file at {path}. Run `sitecomb crawl` first.")


@contextmanager
def _connect(path: Path) -> Iterator[Store]:
    require_sqlite()
    with naming_errors(path):
        # Not as a file: URI, where SQLite refuses the server's name in a Windows share.
        store = Store(path, sqlite3.connect(path.absolute(), timeout=30))
        try:
            yield store
        except (SitecombError, OSError):
            raise
        except Exception as error:
            from crawler.store.damage import comes_from_damage

            if comes_from_damage(error, store.sql):
                raise _damaged(path) from error
            raise
        finally:
            store.sql.close()


@contextmanager
def naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explain(path, error) from error


def _create_if_empty(store: Store, steps: Sequence[Step]) -> None:
    is_empty = not store.value("SELECT count(*) FROM sqlite_master")
    if is_empty and store.path.stat().st_size != 1:  # SQLite takes any one byte for empty
        from crawler.store.views import VIEWS

        store.sql.executescript(
            f"PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; BEGIN; {TABLES}{VIEWS}"
            f"PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {latest_format(steps)}; COMMIT;"
        )


def _check_format(store: Store, steps: Sequence[Step]) -> int:
    path, version = store.path, stored_format(store.sql)
    if store.value("PRAGMA application_id") != APPLICATION_ID:
        raise UsageError(f"{path} is not a sitecomb state file. Name another one with --state.")
    if version < 1:
        raise _damaged(path)
    if version > latest_format(steps):
        raise UsageError(
            f"{path} was written by a newer sitecomb (format {version}; this one reads"
            f" {latest_format(steps)}). Upgrade sitecomb, or name another file with --state."
        )
    return version


def _fails_quick_check(store: Store) -> bool:
    is_small = store.path.stat().st_size <= _CHECKED_UP_TO
    return is_small and store.value("PRAGMA quick_check(1)") != "ok"


def _migrate_for_reading(store: Store, steps: Sequence[Step]) -> None:
    """A file that is read-only, or that an earlier release may be crawling into, stays as it is."""
    if os.access(store.path, os.W_OK):
        with suppress(LockedError, UsageError), lock_state(store.path):
            migrate(store.sql, steps)
            return
    continue_on_copy(store)
    migrate(store.sql, steps)


def continue_on_copy(store: Store) -> None:
    """Lets go of the file. SQLite deletes the copy when the store is closed."""
    if store.is_copy:
        return
    with closing(store.sql) as original:
        store.sql, store.is_copy = sqlite3.connect(""), True
        original.backup(store.sql)
    store.sql.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")


def _explain(path: Path, error: Exception) -> SitecombError:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
        return SitecombError(
            f"Cannot write the state file {path}: {error}. Free some disk space; the same command"
            " resumes."
        )
    if name.startswith("SQLITE_READONLY"):
        return SitecombError(
            f"No permission to write the state file {path} or in its folder. Grant it, or copy the"
            " file elsewhere and name the copy with --state."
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
