"""The library's three ways to write."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sitemap_writer.entries import Entry
from sitemap_writer.errors import SitemapError
from sitemap_writer.formats.index import render_index
from sitemap_writer.layout import Layout
from sitemap_writer.names import root_name
from sitemap_writer.published import read_head, read_index
from sitemap_writer.writing.existing import ExistingFiles
from sitemap_writer.writing.outputs import Outputs, joined_sitemaps
from sitemap_writer.writing.publication import Publication, Staged
from sitemap_writer.writing.workspace import Workspace, explained


def stage(
    entries: Iterable[Entry],
    folder: Path,
    layout: Layout,
    *,
    owned: Collection[str] = (),
    now: datetime | None = None,
) -> Staged:
    """Write every file under a hidden name, in one pass and in constant memory.

    Entries sorted by URL keep their files from run to run. `owned` is the last publication's.
    `now` only decides which articles are still news. The caller sees to it that no other run
    writes a sitemap of this name in this folder meanwhile.
    """
    with _workspace(folder, layout) as workspace:
        with explained(folder):
            existing = ExistingFiles(workspace.folder, layout, owned)
            outputs = Outputs(layout, workspace, existing, now or datetime.now(UTC))
        outputs.consume(entries)
        with explained(folder):
            files, announced = outputs.stage()
        stale = existing.removable([file.name for file in files])
        listed = existing.index.listed
        return Staged(
            workspace, layout, files, announced, ours=existing.ours, stale=stale, listed=listed
        )


def write(
    entries: Iterable[Entry],
    folder: Path,
    layout: Layout,
    *,
    owned: Collection[str] = (),
    now: datetime | None = None,
) -> Publication:
    """Stage and commit in one call."""
    with stage(entries, folder, layout, owned=owned, now=now) as staged:
        return staged.commit()


def write_index(sitemap_urls: Iterable[str], folder: Path, layout: Layout) -> Publication:
    """Publish an index of existing sitemaps. It may replace an index, but no list of pages."""
    with stage_index(sitemap_urls, folder, layout) as staged:
        return staged.commit()


def stage_index(sitemap_urls: Iterable[str], folder: Path, layout: Layout) -> Staged:
    urls = joined_sitemaps([*sitemap_urls, *layout.extra_sitemaps], layout)
    if not urls:
        raise SitemapError("An index needs sitemaps to list. Give the address of at least one.")
    document = render_index(dict.fromkeys(urls, ""))
    name = root_name(layout)
    with _workspace(folder, layout) as workspace, explained(folder):
        target = workspace.folder / name
        if read_head(target) and read_index(target, layout) is None:
            raise SitemapError(
                f"{target} is not an index, and replacing it would lose what it lists. "
                "Move it away, or give the index another name (--name)."
            )
        file = workspace.add(name, [document], len(urls), is_index=True)
        return Staged(workspace, layout, [file], name)


@contextmanager
def _workspace(folder: Path, layout: Layout) -> Iterator[Workspace]:
    """A workspace that outlives the block, unless the block fails."""
    workspace = Workspace(Path(folder), layout.name)
    try:
        with explained(folder):
            workspace.prepare()
        yield workspace
    except BaseException:
        workspace.discard()
        raise
