"""Write the report of a generated site, open it from disk in Chromium, and time each step."""

import argparse
import shutil
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness.measure import measure
from benchmarks.harness.options import RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets
from benchmarks.scenarios.million import checked_crawl
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

RUNS = 3
OPENING = "opening, until the table shows its rows"
SCROLLING = "a frame while scrolling, 95th percentile"
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Three rows a frame, as in a fast flick of the wheel.
SCROLL = """async () => {
  const grid = document.querySelector("[role=grid]");
  const frames = [await new Promise(requestAnimationFrame)];
  while (frames.length <= 200) {
    grid.scrollTop += 156;
    frames.push(await new Promise(requestAnimationFrame));
  }
  return frames.slice(1).map((at, n) => (at - frames[n]) / 1000);
}"""


def time_steps(page: Page, index: Path, pages: int) -> dict[str, float]:
    def until(text: str, act: Callable[[], object]) -> float:
        """Seconds from an action to the frame that shows the text."""
        start = time.perf_counter()
        act()
        page.wait_for_function("text => document.body.innerText.includes(text)", arg=text)
        page.evaluate("new Promise(requestAnimationFrame)")
        return time.perf_counter() - start

    last = f"/page/{pages - 1}.html"
    return {
        OPENING: until("Item 1 of", lambda: page.goto(f"{index.as_uri()}#urls")),
        SCROLLING: statistics.quantiles(page.evaluate(SCROLL), n=20)[-1],
        "sorting by URL": until("/page/10.html", lambda: page.select_option("[name=sort]", "url")),
        "the first search": until(last, lambda: page.fill("[name=q]", last)),
        "opening a row": until("Click path", lambda: page.press("[role=grid]", "Enter")),
        "the structure": until("Healthy", lambda: page.goto(f"{index.as_uri()}#structure")),
    }


def run(pages: int, chromium: str, folder: Path) -> None:
    with generated_site(pages) as origin:
        # Its pages differ only in their numbers, as a trap's do.
        checked_crawl(origin, pages, folder, "--audit", "--allow", "/page/")
    writing = measure(sitecomb.command("report", "report", "--state", sitecomb.STATE), folder)
    turns = []
    with sync_playwright() as playwright:
        for _ in range(RUNS):
            browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
            turns.append(time_steps(browser.new_page(), folder / "report" / "index.html", pages))
            browser.close()
    medians = {step: statistics.median(turn[step] for turn in turns) for step in turns[0]}
    size = sum(path.stat().st_size for path in (folder / "report").rglob("*.*"))
    written = f"{writing.wall:.1f} s, {writing.megabytes:.0f} MB of memory, {size / 1e6:.0f} MB"
    print_table(
        [f"at {pages:,} URLs", f"median of {RUNS}"],
        [
            ["writing, once", f"{written} on disk"],
            *([step, f"{1000 * seconds:,.0f} ms"] for step, seconds in medians.items()),
        ],
    )
    print_targets([Target(OPENING, medians[OPENING], "at most", 3, " s")])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.report", description=__doc__)
    parser.add_argument("--pages", type=int, default=100_000, help="default: %(default)s")
    pages = parser.parse_args().pages
    if not 100 <= pages <= 250_000:
        parser.error("--pages must be from 100 to 250000, the most that the table holds")
    chromium = shutil.which("chromium")
    if chromium is None:
        sys.exit("chromium is not on the PATH (Debian: apt install chromium).")
    try:
        with scratch_folder() as folder:
            run(pages, chromium, folder)
    except RunError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
