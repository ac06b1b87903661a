"""Bringing a state file that an earlier release wrote up to the current format.

To change the format, edit `schema.TABLES` or `views.VIEWS`, and append a step to `STEPS` that
makes the same change to an existing file. The views need no SQL in a step: they are made anew with
each one. A released step is never edited, and it uses no code that may change.
"""

import sqlite3
from collections.abc import Callable, Iterator, Sequence

# SQL statements, or a function for what SQL cannot do. Neither may commit.
Step = str | Callable[[sqlite3.Connection], None]

# The first step leads from format 1 to format 2, and so on.
STEPS: tuple[Step, ...] = (
    """
    CREATE TABLE texts (
        id INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        packed BLOB NOT NULL,
        UNIQUE (id, digest)
    );
    CREATE TABLE shelved (
        id INTEGER PRIMARY KEY,
        status, fetched_at, recipe, digest, header_date, facts, links, nofollow_links, audit
    );
    CREATE TABLE unlinked (id INTEGER PRIMARY KEY);
    CREATE TABLE lost (id INTEGER PRIMARY KEY);
    CREATE TABLE lost_before (id INTEGER PRIMARY KEY);
    CREATE TABLE unlinked_before (id INTEGER PRIMARY KEY);
    CREATE TABLE served_dates (
        id INTEGER NOT NULL, file INTEGER NOT NULL, lastmod INTEGER NOT NULL
    );
    CREATE TABLE kept (id INTEGER PRIMARY KEY, seconds REAL NOT NULL);
    CREATE TABLE replaced (
        id INTEGER PRIMARY KEY,
        crawl INTEGER NOT NULL,
        likeness INTEGER NOT NULL,
        fetched_at INTEGER NOT NULL,
        recipe INTEGER NOT NULL,
        digest INTEGER NOT NULL,
        header_date INTEGER,
        facts TEXT NOT NULL,
        links BLOB NOT NULL,
        nofollow_links BLOB NOT NULL,
        audit BLOB
    );
    CREATE TABLE template (key INTEGER PRIMARY KEY, seen_at INTEGER NOT NULL);
    CREATE TABLE history_before (
        id INTEGER PRIMARY KEY,
        digest, recipe, lastmod, header_date, first_seen, dropped_at, source, edit, remembered
    );
    CREATE TABLE inherited (id INTEGER PRIMARY KEY, alternates TEXT NOT NULL, outdated_by INTEGER);
    ALTER TABLE visits ADD COLUMN stored_at INTEGER;
    CREATE TABLE checks (
        id INTEGER PRIMARY KEY,
        crawl INTEGER NOT NULL,
        fetched_at INTEGER NOT NULL,
        failure TEXT,
        is_suspect INTEGER NOT NULL DEFAULT 0,
        promise REAL NOT NULL DEFAULT 0,
        finds REAL NOT NULL DEFAULT 0,
        edits REAL NOT NULL DEFAULT 0,
        series INTEGER,
        unlinked_in INTEGER,
        is_sampled INTEGER NOT NULL DEFAULT 0
    );
    ALTER TABLE audit_findings ADD COLUMN is_folded INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE audit_findings ADD COLUMN clicks INTEGER;
    ALTER TABLE history ADD COLUMN source TEXT;
    ALTER TABLE history ADD COLUMN edit TEXT;
    ALTER TABLE changes ADD COLUMN source TEXT;
    ALTER TABLE changes ADD COLUMN edit TEXT;
    CREATE TABLE last_seen (
        id INTEGER PRIMARY KEY,
        status INTEGER,
        verdict TEXT NOT NULL,
        head TEXT,
        audited TEXT
    );
    CREATE TRIGGER unseeing AFTER DELETE ON urls BEGIN
        DELETE FROM last_seen WHERE id = old.id;
    END;
    CREATE TABLE unread (id INTEGER PRIMARY KEY);
    CREATE TRIGGER answering AFTER INSERT ON responses BEGIN
        INSERT OR IGNORE INTO unread VALUES (new.id);
    END;
    CREATE TRIGGER renewing AFTER UPDATE OF facts, audit ON responses
    WHEN new.facts != old.facts OR new.audit IS NOT old.audit BEGIN
        INSERT OR IGNORE INTO unread VALUES (new.id);
    END;
    CREATE TABLE timeline (
        crawl INTEGER NOT NULL,
        id INTEGER NOT NULL,
        field TEXT NOT NULL,
        at INTEGER NOT NULL,
        old,
        new,
        PRIMARY KEY (crawl, id, field)
    ) WITHOUT ROWID;
    CREATE INDEX timeline_by_url ON timeline (id);
    CREATE TABLE alerted (
        kind TEXT NOT NULL,
        subject TEXT NOT NULL,
        section TEXT NOT NULL,
        cause TEXT NOT NULL,
        is_over INTEGER NOT NULL,
        PRIMARY KEY (kind, subject, section)
    ) WITHOUT ROWID;
    CREATE TABLE known_errors (
        check_id TEXT NOT NULL,
        subject TEXT NOT NULL,
        PRIMARY KEY (check_id, subject)
    ) WITHOUT ROWID;
    CREATE TABLE bot_visits (
        key TEXT NOT NULL,
        engine TEXT NOT NULL,
        spelling TEXT,
        url TEXT GENERATED ALWAYS AS (coalesce(spelling, key)) VIRTUAL,
        visits INTEGER NOT NULL,
        last_at INTEGER NOT NULL,
        last_status INTEGER NOT NULL,
        verified INTEGER NOT NULL,
        verified_at INTEGER,
        verified_status INTEGER,
        PRIMARY KEY (key, engine)
    ) WITHOUT ROWID;
    CREATE TABLE bot_hours (hour INTEGER PRIMARY KEY, marks BLOB);
    CREATE TABLE kept_html (
        id INTEGER PRIMARY KEY, body_hash INTEGER NOT NULL, packed BLOB NOT NULL
    );
    CREATE TABLE search_figures (
        key TEXT PRIMARY KEY,
        url TEXT NOT NULL,
        clicks INTEGER,
        impressions INTEGER,
        position REAL,
        day TEXT
    ) WITHOUT ROWID;
    CREATE TABLE index_statuses (
        key TEXT PRIMARY KEY, url TEXT NOT NULL, status TEXT, day TEXT
    ) WITHOUT ROWID;
    CREATE TABLE served_files (
        url TEXT PRIMARY KEY, entries INTEGER NOT NULL, size INTEGER NOT NULL
    );
    CREATE TABLE served_versions (id INTEGER PRIMARY KEY, alternates TEXT NOT NULL);
    """,
)


