"""The rate at which the command becomes a cluster's limit: `python -m benchmarks.cluster`.

It crawls sites of two sizes on a real scheduler with two workers, all on loopback. The extra pages
over the extra CPU time of one process is the rate at which that process would fill a core.
"""

import argparse
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil

from benchmarks.harness.measure import environment
from benchmarks.harness.options import CHECKOUT, RunError, UnavailableError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.sites.generated import expected_urls
from benchmarks.sites.servers import generated_site, shop_site
from sitemap_writer.reading import read_urls

NODE = CHECKOUT / "tests" / "support" / "dask_node.py"
SMALL = 200


@contextmanager
def node(*scheduler: str) -> Iterator[tuple[str, psutil.Process]]:
    """A scheduler or, given the address of one, a worker."""
    with (
        scratch_folder() as folder,
        subprocess.Popen(
            [sys.executable, "-P", str(NODE), "tcp", *scheduler],
            env=environment() | {"TMPDIR": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as process,
    ):
        address = process.stdout.readline().strip() if process.stdout else ""
        if not address:
            raise UnavailableError('Dask did not start (pip install ".[cluster]")')
        watched = psutil.Process(process.pid)
        if {each.laddr.ip for each in watched.net_connections()} != {"127.0.0.1"}:
            raise RunError(f"{address} is not bound to loopback alone")
        yield address, watched


@contextmanager
def site_of(kind: str, size: int) -> Iterator[tuple[str, set[str]]]:
    if kind == "shop":
        with shop_site(size) as shop:
            yield shop
    else:
        with generated_site(size) as origin:
            yield origin, expected_urls(origin, size)


def crawl(origin: str, expected: set[str], address: str) -> float:
    """The CPU seconds of a first crawl, which must list exactly the expected URLs."""
    command = [sys.executable, "-m", "crawler", "crawl", origin, "--cluster", address, "--quiet"]
    command += ["--out", "out", "--state", "state.db", "--concurrency", "32"]
    command += ["--allow", "/page/*"]  # the generated pages are alike enough to pass for a trap
    with scratch_folder() as folder:
        before = os.times()
        status = subprocess.run(command, cwd=folder, env=environment(), check=False).returncode
        after = os.times()
        if status or listed(folder / "out") != expected:
            raise RunError(f"the crawl of {origin} did not give its sitemap")
    return sum(after[2:4]) - sum(before[2:4])


def listed(folder: Path) -> set[str]:
    urls: set[str] = set()
    for path in folder.glob("sitemap*.xml"):
        with path.open("rb") as file:
            urls.update(row.url for row in read_urls(file, name=path.name))
    return urls


def cost(
    kind: str, size: int, runs: int, address: str, scheduler: psutil.Process
) -> tuple[int, float, float]:
    """Pages, and the median CPU seconds of the command and of the scheduler."""
    commands, schedulers = [], []
    with site_of(kind, size) as (origin, expected):
        for _ in range(runs):
            before = sum(scheduler.cpu_times()[:2])
            commands.append(crawl(origin, expected, address))
            schedulers.append(sum(scheduler.cpu_times()[:2]) - before)
    return len(expected), statistics.median(commands), statistics.median(schedulers)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cluster", description=__doc__)
    parser.add_argument("--pages", type=int, default=5_000, help="from 2,000 to 40,000")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    if not 2_000 <= options.pages <= 40_000 or options.runs < 1:
        parser.error("--pages is from 2,000 to 40,000, and --runs at least 1")
    with ExitStack() as stack:
        address, scheduler = stack.enter_context(node())
        for _ in range(2):
            stack.enter_context(node(address))
        print("| Site | Pages | Command, pages per CPU second | Scheduler, pages per CPU second |")
        print("|---|--:|--:|--:|")
        for kind in ("generated", "shop"):
            small = cost(kind, SMALL, options.runs, address, scheduler)
            large = cost(kind, options.pages, options.runs, address, scheduler)
            pages, *seconds = (more - less for more, less in zip(large, small, strict=True))
            rates = " | ".join(f"{pages / each:,.0f}" for each in seconds)
            print(f"| {kind} | {large[0]:,} | {rates} |", flush=True)


if __name__ == "__main__":
    try:
        main()
    except (RunError, UnavailableError) as error:
        sys.exit(f"benchmarks.cluster: {error}")
