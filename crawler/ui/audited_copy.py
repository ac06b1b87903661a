"""A program that audits a copy of a state file: `python -m crawler.ui.audited_copy STATE COPY`.

A large audit would take the server's memory and stall its other requests.
"""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from crawler.audit.analysis import ensure_audit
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


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)  # the crawl comes first
    try:
        write_audited_copy(*map(Path, sys.argv[1:]))
    except SitecombError as error:
        sys.stdout.buffer.write(str(error).encode(errors="replace"))
        sys.exit(1)