def latest_format(steps: Sequence[Step]) -> int:
    return 1 + len(steps)


def stored_format(sql: sqlite3.Connection) -> int:
    return int(sql.execute("PRAGMA user_version").fetchone()[0])


def migrate(sql: sqlite3.Connection, steps: Sequence[Step]) -> None:
    """Runs the steps that the file lacks. Each is saved with its number, whole or not at all."""
    while stored_format(sql) < latest_format(steps):
        with sql:
            sql.execute("BEGIN IMMEDIATE")
            version = stored_format(sql)  # another process may have got here first
            if version < latest_format(steps):
                _run_step(sql, steps[version - 1])
                sql.execute(f"PRAGMA user_version = {version + 1}")


def _run_step(sql: sqlite3.Connection, step: Step) -> None:
    from crawler.store.views import VIEWS

    # SQLite alters no table while any view, be it the user's own, would break.
    views = _views(sql)
    for name in views:
        sql.execute('DROP VIEW "{}"'.format(name.replace('"', '""')))
    sql.set_authorizer(_refuse_commits)
    try:
        if isinstance(step, str):
            run_script(sql, step)
        else:
            step(sql)
    finally:
        sql.set_authorizer(None)
    run_script(sql, VIEWS)
    for name in views.keys() - _views(sql).keys():
        sql.execute(views[name])


def _views(sql: sqlite3.Connection) -> dict[str, str]:
    return dict(sql.execute("SELECT name, sql FROM sqlite_master WHERE type = 'view'"))


def _refuse_commits(action: int, *_: str | None) -> int:
    return sqlite3.SQLITE_DENY if action == sqlite3.SQLITE_TRANSACTION else sqlite3.SQLITE_OK


def run_script(sql: sqlite3.Connection, script: str) -> None:
    """Like `executescript`, which would commit first."""
    for statement in _statements(script):
        sql.execute(statement)


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in script.split(";"):
        statement += f"{piece};"
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
