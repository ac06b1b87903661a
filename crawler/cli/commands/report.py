"""Write the audit of the latest crawl as a page that opens from disk. Nothing is crawled."""

import argparse
from pathlib import Path

from crawler.cli.stored import add_state_flags, note_if_unfinished, stored_crawl
from crawler.cli.terminal import note, plain
from crawler.errors import Exit
from crawler.web.write import write_report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="DIR", type=Path, help="The folder for index.html and its files."
    )
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    with stored_crawl(arguments) as (store, crawl):
        index = write_report(store, crawl, arguments.folder.expanduser())
    note_if_unfinished(crawl)
    note(f"Wrote the report of {crawl.site}. Open it in a browser:")
    print(plain(str(index)), flush=True)
    if not crawl.is_audited:
        note(
            "This crawl ran without --audit, which adds descriptions, headings, word counts,"
            " anchor text, and the checks of content, images, scripts and styles."
        )
    return Exit.DONE
