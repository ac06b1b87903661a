"""Redirects suggested for a relaunch of 100,000 generated pages. It runs once."""

import csv
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from benchmarks.harness.measure import Usage, measure
from benchmarks.harness.options import Options
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, print_targets, progress
from benchmarks.sites.moved_catalogue import write_catalogues
from benchmarks.tools import sitecomb

PAGES = 100_000
SITE = "https://example.com"
HEADINGS = ["site", "moved", "right", "high", "high and wrong", "removed", "given a page"]


def run(options: Options) -> None:
    options.require("sitecomb")
    pages = options.scaled(PAGES)
    with scratch_folder() as folder:
        moves = write_catalogues(folder / "old", folder / "new", pages)
        for side in ("old", "new"):
            progress(f"crawling the {side} site")
            crawl(folder / side, folder, side)
        usage, score = suggest(folder, "new", moves)
    print_table(HEADINGS, [score.row("catalogue")])
    print_targets(
        [
            Target(f"suggesting at {pages:,} pages a side", usage.wall, "under", 60, " s"),
            Target("its CPU time", usage.cpu, "under", 60, " s"),
            Target("its peak memory", usage.megabytes, "under", 1000, " MB"),
            *score.targets("catalogue"),
        ]
    )


class Score(Counter[str]):
    def row(self, name: str) -> list[str]:
        return [name, *(f"{self[heading]:,}" for heading in HEADINGS[1:])]

    def targets(self, name: str) -> list[Target]:
        right = 100 * self["right"] / self["moved"]
        wrong = 100 * self["high and wrong"] / max(1, self["high"])
        return [
            Target(f"{name}: moved pages with the right successor", right, "at least", 95, "%"),
            Target(f"{name}: wrong among those of high confidence", wrong, "under", 1, "%"),
        ]


def crawl(root: Path, folder: Path, name: str, *flags: str) -> None:
    files = "--out", f"sitemap-{name}", "--state", f"{name}.sqlite"
    measure(sitecomb.command("crawl", str(root), "--public-url", SITE, *files, *flags), folder)


def suggest(folder: Path, new: str, moves: Mapping[str, str | None]) -> tuple[Usage, Score]:
    states = "--against", "old.sqlite", "--state", f"{new}.sqlite"
    usage = measure(sitecomb.command("redirects", "suggest", *states, "-o", f"{new}.csv"), folder)
    with (folder / f"{new}.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["Old URL"].removeprefix(SITE): row for row in csv.DictReader(file)}
    score = Score()
    for old, wanted in moves.items():
        row = rows.get(old, {"New URL": "", "Confidence": ""})
        given = row["New URL"].removeprefix(SITE) or None
        score["moved" if wanted else "removed"] += 1
        score["right" if wanted else "given a page"] += given == wanted if wanted else bool(given)
        if row["Confidence"] == "high":
            score["high"] += 1
            score["high and wrong"] += given != wanted
    return usage, score
