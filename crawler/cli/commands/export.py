"""Write a table of the latest crawl as CSV, xlsx or JSON Lines."""

import argparse
from collections.abc import Collection
from dataclasses import replace

from crawler.audit.facts.columns import check_columns
from crawler.audit.tables.note import current_note
from crawler.cli.selection import (
    FILTERS,
    add_filters,
    add_output,
    one_of,
    output_of,
    refuse_state,
    selection_of,
)
from crawler.cli.stored import add_state_flags, note_if_unfinished, stored_crawl
from crawler.cli.tables import print_table
from crawler.cli.terminal import counted, note
from crawler.errors import Exit, UsageError
from crawler.export.links import hides_redirected_links
from crawler.export.saving import save_table
from crawler.export.selection import Selection
from crawler.export.table import Table
from crawler.export.tables import OF_FINISHED_CRAWLS, open_table
from crawler.settings.load import load_settings
from crawler.store.database import Store

# Each table, with its filters beside --include and --exclude.
_TABLES = {
    "pages": ("listed", "verdict", "status"),
    "links": ("listed", "verdict", "status", "source", "through-redirects"),
    "redirects": ("status",),
    "images": ("status", "source"),
    "findings": ("severity", "check", "source"),
    "changes": ("listed", "verdict"),
    "timeline": ("field",),
}
_NEEDS_AUDIT = {
    "pages": "descriptions, headings, word counts, languages and hreflang",
    "links": "anchor texts and repeated links",
    "images": "images",
    "findings": "the findings of most checks",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TABLE [-o FILE] [options]"
    parser.add_argument("table", metavar="TABLE", help=f"One of: {', '.join(_TABLES)}.")
    add_output(parser, "on standard output, csv")
    parser.add_argument(
        "--extract",
        action="append",
        default=[],
        metavar="NAME=CSS",
        help="Add a column to pages, as `crawl --extract` does, from the HTML of a crawl with"
        " --keep-html. Repeatable.",
    )
    add_filters(parser, FILTERS)
    parser.add_argument(
        "--through-redirects",
        action="store_true",
        help="With links: let --status and --verdict also match where the redirects end.",
    )
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    name = one_of("table", arguments.table, {each: each for each in _TABLES})
    (path, file_format), wanted = output_of(arguments), _selection(name, arguments)
    columns = _own_columns(name, arguments)
    with stored_crawl(arguments) as (store, crawl):
        refuse_state(path, store)
        table = _open(store, name, wanted, columns)
        if name not in OF_FINISHED_CRAWLS:
            note_if_unfinished(crawl)
        elif crawl.phase != "closed":
            note("The latest crawl is unfinished, so these are the changes of the one before.")
        if not crawl.is_audited and name in _NEEDS_AUDIT:
            missing = _NEEDS_AUDIT[name]
            note(f"This crawl did not gather {missing}. `sitecomb crawl --audit` fills them in.")
        _warn_of_idle_checks(store, wanted.checks)
        if name == "links" and wanted.statuses and hides_redirected_links(store, wanted):
            note("More links reach that status by a redirect. --through-redirects adds them.")
        count = save_table(table, file_format, path) if path else print_table(table, file_format)
    if path:
        note(f"Wrote {counted(count, 'row')} from the crawl of {crawl.site} to {path}")
    return Exit.DONE


def _selection(table: str, arguments: argparse.Namespace) -> Selection:
    allowed = (*_TABLES[table], "include", "exclude")
    for flag in ("listed", "through-redirects", *FILTERS):
        if getattr(arguments, flag.replace("-", "_")) and flag not in allowed:
            flags = ", ".join(f"--{each}" for each in allowed)
            raise UsageError(f"--{flag} does not apply to {table}. Its filters are {flags}.")
    return replace(selection_of(arguments, FILTERS), through_redirects=arguments.through_redirects)


def _own_columns(table: str, arguments: argparse.Namespace) -> tuple[str, ...]:
    """Those of the flag alone: a config's were for the crawl."""
    columns = load_settings({"extract": arguments.extract}, None, {}).audit.extract
    if columns and table != "pages":
        raise UsageError(f"--extract does not apply to {table}. Use it with pages.")
    check_columns(columns)
    return columns


def _open(store: Store, name: str, wanted: Selection, columns: tuple[str, ...]) -> Table:
    if not columns:
        return open_table(store, name, wanted)
    from crawler.search.extraction import extracted_pages_table

    return extracted_pages_table(store, wanted, columns)


def _warn_of_idle_checks(store: Store, checks: Collection[str]) -> None:
    """So that an empty table is not taken for a clean bill of health."""
    audit = current_note(store)
    for check in sorted(checks):
        if audit and (why := audit.unchecked.get(check)):
            note(f"The check {check} did not run in this crawl: {why}.", "warning", "yellow")
