"""Keeping a run's messages: for its JSON summary, and in its log file."""

import contextlib
import logging
import time
from pathlib import Path

from crawler.cli.terminal import plain, unstyled
from crawler.errors import UsageError


class Journal(logging.Handler):
    def __init__(self, path: Path | None, warnings: list[str]) -> None:
        super().__init__()
        self._path = path
        self._warnings = warnings
        try:
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.open("a").close()
        except OSError as error:
            raise UsageError(f"--log-file: cannot write {path}: {error.strerror}.") from None
        logging.getLogger("crawler").addHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self._warnings.append(record.getMessage())
        self.write(record.levelname, record.getMessage())

    def write(self, level: str, text: str) -> None:
        if self._path and text:
            stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
            # A full disk is reported by whatever needs the space more.
            with contextlib.suppress(OSError), self._path.open("ab") as file:
                file.write(f"{stamp} {level} {plain(unstyled(text))}\n".encode(errors="replace"))
