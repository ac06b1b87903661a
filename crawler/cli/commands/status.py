"""List each site with its last run, outcome, size and open alerts, and mark those overdue."""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crawler.cli.flags import add_configs, add_json, add_settings, flags_in
from crawler.cli.terminal import plain, print_json, styled
from crawler.cli.text import outcome_label, wrapped
from crawler.errors import Exit
from crawler.settings.load import load_settings
from crawler.settings.watch import Watch

if TYPE_CHECKING:
    from crawler.sites.status import SiteStatus

_HEADINGS = "site", "last run (UTC)", "outcome", "URLs", "alerts", ""
_FIGURES = 3, 4  # the columns that are aligned right


def configure(parser: argparse.ArgumentParser) -> None:
    add_configs(parser)
    add_json(parser)
    add_settings(parser, Watch, only=["overdue-days"])


def run(arguments: argparse.Namespace) -> int:
    from crawler.sites.configs import clashes, find_configs, read_config
    from crawler.sites.status import status_of

    flags = flags_in(arguments)
    load_settings(flags, None, {})  # a bad flag is no fault of a config's
    configs = [read_config(path, flags, os.environ) for path in find_configs(arguments.configs)]
    sites, shared = [status_of(config, time.time()) for config in configs], clashes(configs)
    for config, site in zip(configs, sites, strict=True):
        site.error = site.error or shared.get(config.path)
    if arguments.json:
        print_json({"sites": sites})
    else:
        print("\n".join(_lines(sites)))
    return Exit.USAGE if any(site.error for site in sites) else Exit.DONE


def _lines(sites: Sequence["SiteStatus"]) -> Iterator[str]:
    names = [site.site or site.config for site in sites]
    names = [
        name if names.count(name) == 1 else f"{name} ({site.config})"
        for name, site in zip(names, sites, strict=True)
    ]
    rows = [_cells(name, site) for name, site in zip(names, sites, strict=True)]
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]

    def padded(row: Sequence[str]) -> list[str]:
        cells = enumerate(zip(row, widths, strict=True))
        return [cell.rjust(n) if at in _FIGURES else cell.ljust(n) for at, (cell, n) in cells]

    yield styled("  ".join(padded(_HEADINGS)).rstrip(), "dim")
    for row in rows:
        *cells, _ = padded(row)
        yield "  ".join([*cells, styled(row[-1], "yellow") if row[-1] else ""]).rstrip()
    for name, site in zip(names, sites, strict=True):
        if details := list(_details(site)):
            yield from ("", styled(plain(name), "bold"), *details)


def _cells(name: str, site: "SiteStatus") -> tuple[str, ...]:
    marks = {"running": site.running, "OVERDUE": site.overdue, "ERROR": site.error}
    return (
        plain(name),
        site.last_run[:16].replace("T", " ") if site.last_run else "never",
        outcome_label(site.outcome) if site.outcome else "-",
        "-" if site.listed is None else f"{site.listed:,}",
        "-" if site.listed is None else str(len(site.alerts)),
        ", ".join(mark for mark, applies in marks.items() if applies),
    )


def _details(site: "SiteStatus") -> Iterator[str]:
    if site.error:
        yield wrapped(site.error, 2, "error: ")
    if site.outcome and site.reasons and site.reasons != [site.error]:
        yield wrapped(" ".join(site.reasons), 2, f"{outcome_label(site.outcome)}: ")
    for alert in site.alerts:
        yield wrapped(alert.message, 2, f"since {alert.since[:10]}: " if alert.since else "alert: ")
        if alert.command:
            yield f"    See: {plain(alert.command)}"
