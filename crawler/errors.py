"""Exit codes, and the errors that end a command. Each message names the cause and the fix."""

import sys
from enum import IntEnum


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    USAGE = 2
    HELD_BACK = 3
    FINDINGS = 4
    LOCKED = 75
    INTERRUPTED = 130
    TERMINATED = 143


class SitecombError(Exception):
    """The work could not be done, and nothing was published."""

    exit_code = Exit.FAILED


class UsageError(SitecombError):
    """A flag, the config or an input file is wrong."""

    exit_code = Exit.USAGE


class FileError(SitecombError):
    """An OSError that nothing nearer to it has explained."""

    def __init__(self, cause: OSError) -> None:
        super().__init__(f"{cause.filename or 'A file'}: {cause.strerror or cause}.")
        self.__cause__ = cause


class MissingExtraError(UsageError):
    def __init__(self, feature: str, extra: str) -> None:
        # A plain `pip` would be another Python's after `make crawl` or pipx.
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        install = f'{python} -m pip install "sitecomb[{extra}]"'
        super().__init__(f"{feature} needs an extra. Install it with: {install}")


class LockedError(SitecombError):
    """Another run holds the state file or the output folder."""

    exit_code = Exit.LOCKED


class Terminated(KeyboardInterrupt):
    """SIGTERM, which is handled as Ctrl-C is."""


class RobotsError(UsageError):
    """A robots.txt cannot be written as asked."""
