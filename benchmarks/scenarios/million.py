"""Small pages made on the fly, at 100,000 and 1,000,000 URLs. Each step runs once."""

from pathlib import Path

from benchmarks.harness.measure import measure
from benchmarks.harness.options import Options
from benchmarks.harness.race import Result, print_results
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_targets, progress
from benchmarks.sites.generated import expected_urls, path_of
from benchmarks.sites.servers import generated_site
from benchmarks.tools import sitecomb

PAGES = 1_000_000
FLAGS = ("--concurrency", "32")
# A smaller site would be crawled again before `--max-time 1` could stop the crawl.
FEWEST_PAGES = 30_000
# The target for resuming, `why` and `diff` is "seconds"; this is where that ends.
PROMPT_SECONDS = 10


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = max(FEWEST_PAGES, options.scaled(PAGES))
    tenth = pages // 10
    with generated_site(tenth) as origin, scratch_folder() as folder:
        small = checked_crawl(origin, tenth, folder)
    with generated_site(pages) as origin, scratch_folder() as folder:
        large = checked_crawl(origin, pages, folder)
        print_results({result.entrant.name: result for result in (small, large)}, checked=True)
        state_per_url = sitecomb.state_bytes(folder) / pages
        waits = second_night(origin, pages, folder, stop_after=large.usage.wall / 4)
    share = 100 * large.rate / small.rate
    print_targets(
        [
            Target(f"peak memory at {pages:,} URLs", large.usage.megabytes, "under", 500, " MB"),
            Target(f"rate, as a share of that at {tenth:,}", share, "at least", 80, "%"),
            Target("state for each URL", state_per_url, "under", 1500, " bytes"),
            *(Target(work, wall, "under", PROMPT_SECONDS, " s") for work, wall in waits.items()),
        ]
    )


def checked_crawl(origin: str, pages: int, folder: Path, *flags: str) -> Result:
    name = " ".join([f"sitecomb, {pages:,} URLs", *flags])
    result = Result(sitecomb.entrant(name, origin, *FLAGS, *flags))
    result.take_turn(folder, expected_urls(origin, pages))
    return result


def second_night(origin: str, pages: int, folder: Path, stop_after: float) -> dict[str, float]:
    """Stop a second crawl, resume it, finish it and ask about it; return the waits in seconds."""

    def crawl_for(seconds: int) -> float:
        command = sitecomb.crawl_command(origin, *FLAGS, "--max-time", str(seconds))
        return measure(command, folder, [sitecomb.HELD_BACK]).wall

    def ask(*arguments: str) -> float:
        return measure(sitecomb.command(*arguments, "--state", sitecomb.STATE), folder).wall

    progress("a second crawl, stopped twice and resumed")
    crawl_for(max(1, round(stop_after)))
    resuming = crawl_for(1)
    checked_crawl(origin, pages, folder)
    return {
        "resuming with --max-time 1, to its exit": resuming,
        "why, for the deepest page": ask("why", origin + path_of(pages - 1)),
        "diff": ask("diff"),
    }
