"""Three documentation sites from Debian, to show that the speed holds on real pages."""

from pathlib import Path

from benchmarks.harness.options import Options
from benchmarks.harness.race import race
from benchmarks.harness.tables import print_paragraph
from benchmarks.sites.servers import require_testbed, static_site
from benchmarks.tools import peers, sitecomb

SITES = {
    "postgresql-doc-15": Path("/usr/share/doc/postgresql-doc-15/html"),
    "sqlite3-doc": Path("/usr/share/doc/sqlite3"),
    "python3.11-doc": Path("/usr/share/doc/python3.11/html"),
}


def run(options: Options) -> None:
    require_testbed()
    print_paragraph(
        "These sites have no target and no list of right URLs. "
        "wget2 also fetches, and counts, images, styles and scripts."
    )
    for package, root in SITES.items():
        print_paragraph(f"### {package}")
        if not (root / "index.html").exists():
            print_paragraph(f"Skipped: {root} has no index.html (Debian: apt install {package}).")
            continue
        with static_site(root) as origin:
            entrants = peers.entrants(["wget2"], origin, options)
            if "sitecomb" in options.tools:
                entrants.insert(0, sitecomb.entrant("sitecomb", origin, "--concurrency", "32"))
            race(entrants, None, options.runs)
