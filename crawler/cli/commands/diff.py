"""Show what the latest finished crawl added to, removed from and changed in the sitemap."""

import argparse
import json
from datetime import UTC, datetime

from crawler.cli.flags import add_json
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.summary import change_line
from crawler.cli.terminal import note
from crawler.errors import Exit, UsageError
from crawler.publish.summary import Outcome
from crawler.records import ChangeKind
from crawler.store import history
from crawler.store.database import Store

_KINDS = (ChangeKind.ADDED, ChangeKind.REMOVED, ChangeKind.CHANGED)
_WAS_PUBLISHED = (Outcome.PUBLISHED, Outcome.UNCHANGED)


def configure(parser: argparse.ArgumentParser) -> None:
    add_json(parser)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    with stored_crawl(arguments) as (store, crawl):
        last_run = history.last_run(store)
        if last_run is None:
            raise UsageError("No crawl has finished yet. Run `sitecomb crawl` to its end first.")
        finished, outcome = _timestamp(last_run[0]), last_run[1]
        if arguments.json:
            _print_json(store, {"site": crawl.site, "finished": finished, "outcome": outcome})
            return Exit.DONE
        counts = history.count_changes(store)
        totals = ", ".join(f"{counts[kind]:,} {kind}" for kind in _KINDS)
        unpublished = "" if outcome in _WAS_PUBLISHED else f" (not published: {outcome})"
        note(f"{crawl.site} at {finished}: {totals}{unpublished.replace('_', ' ')}")
        for kind in _KINDS:
            for change in history.changes(store, kind):
                print(change_line(change))
    return Exit.DONE


def _print_json(store: Store, about: dict[str, str | None]) -> None:
    """Streamed, as a first crawl adds every URL."""
    print(json.dumps(about).removesuffix("}"), end="")
    for kind in _KINDS:
        print(f',\n"{kind}": [', end="")
        for count, change in enumerate(history.changes(store, kind)):
            item = {"url": change.url, "lastmod": _timestamp(change.lastmod)}
            if kind is ChangeKind.REMOVED:
                item = {"url": change.url, "verdict": change.verdict, "reason": change.reason}
            print(f"{',' if count else ''}\n  {json.dumps(item)}", end="")
        print("]", end="")
    print("}")


def _timestamp(seconds: int | None) -> str | None:
    return None if seconds is None else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%SZ}"
