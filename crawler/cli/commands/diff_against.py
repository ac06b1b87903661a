"""`diff --against`: comparing, and the result as text, JSON, a table or a report."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from crawler.cli.commands.timeline_view import change_lines, group_lines, more_line
from crawler.cli.flags import settings_from
from crawler.cli.stored import stored_crawl
from crawler.cli.tables import format_for
from crawler.cli.terminal import counted, note, plain, print_json_lists, styled
from crawler.compare.addresses import parse_rule
from crawler.compare.against import Comparison, compare
from crawler.compare.losses import LossCause
from crawler.compare.report import report_content
from crawler.compare.table import comparison_table
from crawler.errors import UsageError
from crawler.export.saving import save_table
from crawler.net.lists import locate
from crawler.store.database import continue_on_copy, open_untouched
from crawler.timeline.causes import EXAMPLES, field_noun
from crawler.web.write import check_report_folder, write_report

_MISSING_ADVICE = "--map says where pages have moved; `sitecomb redirects check` requests old URLs."
_LISTED_URLS = 10  # of each side, against another crawl


def run(arguments: argparse.Namespace) -> None:
    source, rules = locate(arguments.against), list(map(parse_rule, arguments.map))
    path: Path | None = arguments.output and arguments.output.expanduser()
    folder: Path | None = arguments.report and arguments.report.expanduser()
    file_format = format_for(arguments.format, path)
    if arguments.format and not path:
        raise UsageError("--format needs a file. Name one with -o.")
    if folder:
        check_report_folder(folder)
    with stored_crawl(arguments, opener=open_untouched) as (store, crawl):
        if crawl.phase == "crawling":
            raise UsageError(
                "The latest crawl has not finished. Wait for it, or run `sitecomb crawl` to its"
                " end."
            )
        if _is_same_file(store.path, Path(source)):
            raise UsageError(
                f"{source} would be compared with itself. Name the newer crawl with --state."
            )
        if path and (_is_same_file(path, store.path) or _is_same_file(path, Path(source))):
            raise UsageError(f"{path} is one of the two sides. Name another file with -o.")
        with compare(store, crawl, source, rules, settings_from(arguments)) as compared:
            for text in compared.notes:
                note(text, "warning", "yellow")
            written = []
            if path:
                count = save_table(comparison_table(compared), file_format, path)
                written.append(f"Wrote {counted(count, 'row')} to {path}")
            if folder:
                content = report_content(compared)
                continue_on_copy(store)  # the report may have to make the audit
                index = write_report(store, crawl, folder, comparison=content)
                written.append(f"Wrote the report. Open it in a browser: {index}")
            if arguments.json:
                _print_json(compared)
            else:
                _print_text(compared, lists_all=arguments.all)
    for text in written:
        note(text)


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


def _print_json(compared: Comparison) -> None:
    listings, pages = compared.listings, compared.pages
    about = {
        "site": compared.site,
        "in_both": listings.in_both,
        "ignored_rows": {"assets": listings.asset_rows, "external": listings.external_rows},
        "other_site": compared.other_site,
        "compared_fields": compared.fields,
        "warnings": compared.notes,
    }
    lists = {
        "losses": (each._asdict() for each in pages.losses()),
        "fields": (each._asdict() for each in pages.changes()),
        "only_ours": (each._asdict() for each in listings.only_ours()),
        "only_theirs": (each._asdict() for each in listings.only_theirs()),
    }
    print_json_lists(about, lists)


def _print_text(compared: Comparison, *, lists_all: bool) -> None:
    listings = compared.listings
    if compared.has_fields:
        for line in _page_lines(compared, lists_all=lists_all):
            print(line)
    most = _LISTED_URLS if compared.is_crawl and not lists_all else sys.maxsize
    counts = []
    for mark, side in (
        (styled("+", "green"), listings.only_ours()),
        (styled("-", "red"), listings.only_theirs()),
    ):
        count = 0
        for count, each in enumerate(side, 1):
            if count <= most:
                print(f"{mark} {plain(each.url)}  {styled(plain(each.reason), 'dim')}")
        if count > most:
            print(more_line(count - most))
        counts.append(count)
    sys.stdout.flush()
    note(
        f"{compared.site} against {compared.source}: {listings.in_both:,} in both,"
        f" {counts[0]:,} only ours (+), {counts[1]:,} only theirs (-)"
    )
    if compared.fields:
        fields = ", ".join(map(field_noun, compared.fields))
        note(f"Compared on {counted(compared.pages.compared, 'URL')}: {fields}")
    if not compared.is_crawl and (listings.asset_rows or listings.external_rows):
        note(
            f"Not compared: {counted(listings.asset_rows, 'row')} for images, scripts and other"
            f" files, {counted(listings.external_rows, 'row')} for other sites"
        )


def _page_lines(compared: Comparison, *, lists_all: bool) -> Iterator[str]:
    pages = compared.pages
    losses = pages.loss_groups(sys.maxsize if lists_all else EXAMPLES)
    for group in losses:
        yield styled(plain(group.headline), "red")
        for loss in group.examples:
            yield f"  {plain(loss.url)}  {styled(plain(loss.reason), 'dim')}"
        if more := group.count - len(group.examples):
            yield more_line(more)
        if group.kind[0] is LossCause.MISSING:
            yield styled(f"  {_MISSING_ADVICE}", "dim")
    if losses:
        yield ""
    each_field = (line for change in pages.changes() for line in change_lines(change))
    line = ""
    for line in each_field if lists_all else group_lines(pages.change_groups(EXAMPLES)):
        yield line
    if line:
        yield ""
