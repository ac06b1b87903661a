"""The same nights with every list sorted by name, so that a new product may be on any page."""

from benchmarks.harness.options import Options
from benchmarks.scenarios import budget


def run(options: Options) -> None:
    options.require("sitecomb")
    budget.report(options, ["name"])
