"""The mechanism, with steps of its own. The real steps meet real files in `tests/released`."""

import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier

import pytest

from crawler.errors import SitecombError
from crawler.store.database import open_store
from crawler.store.lock import lock_state
from crawler.store.migrations import STEPS, latest_format
from tests.support.shared import ROOT

NOW = latest_format(STEPS)
ADD = """
    ALTER TABLE runs ADD COLUMN remark TEXT DEFAULT 'a; b';  -- a comment; with a semicolon
    CREATE TRIGGER counting AFTER INSERT ON runs BEGIN SELECT 1; SELECT 2; END;
    UPDATE runs SET listed = listed + 1
"""
REBUILD = """
    CREATE TABLE new_runs AS SELECT * FROM runs;
    DROP TABLE runs;
    ALTER TABLE new_runs RENAME TO runs;
"""


def double(sql):
    sql.execute("UPDATE runs SET listed = listed * 2")


@pytest.fixture
def state(tmp_path):
    with open_store(tmp_path / "state.db", write=True) as store:
        store.sql.execute(
            """INSERT INTO runs (crawl, finished_at, outcome, listed, added, removed, changed,
               left_out) VALUES (1, 0, 'published', 10, 0, 0, 0, '{}')"""
        )
        store.commit()
    return store.path


def on_disk(state):
    """The format, and the figure that the steps change, as a user's own SQL sees them."""
    with closing(sqlite3.connect(state)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        return sql.execute(
            "SELECT user_version, listed FROM pragma_user_version, v_runs"
        ).fetchone()


def listed(state, *steps, **options):
    with open_store(state, steps=(*STEPS, *steps), **options) as store:
        return store.value("SELECT listed FROM v_runs")


@pytest.mark.parametrize("write", [True, False])
def test_each_missing_step_runs_once_and_in_order(state, write):
    assert listed(state, ADD, write=write) == 11
    for _ in range(2):
        assert listed(state, ADD, double, REBUILD, write=write) == 22
        assert on_disk(state) == (NOW + 3, 22)
    with pytest.raises(SitecombError, match="newer sitecomb"):
        listed(state, write=write)


def test_a_new_file_needs_no_step(tmp_path):
    with open_store(tmp_path / "new.db", write=True, steps=(*STEPS, "not SQL")) as store:
        assert store.value("PRAGMA user_version") == NOW + 1


def test_our_views_are_made_anew_and_the_users_own_are_kept(state):
    with closing(sqlite3.connect(state)) as sql:
        sql.executescript(
            """DROP VIEW v_runs; CREATE VIEW v_runs AS SELECT -1 AS listed; DROP VIEW v_links;
               CREATE VIEW "my ""own"" view" AS SELECT listed FROM v_runs"""
        )
    with open_store(state, steps=(*STEPS, REBUILD)) as store:
        assert store.value('SELECT * FROM "my ""own"" view"') == 10
        assert store.value("SELECT count(*) FROM v_links") == 0


@pytest.mark.parametrize(
    "failing",
    [
        "DELETE FROM runs; SELECT * FROM nowhere",
        "DELETE FROM runs; COMMIT",
        lambda sql: (double(sql), sql.executescript("SELECT 1")),
    ],
)
def test_a_step_that_fails_or_commits_is_undone_whole(state, failing):
    with pytest.raises(SitecombError):
        listed(state, ADD, failing)
    assert on_disk(state) == (NOW + 1, 11)


# The second step writes more than SQLite's cache holds, so that it is half on disk when it ends.
_CUT_SHORT = """
import os, resource, sys
from pathlib import Path
from crawler.errors import SitecombError
from crawler.store.database import open_store
from crawler.store.migrations import STEPS

def step(sql):
    sql.execute("UPDATE runs SET listed = 0")
    sql.execute("CREATE TABLE large AS SELECT zeroblob(8000000)")
    os.kill(os.getpid(), 9)

resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
try:
    with open_store(Path(sys.argv[1]), steps=(*STEPS, sys.argv[3], step)):
        pass
except SitecombError as error:
    sys.exit(str(error))
"""


@pytest.mark.parametrize(
    ("room", "code", "message"), [(10**9, -9, ""), (10**6, 1, "Free some disk space")]
)
def test_a_kill_or_a_full_disk_in_a_step_loses_nothing(state, room, code, message):
    line = [sys.executable, "-c", _CUT_SHORT, state, str(room), ADD]
    ended = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    assert (ended.returncode, message in ended.stderr) == (code, True), ended.stderr
    if code == -9:
        assert state.with_name("state.db-wal").stat().st_size > 10**6
    assert on_disk(state) == (NOW + 1, 11)
    assert listed(state, ADD, double) == 22


def test_many_readers_at_once_migrate_it_once(state):
    together = Barrier(6)

    def read(_):
        together.wait()
        return listed(state, ADD, double)

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(read, range(6))) == [22] * 6
    assert on_disk(state) == (NOW + 2, 22)


def test_a_reader_changes_nothing_under_an_earlier_releases_crawl(state):
    with lock_state(state), open_store(state, write=True) as crawling:
        double(crawling.sql)
        crawling.commit()
        double(crawling.sql)
        assert listed(state, ADD) == 21
        crawling.commit()
    assert on_disk(state) == (NOW, 40)


_AS_A_USER = """
import os, sys
from pathlib import Path
import crawler.store.views
from crawler.errors import SitecombError
from crawler.store.database import open_store
from crawler.store.migrations import STEPS

if os.geteuid() == 0:
    os.setuid(65534)
try:
    with open_store(Path(sys.argv[1]), steps=(*STEPS, sys.argv[2])) as store:
        print(store.value("SELECT listed FROM v_runs"))
except SitecombError as error:
    print(error)
"""


@pytest.mark.parametrize(("folder_mode", "said"), [(0o777, "11\n"), (0o555, "No permission")])
def test_a_read_only_file_is_read_or_the_fix_is_named(state, folder_mode, said):
    with TemporaryDirectory() as folder:  # pytest's own are closed to other users
        copy = Path(shutil.copy(state, folder))
        copy.chmod(0o444)
        copy.parent.chmod(folder_mode)
        line = [sys.executable, "-c", _AS_A_USER, copy, ADD]
        assert subprocess.check_output(line, cwd=ROOT, text=True).startswith(said)
        assert copy.read_bytes() == state.read_bytes()
