"""Replacing a file in one step, so that nobody ever reads half of it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, *, public: bool) -> Iterator[BinaryIO]:
    """The file stays as it was unless the block succeeds. A symbolic link is kept."""
    path = path.resolve()
    staged = path.with_name(f".sitecomb-{os.urandom(8).hex()}.tmp")
    try:
        with staged_file(staged, path, public=public) as file:
            yield file
            sync(file)
        staged.replace(path)
    finally:
        staged.unlink(missing_ok=True)


@contextmanager
def staged_file(path: Path, target: Path, *, public: bool) -> Iterator[BinaryIO]:
    """A new file with the mode and owner of the one that it is to replace.

    With none to replace, a web server can read a `public` one, whatever this process's umask.
    """
    with path.open("xb") as file:
        if target.exists():
            old = target.stat()
            if hasattr(os, "chown"):
                # A mode such as 640 works only with its group. Only root can also keep the owner.
                with suppress(OSError):
                    os.chown(path, old.st_uid if os.geteuid() == 0 else -1, old.st_gid)
            path.chmod(stat.S_IMODE(old.st_mode))
        elif public:
            path.chmod(0o644)
        yield file


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def replace_file(path: Path, content: bytes) -> bool:
    """Returns whether anything changed. Keeps a symbolic link, and the file's mode and owner."""
    if path.exists() and path.read_bytes() == content:
        return False
    with replacing(path, public=True) as file:
        file.write(content)
    return True
