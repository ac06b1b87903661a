"""The sitemap writer alone, with no crawl."""

import subprocess
import sys

from benchmarks.harness.options import CHECKOUT, Options, RunError


def run(options: Options) -> None:
    options.require("sitecomb")
    if status := subprocess.call([sys.executable, "-m", "benchmarks.writer"], cwd=CHECKOUT):
        raise RunError(f"`python -m benchmarks.writer` exited {status}")
    print()
