"""Publishing staged files so that the publish can be undone."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler import runtime
from crawler.publish.rollback.copies import Copies, Manifest, Versions, hash_of, swap_back
from crawler.publish.summary import INTERRUPTED_AFTER_PUBLISH
from sitemap_writer.errors import PartlyWrittenError, SitemapError
from sitemap_writer.layout import Layout
from sitemap_writer.published import published_files
from sitemap_writer.writing.publication import Publication, Staged
from sitemap_writer.writing.workspace import Workspace, explain

log = logging.getLogger(__name__)


def publish(staged: Staged, out: Path, layout: Layout, named_state: Path | None) -> Publication:
    """For a command that records nothing in a state file."""
    is_live = False
    try:
        with staged, publishing(staged, out, layout, named_state) as publication:
            is_live = True
    except KeyboardInterrupt as stop:
        if is_live:
            stop.args = (INTERRUPTED_AFTER_PUBLISH,)
        raise
    return publication


@contextmanager
def publishing(
    staged: Staged, out: Path, layout: Layout, named_state: Path | None, state: Path | None = None
) -> Iterator[Publication]:
    """Keeps a copy of the old files and swaps the new ones in. No signal parts that from the block.

    `named_state` is the user's --state, and `state` the file that records this publish, if any.
    """
    copies, manifest = Copies.of(out, layout.name, named_state), None
    if any(file.changed for file in staged.files):
        try:
            manifest = _keep(copies, staged, out, layout, state)
        except OSError as error:
            copies.tidy()
            log.warning(
                "`sitecomb rollback` cannot undo this publish, as the files before it could not be"
                " copied to %s: %s.",
                *(copies.path, error.strerror),
            )
    with runtime.uninterrupted():
        try:
            publication = staged.commit()
        except PartlyWrittenError as error:
            if manifest and isinstance(error.__cause__, OSError) and _put_back(copies, manifest):
                raise explain(error.__cause__, out) from None
            raise
        if manifest:
            with suppress(OSError):  # unconfirmed, it is found by the files that it replaced
                copies.confirm()
            copies.tidy()
        yield publication


def _keep(
    copies: Copies, staged: Staged, out: Path, layout: Layout, state: Path | None
) -> Manifest:
    copies.make_folder()
    files = {
        name: Versions(copies.add(out / name), hash_of(path) or "")
        for name, path in staged.paths().items()
    }
    page_files = [path.relative_to(out).as_posix() for path in published_files(out, layout)]
    if killed := copies.unconfirmed():
        if all(killed.progress()):
            copies.confirm()
        else:  # the folder holds a mixture, and the last whole set is the one before it
            page_files = killed.page_files
            for name, each in killed.files.items():
                files[name] = Versions(each.before, files.get(name, each).after)
    manifest = Manifest(
        out=os.fsencode(out.resolve()),
        state=os.fsencode(state.resolve()) if state else None,
        name=layout.name,
        site=layout.site_url or layout.base_url,
        published_at=time.time(),
        address=staged.address,
        files=files,
        page_files=page_files,
    )
    copies.begin(manifest)
    return manifest


def _put_back(copies: Copies, manifest: Manifest) -> bool:
    with suppress(SitemapError, OSError), Workspace(manifest.folder, manifest.name) as workspace:
        copies.stage(manifest, workspace)
        swap_back(manifest, workspace)
        return True
    return False
