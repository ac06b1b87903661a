"""Write the same URLs with sitemap_writer and with npm's `sitemap`, in turns.

Needs node and npm.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
OURS, PEER = "sitemap_writer", "npm sitemap"
MEMORY_TARGET_MB = 60


class Run(NamedTuple):
    wall: float
    cpu: float
    peak_mb: float


def install_peer(folder: Path) -> list[str]:
    for name in ("package.json", "with_npm.mjs"):
        shutil.copy(HERE / name, folder)
    options = ["--no-package-lock", "--no-audit", "--no-fund", "--ignore-scripts", "--silent"]
    if subprocess.run(["npm", "install", *options], cwd=folder).returncode:
        sys.exit("npm could not install the `sitemap` package.")
    return ["node", str(folder / "with_npm.mjs")]


def measure(command: list[str], urls: int) -> Run:
    with tempfile.TemporaryDirectory() as out:
        started = time.perf_counter()
        process = subprocess.Popen([*command, out, str(urls)], cwd=HERE.parents[1])
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        written = sum(map(count_pages, Path(out).glob("*.xml")))
    if process.returncode or written != urls:
        sys.exit(f"{command[-1]} exited with {process.returncode} after {written:,} URLs.")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1_024)
    return Run(wall, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6)


def count_pages(path: Path) -> int:
    # In blocks: a child's peak memory starts from that of the process which spawned it.
    pages, carried = 0, b""
    with path.open("rb") as file:
        while block := file.read(65_536):
            pages += (carried + block).count(b"<url>")
            carried = block[-4:]
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.writer", description=__doc__)
    parser.add_argument("--urls", type=int, default=1_000_000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not (shutil.which("node") and shutil.which("npm")):
        sys.exit("This benchmark needs node and npm on the PATH.")

    runs: dict[str, list[Run]] = {OURS: [], PEER: []}
    with tempfile.TemporaryDirectory() as peer_folder:
        commands = {
            OURS: [sys.executable, "-m", "benchmarks.writer.with_sitecomb"],
            PEER: install_peer(Path(peer_folder)),
        }
        for _ in range(options.rounds):
            for name, command in commands.items():
                runs[name].append(measure(command, options.urls))

    medians = {name: Run(*map(median, zip(*each, strict=True))) for name, each in runs.items()}
    print(f"{options.urls:,} URLs with a lastmod, median of {options.rounds}\n")
    print(f"{'writer':<16}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}")
    for name, run in medians.items():
        print(f"{name:<16}{run.wall:>8.2f}{run.cpu:>8.2f}{run.peak_mb:>9.0f}")
    met = medians[OURS].wall <= medians[PEER].wall and medians[OURS].peak_mb < MEMORY_TARGET_MB
    print(f"\nNo slower, and under {MEMORY_TARGET_MB} MB: {'met' if met else 'MISSED'}")


if __name__ == "__main__":
    main()
