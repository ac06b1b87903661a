"""Copies of the files that the latest publish replaced, kept away from the output folder."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from xxhash import xxh3_128

from crawler.store.location import state_folder
from sitemap_writer.atomic import replacing
from sitemap_writer.errors import SitemapError
from sitemap_writer.writing.workspace import BLOCK_BYTES, Workspace, explained

_DONE, _BEGUN = "publish.json", "begun.json"


class Versions(NamedTuple):
    """The hashes of one file."""

    before: str | None  # None if the publish added it
    after: str


class Manifest(msgspec.Struct, kw_only=True):
    """One publish. Stored as JSON: add fields with defaults, rename none."""

    out: bytes  # as bytes, since a path need not be UTF-8
    state: bytes | None  # None after `write` and `index`
    name: str
    site: str
    published_at: float
    address: str  # the one to announce
    files: dict[str, Versions]
    page_files: list[str]  # those that held the pages before
    is_undone: bool = False

    @property
    def folder(self) -> Path:
        return Path(os.fsdecode(self.out))

    @property
    def state_path(self) -> Path | None:
        return Path(os.fsdecode(self.state)) if self.state else None

    @property
    def announced(self) -> str:
        return self.address.rpartition("/")[2]

    def changed(self) -> dict[str, Versions]:
        return {name: each for name, each in self.files.items() if each.before != each.after}

    def progress(self) -> list[bool]:
        """For each file that was to be replaced, whether it has been."""
        replaced = ((name, each) for name, each in self.changed().items() if each.before)
        return [hash_of(self.folder / name) == each.after for name, each in replaced]


class Copies:
    """One sitemap's. A copy is named by its hash, so a file that stays is copied only once.

    A publish is noted as begun before any file is replaced, and the one before is forgotten only
    afterwards. So wherever a run is killed, there is a whole set to go back to.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, out: Path, name: str, state: Path | None) -> "Copies":
        """Beside the state file, unless that lies in the output folder, which is public."""
        is_private = state and not state.resolve().is_relative_to(out.resolve())
        digest = hashlib.sha256(os.fsencode(f"{out.resolve()}\n{name}")).hexdigest()[:16]
        return cls(_root(state if is_private else None) / digest)

    @classmethod
    def known(cls, state: Path | None) -> list["Copies"]:
        roots = filter(Path.is_dir, {_root(state), _root(None)})
        return [cls(path) for root in roots for path in root.iterdir() if path.is_dir()]

    def latest(self) -> Manifest | None:
        return self.unconfirmed() or self._read(_DONE)

    def unconfirmed(self) -> Manifest | None:
        """That of a run which replaced files and got no further."""
        begun = self._read(_BEGUN)
        return begun if begun and any(begun.progress()) else None

    def add(self, path: Path) -> str | None:
        """Returns the file's hash; None if there is no such file."""
        digest = hash_of(path)
        if digest and hash_of(self.path / digest) != digest:
            with path.open("rb") as file, replacing(self.path / digest, public=False) as copy:
                shutil.copyfileobj(file, copy, BLOCK_BYTES)
        return digest

    def make_folder(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.mkdir(mode=0o700, exist_ok=True)  # closed to a web server, wherever it lies

    def begin(self, manifest: Manifest) -> None:
        self._write(_BEGUN, manifest)

    def confirm(self) -> None:
        (self.path / _BEGUN).replace(self.path / _DONE)

    def note_undone(self, manifest: Manifest) -> None:
        self._write(_DONE, msgspec.structs.replace(manifest, files={}, is_undone=True))
        (self.path / _BEGUN).unlink(missing_ok=True)

    def tidy(self) -> None:
        with suppress(OSError):
            manifests = filter(None, map(self._read, (_DONE, _BEGUN)))
            needed = {each.before for manifest in manifests for each in manifest.files.values()}
            for path in self.path.iterdir():
                if path.name not in needed and path.name not in (_DONE, _BEGUN):
                    path.unlink()

    def stage(self, manifest: Manifest, workspace: Workspace) -> list[str]:
        """Gets the earlier files ready to be swapped in. Returns the names of those that differ."""
        names = []
        for name, (before, after) in manifest.files.items():
            target = manifest.folder / name
            # What the publish left alone may be another tool's, and newer than our copy.
            if not before or (before == after and (target.exists() or not target.parent.exists())):
                continue
            if hash_of(self.path / before) != before:
                raise SitemapError(f"The copy of {name} in {self.path} is missing or damaged.")
            with explained(manifest.folder):
                if workspace.add_verbatim(name, _blocks(self.path / before)):
                    names.append(name)
        return names

    def _read(self, name: str) -> Manifest | None:
        try:
            return msgspec.json.decode((self.path / name).read_bytes(), type=Manifest)
        except (FileNotFoundError, msgspec.DecodeError, UnicodeDecodeError):
            return None

    def _write(self, name: str, manifest: Manifest) -> None:
        with replacing(self.path / name, public=False) as file:
            file.write(msgspec.json.encode(manifest))


def swap_back(manifest: Manifest, workspace: Workspace) -> list[str]:
    """Returns the files that the publish had added. They go once no index names them."""
    with explained(manifest.folder):
        workspace.swap_in(last=f"{manifest.name}.xml")
        added = (name for name, each in manifest.files.items() if not each.before)
        removed = [name for name in added if (manifest.folder / name).exists()]
        for name in sorted(removed, key=lambda name: name != manifest.announced):
            (manifest.folder / name).unlink()
    return removed


def hash_of(path: Path) -> str | None:
    if not path.is_file():
        return None
    hasher = xxh3_128()
    for block in _blocks(path):
        hasher.update(block)
    return hasher.hexdigest()


def _blocks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block


def _root(state: Path | None) -> Path:
    if state is None:
        return state_folder() / "rollback"
    resolved = state.resolve()
    return resolved.with_name(f".{resolved.name}.rollback")
