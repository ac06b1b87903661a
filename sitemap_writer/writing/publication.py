"""A sitemap that is ready to go live, and one that has."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sitemap_writer.errors import PartlyWrittenError, SitemapError
from sitemap_writer.layout import Layout
from sitemap_writer.writing.workspace import SitemapFile, Workspace, explain


@dataclass(frozen=True, slots=True, kw_only=True)
class Publication:
    """`address` is the URL to announce. Hand `owned` to the next run, so that it can tidy up."""

    files: tuple[SitemapFile, ...]
    removed: tuple[str, ...]
    address: str
    owned: tuple[str, ...]


class Staged:
    """Complete files under hidden names. Leaving the `with` block discards them if uncommitted."""

    def __init__(
        self,
        workspace: Workspace,
        layout: Layout,
        files: Sequence[SitemapFile],
        announced: str,
        *,
        ours: Collection[str] = (),
        stale: Collection[str] = (),
        listed: Collection[str] = (),
    ) -> None:
        self.files = tuple(files)
        self.address = layout.url_of(announced)
        self._workspace = workspace
        self._announced = announced
        self._ours = ours
        self._stale = stale
        self._listed = listed
        self._is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._close()

    def paths(self) -> dict[str, Path]:
        """Each file of this sitemap or the one before, and where its bytes to be lie now."""
        names = {*self._ours, *self._listed, *(file.name for file in self.files)}
        return {name: self._workspace.path_of(name) for name in sorted(names)}

    def commit(self) -> Publication:
        """Swap the files in, the announced one last, and then remove the stale ones."""
        if not self._is_open:
            raise SitemapError("These files were already committed or discarded. Stage them again.")
        try:
            self._workspace.swap_in(last=self._announced)
        except OSError as error:
            problem = explain(error, self._workspace.folder)
            if self._workspace.has_replaced:
                problem = PartlyWrittenError(f"Only some of the files were replaced. {problem}")
            raise problem from error
        finally:
            self._close()
        removed = tuple(name for name in self._stale if self._remove(name))
        owned = {*self._ours, *(file.name for file in self.files)} - {*removed}
        return Publication(
            files=self.files, removed=removed, address=self.address, owned=tuple(sorted(owned))
        )

    def _remove(self, name: str) -> bool:
        # The new sitemap is live by now. A file that will not go stays owned, for another try.
        try:
            (self._workspace.folder / name).unlink()
        except OSError:
            return False
        return True

    def _close(self) -> None:
        self._is_open = False
        self._workspace.discard()
