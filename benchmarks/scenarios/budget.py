"""Thirty nights of a changing 20,000-page shop, with a --budget of a tenth. It runs once."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field

from benchmarks.harness.measure import Usage, measure
from benchmarks.harness.options import Options, RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.sites.changing_shop import Order, Shop, serving
from benchmarks.tools import sitecomb

PAGES = 20_000
NIGHTS = 30
CHANGES = 0.01  # of the pages, each night
SEED = 1
BY_DATE: tuple[Order, ...] = ("newest", "newest", "oldest")


@dataclass
class Nights:
    """Counted from the server's log and the published files."""

    new: int = 0
    listed_at_once: int = 0
    longest_gap: int = 0  # nights from one request for a page to the next
    most_requests: int = 0
    wrongly_dropped: int = 0
    dead: list[int] = field(default_factory=list)  # removed pages that are still listed
    usages: list[Usage] = field(default_factory=list)


def run(options: Options) -> None:
    options.require("sitecomb")
    report(options, BY_DATE)


def report(options: Options, orders: Sequence[Order]) -> None:
    pages = max(500, options.scaled(PAGES))
    budget = pages // 10
    nights = simulate(Shop(pages, orders, SEED), budget, round(CHANGES * pages))
    if nights.most_requests > budget:
        raise RunError(f"--budget {budget} made {nights.most_requests} requests")
    print_table(
        [f"{NIGHTS} nights, {pages:,} pages, --budget {budget}", "measured"],
        [
            ["new pages", f"{nights.new:,}"],
            ["most requests in a night", f"{nights.most_requests:,}"],
            ["times that a live page was dropped", f"{nights.wrongly_dropped:,}"],
            ["removed pages still listed, at most", f"{max(nights.dead):,}"],
            ["median night", f"{statistics.median(each.wall for each in nights.usages):.1f} s"],
            ["peak memory", f"{max(each.megabytes for each in nights.usages):.0f} MB"],
        ],
    )
    at_once = 100 * nights.listed_at_once / nights.new
    print_targets(
        [
            Target("new pages listed on their first night", at_once, "at least", 95, "%"),
            Target("longest wait for a check", nights.longest_gap, "at most", 14, " nights"),
        ]
    )


def simulate(shop: Shop, budget: int, changes: int) -> Nights:
    """A night that the guard holds back fails the scenario."""
    nights, live, listed = Nights(), shop.paths(), set[str]()
    checked = dict.fromkeys(live, 0)
    with serving(shop) as origin, scratch_folder() as folder:
        command = sitecomb.crawl_command(origin, "--budget", str(budget), "--concurrency", "32")
        for night in range(NIGHTS + 1):
            progress(f"night {night} of {NIGHTS}")
            shop.pass_night(changes if night else 0)
            shop.requested.clear()
            usage = measure(sitecomb.days_later(command, night), folder)
            was_live, was_listed, live = live, listed, shop.paths()
            listed = {url.removeprefix(origin) for url in sitecomb.listed(folder)}
            if not night:
                if listed != live:
                    raise RunError(f"the first crawl has {len(listed ^ live):,} wrong URLs")
                continue
            new = live - was_live
            nights.new += len(new)
            nights.listed_at_once += len(new & listed)
            nights.most_requests = max(nights.most_requests, len(shop.requested))
            nights.wrongly_dropped += len(live & was_listed - listed)
            nights.dead.append(len(listed - live))
            nights.usages.append(usage)
            # A page that is yet to be found has gone unchecked since the night before it came.
            checked = {path: checked.get(path, night - 1) for path in live}
            nights.longest_gap = max(nights.longest_gap, night - min(checked.values()))
            checked |= dict.fromkeys(shop.requested, night)
    return nights
