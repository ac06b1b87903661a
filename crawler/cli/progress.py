"""Showing a crawl's progress: a live line on a terminal, else a plain line now and then."""

import shutil
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence

from crawler.cli.terminal import is_terminal, note, styled
from crawler.engine.progress import Progress, QueuedFamily

_LIVE_SECONDS, _PLAIN_SECONDS = 0.15, 30.0
_BAR_WIDTH = 20


def family_lines(families: Sequence[QueuedFamily]) -> Iterator[str]:
    yield "These URLs fill the queue, and lead to more of their kind. If they are not"
    yield "wanted, add their flags to the command, which then resumes without them:"
    width = len(f"{families[0].queued:,}")
    yield from (f"  about {each.queued:>{width},}  {each.flag}" for each in families)


class ProgressDisplay:
    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._is_live = is_terminal(sys.stderr)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._refresh, daemon=True)
        self._started = time.monotonic()
        self._samples = deque([(self._started, 0)], maxlen=20 if self._is_live else 2)
        self._named: set[str] = set()

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, _kind: object, error: object, _traceback: object) -> None:
        self._stop.set()
        self._thread.join()
        if self._is_live:
            sys.stderr.write("\r\x1b[K")
            sys.stderr.flush()
        if isinstance(error, KeyboardInterrupt) and self._progress.families:  # no summary follows
            self._name(self._progress.families)

    def _refresh(self) -> None:
        next_line = self._started + _PLAIN_SECONDS
        while not self._stop.wait(_LIVE_SECONDS):
            families = self._progress.families
            if any(each.pattern not in self._named for each in families):
                self._name(families)
            if self._is_live:
                figures = self._figures()
                room = shutil.get_terminal_size().columns - 1
                bar = self._bar() if len(figures) + _BAR_WIDTH + 2 <= room else ""
                sys.stderr.write(f"\r{bar}{figures[:room]}\x1b[K")
                sys.stderr.flush()
            elif time.monotonic() >= next_line:
                next_line = time.monotonic() + _PLAIN_SECONDS
                note(self._figures())

    def _name(self, families: Sequence[QueuedFamily]) -> None:
        self._named.update(each.pattern for each in families)
        for line in family_lines(families):
            note(line)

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
