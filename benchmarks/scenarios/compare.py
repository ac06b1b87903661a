"""Two audited crawls of 100,000 pages, compared: staging against live. It runs once."""

import csv
from collections import Counter

from benchmarks.harness.measure import measure
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_targets, progress
from benchmarks.sites.staged_catalogue import LIVE, MAP, STAGING, write_sites
from benchmarks.tools import sitecomb

PAGES = 100_000


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = options.scaled(PAGES)
    with scratch_folder() as folder:
        planted = write_sites(folder / "live", folder / "staging", pages)
        for name, site in (("live", LIVE), ("staging", STAGING)):
            progress(f"crawling the {name} site")
            flags = "--public-url", site, "--state", f"{name}.db", "--audit", "--dry-run"
            measure(sitecomb.command("crawl", f"./{name}", *flags), folder)
        sides = "--state", "staging.db", "--against", "live.db", "--map", MAP
        usage = measure(sitecomb.command("diff", *sides, "-o", "changes.csv"), folder)
        with (folder / "changes.csv").open(encoding="utf-8-sig", newline="") as file:
            found = Counter(row["Field"] or row["Change"] for row in csv.DictReader(file))
    if found != planted:
        raise RunError(f"the comparison found {dict(found)}, and not {dict(planted)}")
    print_targets(
        [
            Target(f"comparing at {pages:,} pages a side", usage.wall, "under", 60, " s"),
            Target("its CPU time", usage.cpu, "under", 60, " s"),
            Target("its peak memory", usage.megabytes, "under", 1000, " MB"),
        ]
    )
