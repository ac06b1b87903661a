"""An access log of 5,000,000 lines, imported into the crawl of 10,000 pages. It runs once."""

import random
import time
from pathlib import Path

from benchmarks.harness.measure import measure
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_paragraph, print_targets, progress
from benchmarks.scenarios.million import checked_crawl
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb
from crawler.store.database import open_store
from crawler.traffic.logs.spending import all_visits

LINES, PAGES, DAYS = 5_000_000, 10_000, 30
BOT_SHARE, FACET_SHARE = 0.8, 0.3  # of all lines; each facet's URL is new
GOOGLE = "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"
BING = "Mozilla/5.0 (compatible; bingbot/2.0; +http://www.bing.com/bingbot.htm)"
BROWSER = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 Chrome/{}.0 Safari/537.36"
RANGES = "192.0.2.0/24"


def write_log(path: Path, lines: int, pages: list[str]) -> int:
    """Returns the number of bots' visits."""
    chance, visits = random.Random(1), 0
    start = time.time() - DAYS * 86_400
    with path.open("w", encoding="ascii") as file:
        for number in range(lines):
            moment = time.gmtime(start + number * DAYS * 86_400 / lines)
            draw, target = chance.random(), chance.choice(pages)
            if draw < FACET_SHARE:
                target = f"/shop/shoes/?colour={number % 40}&price={number}"
            agent = BROWSER.format(number % 500)
            if draw < BOT_SHARE:
                agent, visits = GOOGLE if number % 4 else BING, visits + 1
            file.write(
                f"192.0.2.{number % 250} - - [{time.strftime('%d/%b/%Y:%H:%M:%S', moment)} +0000]"
                f' "GET {target} HTTP/1.1" 200 {number % 90_000} "-" "{agent}"\n'
            )
    return visits


def run(options: Options) -> None:
    options.require("sitecomb")
    lines, pages = options.scaled(LINES), options.scaled(PAGES)
    with generated_site(pages) as origin, scratch_folder() as folder:
        checked_crawl(origin, pages, folder, "--audit")
        progress("writing the log")
        paths = [url.removeprefix(origin) for url in sitecomb.listed(folder)]
        visits = write_log(folder / "access.log", lines, paths)
        (folder / "google.txt").write_text(RANGES, encoding="ascii")
        flags = "--state", sitecomb.STATE, "--bot-ranges", "google=google.txt"
        command = sitecomb.command("import", "access.log", *flags)
        first, again = measure(command, folder), measure(command, folder)
        with open_store(folder / sitecomb.STATE) as store:
            counted = all_visits(store)
        megabytes = sitecomb.state_bytes(folder) / 1e6
    if counted != visits:
        raise RunError(f"the import counted {counted:,} visits, and not {visits:,}")
    print_targets(
        [
            Target(f"importing {lines:,} lines", first.wall, "under", 60, " s"),
            Target("its CPU time", first.cpu, "under", 60, " s"),
            Target("its peak memory", first.megabytes, "under", 300, " MB"),
            Target("the same log again, CPU time", again.cpu, "under", 60, " s"),
            Target("its peak memory", again.megabytes, "under", 300, " MB"),
        ]
    )
    print_paragraph(f"{visits:,} lines are bots'. The state file has {megabytes:,.0f} MB.")
