"""The smallest jobs, where start-up is most of the time."""

from benchmarks.harness.measure import measure, median
from benchmarks.harness.options import Options
from benchmarks.harness.race import race
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_targets
from benchmarks.sites.generated import expected_urls
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

PAGES = 20


def run(options: Options) -> None:
    options.require("sitecomb")
    with generated_site(PAGES) as origin:
        entrant = sitecomb.entrant("sitecomb", origin)
        crawl = race([entrant], expected_urls(origin, PAGES), options.runs)[entrant.name].usage
    with scratch_folder() as folder:
        usage = median([measure(sitecomb.command("--help"), folder) for _ in range(options.runs)])
    print_targets(
        [
            Target(f"a {PAGES}-page site", crawl.wall, "under", 1, " s"),
            Target("--help", usage.wall, "under", 0.3, " s"),
        ]
    )
