"""The notices that some receiver has yet to get.

They are files beside the state file and not rows in it, since the news may be that it cannot be
opened. With a file for each, two runs at once lose none.
"""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from crawler.notices.message import Notice
from sitemap_writer.atomic import replace_file

MOST_KEPT = 30


def mark_of(url: str) -> str:
    """Tells receivers apart. It is slow and short, so that it gives no password away."""
    return hashlib.pbkdf2_hmac("sha256", url.encode(), b"sitecomb", 20_000, 3).hex()


class Unsent:
    """`folders` are tried in order for writing, and all are read."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._paths: dict[int, Path] = {}
        self.notices: list[Notice] = []  # the oldest first
        for path in (path for folder in folders for path in _files_in(folder)):
            with suppress(OSError, ValueError):
                self.notices.append(msgspec.json.decode(path.read_bytes(), type=Notice))
                self._paths[id(self.notices[-1])] = path
        self.notices.sort(key=lambda notice: notice.at)

    def add(self, notice: Notice) -> None:
        """It takes the place of one that says the same, or else of the oldest if there are many."""
        for same in [each for each in self.notices if each.lines == notice.lines]:
            self.remove(same)
        self.notices.append(notice)
        self.save(notice)
        for oldest in self.notices[:-MOST_KEPT]:
            self.remove(oldest)

    def save(self, notice: Notice) -> bool:
        name, known = f"{notice.at}-{os.urandom(4).hex()}.json", self._paths.get(id(notice))
        for path in [known] if known else [folder / name for folder in self._folders]:
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(path, msgspec.json.encode(notice))
                self._paths[id(notice)] = path
                return True
        return known is not None

    def remove(self, notice: Notice) -> None:
        self.notices = [each for each in self.notices if each is not notice]
        if path := self._paths.pop(id(notice), None):
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()


def _files_in(folder: Path) -> list[Path]:
    try:
        return sorted(folder.glob("*.json"), key=lambda path: path.stat().st_mtime_ns)
    except OSError:
        return []
