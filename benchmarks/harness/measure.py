"""Wall time, CPU time and peak memory of a command and all of its processes."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

from benchmarks.harness.options import CHECKOUT, RunError

SAMPLE_SECONDS = 0.05
# Finding children reads the whole process table, so it is done less often than sampling.
SAMPLES_PER_SEARCH = 10


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    megabytes: float


def median(usages: Sequence[Usage]) -> Usage:
    return Usage(
        statistics.median(usage.wall for usage in usages),
        statistics.median(usage.cpu for usage in usages),
        statistics.median(usage.megabytes for usage in usages),
    )


class TreeSampler(Thread):
    """Watches a process tree. Memory is resident size, so shared pages count in each process."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.root = psutil.Process(pid)
        self.finished = Event()
        self.peak_bytes = 0
        self.cpu_by_pid: dict[int, float] = {}

    def run(self) -> None:
        tree = [self.root]
        samples = 0
        while not self.finished.wait(SAMPLE_SECONDS):
            samples += 1
            if samples % SAMPLES_PER_SEARCH == 0:
                with suppress(psutil.Error):
                    tree = [self.root, *self.root.children(recursive=True)]
            self.sample(tree)

    def sample(self, tree: list[psutil.Process]) -> None:
        resident = 0
        for process in tree:
            with suppress(psutil.Error):
                resident += process.memory_info().rss
                times = process.cpu_times()
                self.cpu_by_pid[process.pid] = times.user + times.system
        self.peak_bytes = max(self.peak_bytes, resident)


def environment() -> dict[str, str]:
    """Ours without proxies, which would take requests off loopback, and with this checkout."""
    kept = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    return kept | {"PYTHONPATH": str(CHECKOUT)}


def measure(command: Sequence[str], folder: Path, statuses: Container[int] = (0,)) -> Usage:
    """Run a command in a folder. Any exit status but the given ones is an error."""
    with tempfile.TemporaryFile() as messages:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment(), stdout=subprocess.DEVNULL, stderr=messages
        )
        sampler = TreeSampler(process.pid)
        sampler.start()
        try:
            _, status, resources = os.wait4(process.pid, 0)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
        finally:
            sampler.finished.set()
            sampler.join()
            process.terminate()
            process.wait()
        if process.returncode not in statuses:
            messages.seek(0)
            last_words = messages.read()[-2000:].decode(errors="replace")
            raise RunError(f"`{shlex.join(command)}` exited {process.returncode}:\n{last_words}")
    # The kernel's count is exact, but misses workers that their parent did not wait for.
    cpu = max(resources.ru_utime + resources.ru_stime, sum(sampler.cpu_by_pid.values()))
    return Usage(wall, cpu, sampler.peak_bytes / 1e6)
