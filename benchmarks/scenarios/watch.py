"""A crawl of 100,000 small pages, alone and while the app is asked for its figures each second."""

import statistics
import time
from pathlib import Path
from threading import Event, Thread

from benchmarks.harness.measure import Usage, measure, median
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.scenarios.ui import clock, serving
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

PAGES = 100_000
FEWEST_PAGES = 10_000  # a shorter crawl may be over between two looks
LOOK_SECONDS = 1  # as the page does


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = max(FEWEST_PAGES, options.scaled(PAGES))
    alone, watched, server_seconds = [], [], []
    with generated_site(pages) as origin:
        for turn in range(options.runs):
            progress(f"turn {turn + 1}")
            with scratch_folder() as folder:
                alone.append(crawl(origin, folder))
            with scratch_folder() as folder:
                usage, seconds = watched_crawl(origin, folder)
            watched.append(usage)
            server_seconds.append(seconds)
    before, after, server = median(alone), median(watched), statistics.median(server_seconds)
    print_table(
        [f"{pages:,} URLs", "wall", "the crawl's CPU", "the app's CPU"],
        [
            ["alone", f"{before.wall:.1f} s", f"{before.cpu:.1f} s", ""],
            ["watched", f"{after.wall:.1f} s", f"{after.cpu:.1f} s", f"{server:.2f} s"],
        ],
    )
    slowdown, share = 100 * (after.wall / before.wall - 1), 100 * server / after.cpu
    print_targets(
        [
            Target("wall time that watching adds", slowdown, "under", 10, "%"),
            Target("the app's CPU, as a share of the crawl's", share, "under", 10, "%"),
        ]
    )


def crawl(origin: str, folder: Path) -> Usage:
    return measure(sitecomb.crawl_command(origin, "--concurrency", "32"), folder)


def watched_crawl(origin: str, folder: Path) -> tuple[Usage, float]:
    """Also returns the CPU seconds that the app took."""
    config = f'url = "{origin}/"\nstate = "{sitecomb.STATE}"\n'
    (folder / "shop.toml").write_text(config, encoding="utf-8")
    ended, stages = Event(), set()
    with serving(folder, "crawl") as (get, server):

        def watch() -> None:
            while not ended.is_set():
                stages.add(get()["stage"])
                time.sleep(LOOK_SECONDS)

        start, watcher = clock(server), Thread(target=watch)
        watcher.start()
        try:
            usage = crawl(origin, folder)
        finally:
            ended.set()
            watcher.join()
        if "crawling" not in stages or "failed" in stages:
            raise RunError(f"the app saw the stages {sorted(stages)}")
        return usage, clock(server, start)[1]
