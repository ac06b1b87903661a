"""Telling a damaged state file from a fault in the code, once something has gone wrong.

SQLite keeps no checksums. A changed byte in a value passes its own checks, and surfaces later as
any kind of error. So the values are held to what sitecomb writes. That reads the whole file.
"""

import sqlite3
from collections import deque
from collections.abc import Iterator
from contextlib import closing

import msgspec

from crawler.model import ChangeKind, Rule, Seed, Severity, Verdict
from crawler.store.migrations import STEPS, latest_format, stored_format
from crawler.store.schema import TABLES

_CIRCUMSTANCES = ("FULL", "IOERR", "READONLY", "BUSY", "LOCKED", "CANTOPEN", "NOMEM")
_CHOICES = {
    "SELECT seed FROM visits": Seed,
    "SELECT verdict FROM visits UNION SELECT verdict FROM changes": Verdict,
    "SELECT key FROM runs, json_each(left_out)": Verdict,
    "SELECT rule FROM visits UNION SELECT rule FROM audit_probes": Rule,
    "SELECT kind FROM changes": ChangeKind,
    "SELECT severity FROM audit_findings": Severity,
}


def comes_from_damage(error: Exception, sql: sqlite3.Connection) -> bool:
    """It judges what is saved, and drops what is not."""
    if isinstance(error, msgspec.DecodeError) or _has_code(error, "CORRUPT", "NOTADB"):
        return True
    if _has_code(error, *_CIRCUMSTANCES):
        return False
    try:
        sql.rollback()
        return not all(_checks(sql))
    except (sqlite3.DatabaseError, UnicodeDecodeError) as refusal:
        return not _has_code(refusal, *_CIRCUMSTANCES)


def _has_code(error: Exception, *codes: str) -> bool:
    return getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").startswith(codes)


def _checks(sql: sqlite3.Connection) -> Iterator[bool]:
    yield sql.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
    deque(sql.execute("SELECT * FROM sqlite_master"), maxlen=0)
    if stored_format(sql) != latest_format(STEPS):
        return
    for table, columns in _new_tables().items():
        yield _columns(sql, table) == columns
        for column, kind in columns.items():
            kinds = sql.execute(f"SELECT DISTINCT upper(typeof({column})) FROM {table}")
            yield set(kinds) <= {(kind,), ("NULL",)}
        deque(sql.execute(f"SELECT * FROM {table}"), maxlen=0)  # raises unless all text is UTF-8
    for query, choices in _CHOICES.items():
        yield {value for (value,) in sql.execute(query)} <= {None, *choices}


def _new_tables() -> dict[str, dict[str, str]]:
    with closing(sqlite3.connect(":memory:")) as new:
        new.executescript(TABLES)
        names = new.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: _columns(new, name) for (name,) in names}


def _columns(sql: sqlite3.Connection, table: str) -> dict[str, str]:
    return dict(sql.execute("SELECT name, type FROM pragma_table_info(?)", (table,)))
