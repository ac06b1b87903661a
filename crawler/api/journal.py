"""Keeping each run's messages, for its summary and its log file, apart from other runs'."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from crawler.errors import UsageError
from crawler.text import plain, timestamp


def check_log_file(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a").close()
    except OSError as error:
        raise UsageError(
            f"--log-file: cannot write {path}: {error.strerror}. Name a file that this user may"
            " write, or take log-file out of the config."
        ) from None


def append_to_log(path: Path | None, level: str, text: str) -> None:
    if path and text:
        stamp = timestamp(time.time())
        # A full disk is reported by whatever needs the space more.
        with suppress(OSError), path.open("ab") as file:
            file.write(f"{stamp} {level} {plain(text)}\n".encode(errors="replace"))


class _Journal(logging.Handler):
    """Hands each message to the run in whose thread it was logged.

    It hears our messages whatever the program's log level, and passes on only those that the
    program would have got. When the last run ends, logging is as it was before the first.
    """

    def __init__(self) -> None:
        super().__init__()
        self._runs: dict[int | None, tuple[Path | None, list[str]]] = {}
        self._changing, self._undo = threading.Lock(), ExitStack()
        self._passes_from: float = 0

    @contextmanager
    def recording(self, path: Path | None, warnings: list[str]) -> Iterator[None]:
        with self._changing:
            if not self._runs:
                self._attach(logging.getLogger("crawler"))
            self._runs[threading.get_ident()] = path, warnings
        try:
            yield
        finally:
            with self._changing:
                del self._runs[threading.get_ident()]
                if not self._runs:
                    self._undo.close()

    def emit(self, record: logging.LogRecord) -> None:
        if run := self._runs.get(threading.get_ident()):
            path, warnings = run
            if record.levelno >= logging.WARNING:
                warnings.append(record.getMessage())
            append_to_log(path, record.levelname, record.getMessage())
        if record.levelno >= self._passes_from and logging.root.handlers:
            logging.root.callHandlers(record)

    def _attach(self, logger: logging.Logger) -> None:
        level = logger.getEffectiveLevel()
        self._passes_from = level if logger.propagate else float("inf")
        self._undo.callback(setattr, logger, "propagate", logger.propagate)
        self._undo.callback(logger.setLevel, logger.level)
        self._undo.callback(logger.removeHandler, self)
        logger.propagate = False
        logger.setLevel(min(level, logging.INFO))
        logger.addHandler(self)
        if last_resort := logging.lastResort:  # it would print what aiohttp and asyncio log
            self._undo.callback(last_resort.removeFilter, self._is_foreign)
            last_resort.addFilter(self._is_foreign)

    def _is_foreign(self, _record: logging.LogRecord) -> bool:
        return threading.get_ident() not in self._runs


recording = _Journal().recording
