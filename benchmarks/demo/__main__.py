"""Serve the demo site, crawl it and explain one verdict. Other flags go to `sitecomb crawl`."""

import argparse
import os
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from xml.etree import ElementTree

from .pages import LISTED, WORTH_EXPLAINING
from .server import serve


def sitecomb(*arguments: str) -> None:
    """Show and run a command of the sitecomb that is installed beside this Python."""
    command = Path(sysconfig.get_path("scripts"), "sitecomb")
    if not command.exists():
        sys.exit(f"{command} does not exist. `make crawl` installs it and runs this demo.")
    print(f"\n$ sitecomb {shlex.join(arguments)}", file=sys.stderr)
    # A proxy could not reach this machine's loopback.
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    if status := subprocess.run([command, *arguments], env=environment).returncode:
        sys.exit(status)


def forget_last_run(sitemap: Path, state: Path) -> None:
    """Each run has a new port, so to the crawler the last run's files are another site's."""
    for path in (sitemap, state, Path(f"{state}-wal"), Path(f"{state}-shm")):
        path.unlink(missing_ok=True)


def check(sitemap: Path, origin: str) -> None:
    locations = ElementTree.parse(sitemap).findall("{*}url/{*}loc")
    listed = sorted((location.text or "").removeprefix(origin) for location in locations)
    if listed != sorted(LISTED):
        sys.exit(f"{sitemap} lists {listed}, but should list {sorted(LISTED)}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="demo", description=__doc__, allow_abbrev=False)
    parser.add_argument("--out", type=Path, required=True, help="the folder for the sitemap")
    parser.add_argument("--check", action="store_true", help="fail unless the sitemap is exact")
    options, crawl_flags = parser.parse_known_args()
    sitemap = options.out / "sitemap.xml"
    state = Path(f"{options.out}.sqlite")
    state.parent.mkdir(parents=True, exist_ok=True)
    forget_last_run(sitemap, state)

    with serve() as origin:
        print(f"Serving the demo site at {origin}/", file=sys.stderr)
        files = ["--out", str(options.out), "--state", str(state)]
        sitecomb("crawl", f"{origin}/", *files, "--retries", "0", *crawl_flags)
    sitecomb("why", origin + WORTH_EXPLAINING, "--state", str(state))
    if options.check:
        check(sitemap, origin)


if __name__ == "__main__":
    main()
