"""The process that audits a copy of a state file.

A large audit would take the server's memory and stall its other requests.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from crawler.audit.analysis import ensure_audit
from crawler.engine.workers.child import Parent
from crawler.errors import SitecombError
from crawler.store.database import open_untouched


def write_audited_copy(state: Path, copy: Path) -> None:
    with open_untouched(state) as store:
        with closing(store.sql) as original:
            store.sql, store.is_copy = sqlite3.connect(copy), True
            store.sql.execute("PRAGMA synchronous = OFF")
            original.backup(store.sql)
        store.sql.execute("PRAGMA journal_mode = OFF")
        ensure_audit(store)
        store.commit()


def run_audit(parent: Parent) -> None:
    """Takes the paths of the state and of its copy. Answers with why it failed, or None."""
    if sys.platform != "win32":
        os.nice(10)  # the crawl comes first
    try:
        write_audited_copy(*parent.receive())
        parent.send(None)
    except SitecombError as error:
        parent.send(str(error))
