"""Real pages: four documentation packages from Debian as one site of over 10,000 pages."""

from benchmarks.harness.options import Options
from benchmarks.harness.race import Result, race, ratios
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import print_paragraph, print_targets
from benchmarks.sites import documentation
from benchmarks.sites.servers import static_site
from benchmarks.tools import peers, sitecomb

OURS = "sitecomb"


def run(options: Options) -> None:
    packages = list(documentation.PACKAGES if options.scale >= 1 else documentation.SMALL)
    with scratch_folder() as root:
        documentation.gather(root, packages)
        print_paragraph(
            f"{', '.join(packages)}; --concurrency 32. There is no list of right URLs. "
            "wget2 also fetches, and counts, images, styles and scripts."
        )
        with static_site(root) as origin:
            print_targets(ratios(against_wget2(origin, options), [(OURS, 5, "wget2")]))


def against_wget2(origin: str, options: Options) -> dict[str, Result]:
    entrants = peers.entrants(["wget2"], origin, options)
    if "sitecomb" in options.tools:
        entrants.insert(0, sitecomb.entrant(OURS, origin, "--concurrency", "32"))
    return race(entrants, None, options.runs)
