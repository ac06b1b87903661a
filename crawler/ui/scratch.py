"""One folder for all the app's temporary files. The next start removes a killed app's."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from crawler.store.lock import is_in_use, lock_state

_PREFIX = "sitecomb-ui-"
_OWNER = "owner"  # a file that is made once its lock is held


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Meanwhile it is where `tempfile` puts everything, so it is for a process that is ours."""
    _remove_abandoned()
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        lock_state(owner := Path(name, _OWNER)),
    ):
        owner.touch()
        before, tempfile.tempdir = tempfile.tempdir, name
        try:
            yield Path(name)
        finally:
            tempfile.tempdir = before


def _remove_abandoned() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if _is_ours(folder) and (folder / _OWNER).exists() and not is_in_use(folder / _OWNER):
                shutil.rmtree(folder)


def _is_ours(folder: Path) -> bool:
    """Other users may write beside it."""
    is_same_user = not hasattr(os, "getuid") or folder.lstat().st_uid == os.getuid()
    return is_same_user and not folder.is_symlink()
