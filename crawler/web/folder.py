"""The report's files, and their place among files that are not ours."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import lexists
from pathlib import Path

import msgspec

from crawler.errors import UsageError

INDEX = "index.html"
_FILES = "sitecomb-files"
ASSETS = Path(__file__).with_name("assets")
_INDEX_MARK = b'<meta name="generator" content="sitecomb report">'
_DATA_MARK = b"Data.receive("


def check_report_folder(folder: Path) -> None:
    """Raises UsageError unless a report can go there and harm nothing. It creates nothing."""
    nearest = next(path for path in (folder / _FILES, folder, *folder.parents) if lexists(path))
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is not a folder. Name another folder for the report.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise UsageError(f"{nearest} is not writable. Name another folder for the report.")
    index = folder / INDEX
    if lexists(index) and _INDEX_MARK not in _start_of(index):
        raise UsageError(
            f"{index} is not a sitecomb report, and was left as it is. Give the report a folder"
            " of its own, outside the public site."
        )


class DataFiles:
    """Data travels as scripts, as a page opened from disk may load nothing else."""

    def __init__(self, folder: Path, stamp: str) -> None:
        self._folder, self._stamp = folder, stamp

    def write(self, name: str, content: object) -> None:
        # JSON in a string is parsed faster than an object literal, and can only ever be data.
        text = msgspec.json.encode(content).decode()
        arguments = b", ".join(map(msgspec.json.encode, (name, self._stamp, text)))
        (self._folder / f"{name}.js").write_bytes(_DATA_MARK + arguments + b");\n")


@contextmanager
def new_report(folder: Path, stamp: str) -> Iterator[DataFiles]:
    """An earlier report stays whole until the block has written all the data."""
    check_report_folder(folder)
    files = folder / _FILES
    (files / "data").mkdir(parents=True, exist_ok=True)
    for abandoned in files.glob(".unfinished-*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=files, prefix=".unfinished-") as name:
        staged = Path(name)
        yield DataFiles(staged, stamp)
        fresh = {path.replace(files / "data" / path.name) for path in list(staged.iterdir())}
        for asset in (*ASSETS.rglob("*.css"), *ASSETS.rglob("*.js"), *ASSETS.rglob("*.svg")):
            _install(asset, staged, files / asset.relative_to(ASSETS))
        _install(ASSETS / INDEX, staged, folder / INDEX)
    for path in set((files / "data").glob("*.js")) - fresh:
        if _start_of(path).startswith(_DATA_MARK):
            path.unlink()


def _install(asset: Path, staged: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(asset, staged / asset.name).replace(place)


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(1024)
