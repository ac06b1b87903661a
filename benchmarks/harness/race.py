"""Crawlers take turns on one site, and what they found is compared with the right answer."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.harness.measure import Usage, measure, median
from benchmarks.harness.options import RunError
from benchmarks.harness.scratch import scratch_folder
from benchmarks.harness.tables import Target, print_table, progress


@dataclass(frozen=True)
class Entrant:
    name: str
    command: Sequence[str]
    found: Callable[[Path], list[str]]
    """The URLs of a run, given the folder it ran in. Not timed."""
    statuses: tuple[int, ...] = (0,)
    second_run: bool = False
    """Time the command in a folder where it has run once before."""
    time_boxed: bool = False
    """It stops early: it is compared by rate, and missing URLs are not held against it."""
    exact: bool = False
    """A wrong URL fails the benchmark."""
    state_bytes: Callable[[Path], int] | None = None
    """The size of what it keeps for the next run, given the folder it ran in."""


@dataclass
class Result:
    entrant: Entrant
    usages: list[Usage] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    state_per_url: float | None = None
    extra: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)

    @property
    def usage(self) -> Usage:
        return median(self.usages)

    @property
    def rate(self) -> float:
        return statistics.median(self.counts) / self.usage.wall

    def times(self, other: "Result") -> float:
        """How many times as long as the other this one takes."""
        if self.entrant.time_boxed:
            return other.rate / self.rate
        return self.usage.wall / other.usage.wall

    def take_turn(self, folder: Path, expected: set[str] | None) -> None:
        entrant = self.entrant
        if entrant.second_run:
            measure(entrant.command, folder, entrant.statuses)
        self.usages.append(measure(entrant.command, folder, entrant.statuses))
        progress(f"{entrant.name}: {self.usages[-1].wall:.2f} s")
        urls = entrant.found(folder)
        found = set(urls)
        if not found:
            raise RunError(f"{entrant.name} found no URLs")
        self.counts.append(len(found))
        if entrant.state_bytes:
            self.state_per_url = entrant.state_bytes(folder) / len(found)
        if expected is not None:
            self.extra |= found - expected
            self.missing |= set() if entrant.time_boxed else expected - found
        if entrant.exact and (self.extra or self.missing or len(urls) > len(found)):
            raise RunError(
                f"{entrant.name} is not exact: {len(self.extra)} extra {sorted(self.extra)[:3]}, "
                f"{len(self.missing)} missing {sorted(self.missing)[:3]}, "
                f"{len(urls) - len(found)} repeated"
            )


def race(entrants: Sequence[Entrant], expected: set[str] | None, runs: int) -> dict[str, Result]:
    """Run each entrant `runs` times, in turns, then print the medians and return them by name."""
    results = {entrant.name: Result(entrant) for entrant in entrants}
    for _ in range(runs):
        for result in results.values():
            with scratch_folder() as folder:
                result.take_turn(folder, expected)
    print_results(results, checked=expected is not None)
    return results


def ratios(results: dict[str, Result], bounds: Sequence[tuple[str, float, str]]) -> list[Target]:
    """Each bound is: this entrant takes at most so many times as long as that one, if both ran."""
    return [
        Target(f"{ours} against {other}", results[ours].times(results[other]), "at most", most, "×")
        for ours, most, other in bounds
        if ours in results and other in results
    ]


def print_results(results: dict[str, Result], *, checked: bool) -> None:
    wget2 = results.get("wget2")
    rows = [
        [
            name,
            f"{result.usage.wall:.2f} s" + (" (time-boxed)" if result.entrant.time_boxed else ""),
            f"{result.times(wget2):.2f}" if wget2 else "-",
            f"{result.usage.cpu:.2f} s",
            f"{result.usage.megabytes:,.0f} MB" if result.usage.megabytes else "-",
            f"{statistics.median(result.counts):,.0f}",
            f"{result.rate:,.0f}",
            f"{result.state_per_url:,.0f} B" if result.state_per_url else "-",
            wrong_urls(result) if checked else "not checked",
        ]
        for name, result in results.items()
    ]
    header = ["tool", "wall", "× wget2", "CPU", "peak memory", "URLs", "URLs/s"]
    print_table([*header, "state a listed URL", "wrong URLs"], rows)


def wrong_urls(result: Result) -> str:
    kinds = {"extra": result.extra, "missing": result.missing}
    return ", ".join(f"{len(urls):,} {kind}" for kind, urls in kinds.items() if urls) or "0"
