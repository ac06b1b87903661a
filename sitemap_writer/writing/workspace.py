"""Files that wait under hidden names in the output folder until they are swapped in."""

import errno
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedRandom
from pathlib import Path
from typing import Self

from sitemap_writer.atomic import staged_file, sync
from sitemap_writer.errors import SitemapError

BLOCK_BYTES = 1 << 18

_FULL = "Free some space there"
_DENIED = "Let this user write there, or choose another folder"
_FIXES = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EFBIG: "Raise the limit on file size",
    errno.EACCES: _DENIED,
    errno.EPERM: _DENIED,
    errno.EROFS: "Choose a folder that can be written to",
    errno.ENOENT: "See that nothing else clears that folder or writes the same sitemap",
}


@dataclass(frozen=True, slots=True)
class SitemapFile:
    """One file of a sitemap. `urls` counts pages, or an index's sitemaps; `bytes` is on disk."""

    name: str
    urls: int
    bytes: int
    changed: bool
    is_index: bool = False


@contextmanager
def explained(folder: Path) -> Iterator[None]:
    """Turn the system's errors into ours."""
    try:
        yield
    except OSError as error:
        raise explain(error, folder) from error


def explain(error: OSError, folder: Path) -> SitemapError:
    fix = _FIXES.get(error.errno or 0, "Check that it is a folder which can be written to")
    return SitemapError(f"Cannot write the sitemap in {folder}: {error.strerror or error}. {fix}.")


class Workspace:
    """Holds a run's files under hidden names. Until `swap_in`, no published file changes.

    It lies in the output folder itself, because a rename is atomic only within a file system.
    """

    def __init__(self, folder: Path, sitemap_name: str) -> None:
        self.folder = folder
        self._prefix = f".{sitemap_name}.sitecomb-"
        self._made_folders: list[Path] = []
        self._temporary: list[Path] = []
        self._spools: list[BufferedRandom] = []
        self._waiting: dict[str, Path] = {}
        self.has_replaced = False  # any file that was there before

    def __enter__(self) -> Self:
        with explained(self.folder):
            self.prepare()
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    def prepare(self) -> None:
        """Make the folder, and clear away what a killed run left in it."""
        for folder in [*reversed(self.folder.parents), self.folder]:
            if not folder.is_dir():
                folder.mkdir()
                self._made_folders.append(folder)
                folder.chmod(folder.stat().st_mode | 0o055)
        leftover = re.compile(rf"{re.escape(self._prefix)}[0-9a-f]{{16}}\.tmp")
        for path in self.folder.iterdir():
            if leftover.fullmatch(path.name):
                path.unlink(missing_ok=True)

    def spool(self) -> BufferedRandom:
        """A scratch file that is never published."""
        file = self._new_path().open("x+b", buffering=BLOCK_BYTES // 4)
        assert isinstance(file, BufferedRandom)
        self._spools.append(file)
        return file

    def add(
        self, name: str, blocks: Iterable[bytes], urls: int, *, is_index: bool = False
    ) -> SitemapFile:
        """Write a file in full, compressed if its name says so. Files go live in this order."""
        packed = _gzipped(blocks) if name.endswith(".gz") else blocks
        changed = self.add_verbatim(name, packed)
        return SitemapFile(name, urls, self.path_of(name).stat().st_size, changed, is_index)

    def add_verbatim(self, name: str, blocks: Iterable[bytes]) -> bool:
        """Returns whether the bytes differ from the published file's."""
        target, path = self.folder / name, self._new_path()
        if target.is_dir():
            raise SitemapError(f"{target} is a folder. Move it, or give the sitemap another name.")
        with staged_file(path, target, public=True) as file:
            file.writelines(blocks)
            file.flush()
            changed = not _same_bytes(path, target)
            if changed:
                sync(file)
        if changed:
            self._waiting[name] = path
        else:
            path.unlink()
        return changed

    def path_of(self, name: str) -> Path:
        """Where the bytes lie that will be published under this name."""
        return self._waiting.get(name, self.folder / name)

    def holds(self, name: str, blocks: Iterable[bytes]) -> bool:
        """Is the published file of that name exactly what `add` would write?"""
        return _consists_of(
            self.folder / name, _gzipped(blocks) if name.endswith(".gz") else blocks
        )

    def swap_in(self, last: str) -> None:
        """Publish the waiting files. The others are safely on disk before `last` names them."""
        final = self._waiting.pop(last, None)
        # New names first: on a full disk only they can fail, and then nothing has been replaced.
        for name in sorted(self._waiting, key=lambda name: (self.folder / name).exists()):
            replaces = (self.folder / name).exists()
            self._waiting[name].replace(self.folder / name)
            self.has_replaced |= replaces
        if self._waiting:
            self._sync_folder()
        if final:
            final.replace(self.folder / last)
            self._sync_folder()
        self._waiting.clear()
        self._made_folders.clear()

    def discard(self) -> None:
        """Remove whatever has not been published. What cannot be, the next run clears."""
        for file in self._spools:
            with suppress(OSError):
                file.close()
        for path in self._temporary:
            with suppress(OSError):
                path.unlink()
        for folder in reversed(self._made_folders):
            with suppress(OSError):
                folder.rmdir()
        self._made_folders.clear()

    def _new_path(self) -> Path:
        self._temporary.append(self.folder / f"{self._prefix}{os.urandom(8).hex()}.tmp")
        return self._temporary[-1]

    def _sync_folder(self) -> None:
        # Windows and some network file systems cannot sync a folder.
        with suppress(OSError):
            descriptor = os.open(self.folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)


def _gzipped(blocks: Iterable[bytes]) -> Iterator[bytes]:
    # zlib's own gzip header has no name and no time, so equal content gives equal bytes.
    compressor = zlib.compressobj(wbits=31)
    yield from map(compressor.compress, blocks)
    yield compressor.flush()


def _same_bytes(path: Path, target: Path) -> bool:
    with path.open("rb") as file:
        return _consists_of(target, iter(lambda: file.read(BLOCK_BYTES), b""))


def _consists_of(path: Path, blocks: Iterable[bytes]) -> bool:
    try:
        file = path.open("rb")
    except OSError:
        return False
    with file:
        return all(file.read(len(block)) == block for block in blocks) and not file.read(1)
