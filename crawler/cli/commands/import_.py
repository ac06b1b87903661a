"""Add access logs and Search Console's exports to what is known of the latest crawl's site.

Each file's kind is told by its content. Importing a file twice counts it once.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from crawler.api.imports import Imported, import_files, open_for_import
from crawler.cli.commands.import_console_view import export_lines
from crawler.cli.commands.import_logs_view import log_lines
from crawler.cli.flags import add_json
from crawler.cli.stored import add_state_flags, stored_crawl
from crawler.cli.terminal import plain, print_json
from crawler.errors import Exit
from crawler.traffic.logs.ranges import read_ranges


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="An access log, or an export of Search Console.",
    )
    parser.add_argument(
        "--bot-ranges",
        action="append",
        default=[],
        metavar="ENGINE=FILE",
        help="Count only the visits that came from the addresses that this engine has published:"
        " its JSON file, or one range on each line. Repeatable.",
    )
    parser.add_argument(
        "--forget-logs", action="store_true", help="First discard what earlier logs have added."
    )
    add_json(parser)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    paths = [path.expanduser() for path in arguments.files]
    ranges = read_ranges(arguments.bot_ranges)
    with stored_crawl(arguments, opener=open_for_import) as (store, crawl):
        imported = import_files(store, crawl, paths, ranges, forgets_logs=arguments.forget_logs)
    if arguments.json:
        print_json(imported)
    else:
        print("\n".join(_lines(imported)))
    return Exit.DONE


def _lines(imported: Imported) -> Iterator[str]:
    yield plain(imported.site)
    for export in imported.search_console:
        yield from export_lines(export)
    if imported.logs:
        yield from log_lines(imported.logs)
