"""Keeping two runs from sharing a state file or an output. A lock dies with its process."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path

from crawler.errors import LockedError, UsageError

log = logging.getLogger(__name__)


class _UnlockableError(Exception):
    """The file system has no lock for this."""


@contextmanager
def lock_state(path: Path) -> Iterator[None]:
    _make_folder(path.parent, "--state")
    if path.is_dir():
        raise UsageError(f"--state: {path} is a folder. Name a file, such as {path / 'state.db'}.")
    resolved = path.resolve()
    with _lock_first([resolved.with_name(f"{resolved.name}.lock")], f"the state file {path}"):
        yield


def is_in_use(path: Path) -> bool:
    """Whether a run holds this state file."""
    try:
        with suppress(UsageError), lock_state(path):
            pass
    except LockedError:
        return True
    return False


@contextmanager
def lock_output(folder: Path) -> Iterator[None]:
    _make_folder(folder, "--out")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(f"--out: no permission to write in {folder}. Grant it, or pick another.")
    # The folder is public, so where the system can lock the folder itself, no file is added.
    file = folder / ".sitecomb.lock"
    with _lock_first([file] if sys.platform == "win32" else [folder, file], f"{folder}"):
        yield


def _make_folder(folder: Path, flag: str) -> None:
    try:
        missing = [each for each in (folder, *folder.parents) if not each.exists()]
        folder.mkdir(parents=True, exist_ok=True)
        for each in missing if flag == "--out" else ():
            each.chmod(0o755)  # for the web server, whatever the umask
    except OSError as error:
        raise UsageError(f"{flag}: cannot make the folder {folder}: {error.strerror}.") from None


def _lock_first(paths: list[Path], what: str) -> AbstractContextManager[object]:
    """Holds the first of them that the file system can lock."""
    held = ExitStack()
    for path in paths:
        try:
            held.enter_context(_lock(path, what))
            return held
        except _UnlockableError as error:
            reason = str(error)
    log.warning(
        "Cannot lock %s: %s. Two runs at once could spoil it; keep it on a local disk.",
        *(what, reason),
    )
    return held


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
        except OSError as error:
            raise UsageError(f"Cannot lock {what}: {error.strerror}.") from None
        with held:
            yield

else:
    import fcntl

    @contextmanager
    def _lock(path: Path, what: str) -> Iterator[None]:
        try:
            descriptor = _open(path)
        except OSError as error:
            raise UsageError(f"Cannot lock {what}: {error.strerror}.") from None
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise _held(what) from None
            except OSError as error:
                raise _UnlockableError(error.strerror) from None
            yield
        finally:
            os.close(descriptor)

    def _open(path: Path) -> int:
        """NFS locks only what is open for writing. A folder or another user's file cannot be."""
        if path.is_dir():
            return os.open(path, os.O_RDONLY)
        with suppress(PermissionError):
            return os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
        return os.open(path, os.O_RDONLY | os.O_CREAT, 0o644)
