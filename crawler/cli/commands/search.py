"""List the pages of the latest crawl that have a text, or lack it. It uses no network."""

import argparse
import sys
from collections.abc import Iterable

from crawler.cli.selection import add_filters, add_output, output_of, refuse_state, selection_of
from crawler.cli.stored import add_state_flags, note_if_unfinished, stored_crawl
from crawler.cli.tables import print_table
from crawler.cli.terminal import counted, note, plain, styled
from crawler.errors import Exit
from crawler.export.saving import save_table
from crawler.search.pages import Coverage, require_html, require_text, stored_pages
from crawler.search.results import Result, make_query, results_table, search
from crawler.store.fingerprints import setting_hash
from crawler.store.notes import CrawlNote
from crawler.urls.readable import readable_url

_FILTERS = ("verdict", "status", "include", "exclude")
_SWITCHES = {
    "regex": "TEXT is a regular expression, as Python writes them.",
    "case-sensitive": "Tell capitals from small letters.",
    "lacks": "List the pages that do not have it.",
    "source": "Search the HTML, not the text. It needs a crawl with --keep-html.",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s TEXT [-o FILE] [options]"
    parser.add_argument("text", metavar="TEXT", help="A word, or several in quotes.")
    for name, text in _SWITCHES.items():
        parser.add_argument(f"--{name}", action="store_true", help=text)
    add_output(parser, "on standard output, csv, or in a terminal a list")
    add_filters(parser, _FILTERS)
    add_state_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    in_source, lacks = arguments.source, arguments.lacks
    query = make_query(
        arguments.text,
        is_regex=arguments.regex,
        is_case_sensitive=arguments.case_sensitive,
        in_source=in_source,
        lacks=lacks,
    )
    (path, file_format), coverage = output_of(arguments), Coverage()
    wanted = selection_of(arguments, _FILTERS)
    with stored_crawl(arguments) as (store, crawl):
        refuse_state(path, store)
        if in_source:
            require_html(store, "--source")
        else:
            require_text(store)
        note_if_unfinished(crawl)
        pages = stored_pages(store, wanted, coverage, in_source=in_source)
        results = search(pages, query)
        if path:
            count = save_table(results_table(results), file_format, path)
        elif arguments.format or not sys.stdout.isatty():
            count = print_table(results_table(results), file_format)
        else:
            count = _print_list(results)
    sys.stdout.flush()
    has = ("lacks" if count == 1 else "lack") if lacks else "has" if count == 1 else "have"
    written = f" Wrote {path}" if path else ""
    note(f"{count:,} of {counted(coverage.searched, 'page')} of {crawl.site} {has} it.{written}")
    _note_coverage(coverage, crawl, in_source=in_source)
    return Exit.DONE


def _print_list(results: Iterable[Result]) -> int:
    count = 0
    for page, (total, excerpts) in results:
        count += 1
        print(styled(plain(readable_url(page.url)), "cyan"))
        for before, match, after in excerpts:
            print(f"  {plain(before)}{styled(plain(match), 'bold')}{plain(after)}")
        if total > len(excerpts):
            print(styled(f"  and {total - len(excerpts):,} more", "dim"))
    return count


def _note_coverage(coverage: Coverage, crawl: CrawlNote, *, in_source: bool) -> None:
    """So that a page that was not searched is never taken for one without a match."""
    others = {
        "not HTML": coverage.not_html,
        "redirected or failed": coverage.not_ok,
        "not fetched": coverage.not_fetched,
    }
    if parts := [f"{count:,} {why}" for why, count in others.items() if count]:
        note(f"Other URLs were not searched: {', '.join(parts)}.")
    what, again = ("HTML", " with --keep-html") if in_source else ("text", "")
    for count, text in (
        (coverage.not_stored, f"not searched, with no stored {what}. Crawl again{again}"),
        (coverage.earlier, "not fetched by this crawl, so searched as an earlier one saw them"),
        (coverage.shells, "empty until scripts run. Crawl with --render to search what they show"),
    ):
        if count:
            note(f"{counted(count, 'page')}: {text}.", "warning", "yellow")
    unset = setting_hash("")
    for flag in () if in_source else ("content-selector", "ignore-selector"):
        if crawl.settings.get(flag, unset) != unset:
            text = f"The crawl's --{flag} left part of each page out of the text that was searched."
            note(text, "warning", "yellow")
