"""Time sitecomb beside its peers on loopback, and print the figures as Markdown.

A failed run, or a wrong URL from sitecomb, exits 1. A missed target is only marked.
Sites and outputs live in temporary folders, which TMPDIR moves.
"""

import argparse
import math
import os
import platform
import signal
import sys

from benchmarks.harness.options import TOOLS, Options, RunError, UnavailableError
from benchmarks.harness.tables import print_paragraph
from benchmarks.scenarios import (
    budget,
    budget_by_name,
    compare,
    docs,
    docs_small,
    latency,
    logs,
    million,
    million_audit,
    no_validators,
    search,
    shop,
    startup,
    suggest,
    suggest_docs,
    ui,
    watch,
    writer,
)
from benchmarks.tools import sitecomb

USUAL = {
    "shop": shop,
    "no-validators": no_validators,
    "docs": docs,
    "latency": latency,
    "startup": startup,
    "writer": writer,
    "budget": budget,
}
SCENARIOS = USUAL | {
    "compare": compare,
    "suggest": suggest,
    "search": search,
    "docs-small": docs_small,
    "budget-by-name": budget_by_name,
    "suggest-docs": suggest_docs,
    "logs": logs,
    "ui": ui,
    "watch": watch,
    "million": million,
    "million-audit": million_audit,
}


def parse_arguments() -> tuple[list[str], Options]:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:15}{module.__doc__}" for name, module in SCENARIOS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenarios", nargs="*", metavar="SCENARIO", help=f"default: {' '.join(USUAL)}")
    add("--runs", type=int, default=3, metavar="N", help="turns for each tool (default: 3)")
    add("--only", default=",".join(TOOLS), metavar="TOOLS", help="default: %(default)s")
    add("--scale", type=float, default=1, help="shrink the sites, e.g. 0.1, for a trial")
    arguments = parser.parse_args()
    tools = [tool.strip() for tool in arguments.only.lower().split(",")]
    for given, known in ((arguments.scenarios, SCENARIOS), (tools, TOOLS)):
        for name in given:
            if name not in known:
                parser.error(f"{name!r} is not one of: {', '.join(known)}")
    if arguments.runs < 1 or not 0 < arguments.scale < math.inf:
        parser.error("--runs and --scale must be numbers above 0")
    options = Options(arguments.runs, frozenset(tools), arguments.scale)
    return arguments.scenarios or list(USUAL), options


def main() -> int:
    names, options = parse_arguments()
    print_paragraph(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}. Medians of {options.runs}; "
        "CPU time and resident memory are summed over a tool's processes."
    )
    if options.scale != 1:
        print_paragraph(f"A trial at --scale {options.scale:g}: the targets are for full size.")
    sitecomb.compile_source()
    status = 0
    for name in names:
        print_paragraph(f"## {name}")
        try:
            SCENARIOS[name].run(options)
        except UnavailableError as reason:
            print_paragraph(f"Skipped: {reason}.")
        except RunError as error:
            print_paragraph(f"**Failed:** {error}")
            status = 1
    return status


if __name__ == "__main__":
    # Unwind on these as on Ctrl-C, so that the servers stop and the folders go.
    for stop in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
