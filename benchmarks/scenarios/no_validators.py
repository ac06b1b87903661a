"""The shop's next night, unchanged, from a server that sends no ETag or Last-Modified."""

from benchmarks.harness.options import Options
from benchmarks.harness.race import race, ratios
from benchmarks.harness.tables import print_paragraph, print_targets
from benchmarks.scenarios.shop import FLAGS, PRODUCTS
from benchmarks.sites.servers import shop_site
from benchmarks.tools import peers, sitecomb

NIGHTLY = "sitecomb, nightly, no 304s"


def run(options: Options) -> None:
    options.require("sitecomb")
    with shop_site(options.scaled(PRODUCTS), validators=False) as (origin, expected):
        print_paragraph(f"{len(expected):,} URLs to list, each downloaded in full again.")
        entrants = [sitecomb.entrant(NIGHTLY, origin, *FLAGS, nightly=True)]
        entrants += peers.entrants(["wget2"], origin, options)
        print_targets(ratios(race(entrants, expected, options.runs), [(NIGHTLY, 2, "wget2")]))
