"""Searches of the shop at 100,000 pages of 1,900 words each. It needs 5 GB, and runs once."""

import shutil

from benchmarks.harness.measure import measure
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.scenarios.suggest import crawl
from benchmarks.sites.shop import DEPARTMENT_SIZE, write_shop
from benchmarks.tools import sitecomb

PAGES = 100_000


def run(options: Options) -> None:
    options.require("sitecomb")
    products = options.scaled(PAGES)
    departments = -(-products // DEPARTMENT_SIZE)
    pages = 1 + departments + products
    # Each with its arguments, and the rows that it must give.
    searches = {
        "a phrase on few pages": (["sale leaflet"], departments),
        "a phrase on every page": (["back up basket"], pages),
        "--lacks": (["sale leaflet", "--lacks"], pages - departments),
        "--regex": ([r"sale\s+leaf\w+", "--regex"], departments),
        "--source": (['href="/leaflets/', "--source"], departments),
    }
    usages = {}
    with scratch_folder() as folder:
        progress("writing and crawling the shop")
        write_shop(folder / "shop", products)
        crawl(folder / "shop", folder, "shop", "--keep-html")
        shutil.rmtree(folder / "shop")
        for name, (arguments, expected) in searches.items():
            files = "--state", "shop.sqlite", "-o", "found.jsonl"
            usages[name] = measure(sitecomb.command("search", *arguments, *files), folder)
            if (rows := (folder / "found.jsonl").read_bytes().count(b"\n")) != expected:
                raise RunError(f"{name} gave {rows:,} pages, not {expected:,}")
    print_table(
        [f"at {pages:,} pages", "wall", "CPU", "memory"],
        [
            [name, f"{usage.wall:.1f} s", f"{usage.cpu:.1f} s", f"{usage.megabytes:.0f} MB"]
            for name, usage in usages.items()
        ],
    )
    print_targets([Target(name, usages[name].wall, "under", 10, " s") for name in [*usages][:3]])
