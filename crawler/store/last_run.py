"""How the latest run ended, and whether one is under way.

It is a small file beside the state file, since a run may fail at opening that. Reading it takes
no lock, as even a moment's hold would turn a starting run away.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from sitemap_writer.atomic import replace_file

INTERRUPTED = "interrupted"  # an outcome that `crawl` itself never prints
_CLOCK_SLACK = 60
_RUN, _DRY_RUN = "run", "dry-run"  # the files' endings


class Ending(msgspec.Struct, frozen=True):
    at: int
    outcome: str
    exit_code: int | None = None
    reasons: list[str] = []


class LastRun(msgspec.Struct, kw_only=True):
    """Only add fields, with defaults."""

    ending: Ending | None = None
    pid: int | None = None  # of a run that has started since, and not ended
    started_at: int = 0

    def is_running(self) -> bool:
        import psutil

        with suppress(psutil.Error, ValueError, OverflowError):
            if self.pid:
                process = psutil.Process(self.pid)
                is_same = process.create_time() <= self.started_at + _CLOCK_SLACK
                return is_same and process.status() != psutil.STATUS_ZOMBIE
        return False


def read_last_run(state: Path) -> LastRun:
    return _read(_path(state))


def running_since(state: Path) -> int | None:
    """When the run that is under way began, if there is one. A dry run counts."""
    runs = _read(_path(state)), _read(_path(state, _DRY_RUN))
    return next((run.started_at for run in runs if run.is_running()), None)


@contextmanager
def noting_dry_run(state: Path) -> Iterator[None]:
    """For the run that holds the lock. It is no run for `status`, and leaves no trace."""
    _write(state, LastRun(pid=os.getpid(), started_at=int(time.time())), _DRY_RUN)
    try:
        yield
    finally:
        with suppress(OSError):
            _path(state, _DRY_RUN).unlink()


def _read(path: Path) -> LastRun:
    try:
        return msgspec.json.decode(path.read_bytes(), type=LastRun)
    except (OSError, ValueError):
        return LastRun()


def note_start(state: Path) -> None:
    """For the run that holds the lock."""
    ending = read_last_run(state).ending
    _write(state, LastRun(ending=ending, pid=os.getpid(), started_at=int(time.time())))


def note_end(state: Path, ending: Ending) -> None:
    last = read_last_run(state)
    last.ending = ending
    if last.pid and (last.pid == os.getpid() or not last.is_running()):
        last.pid = None
    _write(state, last)


def _write(state: Path, last: LastRun, ending: str = _RUN) -> None:
    with suppress(OSError, UnicodeError):  # whatever needs the disk more reports it
        if state.is_file():
            replace_file(_path(state, ending), msgspec.json.encode(last))


def _path(state: Path, ending: str = _RUN) -> Path:
    return Path(f"{os.path.realpath(state)}.{ending}")
