"""Keeping two runs from sharing a state file or an output. A lock dies with its process."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from crawler.errors import LockedError, UsageError


@contextmanager
def lock_state(path: Path) -> Iterator[None]:
    _make_folder(path.parent, "--state")
    if path.is_dir():
        raise UsageError(f"--state: {path} is a folder. Name a file, such as {path / 'state.db'}.")
    resolved = path.resolve()
    with _lock(resolved.with_name(f"{resolved.name}.lock"), f"the state file {path}"):
        yield


@contextmanager
def lock_output(folder: Path) -> Iterator[None]:
    _make_folder(folder, "--out")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(f"--out: no permission to write in {folder}. Grant it, or pick another.")
    # The folder is public, so where the system can lock the folder itself, no file is added.
    with _lock(folder / ".sitecomb.lock" if sys.platform == "win32" else folder, f"{folder}"):
        yield


def _make_folder(folder: Path, flag: str) -> None:
    try:
        missing = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        for each in missing if flag == "--out" else ():
            each.chmod(0o755)  # for the web server, whatever the umask
    except OSError as error:
        raise UsageError(f"{flag}: cannot make the folder {folder}: {error.strerror}.") from None


def _held(what: str) -> LockedError:
    return LockedError(f"Another sitecomb run is using {what}. Wait for it to end.")


if sys.platform == "win32":

    @contextmanager
    def _lock(path: Path, what: str) -> Iterator[None]:
        import filelock

        try:
            held = filelock.FileLock(path, timeout=0).acquire()
        except filelock.Timeout:
            raise _held(what) from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def _lock(path: Path, what: str) -> Iterator[None]:
        try:
            descriptor = os.open(path, os.O_RDONLY | (0 if path.is_dir() else os.O_CREAT), 0o644)
        except OSError as error:
            raise UsageError(f"Cannot lock {what}: {error.strerror}.") from None
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise _held(what) from None
            except OSError:
                pass  # some network file systems cannot lock a folder
            yield
        finally:
            os.close(descriptor)
