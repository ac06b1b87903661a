"""Adding access logs and Search Console's exports to a state file."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from crawler.audit.analysis import ensure_audit
from crawler.audit.tables.note import current_note
from crawler.store.database import Store, open_store
from crawler.store.lock import lock_state
from crawler.store.notes import CrawlNote
from crawler.traffic.console.export import read_export
from crawler.traffic.console.saving import ImportedExport, save_exports
from crawler.traffic.kinds import is_log
from crawler.traffic.logs.importing import LogsImport, import_logs
from crawler.traffic.logs.ranges import Ranges
from crawler.traffic.logs.table import forget_logs


class Imported(Struct, kw_only=True):
    """What `--json` prints."""

    site: str
    search_console: list[ImportedExport] = []
    logs: LogsImport | None = None


@contextmanager
def open_for_import(path: Path) -> Iterator[Store]:
    with open_store(path):  # a mistyped path must not become a new state file
        pass
    with lock_state(path), open_store(path, write=True) as store:
        yield store


def import_files(
    store: Store,
    crawl: CrawlNote,
    paths: Sequence[Path],
    ranges: Mapping[str, Ranges],
    *,
    forgets_logs: bool = False,
) -> Imported:
    """All of the files are saved, or none. No reader commits."""
    logs = [path for path in paths if is_log(path)]
    imported = Imported(site=crawl.site)
    exports = [read_export(path) for path in paths if path not in logs]
    imported.search_console = save_exports(store, crawl, exports)
    if forgets_logs:
        forget_logs(store)
    if logs:
        imported.logs = import_logs(store, crawl, logs, ranges)
    _save_and_audit(store, crawl)
    return imported


def _save_and_audit(store: Store, crawl: CrawlNote) -> None:
    """If the audit is interrupted, the next reader makes it. So it does where none was made."""
    note = current_note(store)
    was_made = note is not None and bool(note.version)
    if note:
        note.version = ""
        store.save(note)
    store.commit()
    if was_made and crawl.phase == "closed":
        ensure_audit(store, holds_lock=True)
