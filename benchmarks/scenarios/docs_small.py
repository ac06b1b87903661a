"""Three documentation packages, each as a site of its own, where start-up counts."""

from benchmarks.harness.options import Options
from benchmarks.harness.tables import print_paragraph
from benchmarks.scenarios.docs import against_wget2
from benchmarks.sites import documentation
from benchmarks.sites.servers import static_site


def run(options: Options) -> None:
    documentation.require(list(documentation.SMALL))
    for package, root in documentation.SMALL.items():
        print_paragraph(f"### {package}")
        with static_site(root) as origin:
            against_wget2(origin, options)
