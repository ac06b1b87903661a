"""Show what the latest finished crawl added to, removed from and changed in the sitemap.

Changes of titles, canonicals, verdicts and other fields follow, with their old and new values.
With --against, compare that crawl with a Screaming Frog export, a sitemap or any list of URLs.
"""

import argparse
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime

from crawler.cli.commands.crawl_view import change_line
from crawler.cli.commands.timeline_view import change_lines, grouped_lines
from crawler.cli.flags import add_json, add_settings, settings_from
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.terminal import counted, note, plain, styled
from crawler.errors import Exit, UsageError
from crawler.model import CHANGES, DAY, ChangeKind
from crawler.publish import changes as stored_changes
from crawler.publish import upkeep
from crawler.publish.changes import Change
from crawler.publish.summary import Outcome
from crawler.settings.crawl import Network, Start
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.text import timestamp
from crawler.timeline.queries import field_changes, sitemap_changes

_WAS_PUBLISHED = (Outcome.PUBLISHED, Outcome.UNCHANGED)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="FILE",
        help="Explain how the crawl differs from this export, sitemap or list: a file, a URL, or -"
        " for standard input.",
    )
    parser.add_argument(
        "--since",
        metavar="DATE",
        help="Reach back to this day or time in UTC (2026-01-31), or this many days (7d).",
    )
    parser.add_argument(
        "--all", action="store_true", help="List each changed field, not one line for each cause."
    )
    add_json(parser)
    add_state_flags(parser)
    add_settings(parser, Start, only=["column", "encoding"])
    add_settings(
        parser, Network, only=["user-agent", "header", "auth", "ca-file", "insecure", "timeout"]
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.against is not None and arguments.since is not None:
        raise UsageError("--since does not apply to --against. Leave one out.")
    since = None if arguments.since is None else _moment(arguments.since)
    with stored_crawl(arguments) as (store, crawl):
        if arguments.against is None:
            _show_changes(store, crawl, since, arguments)
        else:
            _compare(store, crawl, arguments)
    return Exit.DONE


def _moment(given: str) -> int:
    if days := re.fullmatch(r"(\d{1,4})d", given):
        return int(time.time()) - int(days[1]) * DAY
    try:
        moment = datetime.fromisoformat(given)
    except ValueError:
        raise UsageError(
            f"--since: {given!r} is no date. Write it as 2026-01-31, 2026-01-31T08:00 or 7d."
        ) from None
    return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()))


def _show_changes(
    store: Store, crawl: CrawlNote, since: int | None, arguments: argparse.Namespace
) -> None:
    last_run = upkeep.last_run(store)
    if last_run is None:
        raise UsageError("No crawl has finished yet. Run `sitecomb crawl` to its end first.")
    finished, outcome = timestamp(last_run[0]), last_run[1]

    def of_kind(kind: ChangeKind) -> Iterator[Change]:
        if since is None:
            return stored_changes.of_kind(store, kind)
        return sitemap_changes(store, kind, since)

    fields = field_changes(store, since)
    if arguments.json:
        about = {"site": crawl.site, "finished": finished, "outcome": outcome}
        lists: dict[str, Iterable[object]] = {kind: map(_item, of_kind(kind)) for kind in CHANGES}
        _print_json(about, lists | {"fields": (each._asdict() for each in fields)})
        return
    if since is None:
        counts, when = stored_changes.count_changes(store), f"at {finished}"
        aside = "" if outcome in _WAS_PUBLISHED else f" (not published: {outcome})"
    else:
        counts = {kind: sum(1 for _ in of_kind(kind)) for kind in CHANGES}
        when, aside = f"since {timestamp(since)}", ""
    totals = ", ".join(f"{counts[kind]:,} {kind}" for kind in CHANGES)
    note(f"{crawl.site} {when}: {totals}{aside.replace('_', ' ')}")
    for kind in CHANGES:
        for change in of_kind(kind):
            print(change_line(change))
    each_field = (line for change in fields for line in change_lines(change))
    for number, line in enumerate(each_field if arguments.all else grouped_lines(fields)):
        print(line if number else f"\n{line}")


def _item(change: Change) -> dict[str, object]:
    if change.kind is ChangeKind.REMOVED:
        return {"url": change.url, "verdict": change.verdict, "reason": change.reason}
    return {"url": change.url, "lastmod": timestamp(change.lastmod)}


def _compare(store: Store, crawl: CrawlNote, arguments: argparse.Namespace) -> None:
    from crawler.compare.comparison import ToolComparison
    from crawler.net.lists import locate, read_list
    from crawler.urls.identity import Cleaner
    from crawler.urls.site import Site

    if crawl.phase == "crawling":
        raise UsageError(
            "The latest crawl has not finished. Wait for it, or run `sitecomb crawl` to its end."
        )
    settings, source = settings_from(arguments), locate(arguments.against)
    site = Site(crawl.site, copy=crawl.copy)
    rows = read_list(source, settings, site)
    compared = ToolComparison(store, site, Cleaner(crawl.stripped), rows)
    if not compared.page_rows:
        raise UsageError(
            f"{source} holds no pages of {crawl.site}, the site that was crawled. Check the file,"
            " or name that site's crawl with --state."
        )
    sides = {"only_ours": compared.only_ours(), "only_theirs": compared.only_theirs()}
    if arguments.json:
        ignored = {"assets": compared.asset_rows, "external": compared.external_rows}
        about = {"site": crawl.site, "in_both": compared.in_both, "ignored_rows": ignored}
        _print_json(about, {key: (each._asdict() for each in side) for key, side in sides.items()})
        return
    counts = dict.fromkeys(sides, 0)
    for key, mark in zip(sides, (styled("+", "green"), styled("-", "red")), strict=True):
        for difference in sides[key]:
            print(f"{mark} {plain(difference.url)}  {styled(plain(difference.reason), 'dim')}")
            counts[key] += 1
    sys.stdout.flush()
    note(
        f"{crawl.site} against {source}: {compared.in_both:,} in both,"
        f" {counts['only_ours']:,} only ours (+), {counts['only_theirs']:,} only theirs (-)"
    )
    if compared.asset_rows or compared.external_rows:
        note(
            f"Not compared: {counted(compared.asset_rows, 'row')} for images, scripts and other"
            f" files, {counted(compared.external_rows, 'row')} for other sites"
        )


def _print_json(about: Mapping[str, object], lists: Mapping[str, Iterable[object]]) -> None:
    """Streamed, as a list may hold every URL."""
    print(json.dumps(about).removesuffix("}"), end="")
    for key, items in lists.items():
        print(f',\n"{key}": [', end="")
        for count, item in enumerate(items):
            print(f"{',' if count else ''}\n  {json.dumps(item)}", end="")
        print("]", end="")
    print("}")
