"""The sitemap writer alone, with no crawl."""

import shutil
import subprocess
import sys

from benchmarks.harness.options import CHECKOUT, Options, RunError, UnavailableError

URLS = 1_000_000


def run(options: Options) -> None:
    options.require("sitecomb")
    if not (shutil.which("node") and shutil.which("npm")):
        raise UnavailableError("its peer needs node and npm (Debian: apt install nodejs npm)")
    sizes = ["--urls", str(options.scaled(URLS)), "--rounds", str(options.runs)]
    if status := subprocess.call([sys.executable, "-m", "benchmarks.writer", *sizes], cwd=CHECKOUT):
        raise RunError(f"`python -m benchmarks.writer` exited {status}")
    print()
