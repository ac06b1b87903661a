"""All of a site's folders, worked out once and kept in a temporary database."""

import sqlite3
import threading
import weakref

import msgspec

from crawler.audit.tables.note import AuditNote
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.urls.identity import split_origin
from crawler.web.structure import Folder, empty_folder, folders, paths_with_health


class Tree:
    """Any thread may use it. SQLite deletes the database, however the app ends."""

    def __init__(self, store: Store, crawl: CrawlNote, audit: AuditNote) -> None:
        self._sql, self._lock = sqlite3.connect("", check_same_thread=False), threading.Lock()
        weakref.finalize(self, self._sql.close).atexit = False
        origin = split_origin(crawl.site)[0]
        # No link leads to a folder of one URL, and some sites have one for each page.
        rows = (
            (each.path, _packed(each))
            for each in folders(paths_with_health(store, audit, origin))
            if sum(each.health) > 1 or crawl.site.startswith(origin + each.path)
        )
        with self._sql:
            self._sql.execute("CREATE TABLE folders (path TEXT PRIMARY KEY, packed BLOB)")
            self._sql.executemany("INSERT INTO folders VALUES (?, ?)", rows)

    def folder(self, path: str) -> Folder:
        with self._lock:
            row = self._sql.execute("SELECT packed FROM folders WHERE path = ?", (path,)).fetchone()
        return msgspec.msgpack.decode(row[0], type=Folder) if row else empty_folder(path)


def _packed(folder: Folder) -> bytes:
    folder.trim()
    return msgspec.msgpack.encode(folder)
