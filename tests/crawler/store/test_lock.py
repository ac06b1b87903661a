import errno
import fcntl
import os

import pytest

from crawler.errors import LockedError
from crawler.store.lock import lock_output, lock_state

_flock = fcntl.flock


def flock_on_nfs(descriptor, operation):
    """As flock(2) describes it: an exclusive lock needs a file that is open for writing."""
    if fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    _flock(descriptor, operation)


@pytest.mark.parametrize("flock", [_flock, flock_on_nfs])
@pytest.mark.parametrize("lock", [lock_state, lock_output])
def test_a_second_run_is_kept_out_until_the_first_ends(tmp_path, monkeypatch, lock, flock):
    monkeypatch.setattr(fcntl, "flock", flock)
    for _ in range(2):
        with lock(tmp_path / "it"), pytest.raises(LockedError), lock(tmp_path / "it"):
            pass


def test_a_public_folder_gets_no_lock_file_where_it_needs_none(tmp_path):
    with lock_output(tmp_path):
        assert not list(tmp_path.iterdir())


def test_a_run_that_cannot_lock_says_so_and_goes_on(tmp_path, monkeypatch, caplog):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with lock_state(tmp_path / "state.db"):
        assert "state.db: No locks available" in caplog.text
