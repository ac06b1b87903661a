"""The other crawlers. None gives verdicts, so a peer's URLs are those that answered 200.

Listing them slows wget2 and spider-rs down, so theirs come from one more run that is not timed.
"""

import csv
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness.measure import measure
from benchmarks.harness.options import CHECKOUT, Options, UnavailableError
from benchmarks.harness.race import Entrant
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import print_paragraph, progress

HERE = Path(__file__).parent
CACHE = CHECKOUT / "benchmarks" / ".cache"
# Later releases lack the platform packages, which npm installs as optional dependencies.
SPIDER_RS_VERSION = "0.0.157"
SCRAPY_VERSION = "2.19.0"
SCRAPY_SECONDS = 10
URL_LIST = "urls.txt"


def entrants(names: Iterable[str], origin: str, options: Options) -> list[Entrant]:
    """The named peers that the user wants and this machine can run."""
    makers = {"wget2": wget2, "spider-rs": spider_rs, "scrapy": scrapy}
    ready = []
    for name in names:
        if name in options.tools:
            try:
                ready.append(makers[name](origin))
            except UnavailableError as reason:
                print_paragraph(f"Skipped {name}: {reason}.")
    return ready


def wget2(origin: str) -> Entrant:
    require("wget2", "wget2")
    command = ["wget2", "-r", "-l", "inf", "--max-threads", "8", "--delete-after", "--quiet"]
    command += ["--no-config", f"{origin}/"]
    statuses = (0, 8)  # 8: some link on the site is broken
    with scratch_folder() as folder:
        measure([*command, "--stats-site=csv:stats.csv"], folder, statuses)
        with (folder / "stats.csv").open(newline="", errors="replace") as stats:
            urls = [row["URL"] for row in csv.DictReader(stats) if row["Status"] == "200"]
    pages = [url for url in urls if url != f"{origin}/robots.txt"]
    return Entrant("wget2", command, lambda _: pages, statuses)


def spider_rs(origin: str) -> Entrant:
    require("node", "nodejs")
    require("npm", "npm")
    home = CACHE / f"spider-rs-{SPIDER_RS_VERSION}"
    package = str(home / "node_modules" / "@spider-rs" / "spider-rs")
    npm = ["npm", "install", "--prefix", str(home), "--no-package-lock", "--ignore-scripts"]
    install_once(
        home,
        [*npm, "--no-audit", "--no-fund", f"@spider-rs/spider-rs@{SPIDER_RS_VERSION}"],
        ["node", "--eval", "require(process.argv[1])", package],
    )
    command = ["node", str(HERE / "spider_rs.cjs"), package, f"{origin}/"]
    with scratch_folder() as folder:
        measure([*command, URL_LIST], folder)
        pages = read_url_list(folder)
    return Entrant("spider-rs", command, lambda _: pages)


def scrapy(origin: str) -> Entrant:
    home = CACHE / f"scrapy-{SCRAPY_VERSION}"
    python = str(home / "bin" / "python")
    install_once(
        home,
        [sys.executable, "-m", "venv", str(home)],
        [python, "-m", "pip", "install", f"Scrapy=={SCRAPY_VERSION}"],
    )
    command = [python, "-m", "scrapy", "runspider", str(HERE / "scrapy_spider.py")]
    command += ["-a", f"url={origin}/", "-a", f"url_list={URL_LIST}"]
    command += ["-s", f"CLOSESPIDER_TIMEOUT={SCRAPY_SECONDS}"]
    return Entrant("Scrapy", command, read_url_list, time_boxed=True)


def read_url_list(folder: Path) -> list[str]:
    return (folder / URL_LIST).read_text().splitlines()


def require(program: str, debian_package: str) -> None:
    if not shutil.which(program):
        raise UnavailableError(f"{program} is not on PATH (Debian: apt install {debian_package})")


def install_once(home: Path, *commands: list[str]) -> None:
    stamp = home / "installed.stamp"
    if stamp.exists():
        return
    progress(f"installing {home.name} into {CACHE}")
    home.mkdir(parents=True, exist_ok=True)
    for command in commands:
        done = subprocess.run(command, cwd=home, capture_output=True, text=True)
        if done.returncode:
            last_words = " ".join(done.stderr.split())[-300:]
            raise UnavailableError(f"it could not be installed ({last_words})")
    stamp.touch()
