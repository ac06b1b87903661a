"""A static shop behind nginx: 28 KB and 120 links a page, with redirects, noindex and 404s."""

from benchmarks.harness.options import Options
from benchmarks.harness.race import Result, race, ratios
from benchmarks.harness.tables import Target, print_paragraph, print_targets
from benchmarks.sites.servers import shop_site
from benchmarks.tools import peers, sitecomb

PRODUCTS = 10_000
FLAGS = ("--concurrency", "32")
FIRST = "sitecomb"
ONE_PROCESS = "sitecomb --workers 0"
NIGHTLY = "sitecomb, nightly"
AUDITED = "sitecomb --audit"
# Each of these may take at most so many times the wall time of the other.
RATIOS = [
    (FIRST, 3, "wget2"),
    (FIRST, 0.7, "spider-rs"),
    (ONE_PROCESS, 7, "wget2"),
    (NIGHTLY, 1.3, "wget2"),
    (AUDITED, 2, FIRST),
]


def run(options: Options) -> None:
    products = options.scaled(PRODUCTS)
    with shop_site(products) as (origin, expected):
        print_paragraph(f"{products:,} products, {len(expected):,} URLs to list, --concurrency 32.")
        entrants = peers.entrants(["wget2", "spider-rs", "scrapy"], origin, options)
        if "sitecomb" in options.tools:
            entrants[:0] = [
                sitecomb.entrant(FIRST, origin, *FLAGS),
                sitecomb.entrant(ONE_PROCESS, origin, *FLAGS, "--workers", "0"),
                sitecomb.entrant(NIGHTLY, origin, *FLAGS, nightly=True),
                sitecomb.entrant(AUDITED, origin, *FLAGS, "--audit"),
            ]
        print_targets(targets(race(entrants, expected, options.runs)))


def targets(results: dict[str, Result]) -> list[Target]:
    rows = ratios(results, RATIOS)
    if ONE_PROCESS in results:
        cost = results[AUDITED].usage.cpu / results[FIRST].usage.cpu
        rows.append(Target(f"{AUDITED}, CPU time against {FIRST}", cost, "at most", 2.7, "×"))
        megabytes = results[ONE_PROCESS].usage.megabytes
        rows.append(Target(f"{ONE_PROCESS}, peak memory", megabytes, "under", 200, " MB"))
    return rows
