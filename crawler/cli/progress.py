"""Showing a crawl's progress: a live line on a terminal, else a plain line now and then."""

import shutil
import sys
import threading
import time
from collections import deque

from crawler.cli.terminal import is_terminal, note, styled
from crawler.engine.progress import Progress

_LIVE_SECONDS, _PLAIN_SECONDS = 0.15, 30.0
_BAR_WIDTH = 20


class ProgressDisplay:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._is_live = is_terminal(sys.stderr)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._refresh, daemon=True)
        self._started = time.monotonic()
        self._samples = deque([(self._started, 0)], maxlen=20 if self._is_live else 2)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()
        if self._is_live:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()

    def _refresh(self) -> None:
        while not self._stop.wait(_LIVE_SECONDS if self._is_live else _PLAIN_SECONDS):
            figures = self._figures()
            if self._is_live:
                room = shutil.get_terminal_size().columns - 1
                bar = self._bar() if len(figures) + _BAR_WIDTH + 2 <= room else ""
                sys.stderr.write(f"\r{bar}{figures[:room]}\x1b[K")
                sys.stderr.flush()
            else:
                note(figures)

    def _figures(self) -> str:
        progress, now = self._progress, time.monotonic()
        self._samples.append((now, progress.requests))
        since, requests = self._samples[0]
        rate = (progress.requests - requests) / max(now - since, 1e-3)
        minutes, seconds = divmod(int(now - self._started), 60)
        return (
            f"{progress.done:,} done, {progress.queued:,} queued,"
            f" {rate:,.{0 if rate >= 10 else 1}f}/s, {progress.errors:,} errors,"
            f" {minutes}:{seconds:02}"
        )

    def _bar(self) -> str:
        done = self._progress.done
        filled = _BAR_WIDTH * done // max(1, done + self._progress.queued)
        full, empty = "━─" if "utf" in sys.stderr.encoding.lower() else "#-"
        rest = styled(empty * (_BAR_WIDTH - filled), "dim", sys.stderr)
        return f"{styled(full * filled, 'cyan', sys.stderr)}{rest}  "
