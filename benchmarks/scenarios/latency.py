"""A server that takes 100 ms to answer: how busy are the connections kept?"""

from benchmarks.harness.options import Options
from benchmarks.harness.race import race
from benchmarks.harness.tables import Target, print_paragraph, print_targets
from benchmarks.sites.generated import expected_urls
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

DELAY = 0.1
CONCURRENCY = 64
LIMIT = CONCURRENCY / DELAY
SECONDS_AT_THE_LIMIT = 15


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = options.scaled(round(LIMIT * SECONDS_AT_THE_LIMIT))
    print_paragraph(f"{pages:,} pages, --concurrency {CONCURRENCY}, from start-up to exit.")
    with generated_site(pages, DELAY) as origin:
        entrant = sitecomb.entrant("sitecomb", origin, "--concurrency", str(CONCURRENCY))
        result = race([entrant], expected_urls(origin, pages), options.runs)[entrant.name]
    work = f"share of the limit of {LIMIT:.0f} pages a second"
    print_targets([Target(work, 100 * result.rate / LIMIT, "at least", 90, "%")])
