"""An audited crawl of 1,000,000 small pages, then its export and report. Each runs once."""

from benchmarks.harness.measure import measure
from benchmarks.harness.options import Options
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.scenarios.million import PAGES, checked_crawl
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

READERS = {"export": ["export", "pages", "-o", "pages.csv"], "report": ["report", "report"]}


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = options.scaled(PAGES)
    with generated_site(pages) as origin, scratch_folder() as folder:
        usages = {"audited crawl": checked_crawl(origin, pages, folder, "--audit").usage}
        for step, arguments in READERS.items():
            usages[step] = measure(sitecomb.command(*arguments, "--state", sitecomb.STATE), folder)
            progress(f"{step}: {usages[step].wall:.2f} s")
    print_table(
        [f"at {pages:,} URLs", "wall", "CPU"],
        [[step, f"{usage.wall:.1f} s", f"{usage.cpu:.1f} s"] for step, usage in usages.items()],
    )
    print_targets(
        [
            Target(f"{step}, peak memory", usage.megabytes, "under", 1000, " MB")
            for step, usage in usages.items()
        ]
    )
