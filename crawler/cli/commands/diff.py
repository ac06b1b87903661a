"""Show what the latest finished crawl added to, removed from and changed in the sitemap.

Changes of titles, canonicals, verdicts and other fields follow, with their old and new values.
With --against, compare that crawl with another one, an export, a sitemap or any list of URLs.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from crawler.cli.commands.crawl_view import change_line
from crawler.cli.commands.timeline_view import change_lines, group_lines, more_line
from crawler.cli.flags import add_json, add_settings
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.terminal import is_terminal, note, plain, print_json_lists, styled
from crawler.errors import Exit, UsageError
from crawler.model import CHANGES, VERDICT_LABELS, ChangeKind, Verdict
from crawler.publish import changes as stored_changes
from crawler.publish import upkeep
from crawler.publish.changes import Change
from crawler.publish.summary import Outcome
from crawler.settings.crawl import Network, Start
from crawler.store.database import Store
from crawler.store.notes import CrawlNote
from crawler.text import timestamp
from crawler.timeline.causes import EXAMPLES, group_by_cause
from crawler.timeline.queries import field_changes, parse_since, sitemap_changes
from crawler.urls.sections import Spread

_WAS_PUBLISHED = (Outcome.PUBLISHED, Outcome.UNCHANGED)
_MOST_UNFOLDED = 20  # URLs with one cause


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="FILE",
        help="Explain how the crawl differs from this older state file, export (ours or Screaming"
        " Frog's), sitemap or list: a file, a URL, or - for standard input.",
    )
    parser.add_argument(
        "--since",
        metavar="DATE",
        help="Reach back to this day or time in UTC (2026-01-31), or this many days (7d).",
    )
    parser.add_argument(
        "--all", action="store_true", help="List each URL and field, not one line for each cause."
    )
    add_json(parser)
    add = parser.add_argument_group("With --against").add_argument
    add(
        "--map",
        action="append",
        default=[],
        metavar="OLD=NEW",
        help="Pages have moved from this path to that: a prefix (/blog/=/news/), or a regular"
        " expression ('re:^/p/(.+)=/shop/$1'). Repeatable; the first to match counts.",
    )
    add("-o", "--output", type=Path, metavar="FILE", help="Also write the result as a table.")
    add(
        "--format",
        type=str.lower,
        choices=("csv", "xlsx", "jsonl"),
        help="The table's format. By default, what the file's ending says.",
    )
    add("--report", type=Path, metavar="DIR", help="Also write the report, with the result in it.")
    add_state_flags(parser)
    add_settings(parser, Start, only=["column", "encoding"])
    add_settings(
        parser, Network, only=["user-agent", "header", "auth", "ca-file", "insecure", "timeout"]
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.against is not None:
        from crawler.cli.commands import diff_against

        if arguments.since is not None:
            raise UsageError("--since does not apply to --against. Leave one out.")
        diff_against.run(arguments)
        return Exit.DONE
    for flag in ("map", "output", "format", "report"):
        if getattr(arguments, flag):
            raise UsageError(
                f"--{flag} needs --against. For a night's changes, see `sitecomb export`."
            )
    since = None if arguments.since is None else parse_since(arguments.since, "--since")
    with stored_crawl(arguments) as (store, crawl):
        _show_changes(store, crawl, since, arguments)
    return Exit.DONE


def _show_changes(
    store: Store, crawl: CrawlNote, since: int | None, arguments: argparse.Namespace
) -> None:
    last_run = upkeep.last_run(store)
    if last_run is None:
        raise UsageError("No crawl has finished yet. Run `sitecomb crawl` to its end first.")
    finished, outcome = timestamp(last_run[0]), last_run[1]

    of_kind = partial(sitemap_changes, store, since=since)
    fields = field_changes(store, since)
    if arguments.json:
        about = {"site": crawl.site, "finished": finished, "outcome": outcome}
        lists: dict[str, Iterable[object]] = {kind: map(_item, of_kind(kind)) for kind in CHANGES}
        print_json_lists(about, lists | {"fields": (each._asdict() for each in fields)})
        return
    if since is None:
        counts, when = stored_changes.count_changes(store), f"at {finished}"
        aside = "" if outcome in _WAS_PUBLISHED else f" (not published: {outcome})"
    else:
        counts = {kind: sum(1 for _ in of_kind(kind)) for kind in CHANGES}
        when, aside = f"since {timestamp(since)}", ""
    totals = ", ".join(f"{counts[kind]:,} {kind}" for kind in CHANGES)
    note(f"{crawl.site} {when}: {totals}{aside.replace('_', ' ')}")
    is_folded = is_terminal(sys.stdout) and not arguments.all  # a script gets every URL
    for kind in CHANGES:
        changes = partial(of_kind, kind)
        for line in _folded(changes) if is_folded else map(change_line, changes()):
            print(line)
    each_field = (line for change in fields for line in change_lines(change))
    for number, line in enumerate(
        each_field if arguments.all else group_lines(group_by_cause(fields))
    ):
        print(line if number else f"\n{line}")


def _folded(changes: Callable[[], Iterator[Change]]) -> Iterator[str]:
    """Changes of one kind. Many with one verdict become a line and a few examples."""
    counts = Counter(change.verdict for change in changes())
    spreads = defaultdict[Verdict | None, Spread](Spread)
    examples = defaultdict[Verdict | None, list[Change]](list)
    for change in changes():
        if counts[change.verdict] <= _MOST_UNFOLDED:
            yield change_line(change)
            continue
        spreads[change.verdict].add(change.url)
        if len(examples[change.verdict]) < EXAMPLES:
            examples[change.verdict].append(change)
    for verdict, shown in examples.items():
        cause = f": {VERDICT_LABELS[verdict]}" if verdict else ""
        yield styled(plain(f"{spreads[verdict]} {shown[0].kind}{cause}"), "bold")
        yield from (f"  {change_line(change)}" for change in shown)
        yield more_line(counts[verdict] - len(shown))


def _item(change: Change) -> dict[str, object]:
    if change.kind is ChangeKind.REMOVED:
        return {"url": change.url, "verdict": change.verdict, "reason": change.reason}
    return {"url": change.url, "lastmod": timestamp(change.lastmod)}
