"""One run of `sitecomb rollback`."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from crawler import runtime
from crawler.errors import FileError, SitecombError, UsageError
from crawler.publish import baseline
from crawler.publish.comparison import Comparison
from crawler.publish.notify.hook import run_hook
from crawler.publish.rollback import undo
from crawler.publish.rollback.copies import Copies, Manifest, hash_of, swap_back
from crawler.publish.summary import File, Outcome, Summary
from crawler.store.database import Store, naming_errors, open_store
from crawler.store.last_run import note_end, read_last_run
from crawler.store.lock import lock_output, lock_state
from crawler.store.notes import CrawlNote, EarlierPublishNote, PublishNote
from crawler.text import timestamp
from sitemap_writer.errors import SitemapError
from sitemap_writer.writing.workspace import Workspace

log = logging.getLogger(__name__)


class RolledBack(Struct, kw_only=True):
    """The document that `rollback --json` prints: add keys, never change one."""

    site: str
    undone: str | None  # when that publish was made
    restored: list[str]
    removed: list[str]
    listed: int = 0
    state: str | None = None
    hook_failed: bool = False


def find_copies(out: Path | None, name: str | None, state: Path | None) -> Copies:
    """Those of the latest publish into `out`; by default the state's folder, else this one."""
    known = [(manifest, each) for each in Copies.known(state) if (manifest := each.latest())]
    known.sort(key=lambda pair: -pair[0].published_at)
    if state:
        own = [each for each, _ in known if each.state_path == state.resolve()]
        if not own and not state.is_file():
            raise UsageError(f"There is no state file at {state}. Check --state.")
        if latest := next((each for each in own if not out or each.folder == out.resolve()), None):
            out, name = latest.folder, name or latest.name
    out, name = (out or Path()).resolve(), name or "sitemap"
    for manifest, copies in known:
        if (manifest.folder, manifest.name) == (out, name):
            return copies
    raise SitecombError(
        f"There is nothing to restore: no publish of {out / name} is on record. Give the --config,"
        " or the --out, --name and --state, of the run to undo, as the user who ran it."
    )


def roll_back(copies: Copies, state: Path | None, hook: str | None, *, force: bool) -> RolledBack:
    """If it is killed at any point, every file is whole, and it can run again."""
    with _locked(copies, state) as (manifest, store):
        _check(manifest, force=force)
        try:
            with Workspace(manifest.folder, manifest.name) as workspace:
                restored = copies.stage(manifest, workspace)
                with runtime.uninterrupted():
                    # The state first: a full disk then stops this before any file is touched.
                    is_stale = store is not None and _rewind(store, copies, manifest)
                    removed = swap_back(manifest, workspace)
                    with suppress(OSError):  # another rollback would find nothing to change
                        copies.note_undone(manifest)
        except SitemapError as error:
            raise SitecombError(f"The rollback was not completed. {error}") from None
        copies.tidy()
        result = RolledBack(
            site=manifest.site,
            undone=timestamp(manifest.published_at),
            restored=[str(manifest.folder / name) for name in restored],
            removed=[str(manifest.folder / name) for name in removed],
            state=str(store.path) if store else None,
        )
        if manifest.announced in removed:
            log.warning("%s is gone, so check the Sitemap: line in robots.txt.", manifest.announced)
        try:
            _follow_up(manifest, result, store, hook, is_stale=is_stale)
        except KeyboardInterrupt as stop:
            stop.args = ("Interrupted. The files had been restored by then.",)
            raise
        except (SitecombError, OSError) as error:
            failure = FileError(error) if isinstance(error, OSError) else error
            log.error("The files were restored, but a later step failed. %s", failure)
        return result


@contextmanager
def _locked(copies: Copies, state: Path | None) -> Iterator[tuple[Manifest, Store | None]]:
    manifest = copies.latest()
    assert manifest
    state = next((path for path in (manifest.state_path, state) if path and path.is_file()), None)
    with ExitStack() as held:
        if state:
            held.enter_context(lock_state(state))
        held.enter_context(lock_output(manifest.folder))
        store = held.enter_context(open_store(state, write=True)) if state else None
        yield copies.latest() or manifest, store  # a run may have ended meanwhile


def _check(manifest: Manifest, *, force: bool) -> None:
    publish = f"the publish of {timestamp(manifest.published_at)}"
    if manifest.is_undone:
        raise SitecombError(
            f"There is nothing to restore: {publish} has already been rolled back, and no older"
            " files are kept."
        )
    if not manifest.page_files and not any(each.before for each in manifest.files.values()):
        raise SitecombError(
            f"There is nothing to restore: {manifest.folder} held no sitemap before {publish}."
        )
    for name, versions in () if force else manifest.changed().items():
        if hash_of(manifest.folder / name) not in (None, *versions):
            raise SitecombError(
                f"{manifest.folder / name} has changed since {publish}. If a later run had its own"
                " --state, pass that. To overwrite the change with the files from before that"
                " publish, pass --force."
            )


def _rewind(store: Store, copies: Copies, manifest: Manifest) -> bool:
    """Returns whether the latest crawl's changes were worked out against other files."""
    hashes = {name: each.before for name, each in manifest.changed().items() if each.before}
    stamp = baseline.stamp_of(
        copies.path / hashes[name] if name in hashes else manifest.folder / name
        for name in manifest.page_files
        if name in hashes or (manifest.folder / name).is_file()
    )
    earlier, crawl, is_stale = store.load(EarlierPublishNote), store.load(CrawlNote), False
    if earlier and earlier.files_stamp == stamp and (stamp or manifest.state):
        undo.undo(store, earlier)
        is_stale = crawl is not None and crawl.number != earlier.replaced_by
    if crawl and crawl.phase == "crawled":  # or the next run would publish it again, unchecked
        crawl.phase = "closed"
        store.save(crawl)
    _note_hook(store, is_due=True)
    return is_stale


def _follow_up(
    manifest: Manifest, result: RolledBack, store: Store | None, hook: str | None, *, is_stale: bool
) -> None:
    paths = [path for name in manifest.page_files if (path := manifest.folder / name).is_file()]
    result.listed = sum(1 for path in paths for _ in baseline.pages_in(path, manifest.site))
    if hook:
        names = (name for name, each in manifest.files.items() if each.before)
        files = [File(str(manifest.folder / name), 0, 0, True, False) for name in names]
        facts = Summary(site=manifest.site, listed=result.listed, files=files)
        facts.sitemap_url = manifest.address
        result.hook_failed = not run_hook(hook, manifest.folder, facts)
    if store is None:
        return
    ending = read_last_run(store.path).ending
    if manifest.state and ending and ending.outcome in (Outcome.PUBLISHED, Outcome.UNCHANGED):
        note_end(store.path, replace(ending, outcome=Outcome.ROLLED_BACK))  # for `status`
    with naming_errors(store.path):
        is_stale |= baseline.adopt_files(store, paths, manifest.site, int(time.time()))
        crawl, note = store.load(CrawlNote), store.load(PublishNote)
        if is_stale and note and crawl and crawl.phase == "closed":
            # For `diff`.
            Comparison(store, crawl, note).save_changes(crawl.progressed_at)
            undo.drop_unmet(store)
            undo.note_unpublished(store, crawl.number)
        _note_hook(store, is_due=not hook or result.hook_failed)


def _note_hook(store: Store, *, is_due: bool) -> None:
    """Even a crawl that finds the restored files right must have them uploaded."""
    note = store.load(PublishNote) or PublishNote()
    note.hook_is_due = is_due
    store.save(note)
    store.commit()
